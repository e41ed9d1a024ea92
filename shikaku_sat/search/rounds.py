"""The rules of deduction, played in rounds as a grade counts them.

A round finds every move that one rule has open, and only then makes them. `Board` reaches the same end faster, but
cannot say how many rounds it took. The rules of `explaining/` can, but they also keep the reason for each move, which
is too slow for a generator that grades thousands of drafts. A test holds the two to the same rounds.
"""

from shikaku_sat.runtime.arrays import Ints, ints
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.board import Probe
from shikaku_sat.search.coverage import Coverage
from shikaku_sat.search.flow import Demand, Sharing, lost_cells
from shikaku_sat.search.table import Table

NONE = -1


class RoundPlayer:
    """The puzzle must have a solution.

    Each rule plays one round, and gives the number of different moves that it made. Call a rule only when those above
    it have no move left.
    """

    def __init__(self, table: Table) -> None:
        self.table, self.coverage = table, Coverage(table)
        self.placed: list[int] = []
        self.is_placed = ints(table.clues)
        cells = table.rows * table.cols
        self.clue_at = _clue_at(table)
        # For `cover` and `room`, the cells that have lost a candidate since the rule last looked. When a clue loses
        # a candidate, so does the cell that it stands in, and so the clues need no such list.
        self.cover_cells = list(range(cells))
        self.room_cells = list(range(cells))
        self.is_seen_by_room = ints(cells)
        # The moves of the round in hand. Each is known by a hash, since one can rule out thousands of candidates.
        self.moves: set[int] = set()
        self.ruled_out: set[int] = set()
        self.probe: Probe | None = None
        # The candidates that have gone since the probe was last used.
        self.news_for_probe: list[int] = []

    def cover(self) -> int:
        """Places each candidate that is alone on some cell."""
        coverage, before = self.coverage, len(self.placed)
        for cell in self.cover_cells:
            if coverage.count(cell) == 1:
                candidate = coverage.first_on(cell)
                if not self.is_placed[coverage.clue_of[candidate]]:
                    self.is_placed[coverage.clue_of[candidate]] = True
                    self.placed.append(candidate)
        self.cover_cells = []
        for candidate in self.placed[before:]:
            self._remove(coverage.overlapping(candidate))
        return len(self.placed) - before

    def room(self) -> int:
        for cell in self.room_cells:
            self.is_seen_by_room[cell] = True
            if self.coverage.count(cell) <= 1:
                continue
            if self.clue_at[cell] == NONE:
                self._note_lone_cell(cell)
            else:
                self._note_certain_cells(cell)
        self.room_cells = []
        return self._make_moves()

    def flow(self) -> int:
        coverage, demands = self.coverage, {}
        for clue in self._undecided_clues():
            areas = [coverage.area(candidate) for candidate in self._open_of(clue)]
            demands[clue] = Demand(coverage.reach(clue), min(areas), max(areas))
        for clue, cells in lost_cells(demands, Sharing(demands).owners()):
            for cell in cells:
                self._note_move(self._open_of(clue) & coverage.on_cells([cell]))
        return self._make_moves()

    def subset(self) -> int:
        coverage, seen = self.coverage, set()
        for cell in range(self.table.rows * self.table.cols):
            if coverage.count(cell) > 1:
                box, count = coverage.common_box(cell), coverage.count(cell)
                # Two cells that agree in these have the same candidates, and so the same moves.
                if (box, count) not in seen:
                    seen.add((box, count))
                    for other in coverage.crowded(box, count):
                        self._note_move(coverage.on_cells([other]) - coverage.on_cells([cell]))
        return self._make_moves()

    def lookahead(self) -> int:
        """Rules out each candidate whose choice leads `cover` and `room` to a contradiction."""
        if self.probe is None:
            self.probe = Probe(self.table)
        for candidate in self.news_for_probe:
            self.probe.drop(self.coverage.clue_of[candidate], candidate)
        self.news_for_probe = []
        for clue in self._undecided_clues():
            for candidate in self._open_of(clue):
                if self.probe.fails(clue, candidate):
                    self._note_move({candidate})
        return self._make_moves()

    def open_count(self) -> int:
        """The candidates of the clues that have more than one."""
        return sum([len(self._open_of(clue)) for clue in self._undecided_clues()])

    def _undecided_clues(self) -> list[int]:
        undecided = []
        for clue in range(self.table.clues):
            if self.coverage.open[clue] > 1:
                undecided.append(clue)
        return undecided

    def _note_certain_cells(self, cell: int) -> None:
        """Other clues' candidates cannot cross a cell which all those of the clue in this cell cover."""
        coverage = self.coverage
        if contested := coverage.crowded(coverage.common_box(cell), coverage.count(cell)):
            self._note_move(coverage.on_cells(contested) - self._open_of(self.clue_at[cell]))

    def _note_lone_cell(self, cell: int) -> None:
        """If only one clue reaches the cell, those of its candidates that do not cover it go."""
        coverage = self.coverage
        clue = coverage.only_clue_on(cell)
        if clue != NONE and coverage.count(cell) < coverage.open[clue]:
            self._note_move(self._open_of(clue) - coverage.on_cells([cell]))

    def _open_of(self, clue: int) -> set[int]:
        first = self.table.first[clue]
        return {self.coverage.order[slot] for slot in range(first, first + self.coverage.open[clue])}

    def _note_move(self, ruled_out: set[int]) -> None:
        if ruled_out:
            let_ctrl_c_in()
            self.moves.add(hash(frozenset(ruled_out)))
            self.ruled_out.update(ruled_out)

    def _make_moves(self) -> int:
        moves = len(self.moves)
        self._remove(self.ruled_out)
        self.moves, self.ruled_out = set(), set()
        return moves

    def _remove(self, candidates: set[int]) -> None:
        self.news_for_probe.extend(candidates)
        changed = self.coverage.remove(candidates)
        self.cover_cells += changed
        for cell in changed:
            if self.is_seen_by_room[cell]:
                self.is_seen_by_room[cell] = False
                self.room_cells.append(cell)


def _clue_at(table: Table) -> Ints:
    clues = ints(table.rows * table.cols, NONE)
    for clue in range(table.clues):
        clues[table.clue_row[clue] * table.cols + table.clue_col[clue]] = clue
    return clues
