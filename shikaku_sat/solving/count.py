"""The exact number of solutions: the product over independent regions."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

from shikaku_sat.deduction.counting import count_by_sweep
from shikaku_sat.deduction.presolve import presolve
from shikaku_sat.deduction.regions import Region
from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.puzzle.model import Puzzle, require_puzzle
from shikaku_sat.puzzle.rules import checked_solution, clue_sum_problem
from shikaku_sat.solving.auto import region_tilings
from shikaku_sat.solving.enumeration import Tiling
from shikaku_sat.solving.jobs import stream
from shikaku_sat.solving.limits import checked_limits

_DEFAULT_MEGABYTES = 2048
# Two generations of sweep states, with their keys and counts, and room to spare.
_STATES_PER_MEGABYTE = 1500


@dataclass(frozen=True, kw_only=True, repr=False)
class Count:
    """`count` is None if a limit ran out; there are still at least `lower_bound` solutions."""

    name: str
    count: int | None
    lower_bound: int
    cause: Cause | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "count": None if self.count is None else decimal_text(self.count),
            "lower_bound": decimal_text(self.lower_bound),
            "cause": self.cause and self.cause.value,
            "reason": self.reason,
        }

    def __repr__(self) -> str:
        return f"<Count for {self.name!r}: {'at least ' * (self.count is None)}{decimal_text(self.lower_bound)}>"


def decimal_text(number: int) -> str:
    """str() refuses integers of more than 4,300 digits."""
    return str(Decimal(number))


def count(puzzle: Puzzle, *, timeout: float | None = None, memory: int | None = None) -> Count:
    """Count the solutions exactly, within `timeout` seconds and `memory` MiB if given."""
    require_puzzle(puzzle)
    limits, bound = checked_limits(timeout, memory), 0
    max_states = (memory or _DEFAULT_MEGABYTES) * _STATES_PER_MEGABYTE
    try:
        for higher in stream(rising_bounds, puzzle, max_states, limits=limits):
            bound = higher
    except CutShortError as error:
        return Count(name=puzzle.name, count=None, lower_bound=bound, cause=error.cause, reason=str(error))
    return Count(name=puzzle.name, count=bound, lower_bound=bound)


def rising_bounds(puzzle: Puzzle, max_states: int) -> Generator[int, None, None]:
    """Lower bounds on the count, of which the last is exact."""
    presolved = None if clue_sum_problem(puzzle) else presolve(puzzle)
    if presolved is None:
        yield 0
        return
    rectangles, regions = presolved
    regions.sort(key=Region.size)
    sources = [region_tilings(puzzle, region) for region in regions]
    # No bound holds until every region is known to have a tiling.
    for region, source in zip(regions, sources, strict=True):
        if (tiling := next(source, None)) is None:
            yield 0
            return
        for clue, rectangle in zip(region.clues, tiling, strict=True):
            rectangles[clue] = rectangle
    checked_solution(puzzle, rectangles)
    settled = 1
    yield settled
    for region, source in zip(regions, sources, strict=True):
        for bound in _region_bounds(region, source, max_states):
            yield settled * bound
        settled *= bound
        source.close()


def _region_bounds(region: Region, later_tilings: Iterator[Tiling], max_states: int) -> Iterator[int]:
    """Listing suits few solutions and the sweep suits narrow regions, so they take turns with growing effort."""
    listed = 1
    for tilings, states in ((8, 60_000), (2_000, max_states), (None, 0)):
        wanted = tilings and listed + tilings
        for _ in islice(later_tilings, tilings):
            listed += 1
            if listed < 100 or listed % 100 == 0:
                yield listed
        if listed != wanted:
            yield listed
            return
        if (swept := count_by_sweep(region, min(states, max_states))) is not None:
            yield swept
            return
