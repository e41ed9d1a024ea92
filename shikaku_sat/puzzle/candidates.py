"""Candidates: the rectangles of a clue's area and shape that hold that clue and no other clue or hole.

`search/candidates.py` lists them.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isqrt

from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.puzzle.model import Cell, Rectangle

MAX_CANDIDATES = 20_000_000
# Each costs the presolve eight bytes.
MAX_REACH = 400_000_000
# The sum of the candidates' areas. A round of explaining can look at each of these cells, which then takes seconds.
MAX_CELLS_COVERED = 60_000_000

# For each clue, in clue order, the rectangles still open to it.
Candidates = Sequence[Sequence[Rectangle]]


def check_candidate_count(total: int) -> None:
    if total > MAX_CANDIDATES:
        message = f"the puzzle is over the limit of {MAX_CANDIDATES:,} candidate rectangles"
        raise CutShortError(message, Cause.MEMORY)


def check_reach(total: int) -> None:
    if total > MAX_REACH:
        raise CutShortError(f"the clues are over the limit of reaching {MAX_REACH:,} cells between them", Cause.MEMORY)


def check_cells_covered(total: int) -> None:
    if total > MAX_CELLS_COVERED:
        message = f"to be explained, the candidates may cover at most {MAX_CELLS_COVERED:,} cells between them"
        raise CutShortError(f"{message}, and these cover {total:,}", Cause.MEMORY)


def total_area(candidates: Candidates) -> int:
    """The sum of their areas, which is the number of terms in their exact cover problem."""
    return sum(rectangle.area for own in candidates for rectangle in own)


def reached_cells(rectangles: Iterable[Rectangle]) -> set[Cell]:
    return {cell for rectangle in rectangles for cell in rectangle.cells()}


@lru_cache(maxsize=4096)
def dimensions(area: int) -> tuple[tuple[int, int], ...]:
    """Every (height, width) of this area, by rising height."""
    low = [side for side in range(1, isqrt(area) + 1) if area % side == 0]
    return tuple((side, area // side) for side in sorted({*low, *(area // side for side in low)}))
