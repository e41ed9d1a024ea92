"""solve, count, check and backends."""

import sys
from collections import Counter
from typing import Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import Batch, in_worker, line_on_failure, text_of
from shikaku_sat.cli.exits import Exit, exit_for
from shikaku_sat.cli.outputs import check_picture
from shikaku_sat.cli.terminal import say, say_json, show_table, warn
from shikaku_sat.cli.verdicts import JSON_BLANKS, say_verdict, show_numbered, show_solutions
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.errors import Cause, UsageError, located
from shikaku_sat.puzzle.model import Puzzle, plural
from shikaku_sat.runtime.limits import checked_limits, require_whole
from shikaku_sat.solving.catalogue import make_engine
from shikaku_sat.solving.plan import AUTO
from shikaku_sat.solving.result import Result, Status
from shikaku_sat.solving.solve import Run


def solve(
    puzzles: o.Puzzles,
    backend: Annotated[str, Option(metavar="NAME", help=o.BACKEND_HELP)] = AUTO,
    encoding: o.Encoding = None,
    cardinality: o.Cardinality = None,
    presolve: o.Presolve = None,
    solver_command: Annotated[str | None, Option(metavar="COMMAND", help=o.COMMAND_HELP)] = None,
    max_solutions: Annotated[int, Option(metavar="N", help="2 tests uniqueness, 1 skips that, 0 lists all.")] = 2,
    require_unique: Annotated[bool, Option("--require-unique", help="Exit 1 if a puzzle is ambiguous.")] = False,
    draw: Annotated[bool, Option("--draw", help="Draw the solutions even when there are many puzzles.")] = False,
    picture: o.Picture = None,
    timeout: o.Timeout = None,
    memory: o.Memory = None,
    format: o.Format = None,
    as_json: o.Json = False,
) -> Exit:
    """Solve puzzles, and say whether each solution is unique.

    Example: shikaku-sat solve instances/examples/wikipedia-11x11.txt --backend glucose
    """
    engine = make_engine(backend, encoding, cardinality, presolve, solver_command)
    limits = checked_limits(timeout, memory)
    require_whole("--max-solutions", max_solutions, 0)
    if require_unique and max_solutions == 1:
        raise UsageError("--require-unique needs the uniqueness test, which --max-solutions 1 skips")
    check_picture(picture)
    batch = Batch(puzzles, format)
    tally: Counter[str] = Counter()
    to_picture: list[Result] = []

    def solve_one(puzzle: Puzzle) -> Exit:
        run = Run(puzzle, engine, max_solutions, limits)
        if not as_json and (draw or not batch.many):
            _draw_as_found(run, max_solutions)
        else:
            run.finish()
        result = run.result
        say_json(result.to_json()) if as_json else say_verdict(result)
        if result.cause is Cause.CRASH and (as_json or not sys.stdout.isatty()):
            warn(f"error: {puzzle.name}: {result.reason}")
        tally[result.status] += 1
        if picture:
            to_picture.append(result)
        refused = result.status is Status.UNSOLVABLE or (require_unique and result.status is Status.MULTIPLE)
        return exit_for(result.cause, no=refused)

    with in_worker():
        code = batch.run(solve_one, JSON_BLANKS if as_json else None)
    if batch.many and not as_json:
        tally[Status.ERROR] = len(batch.entries) - tally.total()
        counts = ", ".join(f"{tally[status]:,} {status}" for status in Status if tally[status])
        say(f"{plural(len(batch.entries), 'puzzle')}: {counts}")
    if picture and to_picture:
        library.save_picture(to_picture, picture)
    return code


def _draw_as_found(run: Run, max_solutions: int) -> None:
    if max_solutions in (1, 2):
        # The first drawing waits for the second, to mark where they differ.
        show_solutions(run.finish().solutions)
        return
    previous = None
    for number, solution in enumerate(run, 1):
        show_numbered(number, solution, previous)
        previous = solution


def count(
    puzzles: o.Puzzles,
    timeout: o.Timeout = 60,
    memory: o.Memory = 4096,
    format: o.Format = None,
    as_json: o.Json = False,
) -> Exit:
    """Count solutions exactly, or give a lower bound if a limit runs out.

    Example: shikaku-sat count instances/dominoes
    """
    batch = Batch(puzzles, format)

    def count_one(puzzle: Puzzle) -> Exit:
        result = library.count(puzzle, timeout=timeout, memory=memory)
        line = result.to_json()
        if as_json:
            say_json(line)
        elif result.cause:
            say(f"{puzzle.name}: at least {line['lower_bound']}; gave up, as {result.reason}")
        else:
            say(f"{puzzle.name}: {line['count']} solution{'s' * (result.count != 1)}")
        return exit_for(result.cause)

    with in_worker():
        return batch.run(count_one, {"count": None, "lower_bound": None} if as_json else None)


def check(
    puzzle: o.OnePuzzle,
    answer: Annotated[
        str, Argument(metavar="ANSWER", help="Our JSON, a drawn grid, a grid of region labels or a pzprv3 file.")
    ],
    format: o.Format = None,
    as_json: o.Json = False,
) -> Exit:
    """Say whether an answer is right, and if not, which rule breaks where.

    Example: shikaku-sat check puzzle.txt answer.txt
    """
    from shikaku_sat.formats.answers import read_answers

    with line_on_failure(puzzle, {"valid": None, "rule": None, "cell": None}, as_json):
        puzzles = library.load(puzzle, format=format)
        text = text_of(answer)
        with located(answer):
            answers = read_answers(text, puzzles)
    verdicts = [library.check(puzzles[index % len(puzzles)], each) for index, each in enumerate(answers)]
    for number, verdict in enumerate(verdicts, 1):
        name = answer if number == 1 else f"{answer}#{number}"
        say_json(verdict.to_json()) if as_json else say(f"{name}: {'right' if verdict else f'wrong: {verdict.reason}'}")
    return exit_for(None, no=not all(verdicts))


def backends(as_json: o.Json = False) -> Exit:
    """List the backends and what each can do.

    Example: shikaku-sat backends --json
    """
    described = library.list_backends()
    for fault in ENCODERS.faults().values():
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
