"""Which candidates cover which cells, worked out from their corners when asked.

A set of candidates for each cell would grow with the square of the clues' areas. This grows with the cells they reach.
"""

from collections.abc import Iterable

from shikaku_sat.runtime.arrays import ints
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.board import Board
from shikaku_sat.search.table import Table, check_cells_covered

NONE = -1
# A smaller candidate takes too little time to be worth a stop for Ctrl-C.
_LARGE_AREA = 100
# Its top, left, bottom and right. The last two are one past the end.
Box = tuple[int, int, int, int]


class Coverage:
    """It applies no rule. Candidates have the table's numbers, and cells are in reading order.

    With `ever`, a question is also about the candidates that have been removed.
    """

    def __init__(self, table: Table) -> None:
        self.table, self.cols = table, table.cols
        check_cells_covered(table.cells_covered())
        # Only its lists of the clues that reach each cell are used.
        self.board = Board(table)
        # A clue's open candidates come first in its part of `order`. `slot` says where each is.
        self.order, self.slot, self.open = ints(table.size), ints(table.size), ints(table.clues)
        self.clue_of = ints(table.size)
        self.counts = ints(table.rows * table.cols)
        # A cell or a clue has been met in the present call if it has that call's stamp.
        self.cell_stamps, self.clue_stamps, self.stamp = ints(table.rows * table.cols), ints(table.clues), 0
        self._open_all()

    def _open_all(self) -> None:
        table = self.table
        for clue in range(table.clues):
            for index in range(table.first[clue], table.first[clue + 1]):
                self.order[index] = self.slot[index] = index
                self.clue_of[index] = clue
                self.restore(index)

    def area(self, index: int) -> int:
        table = self.table
        return (table.bottom[index] - table.top[index]) * (table.right[index] - table.left[index])

    def count(self, cell: int) -> int:
        """The number of open candidates on it."""
        return self.counts[cell]

    def remove(self, candidates: Iterable[int]) -> list[int]:
        """Gives the cells that have lost a candidate."""
        table = self.table
        changed: list[int] = []
        self.stamp += 1
        for index in candidates:
            clue = self.clue_of[index]
            self.open[clue] -= 1
            last = table.first[clue] + self.open[clue]
            other, slot = self.order[last], self.slot[index]
            self.order[slot], self.slot[other] = other, slot
            self.order[last], self.slot[index] = index, last
            self._add_to_counts(index, -1)
            self._collect_cells(index, changed)
        return changed

    def restore(self, index: int) -> None:
        """It must be the one that was removed last."""
        self.open[self.clue_of[index]] += 1
        self._add_to_counts(index, 1)

    def on_cells(self, cells: Iterable[int], ever: bool = False) -> set[int]:
        """The candidates that cover at least one of these."""
        found: set[int] = set()
        for cell in cells:
            row, col, link = cell // self.cols, cell % self.cols, self.board.first_link[cell]
            while link != NONE:
                self._collect_overlapping(self.board.linked_clue[link], row, col, row + 1, col + 1, ever, found)
                link = self.board.next_link[link]
        return found

    def first_on(self, cell: int) -> int:
        """One of the open candidates that cover it, or NONE."""
        table, board = self.table, self.board
        row, col, link = cell // self.cols, cell % self.cols, board.first_link[cell]
        while link != NONE:
            clue, link = board.linked_clue[link], board.next_link[link]
            for slot in range(table.first[clue], table.first[clue] + self.open[clue]):
                if self._meets(self.order[slot], row, col, row + 1, col + 1):
                    return self.order[slot]
        return NONE

    def overlapping(self, index: int, ever: bool = False) -> set[int]:
        """The other candidates that share a cell with this one."""
        table, board = self.table, self.board
        found: set[int] = set()
        top, left, bottom, right = table.top[index], table.left[index], table.bottom[index], table.right[index]
        self.stamp += 1
        for row in range(top, bottom):
            for cell in range(row * self.cols + left, row * self.cols + right):
                link = board.first_link[cell]
                while link != NONE:
                    clue, link = board.linked_clue[link], board.next_link[link]
                    if self.clue_stamps[clue] != self.stamp:
                        self.clue_stamps[clue] = self.stamp
                        self._collect_overlapping(clue, top, left, bottom, right, ever, found)
        found.discard(index)
        return found

    def clues_on(self, cell: int) -> list[int]:
        """Those with an open candidate on it, from the last to the first."""
        table, board, clues = self.table, self.board, []
        row, col, link = cell // self.cols, cell % self.cols, board.first_link[cell]
        while link != NONE:
            clue, link = board.linked_clue[link], board.next_link[link]
            for slot in range(table.first[clue], table.first[clue] + self.open[clue]):
                if self._meets(self.order[slot], row, col, row + 1, col + 1):
                    clues.append(clue)
                    break
        return clues

    def reach(self, clue: int) -> list[int]:
        """The cells of its open candidates."""
        cells: list[int] = []
        self.stamp += 1
        for slot in range(self.table.first[clue], self.table.first[clue] + self.open[clue]):
            self._collect_cells(self.order[slot], cells)
        return cells

    def only_clue_on(self, cell: int) -> int:
        """The clue of all the open candidates on it, or NONE if they are of several."""
        table, clue, own = self.table, self.clue_of[self.first_on(cell)], 0
        row, col = cell // self.cols, cell % self.cols
        for slot in range(table.first[clue], table.first[clue] + self.open[clue]):
            own += self._meets(self.order[slot], row, col, row + 1, col + 1)
        return clue if own == self.counts[cell] else NONE

    def common_box(self, cell: int) -> Box:
        """The cells that are in every open candidate on this one."""
        table, board = self.table, self.board
        top, left, bottom, right = 0, 0, table.rows, table.cols
        row, col, link = cell // self.cols, cell % self.cols, board.first_link[cell]
        while link != NONE:
            clue, link = board.linked_clue[link], board.next_link[link]
            for slot in range(table.first[clue], table.first[clue] + self.open[clue]):
                index = self.order[slot]
                if self._meets(index, row, col, row + 1, col + 1):
                    top, bottom = max(top, table.top[index]), min(bottom, table.bottom[index])
                    left, right = max(left, table.left[index]), min(right, table.right[index])
        return top, left, bottom, right

    def crowded(self, box: Box, most: int) -> list[int]:
        """The cells of the box that have more open candidates than this."""
        top, left, bottom, right = box
        cells = []
        for row in range(top, bottom):
            for cell in range(row * self.cols + left, row * self.cols + right):
                if self.counts[cell] > most:
                    cells.append(cell)
        return cells

    def _add_to_counts(self, index: int, change: int) -> None:
        table, counts = self.table, self.counts
        if self.area(index) > _LARGE_AREA:
            let_ctrl_c_in()
        for row in range(table.top[index], table.bottom[index]):
            for cell in range(row * self.cols + table.left[index], row * self.cols + table.right[index]):
                counts[cell] += change

    def _collect_cells(self, index: int, cells: list[int]) -> None:
        """Those of this candidate that the present call has not yet met."""
        table, stamps, stamp = self.table, self.cell_stamps, self.stamp
        for row in range(table.top[index], table.bottom[index]):
            for cell in range(row * self.cols + table.left[index], row * self.cols + table.right[index]):
                if stamps[cell] != stamp:
                    stamps[cell] = stamp
                    cells.append(cell)

    def _collect_overlapping(
        self, clue: int, top: int, left: int, bottom: int, right: int, ever: bool, found: set[int]
    ) -> None:
        first = self.table.first[clue]
        for slot in range(first, self.table.first[clue + 1] if ever else first + self.open[clue]):
            if self._meets(self.order[slot], top, left, bottom, right):
                found.add(self.order[slot])

    def _meets(self, index: int, top: int, left: int, bottom: int, right: int) -> bool:
        table = self.table
        shares_a_row = table.top[index] < bottom and top < table.bottom[index]
        return shares_a_row and table.left[index] < right and left < table.right[index]
