"""Listing candidates. Encoders number their variables in this order, so it must not change."""

from shikaku_sat.puzzle.candidates import Candidates, check_candidate_count
from shikaku_sat.puzzle.clues import plain
from shikaku_sat.puzzle.model import Puzzle, Rectangle, require_puzzle
from shikaku_sat.puzzle.shapes import Shape, shape_of
from shikaku_sat.runtime.arrays import ints
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.census import Census, CensusTaker
from shikaku_sat.search.table import Table, as_table


def find_candidates(puzzle: Puzzle) -> list[list[Rectangle]]:
    """For each clue, in their order, the rectangles of its area and shape that hold no other clue or hole."""
    require_puzzle(puzzle)
    return candidate_table(puzzle).candidates()


def candidate_table(puzzle: Puzzle, pruned: bool = False, unknown_area: int = 0) -> Table:
    """`pruned` leaves out those that cross a cell which is certain for an earlier clue, as the presolve would.

    An `unknown_area` other than 0 is what each `?` stands for.
    """
    table = Table(puzzle.rows, puzzle.cols, len(puzzle.clues))
    lister = _Lister(puzzle, table, None)
    for clue in puzzle.clues:
        row, col, area = plain(clue)
        table.add_clue(row, col)
        lister.add_clue(row, col, area or unknown_area)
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
        for clue in puzzle.clues:
            row, col, _ = plain(clue)
            self.blocked[row * self.cols + col] = True
        for row, col in puzzle.holes:
            self.blocked[row * self.cols + col] = True
        # The room of the clue in hand: by row, its first column and one past its last.
        self.begin = ints(self.rows)
        self.end = ints(self.rows)
        self.clues = 0
        self.shape: Shape | None = None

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
