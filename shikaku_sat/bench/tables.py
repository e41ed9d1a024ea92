"""The report's rows as cells of text, and as CSV."""

import csv
import io
from collections.abc import Sequence

from shikaku_sat.bench.series import Row
from shikaku_sat.runtime.files import StrPath, write_file

HEADINGS = ("configuration", "runs", "solved", "timeouts", "out of memory", "errors", "median s", "PAR-2 s")


def cells(row: Row) -> list[str]:
    return [row.configuration, *map(str, row[2:7]), _seconds(row.median), _seconds(row.par2)]


def _seconds(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}" if value < 1 else f"{value:.2f}"


def save_csv(rows: Sequence[Row], path: StrPath) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0]._fields)
    writer.writerows(map(_inert, row) for row in rows)
    write_file(path, [text.getvalue()])


def _inert(value: object) -> object:
    """Spreadsheets run a cell that starts like a formula."""
    if isinstance(value, str):
        value = value.replace("\r", " ")
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return round(value, 6) if isinstance(value, float) else value
