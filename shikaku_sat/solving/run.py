"""The one way in which a Result is made: from the updates of a search, a bench run or a decoded answer."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Solution
from shikaku_sat.puzzle.rectangles import rectangles_from
from shikaku_sat.solving.result import Result
from shikaku_sat.solving.stats import OnEncoded

NO_TILING = "no set of rectangles satisfies all the clues at once"


class Update(NamedTuple):
    """What a job reports as it goes, so that a kill loses nothing already found."""

    stats: dict[str, float]
    # A solution that the rule checker has passed.
    found: tuple[Rectangle, ...] | None = None
    complete: bool = False
    reason: str | None = None
    verified: bool = True
    # In place of `found`: the rectangles, by clue, that differ from the solution before.
    changes: dict[int, Rectangle] | None = None
    winner: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        numbers = None if self.found is None else [*chain.from_iterable(self.found)]
        return _unpickled_update, (self.stats, numbers, *self[2:])


def _unpickled_update(stats: dict[str, float], numbers: list[int] | None, *rest: Any) -> Update:
    return Update(stats, None if numbers is None else rectangles_from(numbers), *rest)


class Run:
    """Iterate over it for the solutions as they are found; `result` holds what is known so far."""

    def __init__(
        self, puzzle: Puzzle, choices: Mapping[str, Any], updates: Callable[[OnEncoded], Iterable[Update]]
    ) -> None:
        """`updates` starts the job. It is given a function that takes statistics between updates."""
        self._updates = updates
        self.result = Result(puzzle=puzzle, **choices)
        self.keeps_solutions = True
        self.error: CutShortError | None = None

    def __iter__(self) -> Iterator[Solution]:
        result = self.result
        previous: tuple[Rectangle, ...] = ()
        try:
            for update in self._updates(result.stats.update):
                stats, rectangles, result.complete, result.reason, result.verified, changes, result.winner = update
                if changes is not None:
                    rectangles = _changed(previous, changes)
                result.stats.update(stats)
                if result.constrained and result.complete and result.reason in (None, NO_TILING):
                    result.reason = f"no {'other ' if previous else ''}solution meets the added constraints"
                if rectangles is not None:
                    solution, previous = Solution(result.puzzle, rectangles), rectangles
                    if self.keeps_solutions:
                        result.solutions.append(solution)
                    yield solution
        except CutShortError as error:
            self.cut_short(error)
        except MemoryError:
            self.cut_short(CutShortError("the machine ran out of memory", Cause.MEMORY))

    def cut_short(self, error: CutShortError) -> None:
        # Once the verdict is in, only the search for a better reason was lost.
        if not self.result.complete:
            self.error, self.result.cause, self.result.reason = error, error.cause, str(error)
            self.result.winner = None

    def finish(self) -> Result:
        for _ in self:
            pass
        return self.result


def _changed(rectangles: tuple[Rectangle, ...], changes: dict[int, Rectangle]) -> tuple[Rectangle, ...]:
    changed = list(rectangles)
    for clue, rectangle in changes.items():
        changed[clue] = rectangle
    return tuple(changed)
