"""Summing up results files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from shikaku_sat.bench.curves import SIZE, Curve, curves, numeric_parameters, swept_parameters
from shikaku_sat.bench.gather import SOLVER, TIMES, TOTAL, Facts, Gathered, View
from shikaku_sat.bench.latex import latex_lines
from shikaku_sat.bench.results import read_results
from shikaku_sat.bench.series import OVERALL, Row, Series, virtual_best
from shikaku_sat.bench.tables import Entry, Table, save_csv, tables
from shikaku_sat.bench.uncertainty import Comparison, compare_neighbours, spread
from shikaku_sat.errors import InputError, UsageError, unknown_name
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.schema import Field, HasSchema
from shikaku_sat.runtime.writing import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Report(HasSchema):
    """`rows` come overall and then by set or folder, each best first and closed by the virtual best solver."""

    rows: list[Row]
    disagreements: list[str]
    warnings: list[str]
    comparisons: list[Comparison]
    curves: list[Curve]
    time: str
    _entries: list[Entry] = field(repr=False)
    _ranked: list[Series] = field(repr=False)
    _best: list[Series] = field(repr=False)
    _pair: list[Series] = field(repr=False)
    _setups: list[str] = field(repr=False)

    _schema = (
        Field("rows", list[dict[str, Any]], "The rankings.", lambda report: map(Entry.fields, report._entries)),
        Field("disagreements", list[str], "The wrong answers, and the verdicts that contradict each other."),
        Field("warnings", list[str], "Whatever could make the comparison misleading."),
        Field("time", str, "Which time was ranked: `total` or `solver`."),
        Field("comparisons", list[Comparison], "A test for each pair of neighbours in the ranking."),
        Field("curves", list[Curve], "Time against each parameter."),
    )

    def save_csv(self, path: StrPath) -> None:
        save_csv(self._entries, path)

    def save_latex(self, path: StrPath) -> None:
        """A booktabs `tabular` to \\input."""
        lines = latex_lines(self._entries, self.comparisons, [*self.disagreements, *self.warnings, *self._setups])
        write_file(path, (f"{line}\n" for line in lines))

    def save_html(self, path: StrPath) -> None:
        """One self-contained page."""
        from shikaku_sat.bench.page import save_page

        save_page(
            self._entries, self.comparisons, self.disagreements, self.warnings, self._charts(), self._setups, path
        )

    def save_plots(self, folder: StrPath) -> None:
        """Each plot as PNG, SVG and PDF."""
        from shikaku_sat.drawing.charts import save_charts

        save_charts(self._charts(), folder)

    def _charts(self) -> dict[str, Figure]:
        from shikaku_sat.bench.charts import bench_charts

        seconds = "solver's seconds" if self.time == SOLVER else "seconds"
        return bench_charts(self._ranked, self._best, self._pair, self.curves, seconds)


def tables_of(summary: Report) -> Iterator[Table]:
    return tables(summary._entries, summary.comparisons)


def report(
    results: StrPath,
    *more_results: StrPath,
    time: str = TOTAL,
    by_machine: bool = False,
    shared_only: bool = False,
    pair: Sequence[str] = (),
    against: Sequence[str] = (),
) -> Report:
    """Sum up results files, by the `total` time of a run or the `solver`'s own.

    `pair` names the two configurations of the scatter plot, and `against` more parameters to plot time against.
    """
    if time not in TIMES:
        raise unknown_name("time", str(time), TIMES)
    return report_on([results, *more_results], View(time, by_machine, shared_only), pair, against)


def report_on(paths: Sequence[StrPath], view: View, pair: Sequence[str] = (), against: Sequence[str] = ()) -> Report:
    gathered = _gathered(paths, view)
    ranked, best, comparisons, closed = [], [], [], []
    for conditions, suffix in gathered.suffixes.items():
        rivals = sorted((each for each in gathered.series if each.conditions == conditions), key=lambda s: s.par2)
        if rivals:
            virtual = virtual_best(rivals)
            virtual.name += suffix
            ranked += rivals
            best.append(virtual)
            closed.append([*rivals, virtual])
            comparisons += compare_neighbours(rivals)
    limits = dict.fromkeys(f"limits: {each.timeout:g} s, {each.memory} MiB" for each in gathered.suffixes)
    timed = "times: the solver's own" if view.time == SOLVER else "times: encoding, loading, solving and checking"
    entries = _entries(closed, gathered.facts)
    return Report(
        [entry.row for entry in entries],
        gathered.verdicts.disagreements(),
        gathered.warnings,
        comparisons,
        [each for name in _parameters(gathered.facts, against) for each in curves(ranked, gathered.facts, name)],
        view.time,
        entries,
        ranked,
        best,
        _chosen_pair(ranked, pair),
        [timed, *limits, *gathered.machines, *gathered.versions],
    )


def _gathered(paths: Sequence[StrPath], view: View) -> Gathered:
    gathered = Gathered(view)
    for path in paths:
        is_empty = True
        for line in read_results(path):
            gathered.add(line)
            is_empty = False
        if is_empty:
            raise InputError(f"{path}: it holds no results")
    gathered.finish()
    return gathered


def _entries(rankings: list[list[Series]], facts: list[Facts]) -> list[Entry]:
    """Each ranking ends with its virtual best."""
    entries = [Entry(each.row(OVERALL), spread(each)) for ranking in rankings for each in ranking]
    group_of = {instance: each.group for instance, each in enumerate(facts)}
    by_group: dict[str, list[Entry]] = {}
    for ranking in rankings:
        *rivals, virtual = (each.split(group_of) for each in ranking)
        for group, best in virtual.items():
            parts = sorted((rival[group] for rival in rivals if group in rival), key=lambda part: part.par2)
            heading = f"{group} (a set)" if group == OVERALL else group
            by_group.setdefault(group, []).extend(Entry(part.row(heading), spread(part)) for part in (*parts, best))
    if len(by_group) > 1:
        entries += [entry for group in sorted(by_group) for entry in by_group[group]]
    return entries


def _parameters(facts: list[Facts], against: Sequence[str]) -> list[str]:
    known = numeric_parameters(facts)
    for name in against:
        if not known:
            raise UsageError("these results record no sizes or parameters to plot against")
        if name not in known:
            raise unknown_name("parameter", name, known)
    return list(dict.fromkeys([SIZE, *swept_parameters(facts), *against]))


def _chosen_pair(ranked: list[Series], pair: Sequence[str]) -> list[Series]:
    if not pair:
        return ranked[:2] if len(ranked) > 1 else []
    if isinstance(pair, str) or len(pair) != 2:
        raise UsageError("a scatter plot needs just two configurations")
    return [_named(ranked, name) for name in pair]


def _named(ranked: list[Series], name: str) -> Series:
    matches = [each for each in ranked if each.name == name]
    matches = matches or [each for each in ranked if name.lower() in each.name.lower()]
    if len(matches) > 1:
        raise UsageError(f"{name!r} could be any of {', '.join(each.name for each in matches)}")
    if not matches:
        raise unknown_name("configuration", name, (each.name for each in ranked))
    return matches[0]
