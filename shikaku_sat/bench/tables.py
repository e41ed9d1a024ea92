"""The report's tables as cells of text, and as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from shikaku_sat.bench.effects import Effect
from shikaku_sat.bench.series import Row, Series, Sizes
from shikaku_sat.bench.uncertainty import Comparison, Spread, spread
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.writing import write_file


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


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: list[list[str]]
    # How many columns, from the left, hold names.
    text_columns: int = 1


def overall_tables(findings: Findings) -> Iterator[Table]:
    """The overall ranking, the tests between pairs, and the effects of the factors."""
    yield from islice(_rankings(findings), 1)
    if findings.comparisons:
        title = "The pairs that were named" if findings.are_pairs_named else "Neighbours in the ranking"
        by = f"by {findings.unit}"
        headings = "better", "than", "instances", "wins", "losses", by, "p", "p (Holm)", "told apart"
        yield Table(title, headings, list(map(_comparison_cells, findings.comparisons)), 2)
    if findings.effects:
        headings_of_effects = "factor", "level", "against", "instances", "ratio", "95% interval", "p (Holm)"
        yield Table("The effect of each factor", headings_of_effects, list(map(_effect_cells, findings.effects)), 3)


def tables_by_set(findings: Findings) -> Iterator[Table]:
    return islice(_rankings(findings), 1, None)


def _rankings(findings: Findings) -> Iterator[Table]:
    has_seeds = any(entry.spread.best_seed is not None for entry in findings.entries)
    for folder, own in groupby(findings.entries, lambda entry: entry.row.folder):
        rows = [_cells(entry, findings, has_seeds) for entry in own]
        yield Table(f"Instances: {folder}", list(rows[0]), [list(row.values()) for row in rows])


def _cells(entry: Entry, findings: Findings, has_seeds: bool) -> dict[str, str]:
    """By the heading of each column."""
    row, (low, high, best, worst), sizes = entry
    cells = {
        "configuration": row.configuration,
        "runs": str(row.runs),
        "solved": str(row.solved),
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


def _comparison_cells(each: Comparison) -> list[str]:
    counts = map(str, (each.instances, each.wins, each.losses))
    verdict = "yes" if each.significant else "no"
    return [each.better, each.worse, *counts, _number(each.difference), f"{each.p:.2g}", f"{each.p_holm:.2g}", verdict]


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


def save_csv(entries: Sequence[Entry], path: StrPath) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*Row._fields, *Spread._fields, *Sizes._fields])
    writer.writerows(map(_inert, entry.fields().values()) for entry in entries)
    write_file(path, [text.getvalue()])


def _inert(value: object) -> object:
    """Spreadsheets run a cell that starts like a formula."""
    if isinstance(value, str):
        value = value.replace("\r", " ")
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return round(value, 6) if isinstance(value, float) else value
