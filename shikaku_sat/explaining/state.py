"""What the ladder of rules works on: the candidates still open, by clue and by cell."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from shikaku_sat.formula.model import check_formula_size
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle, name_cell, name_clue, name_rectangle, open_cells
from shikaku_sat.search.flow import Imbalance

# An ordered set. Rules take the newest entry first, which keeps their steps close together.
Agenda = dict[int, None]


class Deduction(NamedTuple):
    """One step. Candidates and clues are indices, and cells are numbered in reading order."""

    removed: Collection[int]
    clues: Sequence[int]
    cells: Sequence[int]
    # Worded only if someone reads it.
    sentence: Callable[[], str]
    placed: int | None = None


class ContradictionError(Exception):
    """The open candidates hold no solution."""

    def __init__(self, why: int | Imbalance) -> None:
        self.why = why


class State:
    def __init__(self, puzzle: Puzzle, candidates: Candidates) -> None:
        self.puzzle, self.candidates = puzzle, candidates
        cols = puzzle.cols
        self.rectangles = [rectangle for own in candidates for rectangle in own]
        check_formula_size(4 * sum(rectangle.area for rectangle in self.rectangles))
        self.clue_of = [clue for clue, own in enumerate(candidates) for _ in own]
        self.cells_of = [frozenset(y * cols + x for y, x in each.cells()) for each in self.rectangles]
        self.covering: dict[int, set[int]] = {row * cols + col: set() for row, col in open_cells(puzzle)}
        for candidate, cells in enumerate(self.cells_of):
            for cell in cells:
                self.covering[cell].add(candidate)
        # Only a clue's own candidates cover its cell, so these are the very same sets.
        self.options = [self.covering[row * cols + col] for row, col, _ in puzzle.clues]
        self.placed: dict[int, int] = {}
        self.trail: list[int] = []
        # Cells visited so far, and the count at which a long search for one step should give up.
        self.work = self.work_limit = 0
        self._clue_agendas: list[Agenda] = []
        self._cell_agendas: list[Agenda] = []

    def watch_clues(self) -> Agenda:
        """All clues at first; afterwards, those that lose a candidate."""
        self._clue_agendas.append(dict.fromkeys(reversed(range(len(self.options)))))
        return self._clue_agendas[-1]

    def watch_cells(self) -> Agenda:
        """All cells at first; afterwards, those that lose a candidate."""
        self._cell_agendas.append(dict.fromkeys(reversed(self.covering)))
        return self._cell_agendas[-1]

    def remove(self, candidates: Iterable[int]) -> None:
        clues: Agenda = {}
        cells: Agenda = {}
        for candidate in sorted(candidates):
            self.trail.append(candidate)
            self.work += len(self.cells_of[candidate])
            clues[self.clue_of[candidate]] = None
            for cell in self.cells_of[candidate]:
                self.covering[cell].remove(candidate)
                cells[cell] = None
        for agenda in self._clue_agendas:
            agenda.update(clues)
        for agenda in self._cell_agendas:
            agenda.update(cells)
        for cell in cells:
            if not self.covering[cell]:
                raise ContradictionError(cell)

    def apply(self, deduction: Deduction) -> None:
        if deduction.placed is not None:
            self.placed[self.clue_of[deduction.placed]] = deduction.placed
        self.remove(deduction.removed)

    def take_as_given(self, clue: int, rectangle: Rectangle) -> None:
        (self.placed[clue],) = (each for each in self.options[clue] if self.rectangles[each] == rectangle)
        self.remove(self.rivals(self.placed[clue]))

    def undo(self, removals: int, placements: int) -> None:
        """Go back to a moment when `trail` and `placed` had these lengths and every agenda was empty."""
        while len(self.trail) > removals:
            candidate = self.trail.pop()
            for cell in self.cells_of[candidate]:
                self.covering[cell].add(candidate)
        while len(self.placed) > placements:
            self.placed.popitem()
        for agenda in (*self._clue_agendas, *self._cell_agendas):
            agenda.clear()

    def on_any(self, cells: Iterable[int]) -> set[int]:
        """The candidates that cover at least one of these cells."""
        return set().union(*map(self.covering.__getitem__, cells))

    def rivals(self, candidate: int) -> set[int]:
        return self.on_any(self.cells_of[candidate]) - {candidate}

    def in_all(self, candidates: Iterable[int]) -> frozenset[int]:
        return reduce(and_, map(self.cells_of.__getitem__, candidates))

    def reach(self, clue: int) -> frozenset[int]:
        return reduce(or_, map(self.cells_of.__getitem__, self.options[clue]))

    def open_count(self) -> int:
        """The candidates of clues that have more than one."""
        return sum(len(own) for own in self.options if len(own) > 1)

    def clue_name(self, clue: int) -> str:
        found = self.puzzle.clues[clue]
        return name_clue(found, self.puzzle.shapes.get(found[:2]))

    def ruling_out(self, candidates: Collection[int]) -> str:
        if len(candidates) > 2:
            return f"that rules out {len(candidates)} rectangles"
        named = (
            f"{name_rectangle(self.rectangles[c])} for {self.clue_name(self.clue_of[c])}" for c in sorted(candidates)
        )
        return f"that rules out {', and '.join(named)}"

    def cell_name(self, cell: int) -> str:
        return name_cell(*divmod(cell, self.puzzle.cols))
