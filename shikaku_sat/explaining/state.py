"""What the ladder of rules works on: the candidates still open, by clue and by cell."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from itertools import accumulate, compress, filterfalse, pairwise
from typing import NamedTuple

from shikaku_sat.puzzle.model import Puzzle, Rectangle, name_cell, name_cells, name_clue, name_rectangle
from shikaku_sat.search.coverage import Coverage
from shikaku_sat.search.flow import Imbalance
from shikaku_sat.search.table import Candidates, table_of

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


def _cells_in_doubt(puzzle: Puzzle, candidates: Candidates) -> list[int]:
    """A clue with one candidate is placed before any cell is looked at, so its cells have nothing to tell."""
    in_doubt = bytearray([True]) * (puzzle.rows * puzzle.cols)
    for row, col in puzzle.holes:
        in_doubt[row * puzzle.cols + col] = False
    for top, left, height, width in (own[0] for own in candidates if len(own) == 1):
        for start in range(top * puzzle.cols + left, (top + height) * puzzle.cols, puzzle.cols):
            in_doubt[start : start + width] = bytes(width)
    return list(compress(range(len(in_doubt)), in_doubt))


class State:
    def __init__(self, puzzle: Puzzle, candidates: Candidates) -> None:
        self.puzzle = puzzle
        self.table = table_of(puzzle.clues, candidates, Rectangle(0, 0, puzzle.rows, puzzle.cols))
        self.coverage = Coverage(self.table)
        self.rectangles = [rectangle for own in candidates for rectangle in own]
        self.clue_of = [clue for clue, own in enumerate(candidates) for _ in own]
        self.cells = _cells_in_doubt(puzzle, candidates)
        ends = list(accumulate(map(len, candidates), initial=0))
        self._ever_options = [range(first, end) for first, end in pairwise(ends)]
        self.options = [set(own) for own in self._ever_options]
        self.placed: dict[int, int] = {}
        self.trail: list[int] = []
        # Cells visited so far, and the count at which a long search for one step should give up.
        self.work = self.work_limit = 0
        self._clue_agendas: list[Agenda] = []
        self._cell_agendas: list[Agenda] = []
        # Each cell of a large rectangle can be a reason to place it, and each such step needs its rivals.
        self._rivals: dict[int, frozenset[int]] = {}
        self._ever_rivals: dict[int, frozenset[int]] = {}

    def watch_clues(self) -> Agenda:
        """All clues at first; afterwards, those that lose a candidate."""
        self._clue_agendas.append(dict.fromkeys(reversed(range(len(self.options)))))
        return self._clue_agendas[-1]

    def watch_cells(self) -> Agenda:
        """All cells in doubt at first; afterwards, those that lose a candidate."""
        self._cell_agendas.append(dict.fromkeys(reversed(self.cells)))
        return self._cell_agendas[-1]

    def remove(self, candidates: Iterable[int]) -> None:
        ordered = sorted(candidates)
        self.trail += ordered
        self.work += sum(map(self.coverage.area, ordered))
        self._rivals.clear()
        clues: Agenda = {}
        for candidate in ordered:
            self.options[self.clue_of[candidate]].remove(candidate)
            clues[self.clue_of[candidate]] = None
        cells: Agenda = dict.fromkeys(self.coverage.remove(ordered))
        for agenda in self._clue_agendas:
            agenda.update(clues)
        for agenda in self._cell_agendas:
            agenda.update(cells)
        self.require_covered(cells)

    def require_covered(self, cells: Iterable[int]) -> None:
        uncovered = next(filterfalse(self.coverage.count, cells), None)
        if uncovered is not None:
            raise ContradictionError(uncovered)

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
            rivals = self.ever_rivals(candidate)
            return Argument([self.clue_of[candidate]], cells, rests_on(), rivals, lambda _: sentence())

        return Deduction(rule, self.rivals(candidate), argument, candidate)

    def open_candidate(self, clue: int, rectangle: Rectangle) -> int:
        return next(each for each in self.options[clue] if self.rectangles[each] == rectangle)

    def undo(self, removals: int, placements: int) -> None:
        """Go back to a moment when `trail` and `placed` had these lengths and every agenda was empty."""
        while len(self.trail) > removals:
            candidate = self.trail.pop()
            self.options[self.clue_of[candidate]].add(candidate)
            self.coverage.restore(candidate)
        self._rivals.clear()
        while len(self.placed) > placements:
            self.placed.popitem()
        for agenda in (*self._clue_agendas, *self._cell_agendas):
            agenda.clear()

    def on_any(self, cells: Iterable[int]) -> set[int]:
        """The candidates that cover at least one of these cells."""
        return self.coverage.on_cells(cells)

    def ever_on(self, cells: Iterable[int]) -> set[int]:
        """Like `on_any`, but with those that have been removed."""
        return self.coverage.on_cells(cells, ever=True)

    def ever_of(self, *clues: int) -> set[int]:
        """All the candidates that these clues started with."""
        return set().union(*map(self._ever_options.__getitem__, clues))

    def behind(self, why: int | Imbalance) -> set[int]:
        """The removed candidates that the contradiction which has just been met rests on."""
        involved = self.ever_on([why]) if isinstance(why, int) else self.ever_on(why.cells) | self.ever_of(*why.clues)
        return {each for each in involved if each not in self.options[self.clue_of[each]]}

    def rivals(self, candidate: int) -> frozenset[int]:
        if candidate not in self._rivals:
            self._rivals[candidate] = frozenset(self.coverage.overlapping(candidate))
        return self._rivals[candidate]

    def ever_rivals(self, candidate: int) -> frozenset[int]:
        if candidate not in self._ever_rivals:
            self._ever_rivals[candidate] = frozenset(self.coverage.overlapping(candidate, ever=True))
        return self._ever_rivals[candidate]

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


class Rule(ABC):
    name: str

    @abstractmethod
    def deductions(self) -> Iterator[Deduction]:
        """Those that are open now. Take one or all, and apply what you take before asking again."""

    def find(self) -> Deduction | None:
        return next(self.deductions(), None)
