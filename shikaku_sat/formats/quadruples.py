"""Rectangles written as four bare numbers, which people order and count in many ways."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from shikaku_sat.formats.choice import choose_answer
from shikaku_sat.puzzle.model import Puzzle, Rectangle, bounding_box
from shikaku_sat.puzzle.rules import Answer

# The four numbers alone; with the area; and with the clue's row, column and area.
TABLE_WIDTHS = (4, 5, 7)

Numbers = Sequence[Sequence[int]]


class _Reading(NamedTuple):
    # 0 or 1.
    first: int
    # What the last two numbers are: "size", the "last" cell, or the cell "past" that.
    end: str
    rows_first: bool

    def rectangle(self, numbers: Sequence[int]) -> Rectangle:
        top, left, down, across = numbers if self.rows_first else (numbers[1], numbers[0], numbers[3], numbers[2])
        if self.end != "size":
            extra = int(self.end == "last")
            down, across = down - top + extra, across - left + extra
        return Rectangle(top - self.first, left - self.first, down, across)

    def name(self) -> str:
        words = ["top", "left", *(("height", "width") if self.end == "size" else ("bottom", "right"))]
        order = ", ".join(words if self.rows_first else (words[1], words[0], words[3], words[2]))
        start = " from 1" if self.first else ""
        end = " with exclusive ends" if self.end == "past" else ""
        return f"[{order}]{start}{end}"


# Our own comes first, and so wins a tie.
_READINGS = [_Reading(*each) for each in product((0, 1), ("size", "last", "past"), (True, False))]


def answer_from_numbers(numbers: Numbers, puzzle: Puzzle, strict: bool, *, is_named: bool = False) -> Answer:
    """`is_named` says that they are known to be top, left, height and width, though not what they count from."""
    readings = (
        Answer(list(map(reading.rectangle, numbers)), reading=reading.name() if numbers else None)
        for reading in _READINGS
        if not is_named or (reading.end == "size" and reading.rows_first)
    )
    return choose_answer(readings, puzzle, strict=strict)


def tile_some_board(numbers: Numbers) -> bool:
    """Whether under some reading they start at the corner, and their areas add up to the box around them."""
    for reading in _READINGS:
        rectangles = list(map(reading.rectangle, numbers))
        if all(min(each.height, each.width) > 0 for each in rectangles):
            box = bounding_box(rectangles)
            if box[:2] == (0, 0) and box.area == sum(each.area for each in rectangles):
                return True
    return False
