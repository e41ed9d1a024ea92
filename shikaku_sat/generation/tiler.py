"""Random tilings by rectangles that favour no direction and no corner."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from itertools import accumulate, permutations, product
from operator import itemgetter
from random import Random
from typing import Self, TypeVar

from shikaku_sat.puzzle.model import Cell, Rectangle, as_rectangle

T = TypeVar("T")
Size = tuple[int, int]
Sizes = Mapping[Size, float]
# Rectangles, and those that would take their place.
Change = tuple[list[Rectangle], list[Rectangle]]

# Mending a gap re-tiles the rectangles within these distances of it, each in turn.
_MENDING_RADII = (1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 7, 9, *(1, 2, 3) * 4)
# A search for a small window's tiling gives up after this many steps. The caller can try another window.
_STEPS_PER_SEARCH = 300
# The chance that a rectangle joins its neighbour, if their union's size has the same weight as its own.
_MERGE_ODDS = 0.3
# Down or up, right or left, and rows or columns first.
_DIRECTIONS = list(product((1, -1), (1, -1), (True, False)))
_SIDE_ORDERS = [itemgetter(*order) for order in permutations(range(4))]
# The cache of the sizes that fit is emptied at this many entries, to bound its memory.
_MAX_MENUS = 5_000


class Tiler:
    def __init__(self, rows: int, cols: int, holes: Collection[Cell], sizes: Sizes, rng: Random) -> None:
        self.rows, self.cols, self.holes, self.sizes, self.rng = rows, cols, holes, sizes, rng
        self.owner: dict[Cell, Rectangle] = {}
        # The sizes that fit, and their weights, by the free run in each row from a corner.
        self._menus: dict[tuple[int, ...], tuple[list[Size], list[float]]] = {}
        # For each row from a corner, the widest size that reaches it; no run is measured further.
        widest = dict(sorted(sizes))
        self._widest = [*accumulate((widest.get(height, 0) for height in range(max(widest), 0, -1)), max)][::-1]

    def copy(self) -> Self:
        twin = copy(self)
        twin.owner = dict(self.owner)
        return twin

    def rectangles(self) -> list[Rectangle]:
        return list(dict.fromkeys(self.owner.values()))

    def lay(self, rectangles: Iterable[Rectangle]) -> None:
        owner = self.owner
        for rectangle in rectangles:
            for cell in _cells(rectangle):
                owner[cell] = rectangle

    def scatter(self) -> bool:
        """Drop rectangles at random places, then mend the gaps. False if some gap cannot be mended."""
        rng, self.owner = self.rng, {}
        cells = [cell for cell in product(range(self.rows), range(self.cols)) if cell not in self.holes]
        _shuffle(cells, rng)
        free = set(cells)
        for cell in cells:
            if cell in free:
                down, right, by_rows = _DIRECTIONS[rng.getrandbits(3)]
                corner = _backed_up(free, cell, [(down, 0), (0, right)] if by_rows else [(0, right), (down, 0)])
                options, weights = self._fitting(free, corner, down, right)
                if options:
                    rectangle = _placed(options[_pick(weights, rng)], corner, down, right)
                    free.difference_update(_cells(rectangle))
                    self.lay([rectangle])
        for cell in cells:
            if cell not in self.owner and not any(self.retile(cell, radius) for radius in _MENDING_RADII):
                return False
        self._merge_scraps()
        return True

    def _merge_scraps(self) -> None:
        """Gaps between scattered rectangles fill with small ones. Join those where they make a likelier size."""
        rng, waiting = self.rng, self.rectangles()
        _shuffle(waiting, rng)
        for rectangle in waiting:
            top, left, height, width = rectangle
            if self.owner[top, left] != rectangle:
                continue
            for other in filter(None, map(self.owner.get, rng.choice(_SIDE_ORDERS)(_beside(rectangle)))):
                union = _joined(rectangle, other)
                if union and union[2:] in self.sizes:
                    odds = self.sizes[union[2:]] / self.sizes[height, width]
                    if rng.random() < odds * _MERGE_ODDS:
                        self.lay([union])
                        break

    def joinings(self, rectangles: Iterable[Rectangle]) -> list[Change]:
        """Each way to join one of these to a neighbour."""
        changes: list[Change] = []
        for rectangle in rectangles:
            for other in filter(None, map(self.owner.get, _beside(rectangle))):
                union = _joined(rectangle, other)
                if union and union[2:] in self.sizes:
                    changes.append(([rectangle, other], [union]))
        return changes

    def cuts(self, rectangles: Iterable[Rectangle]) -> list[Change]:
        """Each way to cut one of these in two."""
        changes: list[Change] = []
        for rectangle in rectangles:
            top, left, height, width = rectangle
            halves = [((top, left, at, width), (top + at, left, height - at, width)) for at in range(1, height)]
            halves += [((top, left, height, at), (top, left + at, height, width - at)) for at in range(1, width)]
            for one, other in halves:
                if one[2:] in self.sizes and other[2:] in self.sizes:
                    changes.append(([rectangle], [as_rectangle(one), as_rectangle(other)]))
        return changes

    def lay_regular(self) -> bool:
        """One size repeated, for limits too tight to scatter. False if no size divides the board."""
        dividing = [(h, w) for h, w in self.sizes if self.rows % h == 0 and self.cols % w == 0]
        if self.holes or not dividing:
            return False
        height, width = min(dividing, key=lambda size: (max(size) / min(size), self.rng.random()))
        corners = product(range(0, self.rows, height), range(0, self.cols, width))
        self.lay(Rectangle(top, left, height, width) for top, left in corners)
        return True

    def shuffle(self, passes: int) -> None:
        """Re-tile random windows, `passes` of them for each rectangle."""
        side = max(1, round((self.rows * self.cols / len(self.rectangles())) ** 0.5))
        for _ in range(passes * len(self.rectangles())):
            cell = self.rng.randrange(self.rows), self.rng.randrange(self.cols)
            self.retile(cell, self.rng.randint(1, side))

    def near(self, cell: Cell, radius: int) -> Iterator[Cell]:
        rows = range(max(0, cell[0] - radius), min(self.rows, cell[0] + radius + 1))
        cols = range(max(0, cell[1] - radius), min(self.cols, cell[1] + radius + 1))
        return (each for each in product(rows, cols) if each not in self.holes)

    def retile(self, cell: Cell, radius: int) -> Change | None:
        """Tile afresh the gaps and rectangles near a cell. Gives the old and the new, or None if it failed."""
        window = list(self.near(cell, radius))
        old = list(dict.fromkeys(self.owner[each] for each in window if each in self.owner))
        new = self._search({*window, *(each for rectangle in old for each in _cells(rectangle))})
        if new is None:
            return None
        self.lay(new)
        return old, new

    def _search(self, free: set[Cell]) -> list[Rectangle] | None:
        """A short depth-first search that works away from a random corner, by rows or by columns."""
        rng = self.rng
        down, right, by_rows = _DIRECTIONS[rng.getrandbits(3)]
        row_step, col_step = (self.cols * down, right) if by_rows else (down, self.rows * right)
        order = sorted(free, key=lambda cell: cell[0] * row_step + cell[1] * col_step)
        laid: list[Rectangle] = []
        untried: list[tuple[int, list[Size], list[float]]] = []
        position = 0
        for _ in range(_STEPS_PER_SEARCH):
            if not free:
                return laid
            while order[position] not in free:
                position += 1
            options, weights = self._fitting(free, order[position], down, right)
            options, weights = options.copy(), weights.copy()
            while not options:
                if not laid:
                    return None
                free.update(_cells(laid.pop()))
                position, options, weights = untried.pop()
            index = _pick(weights, rng)
            size = options.pop(index)
            del weights[index]
            untried.append((position, options, weights))
            placed = _placed(size, order[position], down, right)
            laid.append(placed)
            free.difference_update(_cells(placed))
        return None

    def _fitting(self, free: set[Cell], corner: Cell, down: int, right: int) -> tuple[list[Size], list[float]]:
        """The allowed sizes that stretch from `corner` in these directions over free cells."""
        runs = _free_runs(free, corner, down, right, self._widest)
        if runs not in self._menus:
            if len(self._menus) >= _MAX_MENUS:
                self._menus.clear()
            within = ((height, width) for height, run in enumerate(runs, 1) for width in range(1, run + 1))
            options = list(filter(self.sizes.__contains__, within))
            self._menus[runs] = options, list(map(self.sizes.__getitem__, options))
        return self._menus[runs]


def _free_runs(free: set[Cell], corner: Cell, down: int, right: int, widths: list[int]) -> tuple[int, ...]:
    """For each row from the corner, how far a rectangle could stretch, up to that row's width."""
    row, col = corner
    runs, run = [], widths[0]
    for widest in widths:
        room, run = min(run, widest), 0
        while run < room and (row, col + run * right) in free:
            run += 1
        if not run:
            break
        runs.append(run)
        row += down
    return tuple(runs)


