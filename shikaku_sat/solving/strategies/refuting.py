"""Counting and colouring arguments, which take clause learning exponential time. They can only refute."""

from shikaku_sat.backends import highs
from shikaku_sat.search.board import Board
from shikaku_sat.search.flow import Sharing, demands_on
from shikaku_sat.solving.strategies import thresholds
from shikaku_sat.solving.strategies.turns import Contest, Moves, Signal, Strategy


class ByFlow(Strategy):
    """Some clues need more cells than they reach, or cannot fill those that only they reach."""

    def moves(self, contest: Contest) -> Moves:
        while not contest.known:
            budget = int(thresholds.FLOW_SHARE * contest.budget * thresholds.FLOW_WORK_PER_TICK)
            sharing = Sharing(demands_on(Board(contest.region.table)), budget)
            contest.stats.add(flows=1)
            if sharing.imbalance:
                yield Signal.NO_MORE
            if not sharing.gave_up:
                return
            yield Signal.TURN_OVER


class ByWeights(Strategy):
    """Not even fractions of rectangles can fill the region, and integer weights confirm it."""

    def moves(self, contest: Contest) -> Moves:
        from shikaku_sat.solving.weights import refuting_weights

        region = contest.region
        terms = sum(height * width for own in region.candidates for _, _, height, width in own)
        expected = thresholds.WEIGHTS_IMPORT_TICKS + thresholds.WEIGHTS_TICKS_PER_TERM * terms
        while not contest.known:
            ticks = thresholds.WEIGHTS_SHARE * contest.budget
            if ticks >= expected:
                contest.stats.add(relaxations=1)
                rows, cols = region.table.rows, region.table.cols
                try:
                    # HiGHS can be stopped only by the clock. That cannot change which tilings are found.
                    weights = refuting_weights(region.cells, region.candidates, rows * cols, cols, ticks / 1e6)
                except highs.OutOfTimeError:
                    pass
                else:
                    if weights is not None:
                        yield Signal.NO_MORE
                    return
            yield Signal.TURN_OVER

    def load(self) -> None:
        highs.load()
