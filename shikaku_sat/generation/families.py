"""Instance families for comparing solvers. They are not made unique."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from shikaku_sat.errors import UsageError
from shikaku_sat.generation.colourings import bottleneck, dominoes, trominoes
from shikaku_sat.generation.draft import Draft
from shikaku_sat.generation.request import Request
from shikaku_sat.generation.symmetry import QUARTER_TURN
from shikaku_sat.generation.tiler import Tiler
from shikaku_sat.puzzle.candidates import dimensions
from shikaku_sat.puzzle.model import Puzzle


def mixed(request: Request, rng: Random) -> Puzzle:
    """A planted tiling with clues at random."""
    if request.symmetry == QUARTER_TURN:
        raise UsageError("a quarter turn does not go with the mixed family")
    return request.draft(rng).puzzle()[0]


def equal_area(request: Request, rng: Random) -> Puzzle:
    """All clues equal, which leaves deduction almost nothing to start from."""
    rows, cols, cells = request.rows, request.cols, request.cells
    divisors = [height for height, _ in dimensions(cells)]
    area = request.area or next(each for each in (6, 8, 4, 9, 10, *divisors[1:], 1) if each in divisors)
    if area not in divisors:
        raise UsageError(f"rectangles of area {area} cannot fill the {cells} cells of a {rows}x{cols} board")
    tiler = Tiler(rows, cols, (), dict.fromkeys(dimensions(area), 1.0), rng)
    tiler.lay_regular()
    tiler.shuffle(passes=8)
    return Draft(tiler).puzzle()[0]


class Family(NamedTuple):
    make: Callable[[Request, Random], Puzzle]
    options: tuple[str, ...] = ()


FAMILIES = {
    "mixed": Family(mixed, ("holes", "min_area", "max_area", "max_side", "areas", "symmetry", "shapes")),
    "equal-area": Family(equal_area, ("area",)),
    "dominoes": Family(dominoes),
    "bottleneck": Family(bottleneck, ("solvable", "variation")),
    "trominoes": Family(trominoes, ("solvable", "variation")),
}
