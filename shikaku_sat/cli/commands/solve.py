"""`solve`: each puzzle's solutions, and its verdict."""

import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from typer import Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import Batch
from shikaku_sat.cli.io.outputs import check_outputs, destination
from shikaku_sat.cli.io.progress import showing_stages
from shikaku_sat.cli.io.streams import Exit, exit_for
from shikaku_sat.cli.io.terminal import say, say_result, say_verdict, show_numbered, show_solutions, warn
from shikaku_sat.errors import Cause, UsageError, unknown_name
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.model import Puzzle, plural
from shikaku_sat.solving.enumeration import pipelined_runs, start_run
from shikaku_sat.solving.options import AUTO, PORTFOLIO, SolveOptions
from shikaku_sat.solving.result import Result, Run, Status
from shikaku_sat.solving.solve import confirmed, make_engine

# With this many, the trip to the worker is a few percent of the time on easy puzzles.
_PUZZLES_PER_TRIP = 64
_JOBS_HELP = "How many puzzles to work on at a time. With the portfolio backend, how many solvers race."


@showing_stages
def solve(
    puzzles: o.Puzzles,
    backend: Annotated[str, o.one_of(o.BACKEND_HELP)] = AUTO,
    encoding: o.Encoding = None,
    cardinality: o.Cardinality = None,
    presolve: o.Presolve = None,
    solver_command: Annotated[str | None, Option(metavar="COMMAND", help=o.COMMAND_HELP)] = None,
    solver_format: Annotated[str | None, o.one_of(o.SOLVER_FORMAT_HELP, metavar="FORMAT")] = None,
    logic: o.Logic = None,
    max_solutions: Annotated[int, Option(metavar="N", help=o.MAX_SOLUTIONS_HELP)] = 2,
    require_unique: Annotated[
        bool, Option("--require-unique", help="Exit with 0 only if each puzzle is verified to be unique.")
    ] = False,
    only: Annotated[
        str | None, Option(metavar="STATUS,STATUS", help="Print only the puzzles with these statuses, and count all.")
    ] = None,
    draw: Annotated[bool, Option("--draw", help="Draw the solutions even when there are many puzzles.")] = False,
    picture: o.Picture = None,
    jobs: Annotated[int | None, Option("--jobs", "-j", metavar="N", help=_JOBS_HELP)] = None,
    timeout: o.Timeout = None,
    memory: o.Memory = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Solve puzzles, and say whether each solution is unique.

    Example: shikaku-sat solve instances/examples/wikipedia-11x11.txt --backend glucose
    """
    options = SolveOptions(
        backend, encoding, cardinality, presolve, solver_command, solver_format, max_solutions, timeout, memory, logic
    )
    if backend == PORTFOLIO:
        options, jobs = replace(options, jobs=jobs), None
    jobs = 1 if jobs is None else jobs
    engine = make_engine(options)
    if require_unique and max_solutions == 1:
        raise UsageError("--require-unique needs the uniqueness test, which --max-solutions 1 skips")
    shown = _statuses_in(only)
    batch = Batch(puzzles, ReadOptions(format, layout, strict), timeout, shown)
    if picture is not None:
        check_outputs(batch.files(), picture=picture)
    draws = not as_json and (draw or not batch.many)
    # Of two solutions, the first drawing waits for the second, to mark where they differ.
    draws_as_found = draws and only is None and max_solutions not in (1, 2) and (jobs == 1 or not batch.many)
    draw_all = show_solutions if max_solutions in (1, 2) else _draw_one_by_one
    tell = say_result if as_json else say_verdict
    tally: Counter[str] = Counter()
    to_picture: list[Result] = []

    def work(some: Sequence[Puzzle]) -> Iterator[Callable[[], Result]]:
        results = [None if draws_as_found else engine.at_once(puzzle, max_solutions) for puzzle in some]
        others = [puzzle for puzzle, result in zip(some, results, strict=True) if result is None]
        if require_unique and not engine.is_trusted:
            # Confirming a verdict needs the worker between two puzzles.
            runs: Iterator[Run] = (start_run(puzzle, engine, options) for puzzle in others)
        else:
            runs = pipelined_runs(others, engine, options)
        return (partial(finish, next(runs) if result is None else result) for result in results)

    def finish(run: Run | Result) -> Result:
        if isinstance(run, Result):
            return run
        if draws_as_found:
            _draw_one_by_one(run)
        result = run.result if draws_as_found else run.finish()
        return confirmed(result, options) if require_unique else result

    def show(result: Result) -> Exit:
        status = result.status
        tally[status] += 1
        if status in shown:
            if draws and not draws_as_found:
                draw_all(result.solutions)
            tell(result)
            if picture:
                to_picture.append(result)
        if result.cause is Cause.CRASH and (as_json or status not in shown or not sys.stdout.isatty()):
            warn(f"error: {result.puzzle.name}: {result.reason}")
        refused = status is Status.UNSOLVABLE or (require_unique and status is Status.MULTIPLE)
        return exit_for(result.cause, no=refused)

    code = batch.run_in_workers(work, show, Result if as_json else None, jobs, _PUZZLES_PER_TRIP)
    if only is not None or (batch.many and not as_json):
        tally[Status.UNKNOWN] += batch.cut_short()
        tally[Status.ERROR] = len(batch.entries) - tally.total()
        counts = ", ".join(f"{tally[status]:,} {status}" for status in Status if tally[status])
        (warn if as_json else say)(f"{plural(len(batch.entries), 'puzzle')}: {counts}")
    if sys.stdout.isatty() and not as_json:
        reading = [word for flag in (("--format", format), ("--layout", layout)) if flag[1] for word in flag]
        _say_what_helps(tally, [*puzzles, *map(str, reading)], is_one=not batch.many, is_filtered=only is not None)
    if picture and to_picture:
        library.save_picture(to_picture, destination(picture, code), timeout=timeout, memory=memory)
    return code


def _statuses_in(words: str | None) -> set[str]:
    known = list(map(str, Status))
    statuses = known if words is None else words.lower().replace(",", " ").split()
    for status in statuses or [""]:
        if status not in known:
            raise unknown_name("status", status, known)
    return set(statuses)


def _say_what_helps(tally: Counter[str], arguments: list[str], *, is_one: bool, is_filtered: bool) -> None:
    given = shlex.join(arguments) if is_one else "FILE"
    if not (is_one or is_filtered) and 0 < tally[Status.UNIQUE] < tally.total():
        others = ",".join(status for status in Status if tally[status] and status is not Status.UNIQUE)
        say(f"To list only the others, add --only {others}")
    if tally[Status.UNSOLVABLE]:
        say(f"To find a typing mistake: shikaku-sat repair {given} --choices 5")
    if tally[Status.MULTIPLE] and is_one:
        say(f"To make it unique: shikaku-sat repair {given}")


def _draw_one_by_one(solutions: Iterable[Solution]) -> None:
    previous = None
    for number, solution in enumerate(solutions, 1):
        show_numbered(number, solution, previous)
        previous = solution
