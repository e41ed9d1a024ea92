"""The exact number of solutions: the product over independent regions."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from shikaku_sat.errors import CauseName, CutShortError
from shikaku_sat.puzzle.checker import checked_solution, clue_sum_problem
from shikaku_sat.puzzle.model import Puzzle, Tiling, require_puzzle
from shikaku_sat.runtime.limits import checked_limits
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, Outcome
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.pool import stream
from shikaku_sat.search.counting import count_by_sweep
from shikaku_sat.search.presolve import presolve
from shikaku_sat.search.region import Region
from shikaku_sat.solving.auto.engine import AUTO_ENGINE
from shikaku_sat.solving.result import ID, NAME

_DEFAULT_MEGABYTES = 2048
# Two generations of sweep states, with their keys and counts, and room to spare.
_STATES_PER_MEGABYTE = 1500
# Most regions have a handful of solutions, and most others are narrow enough for a sweep of a tenth of a second.
_FEW_TILINGS, _FEW_STATES = 8, 60_000
# Listing this many takes far less time than a sweep that fills the memory.
_MANY_TILINGS = 2_000
# Each bound is a message from a worker, so they thin out as they rise.
_BOUNDS_PER_DOUBLING = 64


@dataclass(frozen=True, kw_only=True, repr=False)
class Count(Outcome):
    """`count` is None if a limit ran out; there are still at least `lower_bound` solutions."""

    name: str
    id: str | int | None = None
    count: int | None
    lower_bound: int
    cause: CauseName | None = None
    reason: str | None = None

    _to_test = "its `.count`, which is None if a limit ran out"
    _schema = (
        NAME._replace(get=None),
        ID._replace(get=None),
        Field("count", str | None, "The number of solutions, as decimal text.", lambda each: decimal_text(each.count)),
        Field(
            "lower_bound", str, "There are at least this many solutions.", lambda each: decimal_text(each.lower_bound)
        ),
        CAUSE,
        REASON,
    )

    def __repr__(self) -> str:
        at_least = "at least " if self.count is None else ""
        return f"<Count for {self.name!r}: {at_least}{decimal_text(self.lower_bound)}>"


def decimal_text(number: int | None) -> str | None:
    """str() refuses integers of more than 4,300 digits."""
    return None if number is None else str(Decimal(number))


def count(puzzle: Puzzle, *, timeout: float | None = None, memory: int | None = None) -> Count:
    """Count the solutions exactly, within `timeout` seconds and `memory` MiB if given."""
    require_puzzle(puzzle)
    limits, bound = checked_limits(timeout, memory), 0
    max_states = (limits.memory or _DEFAULT_MEGABYTES) * _STATES_PER_MEGABYTE
    counted = partial(Count, name=puzzle.name, id=puzzle.id)
    try:
        for higher in stream(rising_bounds, puzzle, max_states, limits=limits):
            bound = higher
    except CutShortError as error:
        return counted(count=None, lower_bound=bound, cause=error.cause, reason=str(error))
    return counted(count=bound, lower_bound=bound)


def rising_bounds(puzzle: Puzzle, max_states: int) -> Generator[int, None, None]:
    """Lower bounds on the count, of which the last is exact."""
    announce("looking for a solution")
    presolved = None if clue_sum_problem(puzzle) else presolve(puzzle, uses_sum=True)
    if presolved is None:
        yield 0
        return
    rectangles, regions = presolved
    regions.sort(key=Region.size)
    sources = [AUTO_ENGINE.region_tilings(region) for region in regions]
    # No bound holds until every region is known to have a tiling.
    for region, source in zip(regions, sources, strict=True):
        if (tiling := next(source, None)) is None:
            yield 0
            return
        region.lay(tiling, rectangles)
    checked_solution(puzzle, rectangles)
    settled = 1
    yield settled
    for number, (region, source) in enumerate(zip(regions, sources, strict=True), 1):
        announce(f"counting the solutions of region {number:,} of {len(regions):,}")
        for bound in _region_bounds(region, source, max_states):
            yield settled * bound
        settled *= bound
        source.close()


def _region_bounds(region: Region, later_tilings: Iterator[Tiling], max_states: int) -> Iterator[int]:
    """Listing suits few solutions and the sweep suits narrow regions, so they take turns with growing effort."""
    sweep_after = {_FEW_TILINGS: min(_FEW_STATES, max_states), _MANY_TILINGS: max_states}
    listed = reported = 1
    for listed, _ in enumerate(later_tilings, 2):
        if listed > reported + reported // _BOUNDS_PER_DOUBLING:
            yield (reported := listed)
        if listed in sweep_after and (swept := count_by_sweep(region, sweep_after[listed])) is not None:
            yield swept
            return
    yield listed
