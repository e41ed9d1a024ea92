"""`bench`: running solvers on a set of puzzles."""

import os
from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.bench.running.study import is_study
from shikaku_sat.cli import options as o
from shikaku_sat.cli.commands.report import publish, table_outputs
from shikaku_sat.cli.io.batch import Batch
from shikaku_sat.cli.io.outputs import check_outputs, destination
from shikaku_sat.cli.io.progress import progress_bar
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import warn
from shikaku_sat.errors import UsageError
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.formats.sources import Unreadable, file_of


def bench(
    puzzles: Annotated[
        list[str],
        Argument(metavar="PUZZLE...", help="Files, folders or links of puzzles, or one study in a .toml file."),
    ],
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="The results file. Runs already in it are skipped.")
    ] = "results.jsonl",
    backend: Annotated[list[str] | None, o.one_of(f"{o.BACKEND_HELP} `all` runs every one. Repeatable.")] = None,
    encoding: Annotated[list[str] | None, o.one_of(f"{o.ENCODING_HELP} Repeatable.")] = None,
    cardinality: Annotated[list[str] | None, o.one_of(f"{o.CARDINALITY_HELP} Repeatable.")] = None,
    solver_command: Annotated[list[str] | None, Option(metavar="COMMAND", help=f"{o.COMMAND_HELP} Repeatable.")] = None,
    solver_format: Annotated[
        list[str] | None, o.one_of(f"{o.SOLVER_FORMAT_HELP} Give it once, or once for each command.", metavar="FORMAT")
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
    manifest: o.Manifest = None,
    check_timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="The time to check each verdict. By default it is that of a run.")
    ] = None,
    max_solutions: Annotated[int | None, Option(metavar="N", help=f"{o.MAX_SOLUTIONS_HELP} The default is 2.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    html: o.Html = None,
    csv: o.Csv = None,
    latex: o.Latex = None,
    plots: o.Plots = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Compare solvers on a set of puzzles, or run a study. Run it again to resume.

    Example: shikaku-sat bench instances -o results.jsonl --timeout 2 --jobs 2 --html report.html
    """
    # The help imports every command, and must not wait for NumPy.
    from shikaku_sat.bench.report.tables import effects_file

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
    check_outputs([*inputs, manifest], (output, None), *table_outputs(csv, latex, html), folder=plots)
    with progress_bar("runs") as advance:
        summary = run(output, on_progress=advance, **options)
    csv, latex, html, plots = (path and destination(path, code) for path in (csv, latex, html, plots))
    return max(code, publish(summary, csv, latex, html, plots, as_json))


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
