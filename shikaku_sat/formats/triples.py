"""A size, and then a row, a column and an area for each clue. Or a puzzle on each line, with ; between its clues."""

import re
from collections.abc import Iterator, Sequence
from math import isqrt
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formats import synonyms
from shikaku_sat.formats.cells import PuzzleOrError, attempt, numbered_lines
from shikaku_sat.formats.choice import guessed
from shikaku_sat.puzzle.model import MAX_CELLS, Puzzle, check_size, plural
from shikaku_sat.search.board import Board
from shikaku_sat.search.candidates import candidate_table

Size = tuple[int, int]

_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0+)?")
_ONLY_NUMBERS = re.compile(r"""(?:[0-9]{1,9}+(?:\.0++)?+(?![0-9.])|[\s,;:|xX×"'()])*+""")
# A title or a column's heading has a word in it.
_WORD = re.compile(r"[^\W\d_]{2}")
_MISTYPED_CLUE = re.compile(r"\s*+[^\W\d]++(?:[\s,;]++[0-9]++){2}\s*+")
_SEVERAL_CLUES = re.compile(r"[0-9)]\s*+;\s*+\(?[0-9]++[\s,]++[0-9]")


class _Line(NamedTuple):
    where: str
    numbers: list[int]
    # Whether it is a whole puzzle.
    has_several_clues: bool
    # The places of the row, the column and the area, if a heading above has named them.
    named: list[int] | None


class _Listing(NamedTuple):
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


def read(text: str) -> list[PuzzleOrError]:
    """For a text that is known to be triples, so that they stand even if they do not add up."""
    return _puzzles(_lines(text), is_vouched_for=True)


def _puzzles(lines: list[_Line], is_vouched_for: bool = False) -> list[PuzzleOrError]:
    return [attempt(_puzzle, listing, is_vouched_for, where=listing.where) for listing in _listings(lines)]


def instead_of_grids(text: str) -> list[PuzzleOrError] | None:
    """For a text that is no grid. None if it is no list of triples either, so that the grid's message should stand."""
    lines = attempt(_lines, text)
    if isinstance(lines, InputError) or not lines:
        return None
    is_one_a_line = any(line.has_several_clues for line in lines)
    # With no size, a list could too easily be a grid with a mistake in it.
    if not is_one_a_line and len(lines[0].numbers) == 3 and not _is_counted(lines):
        return None
    found = attempt(_puzzles, lines)
    if not isinstance(found, InputError) and any(isinstance(each, Puzzle) for each in found):
        return found
    # Under a size with a 3 in it, three numbers a line are more likely a grid's rows.
    size, body = lines[0].numbers, lines[2:] or lines[1:]
    has_only_triples = bool(body) and all(len(line.numbers) == 3 for line in body)
    if not is_one_a_line and not (has_only_triples and len(size) in (2, 3) and 3 not in size[:2]):
        return None
    return [found] if isinstance(found, InputError) else found


def _lines(text: str) -> list[_Line]:
    lines, named = [], None
    for number, line in numbered_lines(text):
        if line.lstrip().startswith(("#", "//", "%", "sep=")):
            continue
        if _WORD.search(line) and not line.lstrip()[0].isdigit() and not _MISTYPED_CLUE.fullmatch(line):
            places = synonyms.columns_named(line, synonyms.CLUE_ROW, synonyms.CLUE_COL, synonyms.CLUE_AREA)
            named = places if places and max(places) == 2 else named
            continue
        if not _ONLY_NUMBERS.fullmatch(line):
            raise InputError(f"line {number}: {line.strip()[:30]!r} should be whole numbers")
        if numbers := list(map(int, _NUMBER.findall(line))):
            lines.append(_Line(f"line {number}", numbers, bool(_SEVERAL_CLUES.search(line)), named))
    return lines


def _is_counted(lines: Sequence[_Line]) -> bool:
    """Whether the first line is a size and a number of clues, and the lines below bear that out."""
    count = lines[0].numbers[2] if len(lines[0].numbers) == 3 else 0
    rows, cols, *_ = lines[0].numbers * 2
    below = [line.numbers for line in lines[1 : count + 1]]
    if not count or any(len(numbers) != 3 for numbers in below):
        return False
    return count == len(lines) - 1 or rows * cols in map(sum, zip(*below, strict=True))


