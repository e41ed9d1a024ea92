"""Instance families for comparing solvers. They are not made unique."""

from collections.abc import Callable
from itertools import product
from random import Random
from typing import NamedTuple

from shikaku_sat.errors import UsageError
from shikaku_sat.generation.draft import Draft
from shikaku_sat.generation.request import Request
from shikaku_sat.generation.tiler import Tiler
from shikaku_sat.puzzle.candidates import shapes
from shikaku_sat.puzzle.model import Cell, Puzzle


def mixed(request: Request, rng: Random) -> Puzzle:
    """A planted tiling with clues at random."""
    return request.draft(rng).puzzle()[0]


def equal_area(request: Request, rng: Random) -> Puzzle:
    """All clues equal, which leaves deduction almost nothing to start from."""
    rows, cols, cells = request.rows, request.cols, request.cells
    divisors = [height for height, _ in shapes(cells)]
    area = request.area or next(each for each in (6, 8, 4, 9, 10, *divisors[1:], 1) if each in divisors)
    if area not in divisors:
        raise UsageError(f"rectangles of area {area} cannot fill the {cells} cells of a {rows}x{cols} board")
    tiler = Tiler(rows, cols, (), dict.fromkeys(shapes(area), 1.0), rng)
    tiler.lay_regular()
    tiler.shuffle(passes=8)
    return Draft(tiler).puzzle()[0]


def dominoes(request: Request, _: Random) -> Puzzle:
    """A 2 on every black square: its solutions are the domino tilings. An odd board gets a 1 in a corner."""
    last = request.rows - 1, request.cols - 1
    return _checkerboard(request, {last} if request.cells % 2 else set())


def bottleneck(request: Request, rng: Random) -> Puzzle:
    """Two rooms of dominoes and a door. One room has two white squares too many, the other two too few.

    The door can pass only one, so there is no solution, though the clue sum is right. Like the
    mutilated chessboard, it takes clause learning exponential time.
    """
    rows, cols = request.rows, request.cols
    if rows < 3 or cols < 6:
        raise UsageError("a bottleneck needs at least 3 rows and 6 columns; N rows and 2N+2 columns are usual")
    wall, door = (cols - 2) // 2, rows // 2
    ones = {(row, col) for row in range(rows) for col in (wall, wall + 1) if row != door}
    # Each room loses squares of the colour that its side of the door could make up for.
    for room, doorway in ((range(wall), wall), (range(wall + 2, cols), wall + 1)):
        cells = list(product(range(rows), room))
        scarce = [cell for cell in cells if sum(cell) % 2 == (door + doorway) % 2]
        surplus = len(cells) - 2 * len(scarce)
        # Along the edges, they cut no cell off.
        scarce.sort(key=lambda cell: (0 < cell[0] < rows - 1, rng.random()))
        ones.update(scarce[: 2 - surplus])
    return _checkerboard(request, ones)


def _checkerboard(request: Request, ones: set[Cell]) -> Puzzle:
    board = product(range(request.rows), range(request.cols))
    clues = [(*cell, 1 if cell in ones else 2) for cell in board if cell in ones or sum(cell) % 2 == 0]
    return Puzzle(request.rows, request.cols, clues)


class Family(NamedTuple):
    make: Callable[[Request, Random], Puzzle]
    options: tuple[str, ...] = ()


FAMILIES = {
    "mixed": Family(mixed, ("holes", "min_area", "max_area", "max_side", "symmetry")),
    "equal-area": Family(equal_area, ("area",)),
    "dominoes": Family(dominoes),
    "bottleneck": Family(bottleneck),
}
