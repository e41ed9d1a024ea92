"""Clues, and checking that they can stand on a board."""

from collections.abc import Collection, Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.runtime.limits import plain_int

MAX_CELLS = 6_250_000

# Makes a named tuple in half the time of its constructor.
_new_tuple = tuple.__new__
_NOTHING: tuple[Any, ...] = ()


class Clue(NamedTuple):
    """A number on the board. `area` is None for `?`, which allows any area."""

    row: int
    col: int
    area: int | None


def plain(numbers: Any) -> tuple[Any, ...]:
    """Compiled code reads a plain tuple far faster than a named one. Adding is the quickest way to make one."""
    return _NOTHING + numbers if isinstance(numbers, tuple) else tuple(numbers)


def name_cell(row: int, col: int) -> str:
    return f"row {row + 1}, column {col + 1}"


def checked_holes(rows: int, cols: int, holes: Iterable[tuple[int, int]]) -> frozenset[tuple[int, int]]:
    cells = [_numbers(hole, 2, "a hole is (row, col)") for hole in _each(holes, "holes")]
    for row, col in cells:
        _position(row, col, rows, cols)
    return frozenset(cells)


def checked_clues(
    rows: int, cols: int, clues: Iterable[tuple[int, int, int | None]], holes: Collection[tuple[int, int]]
) -> tuple[Clue, ...]:
    """In reading order. Raises InputError for a clue that cannot be."""
    listed = []
    previous, is_ordered = -1, True
    for given in _each(clues, "clues"):
        clue = _numbers(given, 3, "a clue is (row, col, area)")
        row, col, area = clue
        position = _position(row, col, rows, cols)
        if area is not None and (type(area) is not int or not 0 < area <= MAX_CELLS):
            raise InputError(f"the clue at {name_cell(row, col)} must be a whole number from 1 to {MAX_CELLS:,}")
        if holes and (row, col) in holes:
            raise InputError(f"{name_cell(row, col)} is both a clue and a hole")
        listed.append(_new_tuple(Clue, clue))
        previous, is_ordered = position, is_ordered and position > previous
    if not is_ordered:
        listed.sort(key=itemgetter(0, 1))
        for index in range(1, len(listed)):
            if listed[index][:2] == listed[index - 1][:2]:
                raise InputError(f"{name_cell(*listed[index][:2])} has two clues")
    return tuple(listed)


def clues_from(numbers: list[Any]) -> tuple[Clue, ...]:
    """From their rows, columns and areas in one list, which crosses a pipe several times faster."""
    found = [_new_tuple(Clue, (numbers[at], numbers[at + 1], numbers[at + 2])) for at in range(0, len(numbers), 3)]
    return tuple(found)


def total_and_unknowns(clues: tuple[Clue, ...]) -> tuple[int, int]:
    """The sum of the numbers, and how many clues have none."""
    total = unknowns = 0
    for clue in clues:
        area = plain(clue)[2]
        if area is None:
            unknowns += 1
        else:
            total += area
    return total, unknowns


def _each(items: Any, what: str) -> Any:
    if not hasattr(items, "__iter__") and not hasattr(items, "__getitem__"):
        raise InputError(f"the {what} should be a list, not {items!r:.40}")
    return items


def _numbers(item: Any, count: int, rule: str) -> Any:
    """A tuple of this length, with NumPy's integers as Python's."""
    try:
        numbers = plain(item)
    except TypeError:
        numbers = ()
    if len(numbers) != count or isinstance(item, dict):
        raise InputError(f"{rule}, not {item!r:.40}")
    for number in numbers:
        if type(number) is not int and number is not None:
            return tuple(map(plain_int, numbers))
    return numbers


def _position(row: int, col: int, rows: int, cols: int) -> int:
    if type(row) is not int or type(col) is not int:
        raise InputError(f"a row and a column must be whole numbers, not {row!r} and {col!r}")
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(f"{name_cell(row, col)} is outside the {rows}x{cols} board")
    return row * cols + col
