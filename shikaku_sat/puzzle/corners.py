"""The rules in time that does not grow with the rectangles' areas: the quick half of the rule checker.

Mark + at the top-left and bottom-right corner of each piece and - at the other two. Summing the
marks above and left of a cell counts the pieces on it, so rectangles and holes cover every cell
exactly once just when their marks add up to the board's own four.
"""

from array import array
from collections.abc import MutableSequence, Sequence
from operator import index

from shikaku_sat.puzzle.model import Puzzle, Rectangle


def solves(puzzle: Puzzle, rectangles: Sequence[Rectangle]) -> bool:
    """Whether these rectangles, one for each clue and in their order, are a solution."""
    if len(rectangles) != len(puzzle.clues):
        return False
    rows, cols = puzzle.rows, puzzle.cols
    stride = cols + 1
    storage = array("i", [0]) * ((rows + 1) * stride)
    marks = storage
    for (row, col, area), rectangle in zip(puzzle.clues, rectangles, strict=True):
        try:
            # Compiled, a plain assignment would round a fraction down.
            top, left, height, width = map(index, rectangle)
        except (TypeError, ValueError, OverflowError):
            return False
        if not (0 <= top <= row and row - top < height <= rows - top):
            return False
        if not (0 <= left <= col and col - left < width <= cols - left):
            return False
        if area is not None and area != height * width:
            return False
        _mark(marks, top * stride + left, height * stride, width, 1)
    for row, col in puzzle.holes:
        _mark(marks, row * stride + col, stride, 1, 1)
    _mark(marks, 0, rows * stride, cols, -1)
    return storage.tobytes() == bytes(len(storage) * storage.itemsize)


def _mark(marks: MutableSequence[int], corner: int, down: int, across: int, sign: int) -> None:
    marks[corner] += sign
    marks[corner + across] -= sign
    marks[corner + down] -= sign
    marks[corner + down + across] += sign
