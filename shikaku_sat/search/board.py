"""The `cover` and `room` rules, run to their end and undone again. Nothing walks the cells of every candidate.

A clue's *reach* is the cells of its live candidates. All of those hold the clue, so the reach is one run
of cells in each row. Its *certain* cells are those in every live candidate, which form a box. Two rules
do all the work: a candidate must avoid the cells that are certain for another clue, and must hold the
cells that only its own clue reaches. The cells to cover are those that some clue reaches at the start.
"""

from shikaku_sat.puzzle.model import Rectangle
from shikaku_sat.runtime.arrays import enlarged, ints
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.table import Table, check_reach

NONE = -1
# About a millisecond when compiled.
_WORK_BETWEEN_INTERRUPTS = 500_000


class Board:
    def __init__(self, table: Table) -> None:
        self.table, self.cols = table, table.cols
        clues, cells = table.clues, table.rows * table.cols
        # In cells and candidates looked at. Budgets count this, not seconds.
        self.work = self.interrupted_at = 0
        # A clue's live candidates come first in its part of `order`, so undoing only restores their number.
        self.order = ints(table.size)
        self.live = ints(clues)
        # Pairs of a clue and the number that it had.
        self.trail = ints(2 * clues + 2)
        self.trail_length = 0

        # By clue: the rows that it reached at the start. Its run in row y is at `runs_at[clue] + y`.
        self.first_row = ints(clues)
        self.end_row = ints(clues)
        self.runs_at = ints(clues)
        runs = self._allot_runs()
        self.run_begin = ints(runs)
        self.run_end = ints(runs)
        # By clue, four numbers: the top, left, bottom and right of its certain cells.
        self.certain = ints(4 * clues)
        # By row, for the clue in hand.
        self.begin = ints(table.rows)
        self.end = ints(table.rows)

        # By cell. While one clue reaches it, the XOR of the clues that do names that one.
        self.owner = ints(cells, NONE)
        self.reachers = ints(cells)
        self.reachers_xor = ints(cells)
        self.cells = self.reach = 0
        for clue in range(clues):
            self._update_reach(clue)
        check_reach(self.reach)
        # Linked lists of the clues that reached each cell at the start.
        self.first_link = ints(cells, NONE)
        self.next_link = ints(self.reach)
        self.linked_clue = ints(self.reach)
        self._link_cells()

        # A ring of the clues to revise.
        self.queue = ints(clues + 1)
        self.is_queued = ints(clues)
        self.queue_head = self.queue_tail = self.last_revised = 0

    def _allot_runs(self) -> int:
        table, runs = self.table, 0
        for clue in range(table.clues):
            top, bottom = table.clue_row[clue], table.clue_row[clue] + 1
            for index in range(table.first[clue], table.first[clue + 1]):
                self.order[index] = index
                top, bottom = min(top, table.top[index]), max(bottom, table.bottom[index])
            self.live[clue] = table.first[clue + 1] - table.first[clue]
            self.first_row[clue] = top
            self.end_row[clue] = bottom
            self.runs_at[clue] = runs - top
            runs += bottom - top
        return runs

    def _link_cells(self) -> None:
        link = 0
        for clue in range(self.table.clues):
            for row in range(self.first_row[clue], self.end_row[clue]):
                run, start = self.runs_at[clue] + row, row * self.cols
                for cell in range(start + self.run_begin[run], start + self.run_end[run]):
                    self.cells += self.first_link[cell] == NONE
                    self.next_link[link] = self.first_link[cell]
                    self.linked_clue[link] = clue
                    self.first_link[cell] = link
                    link += 1

    def start(self) -> bool:
        """Apply the rules for the first time. Like `choose` and `forbid`, False means a contradiction."""
        for clue in range(self.table.clues):
            self._wake(clue)
        for clue in range(self.table.clues):
            if not self.live[clue] or not self._update_certain(clue):
                return False
        return self._propagate(True)

    def choose(self, clue: int, candidate: int) -> bool:
        self._move(clue, candidate, self.table.first[clue])
        return self._propagate(self._shrink(clue, 1))

    def forbid(self, clue: int, candidate: int) -> bool:
        """The clue must have another."""
        self._move(clue, candidate, self.table.first[clue] + self.live[clue] - 1)
        return self._propagate(self._shrink(clue, self.live[clue] - 1))

    def undo(self, trail_length: int) -> None:
        while self.trail_length > trail_length:
            self.trail_length -= 2
            clue = self.trail[self.trail_length]
            self.live[clue] = self.trail[self.trail_length + 1]
            self._update_reach(clue)
            self._update_certain(clue)

    def _move(self, clue: int, candidate: int, slot: int) -> None:
        now = self.table.first[clue]
        while self.order[now] != candidate:
            now += 1
        self.order[now] = self.order[slot]
        self.order[slot] = candidate

    def _wake(self, clue: int) -> None:
        # A decided clue owns all its cells, so nothing more can happen to it.
        if self.live[clue] > 1 and not self.is_queued[clue]:
            self.is_queued[clue] = True
            self.queue[self.queue_tail] = clue
            self.queue_tail = 0 if self.queue_tail == self.table.clues else self.queue_tail + 1

    def _propagate(self, consistent: bool) -> bool:
        """Empties the queue either way."""
        while self.queue_head != self.queue_tail:
            clue = self.queue[self.queue_head]
            self.queue_head = 0 if self.queue_head == self.table.clues else self.queue_head + 1
            if consistent:
                consistent = self._revise(clue)
                self.last_revised = clue
            self.is_queued[clue] = False
        return consistent

    def _revise(self, clue: int) -> bool:
        table = self.table
        row, col = table.clue_row[clue], table.clue_col[clue]
        self.need_top, self.need_left, self.need_bottom, self.need_right = row, col, row + 1, col + 1
        self._scan_row(clue, row, 0, self.cols)
        for above in range(row - 1, self.first_row[clue] - 1, -1):
            self._scan_row(clue, above, self.begin[above + 1], self.end[above + 1])
        for below in range(row + 1, self.end_row[clue]):
            self._scan_row(clue, below, self.begin[below - 1], self.end[below - 1])

        first, live = table.first[clue], self.live[clue]
        kept = first
        for slot in range(first, first + live):
            index = self.order[slot]
            top, left, last, right = table.top[index], table.left[index], table.bottom[index] - 1, table.right[index]
            if (
                self.begin[top] <= left <= self.need_left
                and self.need_right <= right <= self.end[top]
                and self.begin[last] <= left
                and right <= self.end[last]
                and top <= self.need_top
                and last + 1 >= self.need_bottom
            ):
                self.order[slot] = self.order[kept]
                self.order[kept] = index
                kept += 1
        self.work += live
        if kept == first + live:
            return True
        return kept > first and self._shrink(clue, kept - first)

    def _scan_row(self, clue: int, row: int, least: int, most: int) -> None:
        """Find the clue's free run within these columns, and stretch `need` over the cells that only it reaches."""
        run, start, col = self.runs_at[clue] + row, row * self.cols, self.table.clue_col[clue]
        least, most = max(least, self.run_begin[run]), min(most, self.run_end[run])
        begin = end = col
        needed = False
        while end < most and self.owner[start + end] in (NONE, clue):
            if self.reachers[start + end] == 1:
                needed = True
                self.need_right = max(self.need_right, end + 1)
            end += 1
        while end > col and begin > least and self.owner[start + begin - 1] in (NONE, clue):
            begin -= 1
            if self.reachers[start + begin] == 1:
                needed = True
                self.need_left = min(self.need_left, begin)
        if needed:
            self.need_top, self.need_bottom = min(self.need_top, row), max(self.need_bottom, row + 1)
        self.begin[row] = begin
        self.end[row] = end
        self.work += end - begin

    def _shrink(self, clue: int, live: int) -> bool:
        """Keep only the clue's first `live` candidates."""
        if self.trail_length == len(self.trail):
            self.trail = enlarged(self.trail, 2 * self.trail_length)
        self.trail[self.trail_length] = clue
        self.trail[self.trail_length + 1] = self.live[clue]
        self.trail_length += 2
        self.live[clue] = live
        all_reached = self._update_reach(clue)
        return self._update_certain(clue) and all_reached

    def _update_reach(self, clue: int) -> bool:
        """Bring the clue's runs in line with its live candidates. False if that leaves a cell unreached."""
        self._measure_reach(clue)
        col, all_reached = self.table.clue_col[clue], True
        for row in range(self.first_row[clue], self.end_row[clue]):
            run, start = self.runs_at[clue] + row, row * self.cols
            old_begin, old_end = self.run_begin[run], self.run_end[run]
            if old_begin == old_end:
                old_begin = old_end = col
            begin, end = self.begin[row], self.end[row]
            if begin > old_begin and not self._leave(clue, start + old_begin, start + begin):
                all_reached = False
            if end < old_end and not self._leave(clue, start + end, start + old_end):
                all_reached = False
            if begin < old_begin:
                self._enter(clue, start + begin, start + old_begin)
            if end > old_end:
                self._enter(clue, start + old_end, start + end)
            self.run_begin[run] = begin
            self.run_end[run] = end
        if self.work > self.interrupted_at + _WORK_BETWEEN_INTERRUPTS:
            self.interrupted_at = self.work
            let_ctrl_c_in()
        return all_reached

    def _measure_reach(self, clue: int) -> None:
        """Mark each candidate in its top and bottom rows. A row then reaches as far as any beyond it."""
        table = self.table
        row, col, first = table.clue_row[clue], table.clue_col[clue], table.first[clue]
        for each in range(self.first_row[clue], self.end_row[clue]):
            self.begin[each] = col
            self.end[each] = col
        for slot in range(first, first + self.live[clue]):
            index = self.order[slot]
            self._widen(table.top[index], table.left[index], table.right[index])
            self._widen(table.bottom[index] - 1, table.left[index], table.right[index])
        for above in range(self.first_row[clue], row):
            self._widen(above + 1, self.begin[above], self.end[above])
        for below in range(self.end_row[clue] - 1, row, -1):
            self._widen(below - 1, self.begin[below], self.end[below])
        self.work += self.live[clue] + self.end_row[clue] - self.first_row[clue]

    def _widen(self, row: int, begin: int, end: int) -> None:
        if begin < self.begin[row]:
            self.begin[row] = begin
        if end > self.end[row]:
            self.end[row] = end

    def _enter(self, clue: int, first_cell: int, end_cell: int) -> None:
        for cell in range(first_cell, end_cell):
            self.reachers[cell] += 1
            self.reachers_xor[cell] ^= clue
        self.reach += end_cell - first_cell
        self.work += end_cell - first_cell

    def _leave(self, clue: int, first_cell: int, end_cell: int) -> bool:
        all_reached = True
        for cell in range(first_cell, end_cell):
            self.reachers[cell] -= 1
            self.reachers_xor[cell] ^= clue
            if self.reachers[cell] == 0:
                all_reached = False
            elif self.reachers[cell] == 1 and self.owner[cell] == NONE:
                self._wake(self.reachers_xor[cell])
        self.reach -= end_cell - first_cell
        self.work += end_cell - first_cell
        return all_reached

    def _update_certain(self, clue: int) -> bool:
        """Bring the clue's certain cells in line with its live candidates. False if one is another's."""
        table, at = self.table, 4 * clue
        top, left, bottom, right = 0, 0, table.rows, table.cols
        for slot in range(table.first[clue], table.first[clue] + self.live[clue]):
            index = self.order[slot]
            top, bottom = max(top, table.top[index]), min(bottom, table.bottom[index])
            left, right = max(left, table.left[index]), min(right, table.right[index])
        old_top, old_left = self.certain[at], self.certain[at + 1]
        old_bottom, old_right = self.certain[at + 2], self.certain[at + 3]
        if top == old_top and left == old_left and bottom == old_bottom and right == old_right:
            return True
        self.certain[at], self.certain[at + 1] = top, left
        self.certain[at + 2], self.certain[at + 3] = bottom, right
        self.work += (bottom - top) * (right - left)
        # One box holds the other, so the areas tell whether this is an undoing.
        if (bottom - top) * (right - left) > (old_bottom - old_top) * (old_right - old_left):
            return self._own(clue, top, left, bottom, right)
        for row in range(old_top, old_bottom):
            for col in range(old_left, old_right):
                if not (top <= row < bottom and left <= col < right):
                    self.owner[row * self.cols + col] = NONE
        return True

    def _own(self, clue: int, top: int, left: int, bottom: int, right: int) -> bool:
        for row in range(top, bottom):
            for cell in range(row * self.cols + left, row * self.cols + right):
                if self.owner[cell] == NONE:
                    self.owner[cell] = clue
                    if self.reachers[cell] > 1:
                        self._wake_rivals(clue, cell, row)
                elif self.owner[cell] != clue:
                    return False
        return True

    def _wake_rivals(self, owner: int, cell: int, row: int) -> None:
        link, col = self.first_link[cell], cell - row * self.cols
        while link != NONE:
            clue = self.linked_clue[link]
            run = self.runs_at[clue] + row
            if clue != owner and self.run_begin[run] <= col < self.run_end[run]:
                self._wake(clue)
            link = self.next_link[link]
            self.work += 1

    def tiling(self) -> list[Rectangle]:
        """Each clue's first live candidate."""
        table = self.table
        return [table.rectangle(self.order[table.first[clue]]) for clue in range(table.clues)]

    def reached_by(self, clue: int) -> list[int]:
        """Cells are numbered in reading order."""
        cells: list[int] = []
        for row in range(self.first_row[clue], self.end_row[clue]):
            run, start = self.runs_at[clue] + row, row * self.cols
            cells += range(start + self.run_begin[run], start + self.run_end[run])
        return cells

    def cells_to_cover(self) -> list[int]:
        return [cell for cell in range(len(self.reachers)) if self.reachers[cell]]


class Probe:
    """It tries single candidates under the two rules, for a caller that keeps its own list of them.

    Candidates are numbered as in the table. What is left of them must never be contradictory.
    """

    def __init__(self, table: Table) -> None:
        self.board = Board(table)
        self.board.start()

    def drop(self, clue: int, candidate: int) -> None:
        board = self.board
        first = board.table.first[clue]
        for slot in range(first, first + board.live[clue]):
            if board.order[slot] == candidate:
                board.forbid(clue, candidate)
                return

    def fails(self, clue: int, candidate: int) -> bool:
        """Whether choosing this live candidate leads to a contradiction."""
        before = self.board.trail_length
        consistent = self.board.choose(clue, candidate)
        self.board.undo(before)
        return not consistent
