"""The `auto` engine: presolve, then let strategies take turns on each open region."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.search.presolve import presolve
from shikaku_sat.search.region import Region
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.options import AUTO
from shikaku_sat.solving.stats import Stats, Tilings
from shikaku_sat.solving.strategies.backtracking import Backtracking
from shikaku_sat.solving.strategies.turns import Strategy, in_turns

if TYPE_CHECKING:
    from shikaku_sat.solving.plan import Plan


@dataclass(frozen=True)
class AutoEngine(Engine):
    strategies: Iterable[Strategy]
    seed: int = 0
    # The formula that every region goes to, if the user chose one.
    chosen_plan: "Plan | None" = None

    @property
    def plan(self) -> "Plan":
        from shikaku_sat.solving.strategies.with_solvers import CADICAL

        return self.chosen_plan or CADICAL

    @property
    def is_trusted(self) -> bool:
        return self.chosen_plan is None or self.chosen_plan.is_trusted

    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]:
        """Each way of choosing one tiling in each region."""
        if self.chosen_plan:
            self.chosen_plan.recipe.require_able(puzzle)
        presolved = presolve(puzzle, uses_sum=self.chosen_plan is None)
        if presolved is None:
            return
        rectangles, regions = presolved
        stats["regions"] = len(regions)
        if not regions:
            yield rectangles
            return
        if len(regions) == 1:
            for tiling in self.region_tilings(regions[0], stats):
                regions[0].lay(tiling, rectangles)
                yield tuple(rectangles)
            return
        # The smallest regions are the quickest to refute, and to give a second solution.
        cursors = [_Cursor(region, self.region_tilings(region, stats)) for region in sorted(regions, key=Region.size)]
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

    def region_tilings(self, region: Region, stats: Stats | None = None) -> Tilings:
        """Every tiling of one region, in its own coordinates."""
        return in_turns(region, self.strategies, Stats() if stats is None else stats, self.seed)

    def seeded(self, seed: int, scramble: bool = False) -> Self:
        """With no formula chosen, it starts from the puzzle, and there is nothing to scramble."""
        if self.chosen_plan is None:
            return replace(self, seed=seed)
        from shikaku_sat.solving.strategies.learning import OneFormula

        return replace(self, seed=seed, strategies=[OneFormula(self.chosen_plan.seeded(seed, scramble))])

    def load(self) -> None:
        # The first strategy runs on every region. Most puzzles never need the others' libraries.
        next(iter(self.strategies)).load()

    def load_everything(self) -> None:
        for strategy in self.strategies:
            strategy.load()


class _UsualStrategies:
    """Backtracking finishes most regions in its first turn. So the others are imported only when their turn comes."""

    def __iter__(self) -> Iterator[Strategy]:
        yield Backtracking()
        from shikaku_sat.solving.strategies.with_solvers import STRATEGIES

        yield from STRATEGIES


AUTO_ENGINE = AutoEngine(
    {"backend": AUTO, "encoding": AUTO, "encoder_version": None, "cardinality": None, "presolve": True},
    _UsualStrategies(),
)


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
