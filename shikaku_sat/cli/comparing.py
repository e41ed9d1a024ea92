"""bench and report."""

import os
from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import Batch
from shikaku_sat.cli.exits import Exit, exit_for
from shikaku_sat.cli.inputs import file_of
from shikaku_sat.cli.outputs import Output, check_outputs, destination
from shikaku_sat.cli.progress import progress_bar
from shikaku_sat.cli.terminal import say_json, show_table, warn
from shikaku_sat.errors import UsageError
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.formats.sources import Unreadable

Html = Annotated[str | None, Option(metavar="FILE", help="Write one self-contained page with tables and plots.")]
Manifest = Annotated[str | None, Option(metavar="FILE", help="A file of known answers, to check the verdicts against.")]
Csv = Annotated[str | None, Option(metavar="FILE", help="Write the table as CSV, and the effects beside it.")]
Latex = Annotated[str | None, Option(metavar="FILE", help="Write the table for LaTeX, with booktabs.")]


def bench(
    puzzles: Annotated[
        list[str],
        Argument(metavar="PUZZLE...", help="Files, folders or links of puzzles, or one study in a .toml file."),
    ],
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="The results file. Runs already in it are skipped.")
    ] = "results.jsonl",
    backend: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"{o.BACKEND_HELP} `all` runs every one. Repeatable.")
    ] = None,
    encoding: Annotated[list[str] | None, Option(metavar="NAME", help=f"{o.ENCODING_HELP} Repeatable.")] = None,
    cardinality: Annotated[list[str] | None, Option(metavar="NAME", help=f"{o.CARDINALITY_HELP} Repeatable.")] = None,
    solver_command: Annotated[list[str] | None, Option(metavar="COMMAND", help=f"{o.COMMAND_HELP} Repeatable.")] = None,
    solver_format: Annotated[
        list[str] | None,
        Option(metavar="FORMAT", help=f"{o.SOLVER_FORMAT_HELP} Give it once, or once for each command."),
    ] = None,
    presolve: o.Presolve = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="The time limit for each run. The default is 60.")
    ] = None,
    memory: Annotated[
        int | None, Option(metavar="MIB", help="The memory limit for each run. The default is 4096.")
    ] = None,
    jobs: o.Jobs = 1,
    repeat: Annotated[
        int | None, Option(metavar="N", help="Run each puzzle N times, with seeds that count up.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="The first seed. Any but 0, the default, shuffles the constraints.")
    ] = None,
    scramble: o.Scramble = False,
    manifest: Manifest = None,
    check_timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="The time to check each verdict. By default it is that of a run.")
    ] = None,
    max_solutions: Annotated[int | None, Option(metavar="N", help=f"{o.MAX_SOLUTIONS_HELP} The default is 2.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    html: Html = None,
    csv: Csv = None,
    latex: Latex = None,
    plots: o.Plots = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Compare solvers on a set of puzzles, or run a study. Run it again to resume.

    Example: shikaku-sat bench instances -o results.jsonl --timeout 2 --jobs 2 --html report.html
    """
    from shikaku_sat.bench.study import is_study
    from shikaku_sat.bench.tables import effects_file

    matrix = _given(
        backends=backend,
        encodings=encoding,
        cardinalities=cardinality,
        solver_commands=solver_command,
        solver_formats=solver_format,
        presolve=presolve,
    )
    options = _given(timeout=timeout, memory=memory, repeat=repeat, seed=seed, max_solutions=max_solutions)
    options |= _given(scramble=scramble or None, manifest=manifest, check_timeout=check_timeout)
    options |= {"jobs": jobs, "scheduler": scheduler, "on_notice": lambda notice: warn(f"note: {notice}")}
    if any(map(is_study, puzzles)):
        if len(puzzles) > 1 or matrix or format:
            raise UsageError("a study names its own instances and configurations; give no others beside it")
        run, inputs, code = partial(library.run_study, puzzles[0], layout=layout, strict=strict), puzzles, Exit.DONE
    else:
        batch = _without_own_files(
            Batch(puzzles, ReadOptions(format, layout, strict)), output, csv, csv and effects_file(csv)
        )
        instances, code = batch.readable()
        if not instances:
            return max(code, Exit.BAD_INPUT)
        run, inputs = partial(library.run_bench, instances, **matrix), batch.files()
    check_outputs([*inputs, manifest], (output, None), *_tables(csv, latex, html), folder=plots)
    with progress_bar("runs") as advance:
        summary = run(output, on_progress=advance, **options)
    csv, latex, html, plots = (path and destination(path, code) for path in (csv, latex, html, plots))
    return max(code, _publish(summary, csv, latex, html, plots, as_json))


def _tables(csv: Csv, latex: Latex, html: Html) -> list[Output]:
    return [(csv, "csv"), (latex, "latex"), (html, "html")]


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None and value != []}


def _without_own_files(batch: Batch, *paths: str | None) -> Batch:
    """The results and tables of an earlier run may lie in the folder being measured."""
    own_files = {os.path.realpath(path) for path in paths if path}
    batch.entries = [
        entry
        for entry in batch.entries
        if not (isinstance(entry, Unreadable) and os.path.realpath(file_of(entry.name)) in own_files)
    ]
    return batch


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
    manifest: Manifest = None,
    html: Html = None,
    csv: Csv = None,
    latex: Latex = None,
    plots: o.Plots = None,
    as_json: o.Json = False,
) -> Exit:
    """Rank the solvers in a bench's results, and make tables and plots.

    Example: shikaku-sat report results.jsonl --latex table.tex --html report.html --plots plots
    """
    check_outputs([*results, manifest], *_tables(csv, latex, html), folder=plots)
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
    return _publish(summary, csv, latex, html, plots, as_json)


def _publish(summary: "library.Report", csv: Csv, latex: Latex, html: Html, plots: o.Plots, as_json: bool) -> Exit:
    from shikaku_sat.bench.report import tables_of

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
