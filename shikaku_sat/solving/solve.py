"""From an engine's tilings to a checked result."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import compress, count
from operator import ne
from time import perf_counter
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Solution, as_rectangle, require_puzzle
from shikaku_sat.puzzle.rules import checked_solution, clue_sum_problem
from shikaku_sat.runtime.jobs import stream
from shikaku_sat.runtime.limits import Limits, checked_limits, require_whole
from shikaku_sat.solving.blocking import OnEncoded, Stats
from shikaku_sat.solving.catalogue import AUTO_ENGINE, make_engine
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.plan import AUTO
from shikaku_sat.solving.reasons import simple_conflict
from shikaku_sat.solving.result import Result

NO_TILING = "no set of rectangles satisfies all the clues at once"
# Looking for a better reason than that takes too long on boards beyond this.
_EXPLAIN_UP_TO_CELLS = 120_000


class Update(NamedTuple):
    """What the search reports as it goes, so that a kill loses nothing already found."""

    stats: dict[str, float]
    found: tuple[Rectangle, ...] | None = None
    complete: bool = False
    reason: str | None = None
    # In place of `found`: the rectangles, by clue, that differ from the solution before.
    changes: dict[int, Rectangle] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # Plain tuples cross the worker's pipe several times faster than named ones.
        plain = None if self.found is None else list(map(tuple, self.found))
        return _unpickled_update, (self.stats, plain, self.complete, self.reason, self.changes)


def _unpickled_update(stats: dict[str, float], plain: list[Any] | None, *rest: Any) -> Update:
    return Update(stats, None if plain is None else tuple(map(as_rectangle, plain)), *rest)


def search(
    puzzle: Puzzle, engine: Engine, max_solutions: int, note: OnEncoded | None = None
) -> Generator[Update, None, None]:
    """The engine's tilings, each once the rule checker has passed it."""
    started, stats = perf_counter(), Stats(note)
    # A wrong sum is a pigeonhole problem, which would keep any SAT solver busy for ever.
    reason, found = clue_sum_problem(puzzle), 0
    if reason is None:
        for found, tiling in enumerate(engine.tilings(puzzle, stats), 1):
            rectangles = checked_solution(puzzle, tiling).rectangles
            stats["seconds"] = perf_counter() - started
            yield Update(dict(stats), rectangles)
            if found == max_solutions:
                return
    stats["seconds"] = perf_counter() - started
    yield Update(dict(stats), None, True, None if found else reason or NO_TILING)


def search_and_say_why(
    puzzle: Puzzle, engine: Engine, max_solutions: int, note: OnEncoded
) -> Generator[Update, None, None]:
    previous = None
    for update in search(puzzle, engine, max_solutions, note):
        if previous and update.found:
            # On a large board a second solution differs in a few rectangles, and is slow to send whole.
            changes = {clue: update.found[clue] for clue in compress(count(), map(ne, previous, update.found))}
            yield update._replace(found=None, changes=changes)
        else:
            yield update
        previous = update.found
    if update.reason == NO_TILING and puzzle.rows * puzzle.cols <= _EXPLAIN_UP_TO_CELLS:
        with suppress(CutShortError):
            if conflict := simple_conflict(puzzle):
                yield update._replace(reason=conflict.sentence)


