"""The report as one HTML page that loads nothing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from shikaku_sat.bench.series import Row
from shikaku_sat.bench.tables import HEADINGS, cells
from shikaku_sat.drawing.charts import inline_svg
from shikaku_sat.runtime.files import StrPath, write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def save_page(
    rows: Sequence[Row],
    disagreements: Sequence[str],
    warnings: Sequence[str],
    charts: Mapping[str, Figure],
    setups: Sequence[str],
    path: StrPath,
) -> None:
    overall, *by_folder = (_table(folder, own) for folder, own in groupby(rows, lambda row: row.folder))
    alerts = [f'<p class="alarm" role="alert">Disagreement: {escape(text)}</p>' for text in disagreements]
    alerts += [f'<p class="warning">Note: {escape(text)}.</p>' for text in warnings]
    page = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
        alerts="\n".join(alerts),
        overall=overall,
        charts="\n".join(f'<figure id="{name}">{inline_svg(chart)}</figure>' for name, chart in charts.items()),
        by_folder="\n".join(by_folder),
        setups="\n".join(f"<li>{escape(setup)}</li>" for setup in setups),
    )
    write_file(path, [page])


def _table(folder: str, rows: Iterable[Row]) -> str:
    head = "".join(f'<th scope="col"><button>{heading}</button></th>' for heading in HEADINGS)
    body = "\n".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in cells(row))}</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"
    return f"<h2>Instances: {escape(folder)}</h2>\n{table}"
