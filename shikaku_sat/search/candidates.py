"""Listing a puzzle's candidates, or counting them so that a formula's size is known before it is built.

Encoders number their variables in the order of the list, so it must not change.
"""

from typing import NamedTuple

from shikaku_sat.puzzle.model import Puzzle, Rectangle, Shape, flat_clues, require_puzzle, shape_of
from shikaku_sat.runtime.arrays import Ints, ints
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.table import Candidates, Table, as_table, check_candidate_count


class Outline:
    """The shape of a clue's *territory*, which is the cells that its candidates cover.

    Every candidate holds the clue, so each row of the territory is one run, and the runs shorten away from the clue.
    The rows are from `top` up to `bottom`. Row y has the columns from `begin[y]` up to `end[y]`.
    One outline serves all the clues of a board, one after another.
    """

    def __init__(self, rows: int) -> None:
        self.begin = ints(rows)
        self.end = ints(rows)
        self.row = self.col = self.top = self.bottom = 0

    def start(self, row: int, col: int) -> None:
        self.row, self.col = row, col
        self.top, self.bottom = row, row + 1
        self.begin[row] = col
        self.end[row] = col + 1

    def add(self, top: int, left: int, bottom: int, right: int) -> None:
        """Only the candidate's first and last rows are marked. `finish` fills in those between."""
        while self.top > top:
            self.top -= 1
            self.begin[self.top] = self.end[self.top] = self.col
        while self.bottom < bottom:
            self.begin[self.bottom] = self.end[self.bottom] = self.col
            self.bottom += 1
        self._widen(top, left, right)
        self._widen(bottom - 1, left, right)

    def finish(self) -> None:
        for y in range(self.top, self.row):
            self._widen(y + 1, self.begin[y], self.end[y])
        for y in range(self.bottom - 1, self.row, -1):
            self._widen(y - 1, self.begin[y], self.end[y])

    def _widen(self, y: int, begin: int, end: int) -> None:
        if begin < self.begin[y]:
            self.begin[y] = begin
        if end > self.end[y]:
            self.end[y] = end


class ClueFigures(NamedTuple):
    # 0 for a `?`.
    area: int
    candidates: int
    # The sum of its candidates' areas.
    covered: int
    # The cells that its candidates cover, those in the box around them, and the height of that box.
    territory: int
    box: int
    box_height: int


class Census(NamedTuple):
    # Those of the board, with its holes.
    cells: int
    # How many clues have these figures.
    clues: dict[ClueFigures, int]
    # How many cells lie in n territories.
    cells_by_owners: dict[int, int]
    # The grid lines on which any candidate has a side cut the board into blocks, whose cells are all alike.
    # These say how many blocks lie in n territories, and how many in n candidates.
    blocks_by_owners: dict[int, int]
    blocks_by_candidates: dict[int, int]


