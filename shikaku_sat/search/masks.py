"""The presolve and a short search, for a board whose rows each fit into one machine word.

The rules are those of `board.py`, and they end in the same candidates. But here a row of cells is a mask of bits, and
nothing is kept for each cell. The open clues are simply swept again and again. That is several times faster on the
puzzles that people publish, and far slower on a long chain of deductions, so it gives up after a fixed amount of work.
"""

from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.runtime.arrays import ints, words
from shikaku_sat.search.table import Table

_LONGEST_SIDE = 64
# The arrays are kept from one puzzle to the next, and this keeps them to about a megabyte.
_MOST_CANDIDATES = 16_384
# In candidates looked at, which comes to under 2 ms. The hardest published puzzle that we have takes two thirds.
_MOST_WORK = 100_000

# Entry n has the bits below n.
_BELOW = words(_LONGEST_SIDE + 1)
for _bits in range(_LONGEST_SIDE):
    _BELOW[_bits + 1] = 2 * _BELOW[_bits] + 1

# To make their arrays would take longer than most puzzles do. Each thread takes one from here, and puts it back.
_spare: list["Masks"] = []


def has_room_for(rows: int, cols: int) -> bool:
    return max(rows, cols) <= _LONGEST_SIDE


def fits(table: Table) -> bool:
    return has_room_for(table.rows, table.cols) and max(table.size, table.clues) <= _MOST_CANDIDATES


def swept(puzzle: Puzzle, table: Table) -> "Masks":
    """With the rules run on a table that `fits`. Call its `release` afterwards."""
    try:
        masks = _spare.pop()
    except IndexError:
        masks = Masks()
    masks.start(puzzle, table)
    return masks


def _span(first: int, end: int) -> int:
    return _BELOW[end] ^ _BELOW[first]


