"""The readings of lines with no blank one between them: how cells are separated, and which line is a size."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.cells import Row, attempt, cell_value, puzzle_from_rows, refuse_lookalike
from shikaku_sat.formats.grid.choice import WAY_OUT, Reading, choose, trying
from shikaku_sat.formats.grid.headers import Header, find_header, is_title
from shikaku_sat.formats.grid.lines import Line
from shikaku_sat.formats.grid.margins import margin_readings
from shikaku_sat.puzzle.model import MAX_SIDE, check_size

RULED_LINE = re.compile(r"-{3,}|={3,}|_{3,}|\*{3,}")


def read_block(lines: list[Line], *, literal: bool) -> Reading:
    if sized_by_comment(lines):
        return as_plain_grid(lines[1:])
    body = [line for line in lines if not is_title(line)]
    last = next((line for line in reversed(body) if not line.text.startswith("#")), lines[-1])
    words = [line for line in body if len(line.fields) == 1 and not RULED_LINE.fullmatch(line.text)]
    separated = trying(_Block(lines, literal, unseparated=False).read)
    if not _may_be_unseparated(body, last, words):
        return separated
    # One word a line: a board of one column, or a character for each cell.
    unseparated = trying(_Block(lines, literal, unseparated=True).read)
    unseparated.likely = 2 * sum(len(line.text) == 1 for line in words) <= len(words)
    tie = f"{last.where}: this may be one cell or several; put spaces between the cells"
    return choose([separated, unseparated], literal=literal, if_tied=tie)


def _may_be_unseparated(body: list[Line], last: Line, words: list[Line]) -> bool:
    if not body or len(last.fields) > 1 or all(len(line.text) == 1 for line in words or [last]):
        return False
    rule_below_separated_rows = RULED_LINE.fullmatch(last.text) and sum(len(line.fields) > 1 for line in body) > 1
    return not rule_below_separated_rows


def as_plain_grid(lines: Sequence[Line]) -> Reading:
    """Every line a row, and every field a cell."""
    return Reading([attempt(puzzle_from_rows, [Row(line.where, line.fields) for line in lines])])


def sized_by_comment(lines: Sequence[Line]) -> bool:
    """Whether a comment such as `# 3x2`, as our writer puts it, gives the size of the plain grid below."""
    if not re.fullmatch(r"# \d+x\d+", lines[0].text):
        return False
    return [f"# {each.rows}x{each.cols}" for each in as_plain_grid(lines[1:]).puzzles] == [lines[0].text]


class _Block:
    """One grid, or several that each have a header, with one way of separating cells."""

    def __init__(self, lines: list[Line], literal: bool, *, unseparated: bool) -> None:
        self.literal, self.unseparated = literal, unseparated
        self.first = lines[0]
        self.lines = self._without_comments(lines)

    def _without_comments(self, lines: list[Line]) -> list[Line]:
        """A line that starts with # is a row if it is all cells and as wide as the grid."""
        hashed = [line for line in lines if line.text.startswith("#") and self._all_cells(line)]
        rows = [line for line in lines if not line.text.startswith("#") and not is_title(line)]
        header = find_header(rows)
        if not rows or (header and header.lines == len(rows)):
            rows += hashed
        widths = Counter(self._width(line) for line in rows)
        # A header is no guide to the width, so look from the end, where ties go to the grid.
        width = max(reversed(widths), key=widths.__getitem__, default=0)
        hashed_rows = {line.number for line in hashed if self._width(line) == width}
        return [line for line in lines if not line.text.startswith("#") or line.number in hashed_rows]

    def _tokens(self, line: Line) -> Sequence[str]:
        return line.text[: MAX_SIDE + 1] if self.unseparated and len(line.fields) == 1 else line.fields

    def _width(self, line: Line) -> int:
        return len(self._tokens(line))

    def _all_cells(self, line: Line) -> bool:
        return all(cell_value(token) is not None for token in self._tokens(line))

    def _is_rule(self, line: Line) -> bool:
        return bool(RULED_LINE.fullmatch(line.text)) and not self._all_cells(line)

    def _run(self, start: int, most: int = MAX_SIDE + 1) -> list[Line]:
        """The lines from `start` up to a ruled line."""
        following = (self.lines[index] for index in range(start, min(start + most, len(self.lines))))
        return list(takewhile(lambda line: not self._is_rule(line), following))

    def read(self) -> Reading:
        whole, start, lines = Reading([]), 0, self.lines
        while start < len(lines):
            titles = start
            while start < len(lines) and (is_title(lines[start]) or self._is_rule(lines[start])):
                start += 1
            if start == len(lines):
                if whole.found and all(map(self._is_rule, lines[titles:])):
                    break
                raise InputError(f"{lines[titles].where}: {lines[titles].text[:30]!r} is not part of a grid")
            tie = f"{lines[start].where}: this may be a size or a row; {WAY_OUT}"
            grid = choose(self._header_readings(start), literal=self.literal, if_tied=tie)
            whole.found.append(grid.only_puzzle())
            self._refuse_mistyped_row(lines[titles:start], grid)
            start = grid.end
        if not whole.found:
            raise InputError(f"{self.first.where}: there are only comments here")
        return whole

    def _refuse_mistyped_row(self, titles: list[Line], grid: Reading) -> None:
        """A title as wide as the grid may be its first row."""
        puzzle = grid.only_puzzle()
        for line in titles:
            # With a ? clue almost any sum is right, so it cannot vouch for a title that has cells in it.
            has_cells = any(token and cell_value(token) is not None for token in line.fields)
            vouched = grid.adds_up and not (has_cells and any(clue.area is None for clue in puzzle.clues))
            if self._width(line) == puzzle.cols and not self._is_rule(line) and not vouched:
                # This names the word that is no cell.
                puzzle_from_rows([Row(line.where, self._tokens(line))])

    def _header_readings(self, start: int) -> list[Reading]:
        """The line at `start` as the first row, as a size, or as either."""
        header = find_header(self.lines[start : start + 2])
        if header is None:
            return [trying(self._as_first_row, start)]
        sized = trying(self._as_size, header, start)
        if header.certain:
            return [sized]
        if header.lines == 2 and not sized.is_readable:
            # The first number may be the side of a square, and the second its first row.
            square = trying(self._as_size, header._replace(cols=header.rows, lines=1), start)
            if square.is_readable and square.only_puzzle().cols > 1:
                sized = square
        below = self.lines[start + header.lines : start + header.lines + 1]
        fits_below = bool(below) and self._width(below[0]) in (header.rows, header.cols)
        if below and self._width(below[0]) != self._width(self.lines[start]):
            # As a row it would be ragged, which is the better message only if the rows below are ragged too.
            if sized.is_readable or fits_below or not self._is_ragged_from(start + header.lines):
                return [sized]
            return [trying(self._as_first_row, start)]
        plain = trying(self._as_first_row, start)
        if plain.is_readable:
            # The plain reading may be a grid of two columns that is merely unsolvable.
            too_large_for_a_clue = max(header.rows, header.cols) > plain.only_puzzle().rows * plain.only_puzzle().cols
            plain.likely = self.literal
            sized.likely = fits_below or too_large_for_a_clue
        sized.likely = sized.likely or sized.is_readable or not below
        return [plain, sized]

    def _is_ragged_from(self, start: int) -> bool:
        return len(set(map(self._width, self._run(start)))) > 1

    def _as_first_row(self, start: int) -> Reading:
        return self._grid(start, self._run(start), trusted=self.literal)

    def _as_size(self, header: Header, start: int) -> Reading:
        where = self.lines[start].where
        with located(where):
            check_size(header.rows, header.cols)
        start += header.lines
        for rows, cols in ((header.rows, header.cols), (header.cols, header.rows)):
            lines = self._run(start, rows)
            if len(lines) == rows and self._ends_a_grid(start + rows, cols):
                grid = self._grid(start, lines, trusted=self.literal or header.certain, cols=cols)
                if grid.only_puzzle().cols == cols:
                    return grid
        found = "no grid follows"
        if lines := self._run(start):
            body = self._grid(start, lines, trusted=True).only_puzzle()
            found = f"the grid below is {body.rows}x{body.cols}"
        raise InputError(
            f"{where}: the header says {header.rows}x{header.cols}, but {found}; the file is cut short, or is not a "
            "grid (if this line is a row, put the true size above it, such as 3x2)"
        )

    def _ends_a_grid(self, index: int, cols: int) -> bool:
        """Whether the text ends here, or has a title, a rule or the size of another grid."""
        after = self.lines[index : index + 2]
        if not after or is_title(after[0]) or self._is_rule(after[0]):
            return True
        header = find_header(after)
        if header is None or (not header.certain and self._width(after[0]) == cols):
            return False
        return index + header.lines < len(self.lines)

    def _grid(self, start: int, lines: list[Line], *, trusted: bool, cols: int | None = None) -> Reading:
        rows = [Row(line.where, self._tokens(line)) for line in lines]
        grid = choose(margin_readings(lines, rows, cols, trusted=trusted), literal=self.literal)
        puzzle = grid.only_puzzle()
        if not self.literal and (not trusted or cols):
            refuse_lookalike(grid.rows, puzzle, WAY_OUT, sized=trusted)
        return Reading([puzzle], end=start + len(lines))
