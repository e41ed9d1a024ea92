"""The rules in time that does not grow with the rectangles' areas: the quick half of the rule checker.

Mark + at the top-left and bottom-right corner of each piece and - at the other two. Summing the
marks above and left of a cell counts the pieces on it, so rectangles and holes cover every cell
exactly once just when their marks add up to the board's own four.
"""

from collections.abc import MutableSequence
from operator import index
from typing import Any

from shikaku_sat.puzzle.clues import plain
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.runtime.arrays import ints


def solves(puzzle: Puzzle, rectangles: tuple[Rectangle, ...]) -> bool:
    """Whether these rectangles, one for each clue and in their order, are a solution."""
    clues = puzzle.clues
    if len(rectangles) != len(clues):
        return False
    rows, cols = puzzle.rows, puzzle.cols
    stride = cols + 1
    marks = ints((rows + 1) * stride)
    for clue in range(len(clues)):
        row, col, area = plain(clues[clue])
        try:
            top, left, height, width = _whole_numbers(rectangles[clue])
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
    for corner in range(len(marks)):  # noqa: SIM110
        if marks[corner]:
            return False
    return True


def _whole_numbers(rectangle: Any) -> tuple[int, ...]:
    """Compiled, a plain assignment would round a fraction down."""
    numbers = plain(rectangle)
    for number in numbers:
        if type(number) is not int:
            return tuple(map(index, numbers))
    return numbers


def _mark(marks: MutableSequence[int], corner: int, down: int, across: int, sign: int) -> None:
    marks[corner] += sign
    marks[corner + across] -= sign
    marks[corner + down] -= sign
    marks[corner + down + across] += sign
