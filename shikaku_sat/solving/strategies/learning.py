"""Clause learning on a region's formula."""

from dataclasses import dataclass

from shikaku_sat.puzzle.rules import checked_solution
from shikaku_sat.solving.blocking import by_blocking
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.strategies import thresholds
from shikaku_sat.solving.strategies.turns import Contest, Moves, Signal, Strategy


@dataclass(frozen=True)
class WithPlan(Strategy):
    plan: Plan

    def load(self) -> None:
        self.plan.backend.load()


class OneFormula(WithPlan):
    """The user's choice of formula, with no budget."""

    def moves(self, contest: Contest) -> Moves:
        region = contest.region
        for tiling in by_blocking(region.puzzle, region.candidates, self.plan.seeded(contest.seed), contest.stats):
            # The encoder may be anyone's.
            yield checked_solution(region.puzzle, tiling).rectangles
        yield Signal.NO_MORE


class Learning(WithPlan):
    """A solver with budgets, which keeps what it has learnt from turn to turn."""

    def moves(self, contest: Contest) -> Moves:
        loaded = contest.formula(self.plan)
        while True:
            for tiling in contest.known:
                if tiling not in loaded.blocked:
                    loaded.block(tiling)
            attempt = loaded.attempt((), conflicts_for(thresholds.LEARNING_SHARE * contest.budget))
            if attempt.model is None:
                yield Signal.TURN_OVER if attempt.core is None else Signal.NO_MORE
            else:
                tiling = loaded.decode(attempt.model)
                yield tiling
                loaded.block(tiling)


def conflicts_for(ticks: float) -> int:
    return int(ticks / thresholds.TICKS_PER_CONFLICT) + 1
