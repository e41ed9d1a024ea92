"""Counting a puzzle's candidates without keeping them, so that a formula's size is known before it is built."""

from typing import NamedTuple

from shikaku_sat.puzzle.candidates import check_candidate_count
from shikaku_sat.runtime.arrays import Ints, ints
from shikaku_sat.search.outline import Outline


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
