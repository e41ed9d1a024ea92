"""The shape of a clue's territory: the cells that its candidates cover."""

from shikaku_sat.runtime.arrays import ints


class Outline:
    """Every candidate holds the clue, so each row of the territory is one run, and the runs shorten away from the clue.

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
