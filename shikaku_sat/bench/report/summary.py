"""Summing up results files, as a report and as one HTML page that loads nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import chain, pairwise, product
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any, NamedTuple

from shikaku_sat.bench.report.curves import Curve, Transition, curves, parameters_to_plot, transitions
from shikaku_sat.bench.report.gather import Facts, Gathered, View, gather
from shikaku_sat.bench.report.latex import latex_lines
from shikaku_sat.bench.report.series import OVERALL, Row, Series, matching, named, virtual_best
from shikaku_sat.bench.report.statistics import Comparison, Effect, compare, effects
from shikaku_sat.bench.report.tables import Entry, Findings, Table, overall_tables, save_csv, tables_by_set
from shikaku_sat.bench.results.lines import TIME, TOTAL, find_measure
from shikaku_sat.bench.results.manifest import answers_in
from shikaku_sat.drawing.charts import inline_svg, save_charts
from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.schema import Field, Outcome
from shikaku_sat.runtime.writing import check_suffix, write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Report(Outcome):
    """`rows` come overall and then by set or folder, each best first, then the virtual best, then any disqualified."""

    rows: list[Row]
    disagreements: list[str]
    warnings: list[str]
    comparisons: list[Comparison]
    curves: list[Curve]
    time: str
    by: str
    effects: list[Effect]
    transitions: list[Transition]
    _findings: Findings = field(repr=False)
    _ranked: list[Series] = field(repr=False)
    _best: list[Series] = field(repr=False)
    _pair: list[Series] = field(repr=False)
    _setups: list[str] = field(repr=False)

    _to_test = "its `.disagreements`"
    _schema = (
        Field("rows", list[dict[str, Any]], "The rankings.", lambda it: map(Entry.fields, it._findings.entries)),
        Field("disagreements", list[str], "The wrong answers, and the verdicts that contradict each other."),
        Field("warnings", list[str], "Whatever could make the comparison misleading."),
        Field("time", str, "Which time was ranked: `total`, `solver` or `cpu`."),
        Field("by", str, "What was ranked: `time`, `conflicts` or `decisions`."),
        Field("comparisons", list[Comparison], "A test for each named pair, or else for each two neighbours."),
        Field("effects", list[Effect], "How the score changes when only one factor does."),
        Field("curves", list[Curve], "The score against each parameter."),
        Field("transitions", list[Transition], "The share of instances that are solvable, against each parameter."),
    )

    def save_csv(self, path: StrPath) -> None:
        """The effects go to a file beside it, whose name ends in `.effects.csv`."""
        check_suffix(path, "csv")
        save_csv(self._findings, path)

    def save_latex(self, path: StrPath) -> None:
        """A booktabs `tabular` to \\input."""
        check_suffix(path, "latex")
        lines = latex_lines(self._findings, [*self.disagreements, *self.warnings, *self._setups])
        write_file(path, (f"{line}\n" for line in lines))

    def save_html(self, path: StrPath) -> None:
        """One self-contained page."""

        check_suffix(path, "html")
        alerts = [f'<p class="alarm" role="alert">Disagreement: {escape(text)}</p>' for text in self.disagreements]
        alerts += [f'<p class="warning">Note: {escape(text)}.</p>' for text in self.warnings]
        figures = (f'<figure id="{name}">{inline_svg(chart)}</figure>' for name, chart in self._charts().items())
        page = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
            alerts="\n".join(alerts),
            overall="\n".join(map(_table, overall_tables(self._findings))),
            charts="\n".join(figures),
            by_folder="\n".join(map(_table, tables_by_set(self._findings))),
            setups="\n".join(f"<li>{escape(setup)}</li>" for setup in self._setups),
        )
        write_file(path, [page])

    def save_plots(self, folder: StrPath) -> None:
        """Each plot as PNG, SVG and PDF."""
        save_charts(self._charts(), folder)

    def _charts(self) -> dict[str, Figure]:
        from shikaku_sat.bench.report.charts import bench_charts

        measure = find_measure(self.time, self.by)
        return bench_charts(self._ranked, self._best, self._pair, self.curves, self.transitions, measure)


class _Ranking(NamedTuple):
    rivals: list[Series]
    # It has none if all are disqualified.
    virtual: list[Series]
    disqualified: list[Series]


def _rank(series: Series) -> tuple[float, int]:
    """A tie goes to the one with fewer verdicts in doubt."""
    return series.par2, int(series.runs["unconfirmed"].sum())


def tables_of(summary: Report) -> Iterator[Table]:
    return chain(overall_tables(summary._findings), tables_by_set(summary._findings))


def report(
    results: StrPath,
    *more_results: StrPath,
    time: str = TOTAL,
    by: str = TIME,
    by_machine: bool = False,
    shared_only: bool = False,
    sizes: bool = False,
    compare: Sequence[Sequence[str]] = (),
    pair: Sequence[str] = (),
    against: Sequence[str] = (),
    manifest: StrPath | None = None,
) -> Report:
    """Sum up results files, by a run's `total` time, the `solver`'s own or `cpu` time, or `by` its conflicts.

    `compare` names the pairs of configurations to test, `pair` the two of the scatter plot, and `against` more
    parameters to plot against. With `sizes`, the tables show the formulas' sizes. `manifest` has known answers.
    """
    known = answers_in(manifest) if manifest else {}
    view = View(time, by, by_machine, shared_only, compare=compare, sizes=sizes, known=known)
    return report_on([results, *more_results], view, pair, against)


def report_on(paths: Sequence[StrPath], view: View, pair: Sequence[str] = (), against: Sequence[str] = ()) -> Report:
    gathered = gather(paths, view)
    ranked, best, rankings, tested, found_effects = [], [], [], [], []
    for conditions, suffix in gathered.suffixes.items():
        rivals = sorted((each for each in gathered.series if each.conditions == conditions), key=_rank)
        out = [each for each in gathered.disqualified if each.conditions == conditions]
        virtual = [virtual_best(rivals, suffix)] if rivals else []
        rankings.append(_Ranking(rivals, virtual, out))
        ranked += rivals
        best += virtual
        if rivals:
            tested += compare(_named_pairs(rivals, out, view.compare, suffix) if view.compare else pairwise(rivals))
            own_effects = effects(rivals, list(gathered.seed_numbers), gathered.measure.least)
            found_effects += [effect._replace(factor=effect.factor + suffix) for effect in own_effects]
    for name in chain.from_iterable(view.compare if ranked else ()):
        if not matching([*ranked, *gathered.disqualified], name):
            raise unknown_name("configuration", name, (each.name for each in ranked))
    entries, parameters = _entries(rankings, gathered.facts), parameters_to_plot(gathered.facts, against)
    return Report(
        rows=[entry.row for entry in entries],
        disagreements=gathered.verdicts.disagreements(),
        warnings=gathered.warnings,
        comparisons=tested,
        curves=[each for name in parameters for each in curves(ranked, gathered.facts, name)],
        time=view.time,
        by=view.by,
        effects=found_effects,
        transitions=[each for name in parameters for each in transitions(gathered.facts, name)],
        _findings=Findings(entries, tested, found_effects, gathered.measure.unit, view.sizes, bool(view.compare)),
        _ranked=ranked,
        _best=best,
        _pair=_chosen_pair(ranked, gathered.disqualified, pair),
        _setups=[gathered.measure.description, *_limits(gathered), *gathered.machines, *gathered.versions],
    )


def _limits(gathered: Gathered) -> list[str]:
    texts = (
        f"limits: {each.timeout:g} s, {each.memory} MiB{'; formulas scrambled' if each.scramble else ''}"
        for each in gathered.suffixes
    )
    return list(dict.fromkeys(texts))


def _named_pairs(
    rivals: list[Series], disqualified: list[Series], names: Sequence[Sequence[str]], suffix: str
) -> list[list[Series]]:
    """Each has the better one first. A configuration that ran as several versions is tested as each of them."""
    pairs = []
    for both in names:
        if isinstance(both, str) or len(both) != 2:
            raise UsageError(f"a comparison needs just two configurations, not {both!r:.60}")
        for one, other in product(*(_versions_named([*rivals, *disqualified], name, suffix) for name in both)):
            if not (one.is_disqualified or other.is_disqualified):
                pairs.append(sorted([one, other], key=rivals.index))
    return pairs


def _versions_named(rivals: list[Series], name: str, suffix: str) -> list[Series]:
    exact = [
        each for each in rivals if name == each.alias or name + suffix == each.name or each.name.startswith(f"{name} [")
    ]
    return exact or ([named(rivals, name)] if matching(rivals, name) else [])


def _entries(rankings: list[_Ranking], facts: list[Facts]) -> list[Entry]:
    entries = [Entry.of(each, OVERALL) for ranking in rankings for each in chain(*ranking)]
    group_of = {instance: each.group for instance, each in enumerate(facts)}
    by_group: dict[str, list[Entry]] = {}
    for tier in chain(*rankings):
        parts = [pair for series in tier for pair in series.split(group_of).items()]
        for group, part in sorted(parts, key=lambda pair: _rank(pair[1])):
            by_group.setdefault(group, []).append(Entry.of(part, f"{group} (a set)" if group == OVERALL else group))
    if len(by_group) > 1:
        entries += [entry for group in sorted(by_group) for entry in by_group[group]]
    return entries


def _chosen_pair(ranked: list[Series], disqualified: list[Series], pair: Sequence[str]) -> list[Series]:
    if not pair:
        return ranked[:2] if len(ranked) > 1 else []
    if isinstance(pair, str) or len(pair) != 2:
        raise UsageError("a scatter plot needs just two configurations")
    chosen = [named([*ranked, *disqualified], name) for name in pair]
    return [] if any(each.is_disqualified for each in chosen) else chosen


def _table(table: Table) -> str:
    kinds = [' class="text"' if column < table.text_columns else "" for column in range(len(table.headings))]
    head = "".join(
        f'<th scope="col"{kinds[i]}><button>{escape(text)}</button></th>' for i, text in enumerate(table.headings)
    )
    rows = ("".join(f"<td{kinds[i]}>{escape(cell)}</td>" for i, cell in enumerate(row)) for row in table.rows)
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f"<h2>{escape(table.title)}</h2>\n<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"
