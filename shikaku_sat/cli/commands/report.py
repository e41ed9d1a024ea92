"""`report`: the tables and plots of a bench."""

from typing import Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.outputs import Output, check_outputs
from shikaku_sat.cli.io.streams import Exit, exit_for
from shikaku_sat.cli.io.terminal import say_json, show_table, warn


def report(
    results: Annotated[list[str], Argument(metavar="RESULTS.jsonl...", help="Files that `bench` wrote.")],
    time: Annotated[str, Option(metavar="WHICH", help="The time to rank by: total, solver or cpu.")] = "total",
    by: Annotated[str, Option(metavar="WHAT", help="Rank by time, conflicts or decisions.")] = "time",
    sizes: Annotated[bool, Option("--sizes", help="Show the formulas' variables, clauses and literals.")] = False,
    compare: Annotated[
        list[str] | None, Option(metavar="'A vs B'", help="Test this pair, in place of all neighbours. Repeatable.")
    ] = None,
    by_machine: Annotated[bool, Option("--by-machine", help="Rank each machine's runs separately.")] = False,
    shared_only: Annotated[
        bool, Option("--shared-only", help="Use only the instances and seeds that every configuration ran.")
    ] = False,
    pair: Annotated[
        tuple[str, str] | None,
        Option(metavar="NAME NAME", help="The configurations of the scatter plot; the best two by default."),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="PARAMETER", help="Also plot the time against this number, such as clues. Repeatable."),
    ] = None,
    manifest: o.Manifest = None,
    html: o.Html = None,
    csv: o.Csv = None,
    latex: o.Latex = None,
    plots: o.Plots = None,
    as_json: o.Json = False,
) -> Exit:
    """Rank the solvers in a bench's results, and make tables and plots.

    Example: shikaku-sat report results.jsonl --latex table.tex --html report.html --plots plots
    """
    check_outputs([*results, manifest], *table_outputs(csv, latex, html), folder=plots)
    summary = library.report(
        *results,
        time=time,
        by=by,
        by_machine=by_machine,
        shared_only=shared_only,
        sizes=sizes,
        compare=[each.split(" vs ") for each in compare or ()],
        pair=pair or (),
        against=against or (),
        manifest=manifest,
    )
    return publish(summary, csv, latex, html, plots, as_json)


def table_outputs(csv: o.Csv, latex: o.Latex, html: o.Html) -> list[Output]:
    return [(csv, "csv"), (latex, "latex"), (html, "html")]


def publish(summary: "library.Report", csv: o.Csv, latex: o.Latex, html: o.Html, plots: o.Plots, as_json: bool) -> Exit:
    # The help imports every command, and must not wait for NumPy.
    from shikaku_sat.bench.report.summary import tables_of

    outputs = (csv, summary.save_csv), (latex, summary.save_latex), (html, summary.save_html)
    try:
        # Files come before the table, so that piping it to `head` does not cost them.
        for path, save in (*outputs, (plots, summary.save_plots)):
            if path:
                save(path)
        if as_json:
            say_json(summary.to_json())
        else:
            for table in tables_of(summary):
                show_table(*table)
    finally:
        for warning in summary.warnings:
            warn(f"note: {warning}")
        for disagreement in summary.disagreements:
            warn(f"DISAGREEMENT: {disagreement}")
    return exit_for(None, no=bool(summary.disagreements))
