"""What the ladder of rules works on: the candidates still open, by clue and by cell."""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from functools import cached_property, reduce
from operator import and_, or_
from typing import NamedTuple

from shikaku_sat.formula.size import check_formula_size
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle, name_cell, name_cells, name_clue, name_rectangle, open_cells
from shikaku_sat.search.flow import Imbalance

# An ordered set. Rules take the newest entry first, which keeps their steps close together.
Agenda = dict[int, None]


class Argument(NamedTuple):
    """Why a step holds, in terms of all the candidates that there ever were. So it can be replayed on another path.

    Candidates and clues are indices, and cells are numbered in reading order.
    """

    clues: Sequence[int]
    cells: Sequence[int]
    # Once all of `rests_on` are gone, none of `rules_out` can be in a solution.
    rests_on: Set[int]
    rules_out: Set[int]
    # Takes those of `rules_out` that were still open.
    sentence: Callable[[Collection[int]], str]
    # For a trial: what supposing its candidate rules out, and the steps from there to the contradiction.
    supposing: Set[int] = frozenset()
    chain: Sequence["Deduction"] = ()


class Deduction(NamedTuple):
    """One step, as a rule found it."""

    rule: str
    removed: Collection[int]
    # Worked out only if someone reads it.
    argument: Callable[[], Argument]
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

    def placing(
        self,
        rule: str,
        candidate: int,
        cells: Sequence[int],
        rests_on: Callable[[], Set[int]],
        sentence: Callable[[], str],
    ) -> Deduction:
        def argument() -> Argument:
            rivals = self.ever_on(self.cells_of[candidate]) - {candidate}
            return Argument([self.clue_of[candidate]], cells, rests_on(), rivals, lambda _: sentence())

        return Deduction(rule, self.rivals(candidate), argument, candidate)

    def open_candidate(self, clue: int, rectangle: Rectangle) -> int:
        return next(each for each in self.options[clue] if self.rectangles[each] == rectangle)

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

    @cached_property
    def _ever_covering(self) -> dict[int, list[int]]:
        covering: dict[int, list[int]] = {cell: [] for cell in self.covering}
        for candidate, cells in enumerate(self.cells_of):
            for cell in cells:
                covering[cell].append(candidate)
        return covering

    def ever_on(self, cells: Iterable[int]) -> set[int]:
        """Like `on_any`, but with those that have been removed."""
        return set().union(*map(self._ever_covering.__getitem__, cells))

    def ever_of(self, *clues: int) -> set[int]:
        """All the candidates that these clues started with."""
        return self.ever_on(row * self.puzzle.cols + col for row, col, _ in map(self.puzzle.clues.__getitem__, clues))

    def behind(self, why: int | Imbalance) -> set[int]:
        """The removed candidates that the contradiction which has just been met rests on."""
        involved = self.ever_on([why]) if isinstance(why, int) else self.ever_on(why.cells) | self.ever_of(*why.clues)
        return {each for each in involved if each not in self.options[self.clue_of[each]]}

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

    def cells_name(self, cells: Iterable[int]) -> str:
        return name_cells(divmod(cell, self.puzzle.cols) for cell in cells)
