"""The library's `solve` and `iter_solutions`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from shikaku_sat.backends.base import Backend
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.formula.methods import CardinalityMethod
from shikaku_sat.puzzle.model import Puzzle, Solution
from shikaku_sat.solving.choosing import make_engine
from shikaku_sat.solving.options import AUTO, SolveOptions
from shikaku_sat.solving.result import Result
from shikaku_sat.solving.run import Run
from shikaku_sat.solving.searching import start_run

if TYPE_CHECKING:
    from shikaku_sat.solving.encoded import Encoded


def solve(
    puzzle: "Puzzle | Encoded",
    *,
    backend: str | Backend = AUTO,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    presolve: bool | None = None,
    max_solutions: int = 2,
    timeout: float | None = None,
    memory: int | None = None,
    solver_command: str | None = None,
    solver_format: str | None = None,
    logic: str | None = None,
    jobs: int | None = None,
) -> Result:
    """Find up to `max_solutions` solutions: 2 tests uniqueness, 1 skips that, and 0 lists all.

    A limit (`timeout` in seconds, `memory` in MiB) or a crash is reported in the result's `cause`.
    `jobs` is the number of solvers that the `portfolio` backend races. For an `Encoded`, the result is about the
    solutions that meet the constraints that were added to it.
    """
    options = SolveOptions(
        backend,
        encoding,
        cardinality,
        presolve,
        solver_command,
        solver_format,
        max_solutions,
        timeout,
        memory,
        logic,
        jobs,
    )
    return _start(puzzle, options).finish()


def iter_solutions(
    puzzle: "Puzzle | Encoded",
    *,
    backend: str | Backend = AUTO,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    presolve: bool | None = None,
    max_solutions: int = 0,
    timeout: float | None = None,
    memory: int | None = None,
    solver_command: str | None = None,
    solver_format: str | None = None,
    logic: str | None = None,
    jobs: int | None = None,
) -> Iterator[Solution]:
    """Yield solutions as they are found. If a limit or a crash ends it early, raise CutShortError.

    The time limit is on the clock, so it includes the time the caller spends between solutions.
    """
    options = SolveOptions(
        backend,
        encoding,
        cardinality,
        presolve,
        solver_command,
        solver_format,
        max_solutions,
        timeout,
        memory,
        logic,
        jobs,
    )
    run = _start(puzzle, options)
    run.keeps_solutions = False
    return _raising_if_cut_short(run)


def _start(puzzle: "Puzzle | Encoded", options: SolveOptions) -> Run:
    if not isinstance(puzzle, Puzzle):
        # Whoever has an Encoded has imported this already, and a plain `solve` starts faster without it.
        from shikaku_sat.solving.encoded import puzzle_and_options

        puzzle, options = puzzle_and_options(puzzle, options)
    return start_run(puzzle, make_engine(options), options)


def _raising_if_cut_short(run: Run) -> Iterator[Solution]:
    yield from run
    if run.error:
        raise run.error