class Masks:
    """Clue k has the live candidates in `order` from `table.first[k]` on, and there are `live[k]` of them."""

    def __init__(self) -> None:
        self.order, self.mask = ints(_MOST_CANDIDATES), words(_MOST_CANDIDATES)
        self.live, self.open = ints(_MOST_CANDIDATES), ints(_MOST_CANDIDATES)
        # By clue, the box of its certain cells.
        self.sure_top, self.sure_bottom = ints(_MOST_CANDIDATES), ints(_MOST_CANDIDATES)
        self.sure_mask = words(_MOST_CANDIDATES)
        # By clue, the rows and the columns that it reached at the start, and the dead ends that it has met.
        self.first_row, self.end_row = ints(_MOST_CANDIDATES), ints(_MOST_CANDIDATES)
        self.cols_of, self.dead_ends = words(_MOST_CANDIDATES), ints(_MOST_CANDIDATES)
        # By row: the holes and all the certain cells, and then also those that one, or two, open clues reach.
        self.taken, self.once, self.twice = words(_LONGEST_SIDE), words(_LONGEST_SIDE), words(_LONGEST_SIDE)
        # For the clue in hand.
        self.by_row = words(_LONGEST_SIDE)

    def start(self, puzzle: Puzzle, table: Table) -> None:
        self.table, self.open_clues, self.work = table, table.clues, 0
        for row in range(table.rows):
            self.taken[row] = 0
        for row, col in puzzle.holes:
            self.taken[row] |= _span(col, col + 1)
        for clue in range(table.clues):
            row, col = table.clue_row[clue], table.clue_col[clue]
            top, bottom, cols = row, row + 1, 0
            for index in range(table.first[clue], table.first[clue + 1]):
                self.order[index], self.mask[index] = index, _span(table.left[index], table.right[index])
                top, bottom, cols = (
                    min(top, table.top[index]),
                    max(bottom, table.bottom[index]),
                    cols | self.mask[index],
                )
            self.first_row[clue], self.end_row[clue], self.cols_of[clue], self.dead_ends[clue] = top, bottom, cols, 0
            self.open[clue], self.live[clue] = clue, table.first[clue + 1] - table.first[clue]
            self.sure_top[clue], self.sure_bottom[clue] = row, row + 1
            self.sure_mask[clue] = _span(col, col + 1)
            self.taken[row] |= self.sure_mask[clue]
        self.changed_rows = self.changed_cols = _BELOW[_LONGEST_SIDE]
        # Until the next sweep is over, a clue may have more certain cells than are known.
        self.is_new = True
        self.is_consistent = self._settle()

    def release(self) -> None:
        _spare.append(self)

    def gave_up(self) -> bool:
        """If so, nothing else that it says means anything."""
        return self.work > _MOST_WORK

    def tiling(self) -> list[Rectangle]:
        """Each clue's first live candidate."""
        table = self.table
        return [table.rectangle(self.order[table.first[clue]]) for clue in range(table.clues)]

    def search(self, found: list[list[Rectangle]], most: int) -> None:
        """Add tilings to `found`, depth first, until it has `most` of them or the work runs out."""
        if not self.open_clues:
            found.append(self.tiling())
            return
        clue = self._tightest_clue()
        first, clues, taken = self.table.first[clue], self._open_clues(), self._taken_rows()
        for candidate in [self.order[slot] for slot in range(first, first + self.live[clue])]:
            self._restore(clues, taken)
            slot = first
            while self.order[slot] != candidate:
                slot += 1
            self.order[slot], self.order[first], self.live[clue] = self.order[first], candidate, 1
            self.changed_rows, self.changed_cols, self.is_new = 0, 0, True
            if self._settle():
                self.search(found, most)
            else:
                self.dead_ends[clue] += 1
            if len(found) == most or self.gave_up():
                return

    def _settle(self) -> bool:
        """Run both rules to their end. False for a contradiction, or when the work has run out."""
        while not self.gave_up():
            if not self._drop_those_that_meet_certain_cells():
                return False
            # Most clues fall to that rule, and the other costs more.
            if self.changed_rows and self.open_clues:
                continue
            if not self._drop_those_that_miss_lone_cells():
                return False
            if not (self.changed_rows and self.open_clues):
                return True
        return False

    def _drop_those_that_meet_certain_cells(self) -> bool:
        """One sweep. A clue that is decided leaves the open ones."""
        rows, cols, still_open = self.changed_rows, self.changed_cols, 0
        # A chain of deductions may run either way, so the sweeps take turns at that.
        for place in range(self.open_clues // 2):
            other = self.open_clues - 1 - place
            self.open[place], self.open[other] = self.open[other], self.open[place]
        self.changed_rows = self.changed_cols = 0
        for place in range(self.open_clues):
            clue = self.open[place]
            rows, cols = rows | self.changed_rows, cols | self.changed_cols
            if (self._is_near(clue, rows, cols) or self.live[clue] <= 1) and not self._keep(clue, _LONGEST_SIDE, 0, 0):
                return False
            self.open[still_open] = clue
            still_open += self.live[clue] > 1
        self.open_clues, self.is_new = still_open, False
        return True

    def _drop_those_that_miss_lone_cells(self) -> bool:
        """A *lone* cell is one that only one clue reaches. False if there is a cell that none does."""
        table, lone_rows, lone_cols = self.table, 0, 0
        for row in range(table.rows):
            self.once[row] = self.twice[row] = self.taken[row]
        for place in range(self.open_clues):
            clue = self.open[place]
            self._measure_reach(clue)
            for row in range(self.first_row[clue], self.end_row[clue]):
                self.twice[row] |= self.once[row] & self.by_row[row]
                self.once[row] |= self.by_row[row]
        for row in range(table.rows):
            if self.once[row] != _BELOW[table.cols]:
                return False
            if self.once[row] != self.twice[row]:
                lone_rows, lone_cols = lone_rows | _span(row, row + 1), lone_cols | self.once[row] ^ self.twice[row]
        for place in range(self.open_clues):
            if self._is_near(self.open[place], lone_rows, lone_cols) and not self._hold_lone_cells(self.open[place]):
                return False
        return True

    def _hold_lone_cells(self, clue: int) -> bool:
        self._measure_reach(clue)
        top, bottom, needed = _LONGEST_SIDE, 0, 0
        for row in range(self.first_row[clue], self.end_row[clue]):
            if lone := self.by_row[row] & ~self.twice[row]:
                top, bottom, needed = min(top, row), row + 1, needed | lone
        return not needed or self._keep(clue, top, bottom, needed)

    def _is_near(self, clue: int, rows: int, cols: int) -> bool:
        return (_span(self.first_row[clue], self.end_row[clue]) & rows != 0) & (self.cols_of[clue] & cols != 0)

    def _measure_reach(self, clue: int) -> None:
        """Into `by_row`. A candidate is marked at its top and bottom, and has the same columns up to its clue's row."""
        table = self.table
        for row in range(self.first_row[clue], self.end_row[clue]):
            self.by_row[row] = 0
        for slot in range(table.first[clue], table.first[clue] + self.live[clue]):
            index = self.order[slot]
            self.by_row[table.top[index]] |= self.mask[index]
            self.by_row[table.bottom[index] - 1] |= self.mask[index]
        for row in range(self.first_row[clue], table.clue_row[clue]):
            self.by_row[row + 1] |= self.by_row[row]
        for row in range(self.end_row[clue] - 1, table.clue_row[clue], -1):
            self.by_row[row - 1] |= self.by_row[row]
        self.work += self.live[clue]

    def _measure_obstacles(self, clue: int) -> None:
        """Into `by_row`: for each row, the columns that are taken in it or anywhere between it and the clue's row."""
        own_row, upwards, downwards = self.table.clue_row[clue], 0, 0
        for row in range(own_row, self.first_row[clue] - 1, -1):
            self.by_row[row] = upwards = upwards | self.taken[row]
        for row in range(own_row, self.end_row[clue]):
            self.by_row[row] = downwards = downwards | self.taken[row]

    def _keep(self, clue: int, top: int, bottom: int, needed: int) -> bool:
        """Keep the candidates that hold these rows and columns, and meet no other clue's certain cells. In order."""
        table = self.table
        self._flip_certain_cells(clue)
        self._measure_obstacles(clue)
        first = kept = table.first[clue]
        for slot in range(first, first + self.live[clue]):
            index = self.order[slot]
            own_top, own_bottom, mask = table.top[index], table.bottom[index], self.mask[index]
            faults = (self.by_row[own_top] | self.by_row[own_bottom - 1]) & mask | needed & ~mask
            # This has no branch, since the processor could not foresee which way one would go.
            self.order[slot], self.order[kept] = self.order[kept], index
            kept += (faults == 0) & (own_top <= top) & (own_bottom >= bottom)
        self.work += self.live[clue]
        if kept == first:
            self.dead_ends[clue] += 1
            return False
        if kept - first < self.live[clue] or self.is_new:
            self.live[clue] = kept - first
            self._find_certain_cells(clue)
        self._flip_certain_cells(clue)
        return True

    def _find_certain_cells(self, clue: int) -> None:
        table = self.table
        top, bottom, mask = 0, table.rows, _BELOW[_LONGEST_SIDE]
        for slot in range(table.first[clue], table.first[clue] + self.live[clue]):
            index = self.order[slot]
            top, bottom, mask = max(top, table.top[index]), min(bottom, table.bottom[index]), mask & self.mask[index]
        if (top != self.sure_top[clue]) | (bottom != self.sure_bottom[clue]) | (mask != self.sure_mask[clue]):
            self.sure_top[clue], self.sure_bottom[clue], self.sure_mask[clue] = top, bottom, mask
            self.changed_rows |= _span(top, bottom)
            self.changed_cols |= mask

    def _flip_certain_cells(self, clue: int) -> None:
        """Out of those that are taken, or back in."""
        for row in range(self.sure_top[clue], self.sure_bottom[clue]):
            self.taken[row] ^= self.sure_mask[clue]

    def _tightest_clue(self) -> int:
        """The one with the fewest candidates for the dead ends that it has met."""
        best = self.open[0]
        for place in range(1, self.open_clues):
            clue = self.open[place]
            if self.live[clue] * (1 + self.dead_ends[best]) < self.live[best] * (1 + self.dead_ends[clue]):
                best = clue
        return best

    def _open_clues(self) -> list[tuple[int, int, int, int, int]]:
        clues = [self.open[place] for place in range(self.open_clues)]
        return [
            (clue, self.live[clue], self.sure_top[clue], self.sure_bottom[clue], self.sure_mask[clue]) for clue in clues
        ]

    def _taken_rows(self) -> list[int]:
        return [self.taken[row] for row in range(self.table.rows)]

    def _restore(self, clues: list[tuple[int, int, int, int, int]], taken: list[int]) -> None:
        """A dropped candidate only changes places with a live one, so a clue's count brings it back."""
        self.open_clues = len(clues)
        for place in range(len(clues)):
            clue, self.live[clue], self.sure_top[clue], self.sure_bottom[clue], self.sure_mask[clue] = clues[place]
            self.open[place] = clue
        for row in range(len(taken)):
            self.taken[row] = taken[row]
        self.work += len(clues) + len(taken)
