"""Clause learning on a region's formula."""

from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from shikaku_sat.puzzle.rules import checked_solution
from shikaku_sat.search.table import OnDemand
from shikaku_sat.solving.blocking import LoadedFormula, by_blocking
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.strategies.turns import Findings, RegionState, Signal, Strategy


@dataclass(frozen=True)
class WithPlan(Strategy):
    plan: Plan

    def load(self) -> None:
        self.plan.backend.load()

    def load_region(self, state: RegionState) -> LoadedFormula:
        region = state.region
        return LoadedFormula.of(region.puzzle, OnDemand(region.table), self.plan.seeded(state.seed), state.stats)


class OneFormula(WithPlan):
    """The user's choice of formula, with no budget."""

    def findings(self, state: RegionState) -> Findings:
        region = state.region
        for tiling in by_blocking(region.puzzle, region.candidates, self.plan, state.stats):
            # The encoder may be anyone's.
            yield checked_solution(region.puzzle, tiling).rectangles
        yield Signal.NO_MORE


class Learning(WithPlan):
    """A solver with budgets, which keeps what it has learnt from turn to turn."""

    def findings(self, state: RegionState) -> Findings:
        with closing(self.load_region(state)) as loaded:
            while True:
                for tiling in islice(state.known, len(loaded.blocked), None):
                    loaded.block(tiling)
                attempt = loaded.attempt((), int(state.budget / state.ticks_per_conflict))
                if attempt.model is None:
                    yield Signal.TURN_OVER if attempt.core is None else Signal.NO_MORE
                    continue
                tiling = loaded.decode(attempt.model)
                yield tiling
                if tiling not in state.known:
                    # It is no longer remembered, so this strategy is on its own.
                    loaded.block(tiling)