def _cells(rectangle: Rectangle) -> list[Cell]:
    """Compiled, this is several times faster than `Rectangle.cells`."""
    top, left, height, width = rectangle
    return [(row, col) for row in range(top, top + height) for col in range(left, left + width)]


def _beside(rectangle: Rectangle) -> tuple[Cell, ...]:
    """A cell beyond each side."""
    top, left, height, width = rectangle
    return (top - 1, left), (top + height, left), (top, left - 1), (top, left + width)


def _joined(one: Rectangle, other: Rectangle) -> Rectangle | None:
    """The rectangle that two neighbours make, if they share a whole side."""
    top, left, height, width = one
    other_top, other_left, other_height, other_width = other
    if left == other_left and width == other_width:
        return as_rectangle((min(top, other_top), left, height + other_height, width))
    if top == other_top and height == other_height:
        return as_rectangle((top, min(left, other_left), height, width + other_width))
    return None


def _pick(weights: list[float], rng: Random) -> int:
    """An index, by weight. Compiled, this and `_shuffle` are several times faster than the `random` module's."""
    total = sum(weights)
    mark = total * rng.random()
    for index in range(len(weights) - 1):
        mark -= weights[index]
        if mark < 0:
            return index
    return len(weights) - 1


def _shuffle(items: list[T], rng: Random) -> None:
    items.sort(key=lambda _: rng.random())


def _placed(size: Size, corner: Cell, down: int, right: int) -> Rectangle:
    (height, width), (row, col) = size, corner
    return as_rectangle((row if down > 0 else row - height + 1, col if right > 0 else col - width + 1, height, width))


def _backed_up(free: set[Cell], cell: Cell, steps: Iterable[Cell]) -> Cell:
    """Slide back against what is already there, so as to leave no sliver behind."""
    row, col = cell
    for step_row, step_col in steps:
        for distance in (1, 2, 3):
            if (row - distance * step_row, col - distance * step_col) not in free:
                row, col = row - (distance - 1) * step_row, col - (distance - 1) * step_col
                break
    return row, col
