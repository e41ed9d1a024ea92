"""Answers given cell by cell, as borders or as labels."""

from collections.abc import Callable, Collection, Sequence
from itertools import product

from shikaku_sat.errors import InputError
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, bounding_box
from shikaku_sat.puzzle.rules import Answer

_UNLABELLED = frozenset(["", ".", "-", "_", "·", "?", "#"])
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


def answer_from_labels(rows: Sequence[Sequence[str]], puzzle: Puzzle) -> Answer:
    """Neighbours with one label are one region, so a label may serve again elsewhere."""
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} of the answer has {len(row)} cells, but row 1 has {len(rows[0])}")
    check_answer_size(len(rows), len(rows[0]), puzzle)
    outside = {(y, x) for y, row in enumerate(rows) for x, label in enumerate(row) if label in _UNLABELLED}
    answer = answer_from_borders(puzzle.rows, puzzle.cols, outside, lambda a, b: rows[a[0]][a[1]] != rows[b[0]][b[1]])
    # Holes may carry a label of their own.
    answer.rectangles = [each for each in answer.rectangles if not puzzle.holes.issuperset(each.cells())]
    answer.crooked = [cell for cell in answer.crooked if cell not in puzzle.holes]
    answer.by_borders = False
    return answer


def check_answer_size(rows: int, cols: int, puzzle: Puzzle) -> None:
    if (rows, cols) != (puzzle.rows, puzzle.cols):
        raise InputError(f"the answer is {rows}x{cols}, but the puzzle is {puzzle.rows}x{puzzle.cols}")
