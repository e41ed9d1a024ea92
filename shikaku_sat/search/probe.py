"""Trying single candidates under the `cover` and `room` rules, for a caller that keeps its own list of them."""

from shikaku_sat.search.board import Board
from shikaku_sat.search.table import Table


class Probe:
    """Candidates are numbered as in the table. What is left of them must never be contradictory."""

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
