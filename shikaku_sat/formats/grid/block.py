"""The readings of lines with no blank one between them: how cells are separated, and which line is a size."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.cells import EMPTY, HOLE, Row, attempt, cell_value, puzzle_from_rows
from shikaku_sat.formats.choice import MayBeGridError, Reading, choose, guessed, trying
from shikaku_sat.formats.grid.fixed_width import in_pairs
from shikaku_sat.formats.grid.headers import Header, find_header, has_cells, is_afterword, is_title, labels_in
from shikaku_sat.formats.grid.lines import Line
from shikaku_sat.formats.grid.margins import margin_readings
from shikaku_sat.formats.lookalikes import lookalike_problem
from shikaku_sat.puzzle.model import MAX_SIDE, Puzzle, check_size, has_unknowns, relabelled

RULED_LINE = re.compile(r"-{3,}|={3,}|_{3,}|\*{3,}")
# Between two grids it parts them. Dropped as a comment, it would let them pass for one tall grid that adds up.
_HASH_RULE = re.compile(r"#{2,}")
# More than half, so that "Puzzle 3" is plainly a title.
_MOSTLY = 0.6


def read_block(lines: list[Line], *, literal: bool) -> Reading:
    if sized_by_comment(lines):
        return as_plain_grid(lines[1:])
    body = [line for line in lines if not is_title(line)]
    last = next((line for line in reversed(body) if not line.text.startswith("#")), lines[-1])
    words = [line for line in body if len(line.fields) == 1 and not RULED_LINE.fullmatch(line.text)]
    separated = trying(_Block(lines, literal, unseparated=False).read)
    if not _may_be_unseparated(body, last, words):
        return separated if separated.adds_up else _or_two_characters_a_cell(separated, lines, literal)
    # One word a line: a board of one column, or a character for each cell.
    unseparated = trying(_Block(lines, literal, unseparated=True).read)
    unseparated.likely = 2 * sum(len(line.text) == 1 for line in words) <= len(words)
    unseparated.how = "with a character for each cell"
    tie = f"{last.where}: this may be one cell or several; put spaces between the cells"
    return choose([separated, unseparated], literal=literal, if_tied=tie)


def _or_two_characters_a_cell(separated: Reading, lines: list[Line], literal: bool) -> Reading:
    readings = [separated]
    for paired in in_pairs(lines):
        readings.append(trying(_Block(paired, literal, unseparated=False).read))
        readings[-1].how = "with two characters for each cell"
        readings[-1].likely = readings[-1].is_readable and any(re.search(r"\d\d\*|\*\d\d", each.text) for each in lines)
    return choose(readings, literal=literal)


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


def _told_of_lost_rows(puzzle: Puzzle, prose: Sequence[Line]) -> Puzzle:
    """Words beside a grid that are mostly cells may be a mistyped row. Only the clue sum says that they are not."""
    row = next((line for line in prose if line.has_letters and has_cells(line, share=_MOSTLY)), None)
    return guessed(puzzle, f"with {row.where} as words, and not as a row") if row else puzzle


class _Block:
    """One grid, or several that each have a header, with one way of separating cells."""

    def __init__(self, lines: list[Line], literal: bool, *, unseparated: bool) -> None:
        self.literal, self.unseparated = literal, unseparated
        self.first = lines[0]
        self.lines = self._without_comments(lines)
        self._end_of_rows = len(self.lines) - len(list(takewhile(is_title, reversed(self.lines))))

    def _without_comments(self, lines: list[Line]) -> list[Line]:
        """A line that starts with # is a row if it is all cells, and is as wide as the grid or plainly within it."""
        hashed = [line for line in lines if line.text.startswith("#") and self._all_cells(line)]
        rows = [line for line in lines if not line.text.startswith("#") and not is_title(line)]
        header = find_header(rows)
        if not rows or (header and header.lines == len(rows)):
            rows += hashed
        widths = Counter(self._width(line) for line in rows)
        # A header is no guide to the width, so look from the end, where ties go to the grid.
        width = max(reversed(widths), key=widths.__getitem__, default=0)
        hashed_rows = {line.number for line in hashed if self._width(line) == width}
        kept = [line for line in lines if not line.text.startswith("#") or line.number in hashed_rows]
        if len(kept) == len(lines):
            return kept
        kept_numbers = [line.number for line in kept]

        def is_needed(line: Line) -> bool:
            after = bisect_right(kept_numbers, line.number)
            beside = [each for each in kept[max(0, after - 1) : after + 1] if self._is_row(each, width)]
            if _HASH_RULE.fullmatch(line.text) and not self.unseparated:
                return len(beside) == 2
            return self._all_cells(line) and (len(beside) == 2 or self._is_like_a_row(line, beside))

        return [
            line for line in lines if not line.text.startswith("#") or line.number in hashed_rows or is_needed(line)
        ]

    def _is_row(self, line: Line, width: int) -> bool:
        return self._width(line) == width and not is_title(line)

    def _is_like_a_row(self, line: Line, rows: list[Line]) -> bool:
        """At either end, `# 12` is a comment. A row has the others' empty mark, and a clue or their width."""
        marks = {token for row in rows for token in self._tokens(row) if cell_value(token) == EMPTY}
        tokens = self._tokens(line)
        has_clue = any(cell_value(token) not in (EMPTY, HOLE) for token in tokens)
        is_near = any(abs(self._width(row) - len(tokens)) == 1 for row in rows)
        return not marks.isdisjoint(tokens) and (has_clue or is_near) and not re.fullmatch(r"# ?\d+ ?x ?\d+", line.text)

    def _tokens(self, line: Line) -> Sequence[str]:
        return line.text[: MAX_SIDE + 1] if self.unseparated and len(line.fields) == 1 else line.fields

    def _width(self, line: Line) -> int:
        return len(self._tokens(line))

    def _all_cells(self, line: Line) -> bool:
        return all(cell_value(token) is not None for token in self._tokens(line))

    def _is_rule(self, line: Line) -> bool:
        return bool(RULED_LINE.fullmatch(line.text) or _HASH_RULE.fullmatch(line.text)) and not self._all_cells(line)

    def _run(self, start: int, most: int = MAX_SIDE + 1) -> list[Line]:
        """The lines from `start` up to a ruled line, or to the prose at the end."""
        following = (self.lines[index] for index in range(start, min(start + most, self._end_of_rows)))
        return list(takewhile(lambda line: not self._is_rule(line), following))

    def read(self) -> Reading:
        whole, start, lines = Reading([]), 0, self.lines
        while start < len(lines):
            titles = start
            while start < len(lines) and (is_title(lines[start]) or self._is_rule(lines[start])):
                start += 1
            if start == len(lines):
                if whole.found and self._is_afterword(lines[titles:], whole.puzzles[-1]):
                    whole.found[-1] = _told_of_lost_rows(whole.puzzles[-1], lines[titles : titles + 1])
                    break
                raise InputError(f"{lines[titles].where}: {lines[titles].text[:30]!r} is not part of a grid")
            tie = f"{lines[start].where}: this may be a size or a row"
            readings = self._header_readings(start)
            may_be_either = len(readings) > 1 and readings[0].is_readable
            grid = choose(readings, literal=self.literal, if_tied=tie, is_close=may_be_either)
            labels = labels_in(lines[titles:start])
            puzzle = relabelled(grid.only_puzzle(), **labels) if labels else grid.only_puzzle()
            as_wide = [line for line in lines[titles:start] if self._width(line) == puzzle.cols]
            whole.found.append(_told_of_lost_rows(puzzle, as_wide))
            self._refuse_mistyped_row(lines[titles:start], grid)
            start = grid.end
        if not whole.found:
            raise InputError(f"{self.first.where}: there are only comments here")
        return whole

    def _is_afterword(self, lines: list[Line], puzzle: Puzzle) -> bool:
        """Whether they are prose below the last grid: not its last row mistyped, nor a missing one's title."""
        prose = [line for line in lines if not self._is_rule(line)]
        if prose and prose[0] is lines[0] and self._width(prose[0]) == puzzle.cols and has_cells(prose[0], share=0.5):
            # This names the word that is no cell.
            puzzle_from_rows([Row(prose[0].where, self._tokens(prose[0]))])
        return not prose or is_afterword(prose[0], puzzle)

    def _refuse_mistyped_row(self, titles: list[Line], grid: Reading) -> None:
        """A title as wide as the grid may be its first row."""
        puzzle = grid.only_puzzle()
        for line in titles:
            # With a ? clue almost any sum is right, so it cannot vouch for a title that has cells in it.
            vouched = grid.adds_up and not (has_cells(line) and has_unknowns(puzzle))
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
            widths = Counter(map(self._width, () if sized.is_readable else self._run(start + header.lines)))
            if sized.is_readable or fits_below or len(widths) < 2 or max(widths, key=widths.__getitem__) in header[:2]:
                return [sized]
            return [trying(self._as_first_row, start)]
        plain = trying(self._as_first_row, start)
        if plain.is_readable:
            # The plain reading may be a grid of two columns that is merely unsolvable.
            too_large_for_a_clue = max(header.rows, header.cols) > plain.only_puzzle().rows * plain.only_puzzle().cols
            plain.likely = self.literal
            sized.likely = fits_below or too_large_for_a_clue
        sized.likely = sized.likely or sized.is_readable or not below
        sized.how = f"with {self.lines[start].where} as its size"
        return [plain, sized]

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
        may_be_doubted = not self.literal and (not trusted or cols)
        if may_be_doubted and (problem := lookalike_problem(grid.rows, puzzle, sized=trusted)):
            raise MayBeGridError(problem)
        return Reading([puzzle], end=start + len(lines))
