"""Answers given cell by cell, as borders or as labels."""

from collections.abc import Callable, Collection
from itertools import product

from shikaku_sat.puzzle.model import Cell, Rectangle, bounding_box
from shikaku_sat.puzzle.rules import Answer

# Whether a border lies between two neighbours, the upper or left one first.
Parted = Callable[[Cell, Cell], bool]


def answer_from_borders(rows: int, cols: int, outside: Collection[Cell], parted: Parted) -> Answer:
    """The regions that the borders enclose, leaving out the cells `outside`."""
    answer = Answer(by_borders=True)
    unvisited = set(product(range(rows), range(cols))).difference(outside)
    for first in product(range(rows), range(cols)):
        if first not in unvisited:
            continue
        unvisited.remove(first)
        region = [first]
        for cell in region:
            row, col = cell
            for other in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
                if other in unvisited and not parted(min(cell, other), max(cell, other)):
                    unvisited.remove(other)
                    region.append(other)
        box = bounding_box(Rectangle(row, col, 1, 1) for row, col in region)
        if box.area != len(region):
            answer.crooked.append(first)
            continue
        answer.rectangles.append(box)
        for row, col in box.cells():
            for other in ((row, col + 1), (row + 1, col)):
                if box.contains(*other) and parted((row, col), other):
                    answer.stray_borders.append(((row, col), other))
    return answer
