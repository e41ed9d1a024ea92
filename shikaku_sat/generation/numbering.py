"""Choosing the numbers of clues that stand still, so that the puzzle has one solution.

A SAT solver picks a tiling, and its areas become the numbers. If those allow a second tiling, the two differ in some
small part. That part would be ambiguous in any tiling that had it, so a clause forbids it, and the solver picks again.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from shikaku_sat.encoders.support.base import Choices
from shikaku_sat.formula.terms import Clause
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Tiling, shape_of
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.search.presolve import open_regions, split
from shikaku_sat.search.table import Candidates
from shikaku_sat.solving.auto.engine import AUTO_ENGINE
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import make_plan
from shikaku_sat.solving.result import Progress

_PLAN = make_plan(SolveOptions("glucose", "reach"))
# Tilings of each ambiguous region to learn from in one round. Each is far cheaper than a call of the solver.
_RIVALS = 8
# A round of the loop is charged as this many conflicts, besides those of its call.
_CONFLICTS_PER_ROUND = 20


class Outcome(NamedTuple):
    """A unique puzzle; or else the assumptions that rule one out; or, when the budget ran out, neither."""

    puzzle: Puzzle | None = None
    core: list[int] | None = None


def open_candidates(puzzle: Puzzle, free: Collection[int], allows: Callable[[Rectangle], bool]) -> Candidates:
    """With the `free` clues taken for ?, and held to what `allows` accepts."""
    clues = [clue._replace(area=None) if index in free else clue for index, clue in enumerate(puzzle.clues)]
    candidates = find_candidates(replace(puzzle, clues=tuple(clues)))
    return [list(filter(allows, own)) if index in free else own for index, own in enumerate(candidates)]


def unknown_clues(pattern: Puzzle) -> set[int]:
    return {index for index, clue in enumerate(pattern.clues) if clue.area is None}


def numbered(puzzle: Puzzle, free: Iterable[int], tiling: Tiling, *, shaped: bool) -> Puzzle:
    """Each of the `free` clues gets the area of its rectangle, and its shape too if `shaped`."""
    clues, shapes = list(puzzle.clues), dict(puzzle.shapes)
    for index in free:
        clues[index] = clues[index]._replace(area=tiling[index].area)
        if shaped:
            shapes[clues[index][:2]] = shape_of(tiling[index].height, tiling[index].width)
    return replace(puzzle, clues=tuple(clues), shapes=shapes)


class Numbering:
    """The numbers of the `free` clues are to be chosen. If it is `shaped`, they also get their rectangles' shapes."""

    def __init__(
        self, puzzle: Puzzle, free: Collection[int], candidates: Candidates, seed: int, *, shaped: bool = False
    ) -> None:
        self._puzzle, self._free, self._shaped = puzzle, free, shaped
        self._loaded = _PLAN.seeded(seed).loaded(puzzle, Progress(), candidates)
        assert isinstance(self._loaded.projection, Choices)
        self.variable_of = self._loaded.projection.variable_of
        self.variables = self._loaded.variables

    def close(self) -> None:
        self._loaded.close()

    def new_variable(self) -> int:
        self.variables += 1
        return self.variables

    def add_clauses(self, clauses: Iterable[Clause]) -> None:
        self._loaded.session.add_clauses(clauses)

    def attempt(self, assumptions: Sequence[int], conflicts: int) -> Outcome:
        """What it learns holds whatever is assumed, and serves later calls."""
        while conflicts > 0:
            before = self._loaded.conflicts
            model, core = self._loaded.attempt(assumptions, conflicts)
            if model is None:
                return Outcome(core=core)
            tiling = self._loaded.decode(model)
            puzzle = numbered(self._puzzle, self._free, tiling, shaped=self._shaped)
            faults = set(_ambiguous_parts(puzzle, tiling))
            if not faults:
                return Outcome(puzzle)
            self.add_clauses([-self.variable_of[clue][tiling[clue]] for clue in part] for part in sorted(faults))
            conflicts -= self._loaded.conflicts - before + _CONFLICTS_PER_ROUND
        return Outcome()


def _ambiguous_parts(puzzle: Puzzle, tiling: Tiling) -> Iterator[tuple[int, ...]]:
    """Groups of clues whose rectangles in `tiling` cover cells that they could also cover in another way."""
    for region in open_regions(puzzle):
        for other in islice(AUTO_ENGINE.region_tilings(region), _RIVALS):
            if rivals := region.differences(other, tiling):
                yield from (tuple(part.indices) for part in split(puzzle, rivals))
