"""The report's tables as cells of text, and as CSV."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from shikaku_sat.bench.report.series import OVERALL, Row, Series, Sizes
from shikaku_sat.bench.report.statistics import Comparison, Effect, Spread, spread
from shikaku_sat.errors import InputError
from shikaku_sat.runtime.files import StrPath, descriptor_of, split_suffix
from shikaku_sat.runtime.writing import starts_with, write_file


class Entry(NamedTuple):
    row: Row
    spread: Spread
    sizes: Sizes

    @classmethod
    def of(cls, series: Series, folder: str) -> "Entry":
        return cls(series.row(folder), spread(series), series.sizes())

    def fields(self) -> dict[str, Any]:
        return self.row._asdict() | self.spread._asdict() | self.sizes._asdict()


class Findings(NamedTuple):
    """All that the tables show, in any of their forms."""

    entries: Sequence[Entry]
    comparisons: Sequence[Comparison]
    effects: Sequence[Effect]
    # Of the scores.
    unit: str
    shows_sizes: bool
    # Otherwise they are the neighbours in the ranking.
    are_pairs_named: bool

    def with_parts_of_time(self) -> list[Row]:
        """The rows of the overall ranking that know their cost on a trivial puzzle, or the solver's share."""
        rows = (entry.row for entry in self.entries if entry.row.folder == OVERALL and not entry.row.disqualified)
        return [row for row in rows if self.unit == "s" and (row.trivial, row.solver_share) != (None, None)]


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: list[list[str]]
    # How many columns, from the left, hold names.
    text_columns: int = 1


def overall_tables(findings: Findings) -> Iterator[Table]:
    """The overall ranking, the tests between pairs, the parts of the time, and the effects of the factors."""
    yield from islice(_rankings(findings), 1)
    if findings.comparisons:
        title = "The pairs that were named" if findings.are_pairs_named else "Neighbours in the ranking"
        by = f"by {findings.unit}"
        headings = "better", "than", "instances", "wins", "losses", by, "allowance", "p", "p (Holm)", "told apart"
        yield Table(title, headings, list(map(_comparison_cells, findings.comparisons)), 2)
    if timed := findings.with_parts_of_time():
        rows = [[each.configuration, _number(each.trivial), percentage(each.solver_share)] for each in timed]
        yield Table("Where the time goes", ("configuration", "on a trivial puzzle, s", "solver's share"), rows)
    if findings.effects:
        headings_of_effects = "factor", "level", "against", "instances", "ratio", "95% interval", "p (Holm)"
        yield Table(
            "The effect of each factor; p is for what the allowance leaves",
            headings_of_effects,
            list(map(_effect_cells, findings.effects)),
            3,
        )


def tables_by_set(findings: Findings) -> Iterator[Table]:
    return islice(_rankings(findings), 1, None)


def _rankings(findings: Findings) -> Iterator[Table]:
    has_seeds = any(entry.spread.best_seed is not None for entry in findings.entries)
    for folder, own in groupby(findings.entries, lambda entry: entry.row.folder):
        rows = [_cells(entry, findings, has_seeds) for entry in own]
        # These two are seldom needed, and would make the table too wide for a terminal.
        for heading in ("out of memory", "errors"):
            if all(row[heading] == "0" for row in rows):
                rows = [{key: cell for key, cell in row.items() if key != heading} for row in rows]
        yield Table(f"Instances: {folder}", list(rows[0]), [list(row.values()) for row in rows])


def _cells(entry: Entry, findings: Findings, has_seeds: bool) -> dict[str, str]:
    """By the heading of each column."""
    row, (low, high, best, worst), sizes = entry
    cells = {
        "configuration": name_in_table(row),
        "runs": str(row.runs),
        "solved": str(row.solved),
        "wrong": str(row.wrong),
        "unconfirmed": str(row.unconfirmed),
        "timeouts": str(row.timeouts),
        "out of memory": str(row.out_of_memory),
        "errors": str(row.errors),
        f"median {findings.unit}": _number(row.median),
        f"PAR-2 {findings.unit}": _number(row.par2),
        "95% interval": _span(low, high),
    }
    if has_seeds:
        cells["over seeds"] = _span(best, worst)
    if findings.shows_sizes:
        cells |= {name: "-" if size is None else str(size) for name, size in sizes._asdict().items()}
    return cells


def name_in_table(row: Row) -> str:
    return f"disqualified: {row.configuration}" if row.disqualified else row.configuration


def percentage(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def _comparison_cells(each: Comparison) -> list[str]:
    counts = map(str, (each.instances, each.wins, each.losses))
    verdict = "yes" if each.significant else "no"
    gaps = _number(each.difference), _number(each.allowance)
    return [each.better, each.worse, *counts, *gaps, f"{each.p:.2g}", f"{each.p_holm:.2g}", verdict]


def _effect_cells(each: Effect) -> list[str]:
    interval = "-" if each.low is None else f"{each.low:.2f}-{each.high:.2f}"
    p = "-" if each.p_holm is None else f"{each.p_holm:.2g}"
    return [each.factor, each.level, each.against, str(each.instances), f"{each.ratio:.2f}", interval, p]


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    decimals = 4 if value < 1 else 2 if value < 1000 else 0
    return f"{value:.{decimals}f}"


def _span(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{_number(low)}-{_number(high)}"


def save_csv(findings: Findings, path: StrPath) -> None:
    """The effects have other columns, so they get a file of their own."""
    rows = (entry.fields().values() for entry in findings.entries)
    write_file(path, [_csv([[*Row._fields, *Spread._fields, *Sizes._fields], *rows])])
    if descriptor_of(path) is not None or not os.path.isfile(path):
        return
    beside = effects_file(path)
    if os.path.exists(beside) and not starts_with(beside, _csv([Effect._fields])):
        raise InputError(f"{beside} holds something else, so the effects were not written; move it away")
    # One from an earlier report must not pass for this one's.
    if findings.effects or os.path.exists(beside):
        write_file(beside, [_csv([Effect._fields, *findings.effects])])


def effects_file(table: StrPath) -> str:
    return os.path.splitext(split_suffix(table)[0])[0] + ".effects.csv"


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    """Spreadsheets run a cell that starts like a formula."""
    if isinstance(value, str):
        value = value.replace("\r", " ")
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return round(value, 6) if isinstance(value, float) else value
