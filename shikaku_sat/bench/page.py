"""The report as one HTML page that loads nothing."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template

from matplotlib.figure import Figure

from shikaku_sat.bench.tables import Findings, Table, overall_tables, tables_by_set
from shikaku_sat.drawing.charts import inline_svg
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.writing import write_file


def save_page(
    findings: Findings,
    disagreements: Sequence[str],
    warnings: Sequence[str],
    charts: Mapping[str, Figure],
    setups: Sequence[str],
    path: StrPath,
) -> None:
    alerts = [f'<p class="alarm" role="alert">Disagreement: {escape(text)}</p>' for text in disagreements]
    alerts += [f'<p class="warning">Note: {escape(text)}.</p>' for text in warnings]
    page = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
        alerts="\n".join(alerts),
        overall="\n".join(map(_table, overall_tables(findings))),
        charts="\n".join(f'<figure id="{name}">{inline_svg(chart)}</figure>' for name, chart in charts.items()),
        by_folder="\n".join(map(_table, tables_by_set(findings))),
        setups="\n".join(f"<li>{escape(setup)}</li>" for setup in setups),
    )
    write_file(path, [page])


def _table(table: Table) -> str:
    kinds = [' class="text"' if column < table.text_columns else "" for column in range(len(table.headings))]
    head = "".join(
        f'<th scope="col"{kinds[i]}><button>{escape(text)}</button></th>' for i, text in enumerate(table.headings)
    )
    rows = ("".join(f"<td{kinds[i]}>{escape(cell)}</td>" for i, cell in enumerate(row)) for row in table.rows)
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f"<h2>{escape(table.title)}</h2>\n<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"
