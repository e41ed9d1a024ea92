"""Making rectangles in bulk. Solutions of one puzzle have most of theirs in common, so equal ones are shared."""

from collections.abc import Iterable
from typing import Any

from shikaku_sat.puzzle.clues import plain
from shikaku_sat.puzzle.model import Rectangle

# A power of two. Full, the slots and their rectangles take 3 MB.
_SLOTS = 16_384
# Each slot has the numbers of the last rectangle that fell there, and then that rectangle.
_recent: list[Any] = [None] * _SLOTS
# Makes a named tuple in half the time of its constructor.
_new_tuple = tuple.__new__


def rectangle_at(top: int, left: int, height: int, width: int) -> Rectangle:
    # Any odd factors would do that keep nearby rectangles apart.
    slot = (top * 1_021 + left * 67 + height * 5_003 + width * 7_919) & (_SLOTS - 1)
    entry = _recent[slot]
    if entry is None or entry[0] != top or entry[1] != left or entry[2] != height or entry[3] != width:
        entry = _recent[slot] = top, left, height, width, _new_tuple(Rectangle, (top, left, height, width))
    return entry[4]  # type: ignore[no-any-return]


def rectangles_from(numbers: list[int]) -> tuple[Rectangle, ...]:
    """From their tops, lefts, heights and widths in one list, which crosses a pipe several times faster."""
    found = [
        rectangle_at(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]) for at in range(0, len(numbers), 4)
    ]
    return tuple(found)


def shifted(rectangles: Iterable[Rectangle], down: int, right: int) -> list[Rectangle]:
    if down == 0 and right == 0:
        return list(rectangles)
    moved = []
    for rectangle in rectangles:
        top, left, height, width = plain(rectangle)
        moved.append(rectangle_at(top + down, left + right, height, width))
    return moved


def put_at(indices: list[int], rectangles: list[Rectangle], board: list[Rectangle]) -> None:
    if len(indices) != len(rectangles):
        raise ValueError("a tiling has one rectangle for each clue")
    for position in range(len(indices)):
        board[indices[position]] = rectangles[position]
