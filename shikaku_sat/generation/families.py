"""Instance families for comparing solvers. They are not made unique.

Some are built on a colouring of the board. Clause learning is slow to see what a colouring shows.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations, product
from random import Random
from typing import NamedTuple

from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.generation.draft import Draft, DraftError, random_draft
from shikaku_sat.generation.request import QUARTER_TURN, Parameter, Request
from shikaku_sat.generation.sizes import allowed_sizes
from shikaku_sat.generation.tiler import Tiler
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle
from shikaku_sat.runtime.plugins import Registry
from shikaku_sat.search.presolve import presolve
from shikaku_sat.search.table import dimensions
from shikaku_sat.solving.auto.engine import solve_or_raise

# Placings of the 1s are tried until the presolve cannot refute one, which is mostly the first. On a cramped board it
# refutes them all, and the last is kept.
_PLACINGS = 30
# On a 24x24 board, about half of the boards with this share of 1s have a solution.
_USUAL_SHARE = 0.03
# Four pairs of trominoes around the middle of a 5x5.
_PINWHEEL = [(0, 0, 2, 3), (0, 3, 3, 2), (3, 2, 2, 3), (2, 0, 3, 2)]

# For `equal-area`, in order of preference. Each is small, and has rectangles of several shapes.
_USUAL_AREAS = (6, 8, 4, 9, 10)


def dominoes(request: Request, _: Random) -> Puzzle:
    """A 2 on every black square: its solutions are the domino tilings. An odd board gets a 1 in a corner."""
    last = request.rows - 1, request.cols - 1
    return _striped(request, 2, {last} if request.cells % 2 else set())


def bottleneck(request: Request, rng: Random) -> Puzzle:
    """Two rooms of dominoes and a door. One room has two white squares too many, the other two too few.

    The door can pass only one, so there is no solution, though the clue sum is right. Like the
    mutilated chessboard, it takes clause learning exponential time. With one too many, it is solvable.
    """
    if request.rows < 3 or request.cols < 6:
        raise UsageError("a bottleneck needs at least 3 rows and 6 columns; N rows and 2N+2 columns are usual")
    for _ in range(_PLACINGS):
        puzzle = _striped(request, 2, _bottleneck_ones(request, rng))
        if request.solvable:
            if solve_or_raise(puzzle, 1).solutions:
                return puzzle
        elif not request.variation or presolve(puzzle):
            return puzzle
    if request.solvable:
        raise DraftError("the clues of 1 left no solution; try a smaller variation")
    return puzzle


def _bottleneck_ones(request: Request, rng: Random) -> set[Cell]:
    rows, cols = request.rows, request.cols
    wall, door = (cols - 2) // 2, rng.randrange(1, rows - 1) if request.variation else rows // 2
    imbalance = 1 if request.solvable else 2
    ones = {(row, col) for row in range(rows) for col in (wall, wall + 1) if row != door}
    # Each room loses squares of the colour that its side of the door could make up for.
    for room, doorway in ((range(wall), wall), (range(wall + 2, cols), wall + 1)):
        cells = list(product(range(rows), room))
        scarce = [cell for cell in cells if sum(cell) % 2 == (door + doorway) % 2]
        surplus = len(cells) - 2 * len(scarce)
        # Along the edges, they cut no cell off.
        scarce.sort(key=lambda cell: (0 < cell[0] < rows - 1, rng.random()))
        ones.update(scarce[: imbalance - surplus])
    if request.variation:
        # A domino has one square of each colour, so taking it out changes no balance.
        pieces = [Rectangle(row, col, 2, 1) for row in range(0, rows - 1, 2) for col in range(cols)]
        free = [piece for piece in pieces if ones.isdisjoint(piece.cells())]
        ones |= _cells_of_some(free, request.variation, rng)
    return ones


def trominoes(request: Request, rng: Random) -> Puzzle:
    """A 3 wherever row + column is a multiple of 3: its solutions are the tilings by straight trominoes.

    Each tromino also meets each value of (row - column) mod 3 once. Moving a 1 along its first
    colouring and across this second one keeps the clue sum, and leaves no solution.
    """
    rows, cols = request.rows, request.cols
    if min(rows, cols) < 3:
        raise UsageError("trominoes need at least 3 rows and 3 columns")
    solvable = (rows % 3, cols % 3) != (2, 2) if request.solvable is None else request.solvable
    for _ in range(_PLACINGS):
        pieces, ones = _tromino_tiling(rows, cols, rng)
        # An unsolvable board is made by moving a 1, so it needs one to move.
        extra = 0 if ones or solvable else 1
        ones |= _cells_of_some(pieces, (request.variation or 0) + extra, rng)
        if not solvable:
            _upset_second_colouring(rows, cols, ones, rng)
        puzzle = _striped(request, 3, ones)
        if solvable or presolve(puzzle):
            break
    return puzzle


def punched(request: Request, rng: Random) -> Puzzle:
    """The board of `trominoes`, with a share of its cells turned into 1s. Its verdict is not known in advance.

    They go three at a time, and like a tromino each three meet every value of both colourings once. So no
    colouring refutes the board.
    """
    if request.rows % 3 or request.cols % 3:
        raise UsageError(f"the sides of a punched board are multiples of 3, not {request.rows}x{request.cols}")
    free: dict[tuple[int, int], list[Cell]] = {colours: [] for colours in product(range(3), range(3))}
    for row, col in product(range(request.rows), range(request.cols)):
        free[(row + col) % 3, (row - col) % 3].append((row, col))
    for cells in free.values():
        rng.shuffle(cells)
    ones: set[Cell] = set()
    for _ in range(round((_USUAL_SHARE if request.share is None else request.share) * request.cells / 3)):
        # Every colour has as many free cells as every other, so by Hall's theorem some pairing has cells left.
        pairings = [list(enumerate(seconds)) for seconds in permutations(range(3))]
        pairing = rng.choice([each for each in pairings if all(free[colours] for colours in each)])
        ones.update(free[colours].pop() for colours in pairing)
    return _striped(request, 3, ones)


def _tromino_tiling(rows: int, cols: int, rng: Random) -> tuple[list[Rectangle], set[Cell]]:
    """As many trominoes as fit, around a core of what is left over, which lies anywhere on the grid of threes."""
    is_pinwheel = (rows % 3, cols % 3) == (2, 2)
    height, width = (5, 5) if is_pinwheel else (rows % 3, cols % 3)
    top, left = rng.randrange(0, rows - height + 1, 3), rng.randrange(0, cols - width + 1, 3)
    bottom, right = top + height, left + width
    blocks = [
        (0, 0, top, cols),
        (bottom, 0, rows - bottom, cols),
        (top, 0, height, left),
        (top, right, height, cols - right),
    ]
    if is_pinwheel:
        blocks += [(top + y, left + x, h, w) for y, x, h, w in _PINWHEEL]
    ones = {(top + 2, left + 2)} if is_pinwheel else set(Rectangle(top, left, height, width).cells())
    return [piece for block in blocks for piece in _trominoes_in(Rectangle(*block))], ones


def _trominoes_in(block: Rectangle) -> list[Rectangle]:
    """One of its sides is a multiple of 3."""
    if block.height % 3 == 0:
        return [Rectangle(row, col, 3, 1) for row, col in block.cells() if (row - block.top) % 3 == 0]
    return [Rectangle(row, col, 1, 3) for row, col in block.cells() if (col - block.left) % 3 == 0]


def _upset_second_colouring(rows: int, cols: int, ones: set[Cell], rng: Random) -> None:
    row, col = rng.choice(sorted(ones))
    places = [
        (y, x)
        for y, x in product(range(rows), range(cols))
        if (y + x) % 3 == (row + col) % 3 and (y - x) % 3 != (row - col) % 3 and (y, x) not in ones
    ]
    if not places:
        raise DraftError("the variation leaves no room; try a smaller one")
    ones.remove((row, col))
    ones.add(rng.choice(places))


def _cells_of_some(pieces: list[Rectangle], count: int, rng: Random) -> set[Cell]:
    if count > len(pieces):
        raise UsageError(f"the variation is too large: the board has only {len(pieces)} pieces to take out")
    return {cell for piece in rng.sample(pieces, count) for cell in piece.cells()}


def _striped(request: Request, area: int, ones: set[Cell]) -> Puzzle:
    """A clue of `area` on every `area`-th diagonal, so that each straight piece of that area holds just one."""
    board = product(range(request.rows), range(request.cols))
    clues = [(*cell, 1 if cell in ones else area) for cell in board if cell in ones or sum(cell) % area == 0]
    return Puzzle(request.rows, request.cols, clues)


def mixed(request: Request, rng: Random) -> Puzzle:
    """A planted tiling with clues at random."""
    if request.symmetry == QUARTER_TURN:
        raise UsageError("a quarter turn does not go with the mixed family")
    return random_draft(request, allowed_sizes(request), rng).puzzle()[0]


def equal_area(request: Request, rng: Random) -> Puzzle:
    """All clues equal, which leaves deduction almost nothing to start from."""
    rows, cols, cells = request.rows, request.cols, request.cells
    divisors = [height for height, _ in dimensions(cells)]
    area = request.area or next(each for each in (*_USUAL_AREAS, *divisors[1:], 1) if each in divisors)
    if area not in divisors:
        raise UsageError(f"rectangles of area {area} cannot fill the {cells} cells of a {rows}x{cols} board")
    tiler = Tiler(rows, cols, (), dict.fromkeys(dimensions(area), 1.0), rng)
    tiler.lay_regular()
    tiler.shuffle(passes=8)
    return Draft(tiler).puzzle()[0]


@dataclass(frozen=True)
class Family:
    """Your own kind of instance."""

    name: str
    # It is given the rows, the columns and a `random.Random`, and then each parameter by its name.
    make: Callable[..., Puzzle]
    # The default of each parameter. A value that is given must be of the same type.
    parameters: Mapping[str, Parameter] = field(default_factory=dict)


class BuiltInFamily(NamedTuple):
    name: str
    make: Callable[[Request, Random], Puzzle]
    # The options of `generate` that it takes.
    options: tuple[str, ...] = ()


_OF_TILINGS = ("holes", "min_area", "max_area", "max_side", "areas", "min_clues", "max_clues")
MIXED = BuiltInFamily("mixed", mixed, (*_OF_TILINGS, "symmetry", "shapes"))
BUILT_IN = (
    MIXED,
    BuiltInFamily("equal-area", equal_area, ("area",)),
    BuiltInFamily("dominoes", dominoes),
    BuiltInFamily("bottleneck", bottleneck, ("solvable", "variation")),
    BuiltInFamily("trominoes", trominoes, ("solvable", "variation")),
    BuiltInFamily("punched", punched, ("share",)),
)
FAMILIES: Registry[BuiltInFamily | Family] = Registry(
    "family", "shikaku_sat.families", Family, lambda: BUILT_IN, lambda family: [family.name]
)


def checked_family(wanted: str | Family, request: Request) -> BuiltInFamily:
    """A plugin is given the form of a built-in family, once its parameters have been checked."""
    family = FAMILIES.find(wanted)
    if isinstance(family, BuiltInFamily):
        return family
    for name, value in request.parameters or ():
        if name not in family.parameters:
            raise unknown_name(f"parameter of the {family.name} family", name, family.parameters or ["none"])
        default = family.parameters[name]
        if type(value) is not type(default) and (type(value), type(default)) != (int, float):
            raise UsageError(f"the parameter {name} takes a value such as {default!r}, not {value!r}")
    return BuiltInFamily(family.name, partial(_made_by_plugin, family), ("parameters",))


def _made_by_plugin(family: Family, request: Request, rng: Random) -> Puzzle:
    parameters = {**family.parameters, **dict(request.parameters or ())}
    puzzle = family.make(request.rows, request.cols, rng, **parameters)
    if not isinstance(puzzle, Puzzle):
        raise UsageError(f"the {family.name} family should make a Puzzle, not a {type(puzzle).__name__}")
    return puzzle
