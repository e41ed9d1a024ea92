"""A text of grids: which lines are rows or sizes, and where each grid ends. What is written reads back."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, permutations
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, adds_up, attempt, raised, unless_noted
from shikaku_sat.formats.grid import captions
from shikaku_sat.formats.grid.board import are_unseparated, read_board, tokens_of
from shikaku_sat.formats.grid.captions import Header, as_plain_grid, headers_in, is_title
from shikaku_sat.formats.lines import Line, blocks
from shikaku_sat.formats.rule import AS_A_GRID, is_sound
from shikaku_sat.puzzle.model import Puzzle, cell_texts, check_size, relabelled, spare_cells


class _Grid(NamedTuple):
    found: PuzzleOrError
    rows: Sequence[Line]
    # Whether neither a size, a title nor a rule says that a grid starts here.
    is_bare: bool = False
    has_size: bool = False


def read_grids(text: str, is_vouched_for: bool = False) -> list[PuzzleOrError]:
    """If the user vouches that the text is grids, the plain reading stands."""
    grids = list(_Reader(text, is_vouched_for).grids())
    return [grid.found for grid in grids] if is_vouched_for else list(_unless_one_grid(grids))


class _Reader:
    """A run is rows with no blank line, title, comment or rule between them. It is a grid, unless a size says more."""

    def __init__(self, text: str, is_vouched_for: bool) -> None:
        self.is_vouched_for = is_vouched_for
        self.rows: list[Line] = []
        # By the index of the first row of each run, the lines between it and the run before.
        self.above: dict[int, list[Line]] = {}
        # The runs that have their size in a comment, as we write it.
        self.vouched: set[int] = set()
        parts = [part for block in blocks(text) for part in captions.without_margins(block)]
        for block in captions.with_numbers_as_titles(parts):
            self.above.setdefault(len(self.rows), [])
            if captions.sized_by_comment(block):
                self.vouched.add(len(self.rows))
                self.rows += block[1:]
                continue
            for line, is_row in captions.rows_and_captions(block):
                if is_row:
                    self.rows.append(line)
                else:
                    self.above.setdefault(len(self.rows), []).append(line)
        self.above.setdefault(len(self.rows), [])
        self.starts = list(self.above)
        self.titled = [start for start, lines in self.above.items() if any(map(is_title, lines))]

    def grids(self) -> Iterator[_Grid]:
        start, found = 0, None
        while start < len(self.rows):
            grid, end = self._grid_at(start)
            found = attempt(self._with_captions, grid, start, end)
            yield grid._replace(found=found)
            start = end
        title = next(filter(is_title, self.above[start]), None)
        if title and not isinstance(found, InputError) and not (found and captions.is_afterword(title, found)):
            yield _Grid(InputError(f"{title.where}: {title.text[:30]!r} is not part of a grid"), [])
        elif self.above[start] and not found:
            yield _Grid(InputError(f"{self.above[start][0].where}: there are only comments here"), [])

    def _end_of_run(self, start: int) -> int:
        return self.starts[bisect_right(self.starts, start)] if start < len(self.rows) else start

    def _widths(self, start: int, count: int) -> list[int]:
        """Of that many rows, or of as many as the run has."""
        lines = self.rows[start : min(start + count, self._end_of_run(start))]
        return [len(tokens_of(line, are_unseparated(lines))) for line in lines]

    def _grid_at(self, start: int) -> tuple[_Grid, int]:
        """The grid, and the index of the row after it."""
        end = self._end_of_run(start)
        if start in self.vouched:
            return _Grid(as_plain_grid(self.rows[start:end]), self.rows[start:end], has_size=True), end
        headers = headers_in(self.rows[start : min(end, start + 2)])
        if not headers:
            return self._as_rows(start, end), end
        header, stop = next(((h, stop) for h in headers if (stop := self._end_under(h, start))), (headers[0], None))
        body = start + header.lines
        # Unless the size fits, look a little further, since the row below may be the one with the mistake.
        widths = self._widths(start, header.lines + (1 if stop else 3))
        is_unlike_a_row = header.certain or (body < end and widths[0] not in widths[header.lines :])
        # A line of 1s is a whole puzzle, but any other numbers that stand alone are the size of what follows.
        if is_unlike_a_row or (body == end < len(self.rows) and header[:2] != (1, 1) and not self.is_vouched_for):
            stop = stop or self._end_of_run(body)
            return self._under_size(header, start, stop), stop
        return self._size_or_row(header, start, stop), end

    def _size_or_row(self, header: Header, start: int, stop: int | None) -> _Grid:
        """A line that is as wide as the rows below it is their size just if it says it exactly."""
        body, end, width = start + header.lines, self._end_of_run(start), self._widths(start, 3)[0]
        as_rows = self._as_rows(start, end)
        is_one_board = isinstance(as_rows.found, Puzzle) and adds_up(as_rows.found)
        # So it would be with one wrong number, or in a file that is cut short. A lone number says too little.
        is_nearly_a_size = body == end or (not header.is_one_number and bool({*header[:2]} & {end - body, width}))
        if self.is_vouched_for or (stop != end and (is_one_board or not is_nearly_a_size)):
            return as_rows
        # Nobody gives the size of a single cell, and our own writer has saved two 1s in this way.
        if is_one_board and header.is_one_number and header.rows == 1:
            return as_rows
        if stop == end and not is_one_board and is_sound((sized := self._under_size(header, start, end)).found):
            return sized
        advice = f"write a size as {header.rows}x{header.cols}, or put {end - start}x{width} above a row"
        return _Grid(InputError(f"{self.rows[start].where}: this may be a size or a row; {advice}"), [])

    def _end_under(self, header: Header, start: int) -> int | None:
        """The end of the rows below, if they are as many and as wide as it says. Blank lines may lie among them."""
        body = start + header.lines
        for rows, cols in permutations((header.rows, header.cols)):
            stop = body + rows
            if stop > len(self.rows) or self._widths(body, 3)[0] != cols + 2 * self.rows[body].text.startswith("|"):
                continue
            if bisect_right(self.titled, body) < bisect_right(self.titled, stop - 1):
                continue
            following = [] if stop in self.above else headers_in(self.rows[stop : stop + 2])
            if stop in self.above or any(each.certain or len(self.rows[stop].fields) != cols for each in following):
                return stop
        return None

    def _as_rows(self, start: int, end: int) -> _Grid:
        rows = self.rows[start:end]
        is_bare = start in self.above and all(line.is_comment for line in self.above[start])
        return _Grid(attempt(read_board, rows, None, self.is_vouched_for), rows, is_bare)

    def _under_size(self, header: Header, start: int, stop: int) -> _Grid:
        where, rows, size = self.rows[start].where, self.rows[start + header.lines : stop], (header.rows, header.cols)
        fault = attempt(check_size, *size, where=where)
        if not rows:
            fault = InputError(f"{where}: this says {header.rows}x{header.cols}, but no grid follows; is it cut short?")
        return _Grid(fault or attempt(read_board, rows, size, self.is_vouched_for), rows, has_size=True)

    def _with_captions(self, grid: _Grid, start: int, end: int) -> Puzzle:
        """With its title, unless the lines beside it show that it is not all there."""
        puzzle = raised(grid.found)
        above = [line for index in range(start, end - len(grid.rows) + 1) for line in self.above.get(index, ())]
        labels = captions.labels_in(above)
        if not grid.has_size:
            # Where grids have titles, the first has one too.
            may_go_on = not labels and end < len(self.rows)
            for line in (*above[-1:], *self.above.get(end, ())[:1]):
                captions.refuse_mistyped_row(line, grid.rows, puzzle, may_go_on)
            if not self.is_vouched_for and not adds_up(puzzle) and (sign := _misreading(above, grid.rows, puzzle)):
                raise InputError(f"{sign}. But if it is a grid as it stands, {AS_A_GRID}")
        return relabelled(puzzle, **labels) if labels else puzzle


def _misreading(above: Sequence[Line], rows: Sequence[Line], puzzle: Puzzle) -> str | None:
    """A sign of one, for a grid whose clues do not add up. With no such sign it is merely unsolvable."""
    for line in above:
        for size in captions.STATED_SIZE.findall(line.text):
            if any(height > puzzle.rows and width == puzzle.cols for height, width in permutations(map(int, size))):
                return f"{line.where}: this says {'x'.join(size)}, so the {puzzle.rows} rows below look cut short"
    whole_numbers = (int(number) for line in rows for number in re.findall(r"[1-9][0-9]{0,6}", line.text))
    if are_unseparated(rows) and sum(whole_numbers) == puzzle.rows * puzzle.cols:
        return f"{rows[0].where}: each digit is a clue, but some look like longer numbers; put spaces between cells"
    return None


def _unless_one_grid(grids: Sequence[_Grid]) -> Iterator[PuzzleOrError]:
    """A blank line or a comment starts a new puzzle. Neighbours that do not add up may be the pieces of one."""

    def width_if_a_piece(grid: _Grid) -> int | None:
        # A lone row can add up by chance.
        if isinstance(grid.found, InputError) or grid.has_size or (grid.found.rows > 1 and adds_up(grid.found)):
            return None
        return grid.found.cols

    for width, group in groupby(grids, width_if_a_piece):
        pieces = list(group)
        puzzles = [piece.found for piece in pieces if isinstance(piece.found, Puzzle)]
        wrong = [puzzle for puzzle in puzzles if not adds_up(puzzle)] if width else []
        fit_together = sum(map(spare_cells, puzzles)) == 0 or sum(each.rows == 1 for each in wrong) > 2
        if wrong and len(pieces) > 1 and fit_together and all(piece.is_bare for piece in pieces[1:]):
            yield InputError(
                f"lines {pieces[0].rows[0].number} to {pieces[-1].rows[-1].number}: a blank line or a comment starts a "
                f"new puzzle, as before {pieces[1].rows[0].where}, but then the clues do not add up. If this is one "
                f"grid, remove those lines or put {sum(each.rows for each in puzzles)}x{width} above it. "
                f"If it is {len(pieces)} puzzles, {AS_A_GRID}"
            )
        else:
            yield from (piece.found for piece in pieces)


def write_grids(puzzles: Sequence[Puzzle], separator: str = " ") -> str:
    texts = ["".join(separator.join(row) + "\n" for row in cell_texts(puzzle)) for puzzle in puzzles]
    doubtful = any(puzzle.cols <= 3 or puzzle.holes or not adds_up(puzzle) for puzzle in puzzles)
    if doubtful and list(map(unless_noted, read_grids("\n".join(texts)))) != list(puzzles):
        # A few odd boards look like a header, a comment or a list. This comment settles them.
        texts = [f"# {p.rows}x{p.cols}\n{text}" for p, text in zip(puzzles, texts, strict=True)]
    return "\n".join(texts)
