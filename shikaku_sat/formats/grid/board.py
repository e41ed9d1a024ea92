"""The rows of one grid as a puzzle: what separates its cells, and the other things that they could mean."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import (
    EMPTY_MARKS,
    EMPTY_SPELLINGS,
    PuzzleOrError,
    Row,
    adds_up,
    attempt,
    puzzle_from_rows,
)
from shikaku_sat.formats.lines import Line
from shikaku_sat.formats.rule import AS_A_GRID, Reading, by_the_rule, lookalike_problem
from shikaku_sat.puzzle.model import MAX_SIDE, Puzzle, Rectangle, has_unknowns, spare_cells

Size = tuple[int, int]

_NEVER_HOLES = ("0", ".", "·", "・")
# Any one is enough to refuse a grid, and each costs a reading.
_MOST_WINDOWS = 10


def read_board(lines: Sequence[Line], size: Size | None, is_vouched_for: bool) -> Puzzle:
    """`size` is the one that a line above gives, in either order. If the user vouches for a grid, it stands."""
    is_unseparated = are_unseparated(lines)
    rows = whole = [Row(line.where, tokens_of(line, is_unseparated)) for line in lines]
    if all(line.text.startswith("|") and line.text.endswith("|") for line in lines):
        rows = [Row(row.where, row.tokens[1:-1]) for row in whole]
    puzzle = plain = attempt(_of_size, rows, size)
    if isinstance(plain, Puzzle) and is_vouched_for:
        return plain
    if isinstance(puzzle, InputError) or has_unknowns(puzzle) or not adds_up(puzzle):
        others = chain(_in_pairs(lines, size), _without_margins(whole, size), with_a_mark_as_holes(rows, plain))
        puzzle = by_the_rule(plain, others, AS_A_GRID)
    if puzzle is plain and (problem := lookalike_problem(rows, puzzle, sized=bool(size))):
        raise InputError(f"{problem}. But if it is a grid as it stands, {AS_A_GRID}")
    return puzzle


def are_unseparated(lines: Sequence[Line]) -> bool:
    """With one word on each line, a grid has a character for each cell, unless it looks like a single column."""
    if any(len(line.fields) > 1 or re.fullmatch(r"(?:\d+|\?)[swtSWT]", line.text) for line in lines):
        return False
    return 2 * sum(len(line.text) > 1 for line in lines) > len(lines)


def tokens_of(line: Line, is_unseparated: bool) -> Sequence[str]:
    return line.text[: MAX_SIDE + 1] if is_unseparated and len(line.fields) == 1 else line.fields


def _of_size(rows: Sequence[Row], size: Size | None) -> Puzzle:
    puzzle = puzzle_from_rows(rows)
    if size and sorted(size) != sorted((puzzle.rows, puzzle.cols)):
        raise InputError(
            f"{rows[0].where}: the size above says {size[0]}x{size[1]}, but this grid is {puzzle.rows}x{puzzle.cols}; "
            "the file is cut short, or is not a grid (if that line is a row, put the true size above it, such as 3x2)"
        )
    return puzzle


def _in_pairs(lines: Sequence[Line], size: Size | None) -> Iterator[Reading]:
    """In a grid such as `* 12* 3`, a clue of two digits uses up its separator."""
    cols = (max(len(line.text) for line in lines) + 1) // 2
    if cols <= MAX_SIDE and all(len(line.text) >= 2 * cols - 1 and " " in line.text for line in lines):
        for padded in (str.ljust, str.rjust):
            texts = [(line.where, padded(line.text, 2 * cols)) for line in lines]
            rows = [Row(where, [text[at : at + 2].strip() for at in range(0, 2 * cols, 2)]) for where, text in texts]
            if all(all(row.tokens) for row in rows):
                yield Reading(attempt(_of_size, rows, size), "with two characters for each cell", "put in spaces")


def _without_margins(rows: Sequence[Row], size: Size | None) -> Iterator[Reading]:
    """Where empty cells are blank, a spreadsheet's spare rows and columns look like part of the board."""
    whole = attempt(puzzle_from_rows, rows) if any("" in row.tokens for row in rows) else None
    if not isinstance(whole, Puzzle) or has_unknowns(whole):
        return
    windows = (each for each in _windows(whole, rows) if not size or sorted(each[2:]) == sorted(size))
    found = list(islice(windows, _MOST_WINDOWS))
    # Under a size the whole is no board, so a window would be taken. That needs it to be the only one.
    for top, left, height, width in found if not size or len(found) == 1 else ():
        part = [Row(row.where, row.tokens[left : left + width]) for row in rows[top : top + height]]
        how = f"as {height}x{width}, with any other empty rows or columns at its edges as spare"
        yield Reading(attempt(puzzle_from_rows, part), how, "remove those, or write . in each empty cell of the board")


def _windows(whole: Puzzle, rows: Sequence[Row]) -> Iterator[Rectangle]:
    """The parts of the sheet that hold every filled field, and as many cells as the clues need."""
    filled = [(y, x) for y, row in enumerate(rows) for x, token in enumerate(row.tokens) if token]
    if not filled:
        return
    used_rows, used_cols = zip(*filled, strict=True)
    first_col, last_col = min(used_cols), max(used_cols)
    cells = whole.rows * whole.cols - spare_cells(whole)
    for height in range(1, whole.rows + 1):
        width, rest = divmod(cells, height)
        tops = range(max(0, used_rows[-1] - height + 1), min(used_rows[0], whole.rows - height) + 1)
        lefts = range(max(0, last_col - width + 1), min(first_col, whole.cols - width) + 1)
        if not rest:
            yield from (Rectangle(top, left, height, width) for top in tops for left in lefts)


def with_a_mark_as_holes(rows: Sequence[Row], plain: PuzzleOrError) -> Iterator[Reading]:
    """A grid with two spellings of an empty cell, such as 0 and -, may mean one of them for its holes."""
    uses = Counter(token for row in rows for token in row.tokens if token in EMPTY_SPELLINGS)
    if len(uses) < 2 or isinstance(plain, InputError):
        return
    for mark, count in uses.items():
        name = f"each {mark or 'empty field'}"
        if mark in _NEVER_HOLES:
            continue
        # With a ? almost any sum is right, so nothing would ever speak against the plain reading.
        if has_unknowns(plain) and len(EMPTY_MARKS.intersection(uses)) > 1:
            raise InputError(
                f"{rows[0].where}: beside another mark, {name} may be a hole or an empty cell; "
                "write # for a hole, and one mark for all empty cells"
            )
        if count == spare_cells(plain) and not has_unknowns(plain):
            holed = [Row(where, ["#" if each == mark else each for each in tokens]) for where, tokens in rows]
            yield Reading(puzzle_from_rows(holed), f"with {name} as a hole, not an empty cell", "write # for a hole")