class CensusTaker:
    """It is told of clues and candidates as a Table is. Its memory grows with the board alone."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
        self.outline = Outline(rows)
        # Marks at the corners of rectangles. The sum of those above and left of a cell counts the rectangles on it.
        self.candidate_marks = ints((rows + 1) * (cols + 1))
        self.territory_marks = ints((rows + 1) * (cols + 1))
        self.row_starts_a_block = ints(rows + 1)
        self.col_starts_a_block = ints(cols + 1)
        self.clues: dict[tuple[int, ...], int] = {}
        self.total = self.area = self.candidates = self.covered = 0

    def begin_clue(self, row: int, col: int, area: int) -> None:
        self.outline.start(row, col)
        self.area, self.candidates, self.covered = area, 0, 0

    def add_candidate(self, top: int, left: int, bottom: int, right: int) -> None:
        self.total += 1
        # Listing them would be refused, so counting need not go on.
        if self.total % 65_536 == 0:
            check_candidate_count(self.total)
        self.candidates += 1
        self.covered += (bottom - top) * (right - left)
        self.outline.add(top, left, bottom, right)
        self._mark(self.candidate_marks, top, left, bottom, right)
        self.row_starts_a_block[top] = self.row_starts_a_block[bottom] = True
        self.col_starts_a_block[left] = self.col_starts_a_block[right] = True

    def end_clue(self) -> None:
        outline = self.outline
        outline.finish()
        territory = 0
        for y in range(outline.top, outline.bottom):
            territory += outline.end[y] - outline.begin[y]
            self._mark(self.territory_marks, y, outline.begin[y], y + 1, outline.end[y])
        box = (outline.bottom - outline.top) * (outline.end[outline.row] - outline.begin[outline.row])
        figures = self.area, self.candidates, self.covered, territory, box, outline.bottom - outline.top
        self.clues[figures] = self.clues.get(figures, 0) + 1

    def census(self) -> Census:
        """To be called once, after the last clue."""
        most_owners, most_candidates = self._sum_up(self.territory_marks), self._sum_up(self.candidate_marks)
        return Census(
            self.rows * self.cols,
            {ClueFigures(*figures): count for figures, count in self.clues.items()},
            self._histogram(self.territory_marks, most_owners, False),
            self._histogram(self.territory_marks, most_owners, True),
            self._histogram(self.candidate_marks, most_candidates, True),
        )

    def _mark(self, marks: Ints, top: int, left: int, bottom: int, right: int) -> None:
        stride = self.cols + 1
        marks[top * stride + left] += 1
        marks[top * stride + right] -= 1
        marks[bottom * stride + left] -= 1
        marks[bottom * stride + right] += 1

    def _sum_up(self, marks: Ints) -> int:
        """Turn marks into a count for each cell, and give the greatest."""
        stride, greatest = self.cols + 1, 0
        for row in range(self.rows):
            in_this_row = 0
            for cell in range(row * stride, row * stride + self.cols):
                in_this_row += marks[cell]
                marks[cell] = in_this_row + (marks[cell - stride] if row else 0)
                greatest = max(greatest, marks[cell])
        return greatest

    def _histogram(self, counts: Ints, greatest: int, by_block: bool) -> dict[int, int]:
        how_many = ints(greatest + 1)
        for row in range(self.rows):
            if self.row_starts_a_block[row] or not by_block:
                for col in range(self.cols):
                    if self.col_starts_a_block[col] or not by_block:
                        how_many[counts[row * (self.cols + 1) + col]] += 1
        return {count: how_many[count] for count in range(1, greatest + 1) if how_many[count]}


def find_candidates(puzzle: Puzzle) -> list[list[Rectangle]]:
    """For each clue, in their order, the rectangles of its area and shape that hold no other clue or hole."""
    require_puzzle(puzzle)
    return candidate_table(puzzle).candidates()


def candidate_table(puzzle: Puzzle, pruned: bool = False, unknown_area: int = 0) -> Table:
    """`pruned` leaves out those that cross a cell which is certain for an earlier clue, as the presolve would.

    An `unknown_area` other than 0 is what each `?` stands for.
    """
    clues = flat_clues(puzzle)
    table = Table(puzzle.rows, puzzle.cols, len(clues) // 3)
    lister = _Lister(puzzle, table, None)
    for at in range(0, len(clues), 3):
        table.add_clue(clues[at], clues[at + 1])
        lister.add_clue(clues[at], clues[at + 1], clues[at + 2] or unknown_area)
        if pruned:
            lister.block_certain_cells(table)
    check_candidate_count(table.size)
    return table


def take_census(puzzle: Puzzle, candidates: Candidates | None = None) -> Census:
    """Of these candidates, or else of all that the puzzle has."""
    taker = CensusTaker(puzzle.rows, puzzle.cols)
    if candidates is None:
        lister = _Lister(puzzle, None, taker)
        for row, col, area in puzzle.clues:
            taker.begin_clue(row, col, area or 0)
            lister.add_clue(row, col, area or 0)
            taker.end_clue()
        return taker.census()
    table = as_table(puzzle, candidates)
    for clue, (row, col, area) in enumerate(puzzle.clues):
        taker.begin_clue(row, col, area or 0)
        for index in range(table.first[clue], table.first[clue + 1]):
            taker.add_candidate(table.top[index], table.left[index], table.bottom[index], table.right[index])
        taker.end_clue()
    return taker.census()


class _Lister:
    """A clue's room is what it sees past no other clue or hole: in each row a run, narrowing away from the clue.

    So a rectangle that holds the clue fits just when its top and bottom rows do.
    """

    def __init__(self, puzzle: Puzzle, table: Table | None, taker: CensusTaker | None) -> None:
        """Each candidate goes to the table, or else to the census taker."""
        self.rows, self.cols, self.shapes = puzzle.rows, puzzle.cols, puzzle.shapes
        self.table, self.taker = table, taker
        self.blocked = bytearray(self.rows * self.cols)
        self._block_clues(flat_clues(puzzle))
        for row, col in puzzle.holes:
            self.blocked[row * self.cols + col] = True
        # The room of the clue in hand: by row, its first column and one past its last.
        self.begin = ints(self.rows)
        self.end = ints(self.rows)
        self.clues = 0
        self.shape: Shape | None = None

    def _block_clues(self, clues: Ints) -> None:
        for at in range(0, len(clues), 3):
            self.blocked[clues[at] * self.cols + clues[at + 1]] = True

    def add_clue(self, row: int, col: int, area: int) -> None:
        """An area of 0 stands for `?`."""
        # Small clues take well under a microsecond, so only a few of those need to stop for Ctrl-C.
        if area == 0 or area > 100 or self.clues % 1024 == 1023:
            let_ctrl_c_in()
        self.clues += 1
        self.shape = self.shapes.get((row, col)) if self.shapes else None
        largest = area or self.rows * self.cols
        self._measure_run(row, col, max(0, col - largest + 1), min(self.cols, col + largest))
        highest = self._measure_room(row, col, largest, -1)
        lowest = self._measure_room(row, col, largest, 1)
        if area:
            self._add_of_area(row, col, area, highest, lowest)
        else:
            self._add_of_any_area(row, col, highest, lowest)

    def block_certain_cells(self, table: Table) -> None:
        """Those in every candidate of the clue that was added last, if it has any."""
        first = table.first[table.clues - 1]
        top, left, bottom, right = 0, 0, self.rows if first < table.size else 0, self.cols
        for index in range(first, table.size):
            top, bottom = max(top, table.top[index]), min(bottom, table.bottom[index])
            left, right = max(left, table.left[index]), min(right, table.right[index])
        for row in range(top, bottom):
            for col in range(left, right):
                self.blocked[row * self.cols + col] = True

    def _measure_room(self, row: int, col: int, largest: int, step: int) -> int:
        """Go up or down from the clue, and give the last row of its room."""
        height = 2
        while height <= largest and 0 <= row + step < self.rows and not self.blocked[(row + step) * self.cols + col]:
            widest = largest // height
            begin, end = max(self.begin[row], col - widest + 1), min(self.end[row], col + widest)
            row += step
            height += 1
            self._measure_run(row, col, begin, end)
        return row

    def _measure_run(self, row: int, col: int, least: int, most: int) -> None:
        blocked, start = self.blocked, row * self.cols
        begin, end = col, col + 1
        while begin > least and not blocked[start + begin - 1]:
            begin -= 1
        while end < most and not blocked[start + end]:
            end += 1
        self.begin[row] = begin
        self.end[row] = end

    def _add_of_area(self, row: int, col: int, area: int, highest: int, lowest: int) -> None:
        for height in range(1, min(area, lowest - highest + 1) + 1):
            if area % height or not self._has_its_shape(height, area // height):
                continue
            width = area // height
            for top in range(max(highest, row - height + 1), min(row, lowest - height + 1) + 1):
                last = top + height - 1
                begin = max(self.begin[top], self.begin[last], col - width + 1)
                end = min(self.end[top], self.end[last], col + width)
                for left in range(begin, end - width + 1):
                    self._add_candidate(top, left, top + height, left + width)

    def _add_of_any_area(self, row: int, col: int, highest: int, lowest: int) -> None:
        for top in range(row, highest - 1, -1):
            for last in range(row, lowest + 1):
                begin, end = max(self.begin[top], self.begin[last]), min(self.end[top], self.end[last])
                height = last + 1 - top
                narrowest, widest = 1, end - begin
                if self.shape is Shape.SQUARE:
                    narrowest = widest = height
                elif self.shape is Shape.WIDE:
                    narrowest = height + 1
                elif self.shape is Shape.TALL:
                    widest = height - 1
                # Only those are visited that exist, so the limit on candidates also bounds the time.
                for left in range(max(begin, col + 1 - widest), min(col, end - narrowest) + 1):
                    for right in range(max(col + 1, left + narrowest), min(end, left + widest) + 1):
                        self._add_candidate(top, left, last + 1, right)
            let_ctrl_c_in()

    def _add_candidate(self, top: int, left: int, bottom: int, right: int) -> None:
        if self.table is not None:
            self.table.add_candidate(top, left, bottom, right)
        elif self.taker is not None:
            self.taker.add_candidate(top, left, bottom, right)

    def _has_its_shape(self, height: int, width: int) -> bool:
        return self.shape is None or self.shape is shape_of(height, width)
