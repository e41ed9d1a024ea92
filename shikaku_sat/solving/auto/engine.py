"""The `auto` engine: presolve, then let strategies take turns on each open region. Backtracking goes first."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self

from shikaku_sat.puzzle.checker import checked_solution
from shikaku_sat.puzzle.model import Puzzle, Tiling, cell_count, total_and_unknowns
from shikaku_sat.search.depth_first import DepthFirst
from shikaku_sat.search.presolve import first_tilings, presolve
from shikaku_sat.search.region import Region
from shikaku_sat.solving.auto import thresholds
from shikaku_sat.solving.auto.turns import Findings, RegionState, Signal, Strategy, in_turns
from shikaku_sat.solving.enumeration import search, start_run
from shikaku_sat.solving.options import AUTO, SolveOptions
from shikaku_sat.solving.result import Progress, Result, Tilings

if TYPE_CHECKING:
    from shikaku_sat.backends.base import Backend
    from shikaku_sat.solving.formula import Recipe
    from shikaku_sat.solving.plan import Plan

_CHOICES: dict[str, Any] = {
    "backend": AUTO,
    "encoding": AUTO,
    "encoder_version": None,
    "cardinality": None,
    "presolve": True,
}


class Backtracking(Strategy):
    """Depth-first search in the core. It costs nothing to start, and finishes most regions."""

    def findings(self, state: RegionState) -> Findings:
        table = state.region.table
        has_large_clues = table.size >= thresholds.CORNERS_FROM_CANDIDATES_PER_CLUE * table.clues
        depth_first, is_stuck = DepthFirst(table, by_corner=has_large_clues), True
        share = thresholds.BACKTRACKING_HEAD_START
        while True:
            if is_stuck and state.known:
                # Another strategy has found a way through. Follow it, and look around where it ends.
                depth_first, is_stuck = DepthFirst(table, next(iter(state.known))), False
                share = thresholds.BACKTRACKING_HEAD_START
            before = depth_first.board.work
            # The budget is for each tiling, so a search that keeps finding them keeps its turn.
            tiling = depth_first.next_tiling(int(share * state.budget * thresholds.BACKTRACKING_WORK_PER_TICK))
            state.progress.add(search_work=depth_first.board.work - before)
            if tiling is not None:
                is_stuck = False
                yield tuple(tiling)
            elif depth_first.is_exhausted:
                yield Signal.NO_MORE
            else:
                share = thresholds.BACKTRACKING_SHARE
                yield Signal.TURN_OVER


class _UsualStrategies:
    """In the order of their turns. Few regions outlast the first, so the others are imported only when needed."""

    def __iter__(self) -> Iterator[Strategy]:
        yield Backtracking()
        from shikaku_sat.solving.auto.learning import Guessing, Learning
        from shikaku_sat.solving.auto.refuting import ByFlow, ByWeights

        yield from (ByFlow(), Guessing(_reach_on("glucose")), Learning(_reach_on("cadical")), ByWeights())


@cache
def _reach_on(backend: str) -> "Plan":
    from shikaku_sat.solving.plan import make_plan

    return make_plan(SolveOptions(backend, "reach"))


@dataclass(frozen=True)
class AutoEngine:
    strategies: Iterable[Strategy]
    seed: int = 0
    # The formula that every region goes to, if the user chose one.
    chosen_plan: "Plan | None" = None
    # Whether a short search on the whole board comes first. It decides nearly every published puzzle.
    starts_on_masks: bool = False

    @property
    def choices(self) -> dict[str, Any]:
        return self.chosen_plan.choices if self.chosen_plan else _CHOICES

    @property
    def backend(self) -> "Backend":
        return (self.chosen_plan or _reach_on("cadical")).backend

    @property
    def recipe(self) -> "Recipe":
        return (self.chosen_plan or _reach_on("cadical")).recipe

    @property
    def is_trusted(self) -> bool:
        return self.chosen_plan is None or self.chosen_plan.is_trusted

    def tilings(self, puzzle: Puzzle, progress: Progress) -> Iterator[Tiling]:
        found, are_all = first_tilings(puzzle) if self.starts_on_masks else ([], False)
        yield from found
        if are_all:
            return
        with closing(self._by_regions(puzzle, progress)) as tilings:
            yield from (each for each in tilings if list(each) not in found) if found else tilings

    def at_once(self, puzzle: Puzzle, max_solutions: int) -> Result | None:
        started = perf_counter()
        # A ? can have a million candidates, even on a board that fits.
        if not self.starts_on_masks or max_solutions == 1 or total_and_unknowns(puzzle) != (cell_count(puzzle), 0):
            return None
        found, are_all = first_tilings(puzzle)
        if not (found and are_all):
            return None
        solutions, stats = [checked_solution(puzzle, found[0])], {"seconds": perf_counter() - started}
        return Result(puzzle=puzzle, solutions=solutions, complete=True, stats=stats, **_CHOICES)

    def _by_regions(self, puzzle: Puzzle, progress: Progress) -> Tilings:
        """Each way of choosing one tiling in each region."""
        if self.chosen_plan:
            self.chosen_plan.recipe.require_able(puzzle)
        presolved = presolve(puzzle, uses_sum=self.chosen_plan is None)
        if presolved is None:
            return
        rectangles, regions = presolved
        progress.stats["regions"] = len(regions)
        if not regions:
            yield rectangles
            return
        if len(regions) == 1:
            for tiling in self.region_tilings(regions[0], progress):
                regions[0].lay(tiling, rectangles)
                yield tuple(rectangles)
            return
        # The smallest regions are the quickest to refute, and to give a second solution.
        cursors = [
            _Cursor(region, self.region_tilings(region, progress)) for region in sorted(regions, key=Region.size)
        ]
        try:
            moved = len(cursors) if all(cursor.advance() for cursor in cursors) else 0
            while moved:
                for cursor in cursors[:moved]:
                    cursor.region.lay(cursor.current, rectangles)
                yield tuple(rectangles)
                # As in counting: a cursor that goes back to its start moves the next one on.
                moved = next((count for count, cursor in enumerate(cursors, 1) if cursor.advance()), 0)
                cursors[-1].forget()
        finally:
            for cursor in cursors:
                cursor.source.close()

    def region_tilings(self, region: Region, progress: Progress | None = None) -> Tilings:
        """Every tiling of one region, in its own coordinates."""
        return in_turns(region, self.strategies, progress or Progress(), self.seed)

    def seeded(self, seed: int, scramble: bool = False) -> Self:
        """With no formula chosen, it starts from the puzzle, and there is nothing to scramble."""
        if self.chosen_plan is None:
            # The search on masks takes the candidates in one fixed order, which a seed is meant to change.
            return replace(self, seed=seed, starts_on_masks=self.starts_on_masks and seed == 0)
        from shikaku_sat.solving.auto.learning import OneFormula

        return replace(self, seed=seed, strategies=[OneFormula(self.chosen_plan.seeded(seed, scramble))])

    def load(self, everything: bool = False) -> None:
        # The first strategy runs on every region. Most puzzles never need the others' libraries.
        for strategy in islice(self.strategies, None if everything else 1):
            strategy.load()

    def version(self) -> str | None:
        return self.backend.version()


AUTO_ENGINE = AutoEngine(_UsualStrategies(), starts_on_masks=True)


class _Cursor:
    """Cycles through a region's tilings, finding each only once."""

    def __init__(self, region: Region, source: Tilings) -> None:
        self.region, self.source = region, source
        self.seen: list[Tiling] = []
        self.position = -1

    @property
    def current(self) -> Tiling:
        return self.seen[self.position]

    def advance(self) -> bool:
        """False when it has gone back to the start."""
        self.position += 1
        if self.position == len(self.seen):
            tiling = next(self.source, None)
            if tiling is None:
                self.position = 0
                return False
            self.seen.append(tiling)
        return True

    def forget(self) -> None:
        """For the last region's cursor, which never goes back."""
        self.seen, self.position = [self.current], 0


def solve_or_raise(puzzle: Puzzle, max_solutions: int = 2) -> Result:
    """`solve` as one step of a larger job, which a limit must end as a whole."""
    run = start_run(puzzle, AUTO_ENGINE, SolveOptions(max_solutions=max_solutions))
    run.finish()
    if run.error:
        raise run.error
    return run.result


def is_unique(puzzle: Puzzle) -> bool:
    """For loops that try many puzzles, and so want no reason for those with no solution."""
    return sum(update.found is not None for update in search(puzzle, AUTO_ENGINE.tilings, 2)) == 1
