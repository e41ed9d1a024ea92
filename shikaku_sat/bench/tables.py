"""The report's tables as cells of text, and as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from shikaku_sat.bench.series import Row
from shikaku_sat.bench.uncertainty import Comparison, Spread
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.writing import write_file

_HEADINGS = ("configuration", "runs", "solved", "timeouts", "out of memory", "errors", "median s", "PAR-2 s")
_COMPARISON_HEADINGS = ("better", "than", "instances", "wins", "losses", "by s", "p", "p (Holm)", "told apart")


class Entry(NamedTuple):
    row: Row
    spread: Spread

    def fields(self) -> dict[str, Any]:
        return self.row._asdict() | self.spread._asdict()


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: list[list[str]]
    # How many columns, from the left, hold names.
    text_columns: int = 1


def tables(entries: Sequence[Entry], comparisons: Sequence[Comparison]) -> Iterator[Table]:
    """The overall ranking, the tests between its neighbours, and then a ranking for each set."""
    has_seeds = any(entry.spread.best_seed is not None for entry in entries)
    headings = [*_HEADINGS, "95% interval"]
    if has_seeds:
        headings.append("over seeds")
    for index, (folder, own) in enumerate(groupby(entries, lambda entry: entry.row.folder)):
        yield Table(f"Instances: {folder}", headings, [_cells(entry)[: len(headings)] for entry in own])
        if index == 0 and comparisons:
            yield Table("Neighbours in the ranking", _COMPARISON_HEADINGS, list(map(_comparison_cells, comparisons)), 2)


def _cells(entry: Entry) -> list[str]:
    row, (low, high, best, worst) = entry
    counts = map(str, (row.runs, row.solved, row.timeouts, row.out_of_memory, row.errors))
    return [row.configuration, *counts, seconds(row.median), seconds(row.par2), span(low, high), span(best, worst)]


def _comparison_cells(each: Comparison) -> list[str]:
    counts = map(str, (each.instances, each.wins, each.losses))
    verdict = "yes" if each.significant else "no"
    return [each.better, each.worse, *counts, seconds(each.difference), f"{each.p:.2g}", f"{each.p_holm:.2g}", verdict]


def seconds(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}" if value < 1 else f"{value:.2f}"


def span(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{seconds(low)}-{seconds(high)}"


def save_csv(entries: Sequence[Entry], path: StrPath) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*Row._fields, *Spread._fields])
    writer.writerows(map(_inert, entry.fields().values()) for entry in entries)
    write_file(path, [text.getvalue()])


def _inert(value: object) -> object:
    """Spreadsheets run a cell that starts like a formula."""
    if isinstance(value, str):
        value = value.replace("\r", " ")
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return round(value, 6) if isinstance(value, float) else value
