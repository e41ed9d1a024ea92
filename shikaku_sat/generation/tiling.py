"""Random tilings by rectangles that favour no direction and no corner."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from itertools import product
from math import exp
from random import Random
from typing import Self

from shikaku_sat.puzzle.model import Cell, Rectangle, bounding_box

Shapes = Mapping[tuple[int, int], float]

# Mending a gap re-tiles the rectangles within these distances of it, each in turn.
_MENDING_RADII = (1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 7, 9, *(1, 2, 3) * 4)
_STEPS_PER_SEARCH = 300
_MERGE_ODDS = 0.3


def natural_shapes(min_area: int, max_area: int, max_height: int, max_width: int) -> Shapes:
    """Weights under which a tiling's sizes come out like those of published puzzles, scaled to `max_area`."""
    return {
        (height, width): (height * width) ** 1.9
        * exp(-4.8 * height * width / max_area)
        * (min(height, width) / max(height, width)) ** 1.1
        for height in range(1, min(max_height, max_area) + 1)
        for width in range(-(-min_area // height), min(max_width, max_area // height) + 1)
    }


class Tiling:
    def __init__(self, rows: int, cols: int, holes: Collection[Cell], shapes: Shapes, rng: Random) -> None:
        self.rows, self.cols, self.holes, self.shapes, self.rng = rows, cols, holes, shapes, rng
        self.owner: dict[Cell, Rectangle] = {}
        self._widths: dict[int, list[int]] = {}
        for height, width in sorted(shapes):
            self._widths.setdefault(height, []).append(width)
        self._tallest, self._widest = map(max, zip(*shapes, strict=True))

    def copy(self) -> Self:
        twin = copy(self)
        twin.owner = dict(self.owner)
        return twin

    def rectangles(self) -> list[Rectangle]:
        return list(dict.fromkeys(self.owner.values()))

    def lay(self, rectangles: Iterable[Rectangle]) -> None:
        for rectangle in rectangles:
            self.owner.update(dict.fromkeys(rectangle.cells(), rectangle))

    def scatter(self) -> bool:
        """Drop rectangles at random places, then mend the gaps. False if some gap cannot be mended."""
        rng, self.owner = self.rng, {}
        cells = [cell for cell in product(range(self.rows), range(self.cols)) if cell not in self.holes]
        rng.shuffle(cells)
        free = set(cells)
        for cell in cells:
            if cell in free:
                down, right = rng.choice((1, -1)), rng.choice((1, -1))
                if options := self._fitting(free, self._backed_up(free, cell, down, right), down, right):
                    (rectangle,) = rng.choices(options, [self.shapes[each[2:]] for each in options])
                    free.difference_update(rectangle.cells())
                    self.lay([rectangle])
        if not all(cell in self.owner or any(self.retile(cell, r) for r in _MENDING_RADII) for cell in cells):
            return False
        self._merge_scraps()
        return True

    def _merge_scraps(self) -> None:
        """Gaps between scattered rectangles fill with small ones. Join those where they make a likelier shape."""
        rng, waiting = self.rng, self.rectangles()
        rng.shuffle(waiting)
        for rectangle in waiting:
            top, left, height, width = rectangle
            if self.owner[top, left] != rectangle:
                continue
            sides = (top - 1, left), (top + height, left), (top, left - 1), (top, left + width)
            for other in filter(None, map(self.owner.get, rng.sample(sides, 4))):
                aligned = other[1::2] == rectangle[1::2] or other[::2] == rectangle[::2]
                if aligned and (union := bounding_box([rectangle, other]))[2:] in self.shapes:
                    odds = self.shapes[union[2:]] / self.shapes[height, width]
                    if rng.random() < odds * _MERGE_ODDS:
                        self.lay([union])
                        break

    def lay_regular(self) -> bool:
        """One shape repeated, for limits too tight to scatter. False if no shape divides the board."""
        dividing = [(h, w) for h, w in self.shapes if self.rows % h == 0 and self.cols % w == 0]
        if self.holes or not dividing:
            return False
        height, width = min(dividing, key=lambda shape: (max(shape) / min(shape), self.rng.random()))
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

    def retile(self, cell: Cell, radius: int) -> tuple[list[Rectangle], list[Rectangle]] | None:
        """Tile afresh the gaps and rectangles near a cell. Gives the old and the new, or None if it failed."""
        window = list(self.near(cell, radius))
        old = list(dict.fromkeys(self.owner[each] for each in window if each in self.owner))
        new = self._search({*window, *(each for rectangle in old for each in rectangle.cells())})
        if new is None:
            return None
        self.lay(new)
        return old, new

    def _search(self, free: set[Cell]) -> list[Rectangle] | None:
        """A short depth-first search that works away from a random corner, by rows or by columns."""
        rng = self.rng
        down, right, by_rows = rng.choice((1, -1)), rng.choice((1, -1)), rng.choice((1, -1))
        order = sorted(free, key=lambda cell: (cell[0] * down, cell[1] * right)[::by_rows])
        laid: list[Rectangle] = []
        untried: list[tuple[int, list[Rectangle]]] = []
        position = 0
        for _ in range(_STEPS_PER_SEARCH):
            if not free:
                return laid
            while order[position] not in free:
                position += 1
            options = self._fitting(free, order[position], down, right)
            options.sort(key=lambda each: -rng.expovariate(self.shapes[each[2:]]))
            untried.append((position, options))
            while not untried[-1][1]:
                untried.pop()
                if not laid:
                    return None
                free.update(laid.pop().cells())
            position, options = untried[-1]
            laid.append(options.pop())
            free.difference_update(laid[-1].cells())
        return None

    def _backed_up(self, free: set[Cell], cell: Cell, down: int, right: int) -> Cell:
        """Slide back against what is already there, so as to leave no sliver behind."""
        row, col = cell
        for step_row, step_col in self.rng.sample([(down, 0), (0, right)], 2):
            for distance in (1, 2, 3):
                if (row - distance * step_row, col - distance * step_col) not in free:
                    row, col = row - (distance - 1) * step_row, col - (distance - 1) * step_col
                    break
        return row, col

    def _fitting(self, free: set[Cell], corner: Cell, down: int, right: int) -> list[Rectangle]:
        """The allowed rectangles that stretch from `corner` in these directions over free cells."""
        (row, col), room, found = corner, self._widest, []
        for height in range(1, self._tallest + 1):
            y, run = row + (height - 1) * down, 0
            while run < room and (y, col + run * right) in free:
                run += 1
            if not (room := run):
                break
            for width in self._widths.get(height, ()):
                if width > room:
                    break
                found.append(Rectangle(min(row, y), min(col, col + (width - 1) * right), height, width))
        return found
