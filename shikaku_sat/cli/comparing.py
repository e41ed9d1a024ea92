"""bench, report and survey."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import Batch, file_of, in_worker
from shikaku_sat.cli.exits import Exit, exit_for
from shikaku_sat.cli.outputs import refuse_overwriting
from shikaku_sat.cli.terminal import progress_bar, say, say_json, show_table, warn
from shikaku_sat.formats.sources import Unreadable
from shikaku_sat.puzzle.model import Puzzle, plural

if TYPE_CHECKING:
    from shikaku_sat import Report, Survey

Html = Annotated[str | None, Option(metavar="FILE", help="Write one self-contained page with tables and plots.")]
Csv = Annotated[str | None, Option(metavar="FILE", help="Write the table as CSV.")]


def bench(
    puzzles: o.Puzzles,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="The results file. Runs already in it are skipped.")
    ] = "results.jsonl",
    backend: Annotated[list[str] | None, Option(metavar="NAME", help=f"{o.BACKEND_HELP} Repeatable; or all.")] = None,
    encoding: Annotated[list[str] | None, Option(metavar="NAME", help=f"{o.ENCODING_HELP} Repeatable.")] = None,
    cardinality: Annotated[list[str] | None, Option(metavar="NAME", help=f"{o.CARDINALITY_HELP} Repeatable.")] = None,
    solver_command: Annotated[list[str] | None, Option(metavar="COMMAND", help=f"{o.COMMAND_HELP} Repeatable.")] = None,
    presolve: o.Presolve = None,
    timeout: o.Timeout = 60,
    memory: o.Memory = 4096,
    jobs: o.Jobs = 1,
    repeat: Annotated[int, Option(metavar="N", help="Runs of each, with seeds that count up.")] = 1,
    seed: Annotated[int, Option(metavar="N", help="The first seed. Any but 0 shuffles the constraints.")] = 0,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    html: Html = None,
    csv: Csv = None,
    plots: o.Plots = None,
    format: o.Format = None,
    as_json: o.Json = False,
) -> Exit:
    """Compare solvers on a set of puzzles. Run it again to resume.

    Example: shikaku-sat bench instances -o results.jsonl --timeout 2 --jobs 2 --html report.html
    """
    batch = Batch(puzzles, format)
    # The results and tables of an earlier run may lie in the folder being measured.
    own_files = {os.path.realpath(path) for path in (output, csv) if path}
    batch.entries = [
        entry
        for entry in batch.entries
        if not (isinstance(entry, Unreadable) and os.path.realpath(file_of(entry.name)) in own_files)
    ]
    for path in (output, csv, html):
        refuse_overwriting(path, batch.files())
    instances, code = batch.readable()
    if not instances:
        return max(code, Exit.BAD_INPUT)
    assert timeout is not None and memory is not None
    with progress_bar("runs") as advance:
        summary = library.run_bench(
            instances,
            output,
            backends=backend or (),
            encodings=encoding or (),
            cardinalities=cardinality or (),
            solver_commands=solver_command or (),
            presolve=presolve,
            timeout=timeout,
            memory=memory,
            repeat=repeat,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            on_progress=advance,
            on_notice=lambda notice: warn(f"note: {notice}"),
        )
    return max(code, _publish(summary, output, html, csv, plots, as_json))


def report(
    results: Annotated[str, Argument(metavar="RESULTS.jsonl", help="A file that `bench` wrote.")],
    html: Html = None,
    csv: Csv = None,
    plots: o.Plots = None,
    as_json: o.Json = False,
) -> Exit:
    """Sum up a bench: solved, timeouts, median time, PAR-2 and the virtual best solver.

    Example: shikaku-sat report results.jsonl --html report.html --plots plots
    """
    return _publish(library.report(results), results, html, csv, plots, as_json)


def _publish(
    summary: Report, results: str, html: str | None, csv: str | None, plots: str | None, as_json: bool
) -> Exit:
    from shikaku_sat.bench.tables import HEADINGS, cells

    try:
        # Files come before the table, so that piping it to `head` does not cost them.
        for path, save in ((csv, summary.save_csv), (html, summary.save_html), (plots, summary.save_plots)):
            if path:
                refuse_overwriting(path, [results])
                save(path)
        if as_json:
            say_json(summary.to_json())
        else:
            for folder, rows in groupby(summary.rows, lambda row: row.folder):
                show_table(f"Instances: {folder}", HEADINGS, map(cells, rows))
    finally:
        for warning in summary.warnings:
            warn(f"note: {warning}")
        for disagreement in summary.disagreements:
            warn(f"DISAGREEMENT: {disagreement}")
    return exit_for(None, no=bool(summary.disagreements))


def survey(
    puzzles: o.Puzzles,
    plots: o.Plots = None,
    jobs: o.Jobs = 1,
    timeout: o.Timeout = 10,
    memory: o.Memory = None,
    format: o.Format = None,
    as_json: o.Json = False,
) -> Exit:
    """Statistics of a set: solution counts, grades, clue sizes, positional bias and ambiguity.

    Example: shikaku-sat survey instances/unique --plots plots
    """
    subjects, code = Batch(puzzles, format).readable()
    if not subjects:
        return code
    with in_worker() if jobs == 1 else nullcontext(), progress_bar("puzzles") as advance:
        result = library.survey(_counted(subjects, advance), jobs=jobs, timeout=timeout, memory=memory)
    if plots:
        result.save_plots(plots)
    say_json(result.to_json()) if as_json else _show_survey(result)
    if unknown := result.solution_counts.get("unknown"):
        warn(f"note: a limit ran out on {plural(unknown, 'puzzle')}")
    return max(code, Exit.CUT_SHORT if unknown else Exit.DONE)


def _counted(puzzles: list[Puzzle], advance: Callable[[int, int], None]) -> Iterator[Puzzle]:
    for done, puzzle in enumerate(puzzles):
        advance(done, len(puzzles))
        yield puzzle


def _show_survey(result: Survey) -> None:
    from shikaku_sat.generation.survey_charts import common_sizes

    say(f"{plural(result.puzzles, 'puzzle')}, {result.density:.3f} clues per cell")
    say()
    for headings, counts in (
        (("solutions", "puzzles"), result.solution_counts),
        (("grade", "puzzles"), result.grades),
        (("clue", "clues"), common_sizes(result.clue_sizes)),
    ):
        total = max(1, sum(counts.values()))
        show_table("", (*headings, "share"), ((key, str(n), f"{n / total:.1%}") for key, n in counts.items()))
    say("Clues per 100 cells, across the board")
    for row in result.heat_map:
        say("".join(f"{100 * share:4.0f}" for share in row))
    say()
    leans = [
        (
            lean.axis,
            f"to the {lean.towards}" if lean.biased else "none",
            f"{lean.offset:+.4f}",
            f"{lean.z:+.2f}",
            f"{lean.p:.2g}",
        )
        for lean in result.bias
    ]
    show_table("", ("axis", "bias", "offset", "z", "p"), leans, text_columns=2)
    for measure, relation in result.ambiguity.items():
        name, strength = measure.replace("_", " "), relation["correlation"]
        bands = [
            (f"{b['from']:.3g} to {b['to']:.3g}", str(b["puzzles"]), f"{b['ambiguous']:.1%}") for b in relation["bands"]
        ]
        title = f"Ambiguity by {name}" + ("" if strength is None else f" (correlation {strength:+.2f})")
        show_table(title, (name, "puzzles", "ambiguous"), bands)
