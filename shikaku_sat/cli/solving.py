"""solve, count, check and backends."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import Batch, line_on_failure, one_by_one
from shikaku_sat.cli.exits import Exit, exit_for
from shikaku_sat.cli.inputs import answer_text
from shikaku_sat.cli.outputs import check_outputs, destination
from shikaku_sat.cli.progress import showing_stages
from shikaku_sat.cli.result_lines import say_result
from shikaku_sat.cli.terminal import say, say_json, show_table, warn
from shikaku_sat.cli.verdicts import say_verdict, show_numbered, show_solutions
from shikaku_sat.errors import Cause, UsageError, located
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.puzzle.model import Puzzle, Solution, plural
from shikaku_sat.runtime.limits import NO_LIMITS
from shikaku_sat.solving.choosing import make_engine
from shikaku_sat.solving.options import AUTO, PORTFOLIO, SolveOptions
from shikaku_sat.solving.pipeline import pipelined_runs
from shikaku_sat.solving.result import Result, Status
from shikaku_sat.solving.run import Run
from shikaku_sat.solving.searching import confirmed, start_run

# With this many, the trip to the worker is a few percent of the time on easy puzzles.
_PUZZLES_PER_TRIP = 64
_JOBS_HELP = "How many puzzles to work on at a time. With the portfolio backend, how many solvers race."


@showing_stages
def solve(
    puzzles: o.Puzzles,
    backend: Annotated[str, Option(metavar="NAME", help=o.BACKEND_HELP)] = AUTO,
    encoding: o.Encoding = None,
    cardinality: o.Cardinality = None,
    presolve: o.Presolve = None,
    solver_command: Annotated[str | None, Option(metavar="COMMAND", help=o.COMMAND_HELP)] = None,
    solver_format: Annotated[str | None, Option(metavar="FORMAT", help=o.SOLVER_FORMAT_HELP)] = None,
    logic: o.Logic = None,
    max_solutions: Annotated[int, Option(metavar="N", help=o.MAX_SOLUTIONS_HELP)] = 2,
    require_unique: Annotated[
        bool, Option("--require-unique", help="Exit with 0 only if each puzzle is verified to be unique.")
    ] = False,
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
    batch = Batch(puzzles, ReadOptions(format, layout, strict), timeout)
    if picture is not None:
        check_outputs(batch.files(), picture=picture)
    draws = not as_json and (draw or not batch.many)
    # Of two solutions, the first drawing waits for the second, to mark where they differ.
    draws_as_found = draws and max_solutions not in (1, 2) and (jobs == 1 or not batch.many)
    draw_all = show_solutions if max_solutions in (1, 2) else _draw_one_by_one
    tell = say_result if as_json else say_verdict
    tally: Counter[str] = Counter()
    to_picture: list[Result] = []

    def work(some: Sequence[Puzzle]) -> Iterator[Callable[[], Result]]:
        alone = (start_run(puzzle, engine, options) for puzzle in some)
        # Confirming a verdict needs the worker between two puzzles.
        are_piped = options.limits == NO_LIMITS and (engine.is_trusted or not require_unique)
        runs = pipelined_runs(some, engine, max_solutions) if are_piped else alone
        return (partial(finish, run) for run in runs)

    def finish(run: Run) -> Result:
        if draws_as_found:
            _draw_one_by_one(run)
        result = run.result if draws_as_found else run.finish()
        return confirmed(result, options) if require_unique else result

    def show(result: Result) -> Exit:
        if draws and not draws_as_found:
            draw_all(result.solutions)
        tell(result)
        if result.cause is Cause.CRASH and (as_json or not sys.stdout.isatty()):
            warn(f"error: {result.puzzle.name}: {result.reason}")
        tally[result.status] += 1
        if picture:
            to_picture.append(result)
        refused = result.status is Status.UNSOLVABLE or (require_unique and result.status is Status.MULTIPLE)
        return exit_for(result.cause, no=refused)

    code = batch.run_in_workers(work, show, Result if as_json else None, jobs, _PUZZLES_PER_TRIP)
    if batch.many and not as_json:
        tally[Status.UNKNOWN] += batch.cut_short()
        tally[Status.ERROR] = len(batch.entries) - tally.total()
        counts = ", ".join(f"{tally[status]:,} {status}" for status in Status if tally[status])
        say(f"{plural(len(batch.entries), 'puzzle')}: {counts}")
    if picture and to_picture:
        library.save_picture(to_picture, destination(picture, code))
    return code


def _draw_one_by_one(solutions: Iterable[Solution]) -> None:
    previous = None
    for number, solution in enumerate(solutions, 1):
        show_numbered(number, solution, previous)
        previous = solution


@showing_stages
def count(
    puzzles: o.Puzzles,
    jobs: o.Jobs = 1,
    timeout: o.Timeout = 60,
    memory: o.Memory = 4096,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Count solutions exactly, or give a lower bound if a limit runs out.

    Example: shikaku-sat count instances/dominoes
    """
    batch = Batch(puzzles, ReadOptions(format, layout, strict), timeout)

    def show(result: "library.Count") -> Exit:
        line = result.to_json()
        if as_json:
            say_json(line)
        elif result.cause:
            say(f"{result.name}: at least {line['lower_bound']}; gave up, as {result.reason}")
        else:
            say(f"{result.name}: {line['count']} {'solution' if result.count == 1 else 'solutions'}")
        return exit_for(result.cause)

    work = one_by_one(partial(library.count, timeout=timeout, memory=memory))
    return batch.run_in_workers(work, show, library.Count if as_json else None, jobs)


