"""Counting and colouring arguments, which take clause learning exponential time. They can only refute."""

from shikaku_sat.backends import highs
from shikaku_sat.formula.terms import MAX_FORMULA_SIZE
from shikaku_sat.search.board import Board
from shikaku_sat.search.flow import Sharing, demands_on
from shikaku_sat.search.table import total_area
from shikaku_sat.solving.auto import thresholds
from shikaku_sat.solving.auto.turns import Findings, RegionState, Signal, Strategy, TickAccount
from shikaku_sat.solving.weights import refuting_weights


class ByFlow(Strategy):
    """Some clues need more cells than they reach, or cannot fill those that only they reach."""

    def findings(self, state: RegionState) -> Findings:
        while not state.known:
            budget = int(thresholds.FLOW_SHARE * state.budget * thresholds.FLOW_WORK_PER_TICK)
            sharing = Sharing(demands_on(Board(state.region.table)), budget)
            state.progress.add(flows=1)
            if sharing.imbalance:
                yield Signal.NO_MORE
            if not sharing.gave_up:
                return
            yield Signal.TURN_OVER


class ByWeights(Strategy):
    """Not even fractions of rectangles can fill the region, and integer weights confirm it."""

    def findings(self, state: RegionState) -> Findings:
        region, account = state.region, TickAccount(state, thresholds.WEIGHTS_SHARE)
        if not (yield from account.wait_for(thresholds.WEIGHTS_IMPORT_TICKS)):
            return
        terms = total_area(region.candidates)
        needed: float = thresholds.WEIGHTS_IMPORT_TICKS + thresholds.WEIGHTS_TICKS_PER_TERM * terms
        while terms <= MAX_FORMULA_SIZE and (yield from account.wait_for(needed)):
            state.progress.add(relaxations=1)
            rows, cols = region.table.rows, region.table.cols
            # HiGHS can be stopped only by the clock. That cannot change which tilings are found.
            allowed = thresholds.WEIGHTS_OVERDRAFT * account.ticks
            seconds = allowed / thresholds.TICKS_PER_SECOND
            try:
                if refuting_weights(region.cells, region.candidates, rows * cols, cols, seconds) is not None:
                    state.progress.add(refuted_by_weights=1)
                    yield Signal.NO_MORE
                return
            except highs.OutOfTimeError:
                account.ticks -= allowed
                needed = allowed

    def load(self) -> None:
        highs.load()
