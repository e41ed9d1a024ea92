"""One block of a text grid: which lines are titles, comments, a header and rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import (
    EMPTY_SPELLINGS,
    Reading,
    Row,
    adds_up,
    attempt,
    cell_value,
    puzzle_from_rows,
    raised,
    refuse_lookalike,
)
from shikaku_sat.formats.headers import Header, find_header, is_title
from shikaku_sat.formats.lines import Line
from shikaku_sat.puzzle.model import MAX_SIDE, Puzzle, check_size

RULED_LINE = re.compile(r"-{3,}|={3,}|_{3,}|\*{3,}")
_WAY_OUT = "if it is a grid as it stands, use --format grid"


class Block:
    """Lines with no blank one between them: one grid, or several that each have a header."""

    def __init__(self, lines: list[Line], literal: bool, *, unseparated: bool) -> None:
        self.literal, self.unseparated = literal, unseparated
        self.first = lines[0]
        plain = [line for line in lines if not line.text.startswith("#")]
        hashed = [line for line in lines if line.text.startswith("#") and self._all_cells(line)]
        rows = [line for line in plain if not is_title(line)]
        header = find_header(rows)
        if header and header.lines == len(rows) and hashed:
            rows = rows + hashed
        widths = Counter(len(self._tokens(line)) for line in rows or hashed)
        # A header is no guide to the width, so look from the end, where ties go to the grid.
        width = max(reversed(widths), key=widths.__getitem__, default=0)
        numbers = {line.number for line in hashed if len(self._tokens(line)) == width}
        self.lines = [line for line in lines if not line.text.startswith("#") or line.number in numbers]

    def _tokens(self, line: Line) -> Sequence[str]:
        return line.text[: MAX_SIDE + 1] if self.unseparated and len(line.fields) == 1 else line.fields

    def _all_cells(self, line: Line) -> bool:
        return all(cell_value(token) is not None for token in self._tokens(line))

    def _is_rule(self, line: Line) -> bool:
        return bool(RULED_LINE.fullmatch(line.text)) and not self._all_cells(line)

    def puzzles(self) -> list[Puzzle]:
        found: list[Puzzle] = []
        start, lines = 0, self.lines
        while start < len(lines):
            titles = start
            while start < len(lines) and (is_title(lines[start]) or self._is_rule(lines[start])):
                start += 1
            if start == len(lines):
                if found and all(map(self._is_rule, lines[titles:])):
                    break
                raise InputError(f"{lines[titles].where}: {lines[titles].text[:30]!r} is not part of a grid")
            puzzle, end = self._one(start)
            self._check_titles(lines[titles:start], puzzle)
            found.append(puzzle)
            start = end
        if not found:
            raise InputError(f"{self.first.where}: there are only comments here")
        return found

    def _check_titles(self, titles: list[Line], puzzle: Puzzle) -> None:
        """A title as wide as the grid may be its first row, mistyped."""
        for line in titles:
            # With a ? clue almost any sum is right, so it cannot vouch for a title that has cells in it.
            has_cells = any(token and cell_value(token) is not None for token in line.fields)
            vouched = adds_up(puzzle) and not (has_cells and any(clue.area is None for clue in puzzle.clues))
            if len(self._tokens(line)) == puzzle.cols and not self._is_rule(line) and not vouched:
                puzzle_from_rows([Row(line.where, self._tokens(line))])

    def _run(self, start: int, most: int = MAX_SIDE + 1) -> list[Line]:
        """The lines from `start` up to a ruled line."""
        following = (self.lines[index] for index in range(start, min(start + most, len(self.lines))))
        return list(takewhile(lambda line: not self._is_rule(line), following))

    def _one(self, start: int) -> tuple[Puzzle, int]:
        header = find_header(self.lines[start : start + 2])
        if header is None:
            return self._headerless(start)
        if header.certain:
            return self._under(header, start)
        sized = attempt(self._under, header, start)
        if isinstance(sized, InputError) and header.lines == 2:
            # The second number may be the first row.
            square = attempt(self._under, header._replace(cols=header.rows, lines=1), start)
            sized = square if isinstance(square, tuple) and square[0].cols > 1 else sized
        body = self.lines[start + header.lines : start + header.lines + 1]
        if body and len(self._tokens(body[0])) != len(self._tokens(self.lines[start])):
            may_be_ragged = isinstance(sized, InputError) and self._widths_differ(start + header.lines)
            return self._headerless(start) if may_be_ragged and not self._fits(header, body[0]) else raised(sized)
        plain = attempt(self._headerless, start)
        plain_sound, sized_sound = (isinstance(each, tuple) and adds_up(each[0]) for each in (plain, sized))
        if plain_sound and sized_sound and not self.literal:
            raise InputError(f"{self.lines[start].where}: this may be a size or a row; {_WAY_OUT}")
        if plain_sound or (self.literal and isinstance(plain, tuple) and not sized_sound):
            return raised(plain)
        if isinstance(sized, tuple) or not body:
            return raised(sized)
        # As a row, the first line may be in a grid of two columns that is merely unsolvable.
        if isinstance(plain, tuple) and (
            self._fits(header, body[0]) or max(header.rows, header.cols) > plain[0].rows * plain[0].cols
        ):
            return raised(sized)
        return raised(plain)

    def _widths_differ(self, start: int) -> bool:
        return len({len(self._tokens(line)) for line in self._run(start)}) > 1

    def _fits(self, header: Header, line: Line) -> bool:
        return len(self._tokens(line)) in (header.rows, header.cols)

    def _headerless(self, start: int) -> tuple[Puzzle, int]:
        lines = self._run(start)
        return self._grid(lines, trusted=self.literal), start + len(lines)

    def _under(self, header: Header, start: int) -> tuple[Puzzle, int]:
        where, size = self.lines[start].where, f"{header.rows}x{header.cols}"
        raised(attempt(check_size, header.rows, header.cols, where=where))
        start += header.lines
        for rows, cols in ((header.rows, header.cols), (header.cols, header.rows)):
            lines, after = self._run(start, rows), self.lines[start + rows : start + rows + 2]
            ends = not after or is_title(after[0]) or self._is_rule(after[0]) or self._opens(after, cols)
            if len(lines) == rows and ends:
                puzzle = self._grid(lines, trusted=self.literal or header.certain, cols=cols)
                if puzzle.cols == cols:
                    return puzzle, start + rows
        lines = self._run(start)
        body = self._grid(lines, trusted=True) if lines else None
        found = f"the grid below is {body.rows}x{body.cols}" if body else "no grid follows"
        raise InputError(
            f"{where}: the header says {size}, but {found}; the file is cut short, or is not a grid "
            "(if this line is a row, put the true size above it, such as 3x2)"
        )

    def _opens(self, lines: list[Line], cols: int) -> bool:
        """Whether these lines, just after a grid, begin another."""
        header = find_header(lines)
        if header is None or not (header.certain or len(self._tokens(lines[0])) != cols):
            return False
        return lines[header.lines - 1] is not self.lines[-1]

    def _grid(self, lines: list[Line], *, trusted: bool, cols: int | None = None) -> Puzzle:
        rows = [Row(line.where, self._tokens(line)) for line in lines]
        whole = attempt(puzzle_from_rows, rows)
        as_meant = isinstance(whole, Puzzle) and (whole.cols == cols or (cols is None and adds_up(whole)))
        if not as_meant and any("" in line.fields for line in lines):
            rows, whole = _without_margins(lines, rows, whole, trusted, cols)
        puzzle = raised(whole)
        if not self.literal and (not trusted or cols):
            refuse_lookalike(rows, puzzle, _WAY_OUT, sized=trusted)
        return puzzle


def _without_margins(
    lines: list[Line], rows: list[Row], whole: Reading, trusted: bool, cols: int | None
) -> tuple[list[Row], Reading]:
    """Empty fields at the edges may be cells, or only a separator at each end of a line."""
    filled = [[col for col, token in enumerate(row.tokens) if token] for row in rows]
    used = [index for index, each in enumerate(filled) if each]
    if not used:
        return rows, whole
    if any(token in EMPTY_SPELLINGS for row in rows for token in row.tokens if token):
        # Empty cells are spelled out here, so blank fields at the edges are not cells.
        inner = [Row(rows[i].where, rows[i].tokens[filled[i][0] : filled[i][-1] + 1]) for i in used]
        trimmed = attempt(puzzle_from_rows, inner)
        if isinstance(trimmed, Puzzle) and (len(used) == len(rows) or adds_up(trimmed)):
            return inner, trimmed
    barred = all(line.text.startswith("|") and line.text.endswith("|") for line in lines)
    if barred or (cols and all(len(row.tokens) == cols + 1 and not row.tokens[-1] for row in rows)):
        inner = [Row(row.where, row.tokens[barred:-1]) for row in rows]
        return inner, attempt(puzzle_from_rows, inner)
    if isinstance(whole, Puzzle) and not trusted and _adds_up_without_margins(whole, filled, used):
        raise InputError(
            f"{rows[0].where}: the clues add up only if some empty rows or columns at the edges are not part "
            f"of the grid; remove those. But {_WAY_OUT}"
        )
    return rows, whole


def _adds_up_without_margins(puzzle: Puzzle, filled: list[list[int]], used: list[int]) -> bool:
    least_cols = max(filled[i][-1] for i in used) - min(filled[i][0] for i in used) + 1
    cells = sum(clue.area or 0 for clue in puzzle.clues) + len(puzzle.holes)
    return any(
        cells % rows == 0 and least_cols <= cells // rows <= puzzle.cols
        for rows in range(used[-1] - used[0] + 1, puzzle.rows + 1)
        if cells != puzzle.rows * puzzle.cols
    )