def check(
    puzzle: o.OnePuzzle,
    answer: Annotated[
        str,
        Argument(
            metavar="ANSWER", help="Rectangles, a drawn grid, a grid of region labels, a pzprv3 file or a Penpa+ link."
        ),
    ],
    format: o.Format = None,
    layout: o.Layout = None,
    answer_layout: o.AnswerLayout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Say whether an answer is right, and if not, which rule breaks where.

    Example: shikaku-sat check puzzle.txt answer.txt
    """
    from shikaku_sat.formats.answers import AnswerOptions, read_answers, with_warnings_told

    options = AnswerOptions.of(answer_layout, strict)
    with line_on_failure(puzzle, library.Verdict, as_json):
        puzzles = library.load(puzzle, format=format, layout=layout, strict=strict)
        text = answer_text(answer)
        with located(answer):
            answers = with_warnings_told(read_answers(text, puzzles, options))
    verdicts = [library.check(puzzles[index % len(puzzles)], each) for index, each in enumerate(answers)]
    for number, verdict in enumerate(verdicts, 1):
        name = answer if number == 1 else f"{answer}#{number}"
        if as_json:
            say_json(verdict.to_json())
        elif verdict:
            say(f"{name}: right")
        else:
            say(f"{name}: wrong: {verdict.reason}")
    return exit_for(None, no=not all(verdicts))


def backends(as_json: o.Json = False) -> Exit:
    """List the backends and what each can do.

    Example: shikaku-sat backends --json
    """
    from shikaku_sat.encoders.registry import ENCODERS
    from shikaku_sat.formula.methods import KNOWN_METHODS

    described = library.list_backends()
    for fault in (*ENCODERS.faults().values(), *KNOWN_METHODS.faults().values()):
        warn(f"note: {fault}")
    if as_json:
        for backend in described:
            say_json(backend)
        return Exit.DONE
    abilities = {"incremental": "incremental", "native_cardinality": "native cardinality", "proofs": "proofs"}
    rows = [
        (
            ", ".join([backend["name"], *backend["aliases"]]),
            " ".join(backend["encodings"]),
            backend["missing"] or ", ".join(text for key, text in abilities.items() if backend[key]),
        )
        for backend in described
    ]
    show_table("", ("backend", "encodings", "can do"), rows, text_columns=3)
    return Exit.DONE
