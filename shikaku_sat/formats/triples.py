"""A size, and then a row, a column and an area for each clue. Or a puzzle on each line, with ; between its clues.

This file cuts a text into one listing for each puzzle. `triple_orders.py` works out which number is which.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formats import synonyms
from shikaku_sat.formats.cells import PuzzleOrError, attempt, numbered_lines
from shikaku_sat.formats.triple_orders import Listing, puzzle_from_listing
from shikaku_sat.puzzle.model import Puzzle, plural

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


def read(text: str) -> list[PuzzleOrError]:
    """For a text that is known to be triples, so that they stand even if they do not add up."""
    return _puzzles(_lines(text), is_vouched_for=True)


def _puzzles(lines: list[_Line], is_vouched_for: bool = False) -> list[PuzzleOrError]:
    return [attempt(puzzle_from_listing, listing, is_vouched_for, where=listing.where) for listing in _listings(lines)]


def instead_of_grids(text: str) -> list[PuzzleOrError] | None:
    """For a text that is no grid. None if it is no list of triples either, so that the grid's message should stand."""
    lines = attempt(_lines, text)
    if isinstance(lines, InputError) or not lines:
        return None
    is_one_a_line = _has_a_puzzle_on_each_line(lines)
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


def _has_a_puzzle_on_each_line(lines: Sequence[_Line]) -> bool:
    return any(line.has_several_clues for line in lines)


def _is_counted(lines: Sequence[_Line]) -> bool:
    """Whether the first line is a size and a number of clues, and the lines below bear that out."""
    if len(lines[0].numbers) != 3:
        return False
    rows, cols, count = lines[0].numbers
    below = [line.numbers for line in lines[1 : count + 1]]
    if not count or any(len(numbers) != 3 for numbers in below):
        return False
    return count == len(lines) - 1 or rows * cols in map(sum, zip(*below, strict=True))


def _listings(lines: list[_Line]) -> list[Listing]:
    if not lines:
        return []
    is_one_a_line = _has_a_puzzle_on_each_line(lines)
    has_a_size_next = len(lines) > 1 and len(lines[1].numbers) == 2
    counts_puzzles = len(lines[0].numbers) == 1 and (is_one_a_line or has_a_size_next)
    body = lines[1:] if counts_puzzles else lines
    listings = list(map(_on_one_line, body)) if is_one_a_line else list(_under_sizes(body))
    if counts_puzzles and lines[0].numbers != [len(listings)]:
        promised = plural(lines[0].numbers[0], "puzzle")
        raise InputError(f"{lines[0].where}: this says {promised}, but there are {len(listings)}; is it cut short?")
    return listings


def _on_one_line(line: _Line) -> Listing:
    if len(line.numbers) % 3:
        raise InputError(f"{line.where}: each clue should be three numbers, but there are {len(line.numbers)} in all")
    return Listing(line.where, None, [line.numbers[at : at + 3] for at in range(0, len(line.numbers), 3)])


def _under_sizes(lines: list[_Line]) -> Iterator[Listing]:
    is_counted = _is_counted(lines)
    at = 0
    while at < len(lines):
        where, numbers = lines[at].where, lines[at].numbers
        size, count = None, None
        if len(numbers) < 3 or is_counted:
            size = (numbers[0], numbers[1]) if len(numbers) > 1 else (numbers[0], numbers[0])
            count = numbers[2] if len(numbers) == 3 else None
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
        yield Listing(where, size, triples, is_counted, named is not None, [line.where for line in own])
