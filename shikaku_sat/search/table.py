"""Clues and their candidates in flat arrays: what every part of the core reads.

A *candidate* is a rectangle of a clue's area and shape that holds that clue and no other clue or hole.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isqrt
from typing import Any

from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, rectangle_at
from shikaku_sat.runtime.arrays import enlarged, ints

MAX_CANDIDATES = 20_000_000
# Each costs the presolve eight bytes.
MAX_REACH = 400_000_000
# The sum of the candidates' areas. A round of explaining can look at each of these cells, which then takes seconds.
MAX_CELLS_COVERED = 60_000_000

# For each clue, in clue order, the rectangles still open to it.
Candidates = Sequence[Sequence[Rectangle]]

# Published puzzles have about six candidates a clue, so most tables never have to grow.
_ROOM_PER_CLUE = 8


def check_candidate_count(total: int) -> None:
    if total > MAX_CANDIDATES:
        message = f"the puzzle is over the limit of {MAX_CANDIDATES:,} candidate rectangles"
        raise CutShortError(message, Cause.MEMORY)


def check_reach(total: int) -> None:
    if total > MAX_REACH:
        raise CutShortError(f"the clues are over the limit of reaching {MAX_REACH:,} cells between them", Cause.MEMORY)


def check_cells_covered(total: int) -> None:
    if total > MAX_CELLS_COVERED:
        message = f"to be explained, the candidates may cover at most {MAX_CELLS_COVERED:,} cells between them"
        raise CutShortError(f"{message}, and these cover {total:,}", Cause.MEMORY)


def total_area(candidates: Candidates) -> int:
    """The sum of their areas, which is the number of terms in their exact cover problem."""
    return sum(rectangle.area for own in candidates for rectangle in own)


def reached_cells(rectangles: Iterable[Rectangle]) -> set[Cell]:
    return {cell for rectangle in rectangles for cell in rectangle.cells()}


@lru_cache(maxsize=4096)
def dimensions(area: int) -> tuple[tuple[int, int], ...]:
    """Every (height, width) of this area, by rising height."""
    low = [side for side in range(1, isqrt(area) + 1) if area % side == 0]
    return tuple((side, area // side) for side in sorted({*low, *(area // side for side in low)}))


class Table:
    """Clue k has the candidates from `first[k]` up to `first[k + 1]`. `bottom` and `right` are one past the end."""

    def __init__(self, rows: int, cols: int, clues: int) -> None:
        """Empty, with room for this many clues."""
        self.rows, self.cols = rows, cols
        self.clues = self.size = 0
        self.clue_row = ints(clues)
        self.clue_col = ints(clues)
        self.first = ints(clues + 1)
        room = _ROOM_PER_CLUE * clues + 1
        self.top = ints(room)
        self.left = ints(room)
        self.bottom = ints(room)
        self.right = ints(room)

    def add_clue(self, row: int, col: int) -> None:
        self.clue_row[self.clues] = row
        self.clue_col[self.clues] = col
        self.clues += 1
        self.first[self.clues] = self.size

    def add_candidate(self, top: int, left: int, bottom: int, right: int) -> None:
        """For the clue that was added last."""
        index = self.size
        if index == len(self.top):
            self._grow()
        self.top[index] = top
        self.left[index] = left
        self.bottom[index] = bottom
        self.right[index] = right
        self.size = index + 1
        self.first[self.clues] = index + 1

    def _grow(self) -> None:
        check_candidate_count(self.size)
        room = self.size + self.size // 2 + 1
        self.top = enlarged(self.top, room)
        self.left = enlarged(self.left, room)
        self.bottom = enlarged(self.bottom, room)
        self.right = enlarged(self.right, room)

    def rectangle(self, index: int) -> Rectangle:
        top, left = self.top[index], self.left[index]
        return rectangle_at(top, left, self.bottom[index] - top, self.right[index] - left)

    def of_clue(self, clue: int) -> list[Rectangle]:
        return [self.rectangle(index) for index in range(self.first[clue], self.first[clue + 1])]

    def candidates(self) -> list[list[Rectangle]]:
        return [self.of_clue(clue) for clue in range(self.clues)]

    def clues_without_candidates(self) -> list[int]:
        return [clue for clue in range(self.clues) if self.first[clue] == self.first[clue + 1]]

    def cells_covered(self) -> int:
        """The sum of the candidates' areas."""
        total = 0
        for index in range(self.size):
            total += (self.bottom[index] - self.top[index]) * (self.right[index] - self.left[index])
        return total

    def clue_of(self, index: int) -> int:
        return bisect_right(self.first, index, 0, self.clues) - 1

    def chosen_by(self, values: Sequence[int]) -> list[Rectangle]:
        """The candidates whose values are positive."""
        if len(values) < self.size:
            raise IndexError("there are fewer values than candidates")
        return [self.rectangle(index) for index in range(self.size) if values[index] > 0]

    def indices_of(self, tiling: Sequence[Rectangle]) -> list[int]:
        if len(tiling) != self.clues:
            raise ValueError("a tiling has one rectangle for each clue")
        return [self.index_of(clue, tiling[clue]) for clue in range(self.clues)]

    def index_of(self, clue: int, rectangle: Rectangle) -> int:
        top, left, height, width = rectangle
        for index in range(self.first[clue], self.first[clue + 1]):
            same_corner = self.top[index] == top and self.left[index] == left
            if same_corner and self.bottom[index] == top + height and self.right[index] == left + width:
                return index
        raise KeyError(rectangle)


class OnDemand(Sequence[Sequence[Rectangle]]):
    """A table as Candidates. Rectangles take ten times the table's memory, so a clue's are made when asked for."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def __len__(self) -> int:
        return int(self.table.clues)

    def __getitem__(self, clue: Any) -> Any:
        return self.table.of_clue(range(len(self))[clue])


def as_table(puzzle: Puzzle, candidates: Candidates) -> Table:
    if isinstance(candidates, OnDemand):
        return candidates.table
    # A plugin can give its own list to one of our encoders, whose compiled code checks no index.
    for (row, col, _), own in zip(puzzle.clues, candidates, strict=True):
        for top, left, height, width in own:
            if not (0 <= top <= row < top + height <= puzzle.rows and 0 <= left <= col < left + width <= puzzle.cols):
                rectangle = Rectangle(top, left, height, width)
                raise ValueError(f"{rectangle} is no candidate: it must lie on the board, and hold its clue")
    return table_of(puzzle.clues, candidates, Rectangle(0, 0, puzzle.rows, puzzle.cols))


def table_of(clues: Sequence[Clue], candidates: Candidates, box: Rectangle) -> Table:
    """These candidates, with rows and columns counted from the corner of `box`."""
    down, across, rows, cols = box
    table = Table(rows, cols, len(clues))
    for (row, col, _), own in zip(clues, candidates, strict=True):
        table.add_clue(row - down, col - across)
        for top, left, height, width in own:
            table.add_candidate(top - down, left - across, top - down + height, left - across + width)
    return table