class Run:
    """Iterate over it for the solutions as they are found; `result` holds what is known so far."""

    def __init__(self, puzzle: Puzzle, engine: Engine, updates: Callable[[OnEncoded], Iterable[Update]]) -> None:
        self._engine, self._updates = engine, updates
        self.result = Result(puzzle=puzzle, **engine.choices)
        self.keeps_solutions = True

    @staticmethod
    def alone(puzzle: Puzzle, engine: Engine, max_solutions: int, limits: Limits) -> "Run":
        require_whole("max_solutions", max_solutions, 0)

        def updates(on_note: OnEncoded) -> Iterable[Update]:
            arguments = puzzle, engine, max_solutions
            return stream(search_and_say_why, *arguments, limits=limits, warm_up=engine.load, on_note=on_note)

        return Run(puzzle, engine, updates)

    def __iter__(self) -> Iterator[Solution]:
        result, engine = self.result, self._engine
        previous: tuple[Rectangle, ...] = ()
        try:
            for update in self._updates(result.stats.update):
                stats, rectangles, result.complete, result.reason, changes = update
                if changes is not None:
                    rectangles = _changed(previous, changes)
                result.stats.update(stats)
                if rectangles is not None:
                    solution, previous = Solution(result.puzzle, rectangles), rectangles
                    if self.keeps_solutions:
                        result.solutions.append(solution)
                    yield solution
        except CutShortError as error:
            self._cut_short(error)
        except MemoryError:
            self._cut_short(CutShortError("the machine ran out of memory", Cause.MEMORY))
        result.verified = not (result.complete and engine.backend.outside and result.stats.get("variables"))

    def _cut_short(self, error: CutShortError) -> None:
        # Once the verdict is in, only the search for a better reason was lost.
        if not self.result.complete:
            self.result.cause, self.result.reason = error.cause, str(error)

    def finish(self) -> Result:
        for _ in self:
            pass
        return self.result


def _changed(rectangles: tuple[Rectangle, ...], changes: dict[int, Rectangle]) -> tuple[Rectangle, ...]:
    changed = list(rectangles)
    for clue, rectangle in changes.items():
        changed[clue] = rectangle
    return tuple(changed)


def solve(
    puzzle: Puzzle,
    *,
    backend: str | Backend = AUTO,
    encoding: str | Encoder | None = None,
    cardinality: str | None = None,
    presolve: bool | None = None,
    max_solutions: int = 2,
    timeout: float | None = None,
    memory: int | None = None,
    solver_command: str | None = None,
    solver_format: str | None = None,
) -> Result:
    """Find up to `max_solutions` solutions: 2 tests uniqueness, 1 skips that, and 0 lists all.

    A limit (`timeout` in seconds, `memory` in MiB) or a crash is reported in the result's `cause`.
    """
    require_puzzle(puzzle)
    engine = make_engine(backend, encoding, cardinality, presolve, solver_command, solver_format)
    return Run.alone(puzzle, engine, max_solutions, checked_limits(timeout, memory)).finish()


def iter_solutions(
    puzzle: Puzzle,
    *,
    backend: str | Backend = AUTO,
    encoding: str | Encoder | None = None,
    cardinality: str | None = None,
    presolve: bool | None = None,
    max_solutions: int = 0,
    timeout: float | None = None,
    memory: int | None = None,
    solver_command: str | None = None,
    solver_format: str | None = None,
) -> Iterator[Solution]:
    """Yield solutions as they are found. If a limit or a crash ends it early, raise CutShortError.

    The time limit is on the clock, so it includes the time the caller spends between solutions.
    """
    require_puzzle(puzzle)
    engine = make_engine(backend, encoding, cardinality, presolve, solver_command, solver_format)
    limits = checked_limits(timeout, memory)
    run = Run.alone(puzzle, engine, max_solutions, limits)
    run.keeps_solutions = False
    return _raising_if_cut_short(run)


def _raising_if_cut_short(run: Run) -> Iterator[Solution]:
    yield from run
    _raise_if_cut_short(run.result)


def _raise_if_cut_short(result: Result) -> None:
    if result.cause:
        raise CutShortError(str(result.reason), result.cause)


def solve_or_raise(puzzle: Puzzle, max_solutions: int = 2) -> Result:
    """`solve` as one step of a larger job, which a limit must end as a whole."""
    result = solve(puzzle, max_solutions=max_solutions)
    _raise_if_cut_short(result)
    return result


def is_unique(puzzle: Puzzle) -> bool:
    """For loops that try many puzzles, and so want no reason for those with no solution."""
    return sum(update.found is not None for update in search(puzzle, AUTO_ENGINE, 2)) == 1
