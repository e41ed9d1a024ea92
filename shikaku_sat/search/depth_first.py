"""Depth-first search over the board's rules. It can stop when its budget is spent, and go on later."""

from collections.abc import Sequence

from shikaku_sat.puzzle.model import Rectangle
from shikaku_sat.runtime.arrays import ints
from shikaku_sat.search.board import Board
from shikaku_sat.search.table import Table

NONE = -1
# A branching looks at this many clues past the first undecided one. That is the whole of most regions,
# and keeps a step on a large one cheap, and near the last.
_CLUES_COMPARED = 200


class DepthFirst:
    def __init__(self, table: Table, tiling_first: Sequence[Rectangle] = (), by_corner: bool = False) -> None:
        """With `tiling_first`, it goes straight to that tiling, and from there to those that differ least.

        It branches on the clue with the fewest candidates. `by_corner` branches on the first open cell instead,
        and follows no tiling.
        """
        self.by_corner = by_corner
        self.board = Board(table)
        self.consistent = self.board.start()
        self.is_exhausted = False
        self.favourite = ints(table.clues, NONE)
        self._favour(tiling_first)
        self.dead_ends_at = ints(table.clues)
        # For each choice in force: its clue and candidate, and the trail and first undecided clue or cell before it.
        self.choices = ints(4 * table.clues)
        self.depth = self.first_undecided = 0

    def _favour(self, tiling: Sequence[Rectangle]) -> None:
        for clue in range(len(tiling)):
            self.favourite[clue] = self.board.table.index_of(clue, tiling[clue])

    def next_tiling(self, budget: int) -> list[Rectangle] | None:
        """None if `budget` units of work were not enough, or if it `is_exhausted`."""
        board = self.board
        limit = board.work + budget
        while board.work < limit:
            if self.consistent:
                if not (self._branch_on_a_corner() if self.by_corner else self._branch_on_a_clue()):
                    self.consistent = False
                    return board.tiling()
            elif self.depth:
                self._take_back()
            else:
                self.is_exhausted = True
                break
        return None

    def _branch_on_a_clue(self) -> bool:
        """False if all are decided."""
        clue = self._tightest_clue()
        if clue == NONE:
            return False
        board = self.board
        first = board.table.first[clue]
        candidate = board.order[first]
        for slot in range(first, first + board.live[clue]):
            if board.order[slot] == self.favourite[clue]:
                candidate = self.favourite[clue]
        self._choose(clue, candidate)
        return True

    def _branch_on_a_corner(self) -> bool:
        """Whatever covers the first open cell has its top-left corner there, so even a large clue has few ways to."""
        board, table = self.board, self.board.table
        cell = self._first_open_cell()
        if cell == NONE:
            return False
        row, col = cell // table.cols, cell % table.cols
        best_clue, best, best_cost = NONE, NONE, 0
        link = board.first_link[cell]
        while link != NONE:
            clue, link = board.linked_clue[link], board.next_link[link]
            for slot in range(table.first[clue], table.first[clue] + board.live[clue]):
                index = board.order[slot]
                if table.top[index] == row and table.left[index] == col:
                    # The nearer to a square, the less it cuts other clues off.
                    cost = abs(table.bottom[index] - row - table.right[index] + col)
                    if best == NONE or cost < best_cost:
                        best_clue, best, best_cost = clue, index, cost
            board.work += board.live[clue]
        self._choose(best_clue, best)
        return True

    def _first_open_cell(self) -> int:
        board = self.board
        while self.first_undecided < len(board.owner):
            cell = self.first_undecided
            if board.reachers[cell] and (board.owner[cell] == NONE or board.live[board.owner[cell]] > 1):
                return cell
            self.first_undecided += 1
            board.work += 1
        return NONE

    def _tightest_clue(self) -> int:
        """The one with the fewest candidates for the dead ends that it has met."""
        board, clues = self.board, self.board.table.clues
        while self.first_undecided < clues and board.live[self.first_undecided] == 1:
            self.first_undecided += 1
        best, best_score = NONE, 0.0
        end = min(clues, self.first_undecided + _CLUES_COMPARED)
        for clue in range(self.first_undecided, end):
            if board.live[clue] > 1:
                score = (1.0 + self.dead_ends_at[clue]) / board.live[clue]
                if score > best_score:
                    best, best_score = clue, score
        # Comparing a clue is about a quarter of the work of looking at a cell.
        board.work += (end - self.first_undecided) // 4
        return best

    def _choose(self, clue: int, candidate: int) -> None:
        board, at = self.board, 4 * self.depth
        self.choices[at], self.choices[at + 1] = clue, candidate
        self.choices[at + 2], self.choices[at + 3] = board.trail_length, self.first_undecided
        self.depth += 1
        self._note(board.choose(clue, candidate), clue)

    def _take_back(self) -> None:
        self.depth -= 1
        at = 4 * self.depth
        clue, candidate = self.choices[at], self.choices[at + 1]
        self.board.undo(self.choices[at + 2])
        self.first_undecided = self.choices[at + 3]
        self._note(self.board.forbid(clue, candidate), clue)

    def _note(self, consistent: bool, clue: int) -> None:
        self.consistent = consistent
        if not consistent:
            self.dead_ends_at[clue] += 1
            self.dead_ends_at[self.board.last_revised] += 1