def _listings(lines: list[_Line]) -> list[_Listing]:
    if not lines:
        return []
    is_one_a_line = any(line.has_several_clues for line in lines)
    counts_puzzles = len(lines[0].numbers) == 1 and (
        is_one_a_line or any(len(each.numbers) == 2 for each in lines[1:2])
    )
    body = lines[1:] if counts_puzzles else lines
    listings = list(map(_on_one_line, body)) if is_one_a_line else list(_under_sizes(body))
    if counts_puzzles and lines[0].numbers != [len(listings)]:
        promised = plural(lines[0].numbers[0], "puzzle")
        raise InputError(f"{lines[0].where}: this says {promised}, but there are {len(listings)}; is it cut short?")
    return listings


def _on_one_line(line: _Line) -> _Listing:
    if len(line.numbers) % 3:
        raise InputError(f"{line.where}: each clue should be three numbers, but there are {len(line.numbers)} in all")
    return _Listing(line.where, None, [line.numbers[at : at + 3] for at in range(0, len(line.numbers), 3)])


def _under_sizes(lines: list[_Line]) -> Iterator[_Listing]:
    is_counted = _is_counted(lines)
    at = 0
    while at < len(lines):
        where, numbers = lines[at].where, lines[at].numbers
        size, count = None, None
        if len(numbers) < 3 or is_counted:
            size, count = (numbers[0], numbers[:2][-1]), numbers[2] if len(numbers) == 3 else None
            at += 1
        if len(numbers) < 3 and at < len(lines) and len(lines[at].numbers) == 1:
            # This is the second half of the size, or else the number of clues.
            (number,) = lines[at].numbers
            size, count = ((numbers[0], number), None) if len(numbers) == 1 else (size, number)
            at += 1
        start, end = at, min(len(lines), at + count) if is_counted and count else len(lines)
        while at < end and len(lines[at].numbers) == 3:
            at += 1
        if at < len(lines) and len(lines[at].numbers) > 3:
            raise InputError(f"{lines[at].where}: a clue should be three numbers, not {len(lines[at].numbers)}")
        if at == start or count not in (None, at - start):
            promised = f"this says {plural(count, 'clue')}, but " if count else ""
            raise InputError(f"{where}: {promised}{at - start} lines of three numbers follow; is the file cut short?")
        named, own = lines[start].named, lines[start:at]
        triples = [[line.numbers[place] for place in named or range(3)] for line in own]
        yield _Listing(where, size, triples, is_counted, named is not None, [line.where for line in own])


def _puzzle(listing: _Listing, is_vouched_for: bool) -> Puzzle:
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


def _misfit(listing: _Listing, area_at: int, size: Size) -> str:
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


def _fitting(listing: _Listing, area_at: int, size: Size) -> dict[_Order, Puzzle]:
    """The readings that fit the board. Columns come first only if rows cannot, or if the list shows it."""
    check_size(*size)
    for rows_first in _rows_first(listing, area_at, size):
        orders = [_Order(area_at, rows_first, first) for first in (0, 1)]
        tried = {order: attempt(Puzzle, *size, order.clues(listing.triples)) for order in orders}
        if fitting := {order: each for order, each in tried.items() if isinstance(each, Puzzle)}:
            return fitting
    return {}


def _rows_first(listing: _Listing, area_at: int, size: Size) -> Sequence[bool]:
    """The ways round to try, in order."""
    if listing.is_named:
        return [True]
    return [False] if _is_by_columns(listing, area_at, size) else [True, False]


def _is_by_columns(listing: _Listing, area_at: int, size: Size) -> bool:
    """A square fits either order. Published counted lists have the column first, which shows in how they are sorted."""
    if not listing.is_counted or size[0] != size[1]:
        return False
    by_rows, by_columns = (_Order(area_at, rows_first, 0).clues(listing.triples) for rows_first in (True, False))
    return by_columns == sorted(by_columns) and by_rows != sorted(by_rows)


def _has_candidates(puzzle: Puzzle) -> bool:
    """For every clue, and on every cell."""
    table = candidate_table(puzzle)
    return Board(table).cells == puzzle.rows * puzzle.cols and all(map(table.of_clue, range(table.clues)))
