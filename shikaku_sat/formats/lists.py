"""Lists of clues as three numbers each: below a size or a heading, or a whole puzzle on a line with ; between them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from math import isqrt
from typing import NamedTuple

from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.cells import PuzzleOrError, Row, adds_up, attempt, numbered_lines, puzzle_from_rows
from shikaku_sat.formats.grid.board import with_a_mark_as_holes
from shikaku_sat.formats.grid.captions import STATED_SIZE
from shikaku_sat.formats.layouts import CLUES, Layout
from shikaku_sat.formats.lines import LETTER, SPREADSHEET_ERROR, split_fields
from shikaku_sat.formats.rule import Reading, by_the_rule, could_be_clues, lookalike_problem, setting
from shikaku_sat.puzzle.model import MAX_CELLS, Puzzle, check_size, has_unknowns, plural
from shikaku_sat.runtime.json_text import whole

_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0+)?")
_ONLY_NUMBERS = re.compile(r"""(?:[0-9]{1,9}+(?:\.0++)?+(?![0-9.])|[\s,;:|xX×"'()])*+""")
_STARTS_LIKE_A_CLUE = re.compile(r"^(?:[0-9]++[ \t,;]++){2}[1-9]", re.MULTILINE)
_ENDS_LIKE_A_CLUE = re.compile(r"[\s,;][0-9]++[\s,;]++[0-9]++[\s,;]*+$")
# A comment, Excel's line that names the separator, or the rule below the heading of a Markdown table.
_PASSED_OVER = re.compile(r"\s*+(?:#|//|%|sep=|[|: ]*+---[-|: ]*+$)")
_WIDTH_FIRST = re.compile(r"\W*+(?:width|col\w*+)\W++(?:height|rows)\W*+", re.IGNORECASE)
_SEVERAL_CLUES = re.compile(r"[0-9][\s,]++[0-9]++[\s,]++[0-9]++\)?\s*+;\s*+\(?[0-9]++[\s,]++[0-9]")
# An empty field or an x before a number, beyond a size such as 4 x 6. Those are a grid's cells.
_GAP = re.compile(r'(?:^|[,;\t]) *+[,;\t] *+"?[0-9]|(?:^|[^0-9 ]) *+[xX]|[xX](?! *+[0-9])')
# Enough to tell a list from a grid.
_LINES_TO_DETECT = 200


class Listing(NamedTuple):
    """The numbers of one puzzle, as they are written."""

    size: tuple[int, int] | None
    triples: Sequence[Sequence[int]]
    # The place of each, such as "line 3".
    wheres: Sequence[str]
    heading: Layout | None = None


def puzzle_from_listing(listing: Listing, given: Layout | None, others: Iterable[Reading] = ()) -> Puzzle:
    """`given` is the layout that the user named. `others` are readings of the text as something else than a list."""
    plain = listing.heading or given or CLUES.usual[0]
    if given:
        return _puzzle(listing, plain)
    readings = list(others)
    for layout in CLUES.rivals_of(listing.heading):
        found = attempt(_puzzle, listing, layout) if layout != plain else None
        # On a square board the list fits either way round, and with the same verdict.
        is_by_columns = layout.columns.index("col") < layout.columns.index("row") and not listing.heading
        if isinstance(found, Puzzle) and not (is_by_columns and found.rows == found.cols):
            readings.append(Reading(found, f"as {layout}", setting(CLUES.option, layout)))
    is_near = bool(listing.size) and len(list(_misfits(listing, plain))) < 2
    return by_the_rule(attempt(_puzzle, listing, plain), readings, setting(CLUES.option, plain), is_near)


def _puzzle(listing: Listing, layout: Layout) -> Puzzle:
    if len(layout.columns) != 3:
        raise InputError(f"a list with no heading has three numbers for each clue, which are not {layout}")
    clues = layout.clues(listing.triples)
    size = listing.size or square_of(sum(area for _, _, area in clues))
    check_size(*size)
    if fault := next(_misfits(listing._replace(size=size), layout), None):
        raise InputError(f"read as {layout}, the clue in {fault}")
    return Puzzle(*size, clues)


def _misfits(listing: Listing, layout: Layout) -> Iterator[str]:
    (rows, cols), taken = listing.size or (0, 0), set()
    for (row, col, area), where in zip(layout.clues(listing.triples), listing.wheres, strict=True):
        if not (0 <= row < rows and 0 <= col < cols):
            yield f"{where} is off the board of {plural(rows, 'row')} and {plural(cols, 'column')}"
        elif (row, col) in taken:
            yield f"{where} is in the cell of an earlier one"
        elif not 0 < area <= MAX_CELLS:
            yield f"{where} has the area {area}"
        taken.add((row, col))


def square_of(total: int) -> tuple[int, int]:
    side = isqrt(max(0, total))
    if side * side != total:
        raise InputError(
            f"with no size the board is a square, but the clues add up to {total}; give its size, as in 4x6"
        )
    return side, side


class _Line(NamedTuple):
    number: int
    numbers: list[int]
    heading: Layout | None
    # Whether it is a whole puzzle.
    has_several_clues: bool = False
    # The size that a title or a comment above it gives.
    stated_size: tuple[int, int] | None = None
    # A mistyped line stands for a clue, so that the text is still known for a list.
    fault: str | None = None

    @property
    def where(self) -> str:
        return f"line {self.number}"


def detect(text: str, has_layout: bool) -> bool:
    """By the layout alone, whether these lines of numbers are a list of clues and no grid."""
    sample = "\n".join(line for _, line in islice(numbered_lines(text), _LINES_TO_DETECT))
    lines = attempt(_lines, sample, None)
    if isinstance(lines, InputError):
        # A faulty heading above a grid is only its title.
        return bool(_STARTS_LIKE_A_CLUE.search(sample))
    if any(line.heading for line in lines):
        return True
    # Among dots or words, a line or two of three numbers make no list.
    if not lines or (2 if has_layout else 4) * sum(bool(line.fault) for line in lines) > len(lines):
        return False
    if any(line.has_several_clues for line in lines):
        return True
    triples = [line.numbers for line in lines if len(line.numbers) == 3 and not line.fault]
    has_gaps = any(_GAP.search(line) for line in sample.split("\n") if not LETTER.search(line))
    if has_gaps or len(triples) < max(1, len(lines) // 2 - 1) or not could_be_clues(triples):
        return False
    if has_layout:
        return True
    if len(lines[0].numbers) == 3:
        all_lines = attempt(_lines, text, None) if len(sample) < len(text) else lines
        return isinstance(all_lines, list) and _is_counted(all_lines)
    # The size may instead be that of a grid with three columns.
    start = next(index for index, line in enumerate(lines) if len(line.numbers) == 3)
    count = next((index for index, line in enumerate(lines[start:]) if len(line.numbers) != 3), len(lines) - start)
    size = [number for line in lines[:start] for number in line.numbers]
    return sorted(size * 2 if len(size) == 1 else size) != sorted((count, 3))


def read(text: str, given: Layout | None, as_grid: Iterable[Reading] = ()) -> list[PuzzleOrError]:
    lines = _lines(text, given)
    if fault := next((line.fault for line in lines if line.fault), None):
        raise InputError(fault)
    listings = _listings(lines)
    others = as_grid if len(listings) == 1 and not lines[-1].heading else ()
    found = [attempt(puzzle_from_listing, listing, given, others, where=first.where) for first, listing in listings]
    # A clue that has lost a number looks like the size of the next puzzle.
    for (_, earlier), (first, _), pair in zip(listings, listings[1:], pairwise(found), strict=False):
        follows_at_once = earlier.wheres[-1] == f"line {first.number - 1}" and len(first.numbers) < 3
        if follows_at_once and not any(isinstance(each, Puzzle) and adds_up(each) for each in pair):
            raise InputError(f"{first.where}: a clue should be three numbers, not {len(first.numbers)}")
    return found


def _lines(text: str, given: Layout | None) -> list[_Line]:
    """Those that have numbers."""
    lines, heading, size, above = [], None, None, ""
    # Those of the heading, with the ones that are passed over.
    columns: Sequence[str] = ()
    for number, line in numbered_lines(text):
        # A title or a heading has a word in it.
        is_words = bool(LETTER.search(line))
        with located(f"line {number}"):
            named = CLUES.from_heading(line, given) if is_words else None
        is_comment = _PASSED_OVER.match(line) and not SPREADSHEET_ERROR.match(line)
        is_title = is_words and not line.lstrip(' \t("')[:1].isdigit() and not _ENDS_LIKE_A_CLUE.search(line)
        if named:
            columns, heading = named.columns, named._replace(columns=tuple(w for w in named.columns if w != "name"))
        elif not is_comment and _ONLY_NUMBERS.fullmatch(own := _own_fields(line, columns)):
            numbers = list(map(int, _NUMBER.findall(own)))[:: -1 if _WIDTH_FIRST.fullmatch(above) else 1]
            if numbers:
                lines.append(_Line(number, numbers, heading, bool(_SEVERAL_CLUES.search(own)), size))
        elif not is_comment and not is_title:
            fault = f"line {number}: {line.strip()[:30]!r} should be the three whole numbers of a clue"
            lines.append(_Line(number, [1, 1, 1], heading, fault=fault))
        elif stated := STATED_SIZE.search(line):
            size = int(stated[1]), int(stated[2])
        above = line
    return lines


def _own_fields(line: str, columns: Sequence[str]) -> str:
    """Without the columns that are passed over."""
    if len(columns) < 3 or _SEVERAL_CLUES.search(line):
        return line
    fields = split_fields(line)
    own = [field for field, word in zip_longest(fields, columns, fillvalue="") if word not in ("name", "")]
    # A size has two numbers. Three more at the end are the next clue, which has lost its line end.
    if sum(map(bool, fields)) < 3 or sum(map(str.isdecimal, fields[len(columns) :])) == 3:
        return line
    return " ".join(field or "missing" for field in own)


def _is_counted(lines: Sequence[_Line]) -> bool:
    """Whether each list has a first line of its size and its number of clues."""
    at = 0
    while at < len(lines) and len(lines[at].numbers) == 3 and all(lines[at].numbers) and not lines[at].heading:
        rows, cols, count = lines[at].numbers
        # A list with no size has places that are larger than those of its first clue.
        below = [line.numbers for line in lines[at + 1 : at + 1 + count]]
        if 2 * sum(max(numbers[:2]) > max(rows, cols) for numbers in below) >= count:
            return False
        at += 1 + count
    return at == len(lines)


def _listings(lines: list[_Line]) -> list[tuple[_Line, Listing]]:
    """Each with its first line."""
    is_one_a_line = any(line.has_several_clues for line in lines)
    has_a_size_next = len(lines) > 1 and len(lines[1].numbers) == 2
    counts_puzzles = len(lines) > 1 and len(lines[0].numbers) == 1 and (is_one_a_line or has_a_size_next)
    body = lines[1:] if counts_puzzles else lines
    listings = [(line, _on_one_line(line)) for line in body] if is_one_a_line else list(_under_sizes(body))
    if counts_puzzles and lines[0].numbers != [len(listings)]:
        promised = plural(lines[0].numbers[0], "puzzle")
        raise InputError(f"{lines[0].where}: this says {promised}, but there are {len(listings)}; is it cut short?")
    return listings


def _on_one_line(line: _Line) -> Listing:
    if len(line.numbers) % 3:
        raise InputError(f"{line.where}: each clue should be three numbers, but there are {len(line.numbers)} in all")
    triples = [line.numbers[at : at + 3] for at in range(0, len(line.numbers), 3)]
    return Listing(None, triples, [f"place {place}" for place in range(1, len(triples) + 1)], line.heading)


def _under_sizes(lines: list[_Line]) -> Iterator[tuple[_Line, Listing]]:
    is_counted = _is_counted(lines)
    at = 0
    while at < len(lines):
        first = lines[at]
        numbers, size, count = first.numbers, first.stated_size, None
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
            if count:
                raise InputError(f"{first.where}: this says {plural(count, 'clue')}, but {at - start} follow")
            raise InputError(f"{lines[min(at, len(lines) - 1)].where}: a clue should be three numbers")
        own = lines[start:at]
        yield first, Listing(size, [line.numbers for line in own], [line.where for line in own], own[0].heading)


def puzzle_from_matrix(rows: Sequence[Row], empty_mark: str, more_advice: str = "") -> Puzzle:
    """From rows that are certainly rows, as in JSON or source code, though perhaps not of a grid.

    The last two arguments are for the message, if the rows look like something other than a grid.
    """
    puzzle = puzzle_from_rows(rows)
    if has_unknowns(puzzle) or not adds_up(puzzle):
        by_the_rule(puzzle, with_a_mark_as_holes(rows, puzzle), f"write {empty_mark} for every empty cell")
    if problem := lookalike_problem(rows, puzzle):
        advice = f"But if it is a grid as it stands, write {empty_mark} for its empty cells"
        raise InputError(f"{problem}. {advice}{more_advice}")
    return puzzle


def puzzle_from_triples(rows: Sequence[Row], size: tuple[int, int] | None, layout: Layout | None) -> Puzzle | None:
    """None if the rows do not have the look of a list of clues."""
    numbers = [[whole(token) for token in row.tokens] for row in rows]
    triples = [[number or 0 for number in each] for each in numbers if len(each) == 3 and None not in each]
    if 2 * len(triples) <= len(rows) or not could_be_clues(triples):
        return None
    if odd := [row for row, each in zip(rows, numbers, strict=True) if len(each) != 3 or None in each]:
        raise InputError(f"{odd[0].where} should be the three whole numbers of a clue")
    as_grid = Reading(attempt(puzzle_from_rows, rows), "as a grid", 'put it under the key "grid"')
    return puzzle_from_listing(Listing(size, triples, [row.where for row in rows]), layout, [] if size else [as_grid])
