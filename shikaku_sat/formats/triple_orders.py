"""Which of a clue's three numbers is its row, its column and its area, and whether they count from 0 or from 1."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import attempt
from shikaku_sat.formats.choice import guessed
from shikaku_sat.puzzle.model import MAX_CELLS, Puzzle, check_size
from shikaku_sat.search.board import Board
from shikaku_sat.search.candidates import candidate_table

Size = tuple[int, int]


class Listing(NamedTuple):
    """The numbers of one puzzle, as they are written."""

    where: str
    size: Size | None
    triples: list[list[int]]
    # Whether the number of clues stands on the line of the size.
    is_counted: bool = False
    # Whether a heading gave their order. They are then in the plain one.
    is_named: bool = False
    # The line of each triple, if each has its own.
    wheres: Sequence[str] = ()


class _Order(NamedTuple):
    # The place of the area among the three numbers.
    area_at: int
    rows_first: bool
    # What the first row and column are called: 0 or 1.
    first: int

    def clues(self, triples: Sequence[Sequence[int]]) -> list[tuple[int, int, int]]:
        row_at, col_at = self._places()
        return [(each[row_at] - self.first, each[col_at] - self.first, each[self.area_at]) for each in triples]

    def name(self) -> str:
        row_at, col_at = self._places()
        words = {row_at: "row", col_at: "column", self.area_at: "area"}
        return f"({words[0]}, {words[1]}, {words[2]}) from {self.first}"

    def _places(self) -> list[int]:
        return sorted({0, 1, 2} - {self.area_at}, reverse=not self.rows_first)


_PLAIN = _Order(area_at=2, rows_first=True, first=0)


def puzzle_from_listing(listing: Listing, is_vouched_for: bool) -> Puzzle:
    """The areas are the column that adds up to the board. If the user vouches for the format, none need do so."""
    totals = list(map(sum, zip(*listing.triples, strict=True)))
    if listing.size:
        check_size(*listing.size)
    sizes = [listing.size or (isqrt(total), isqrt(total)) for total in totals]
    area_columns = [at for at, (rows, cols) in enumerate(sizes) if rows * cols == totals[at] > 0]
    if listing.size and (listing.is_named or (is_vouched_for and not area_columns)):
        area_columns = [_PLAIN.area_at]
    if not area_columns:
        board = f"the {sizes[0][0] * sizes[0][1]} cells of the board" if listing.size else "a square"
        sums = f"{totals[0]}, {totals[1]} and {totals[2]}"
        raise InputError(f"in this list of triples the three columns add up to {sums}, and none of those is {board}")
    readings = {order: puzzle for at in area_columns for order, puzzle in _fitting(listing, at, sizes[at]).items()}
    if not readings:
        raise InputError(_misfit(listing, area_columns[-1], sizes[area_columns[-1]]))
    has_rivals = len(set(readings.values())) > 1
    names = " or as ".join(order.name() for order in readings)
    if has_rivals:
        readings = {order: puzzle for order, puzzle in readings.items() if _has_candidates(puzzle)}
    if len(set(readings.values())) != 1:
        why = "more than one of those could be solved" if readings else "none of those could be solved"
        raise InputError(f"these triples may be read as {names}, and {why}; write the puzzle as a grid")
    order, puzzle = next(iter(readings.items()))
    # On a square board, the mirror image fits too.
    if order == _PLAIN and not has_rivals and (listing.is_named or puzzle.rows != puzzle.cols):
        return puzzle
    return guessed(puzzle, f"as triples of {order.name()}", is_plain=order == _PLAIN)


def _misfit(listing: Listing, area_at: int, size: Size) -> str:
    """The first clue that cannot be, under the order that has the fewest of those."""

    def misfits(order: _Order) -> list[int]:
        found, taken = [], set()
        for index, (row, col, area) in enumerate(order.clues(listing.triples)):
            if not (0 <= row < size[0] and 0 <= col < size[1] and 0 < area <= MAX_CELLS) or (row, col) in taken:
                found.append(index)
            taken.add((row, col))
        return found

    orders = (
        _Order(area_at, rows_first, first) for rows_first in _rows_first(listing, area_at, size) for first in (0, 1)
    )
    order = min(orders, key=lambda each: len(misfits(each)))
    index = misfits(order)[0]
    where = listing.wheres[index] if listing.wheres else f"place {index + 1}"
    return (
        f"no order of these triples fits the board; as {order.name()}, the clue in {where} is off the board, "
        "shares its cell or has an impossible area"
    )


def _fitting(listing: Listing, area_at: int, size: Size) -> dict[_Order, Puzzle]:
    """The readings that fit the board. Columns come first only if rows cannot, or if the list shows it."""
    check_size(*size)
    for rows_first in _rows_first(listing, area_at, size):
        orders = [_Order(area_at, rows_first, first) for first in (0, 1)]
        tried = {order: attempt(Puzzle, *size, order.clues(listing.triples)) for order in orders}
        if fitting := {order: each for order, each in tried.items() if isinstance(each, Puzzle)}:
            return fitting
    return {}


def _rows_first(listing: Listing, area_at: int, size: Size) -> Sequence[bool]:
    """The ways round to try, in order."""
    if listing.is_named:
        return [True]
    return [False] if _is_by_columns(listing, area_at, size) else [True, False]


def _is_by_columns(listing: Listing, area_at: int, size: Size) -> bool:
    """A square fits either order. Published counted lists have the column first, which shows in how they are sorted."""
    if not listing.is_counted or size[0] != size[1]:
        return False
    by_rows, by_columns = (_Order(area_at, rows_first, 0).clues(listing.triples) for rows_first in (True, False))
    return by_columns == sorted(by_columns) and by_rows != sorted(by_rows)


def _has_candidates(puzzle: Puzzle) -> bool:
    """For every clue, and on every cell."""
    table = candidate_table(puzzle)
    return Board(table).cells == puzzle.rows * puzzle.cols and all(map(table.of_clue, range(table.clues)))
