"""Strategies take turns on a region, with budgets that grow together.

None is trusted to suit the region. Whichever does, the others cost it no more than their shares.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from shikaku_sat.errors import InternalError
from shikaku_sat.puzzle.model import Tiling
from shikaku_sat.search.region import Region
from shikaku_sat.search.table import OnDemand
from shikaku_sat.solving.blocking import LoadedFormula, Stats, Tilings
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.strategies import thresholds


class Signal(Enum):
    # Its budget is spent. The next strategy goes on.
    TURN_OVER = auto()
    # It has shown that the region has no tiling but the known ones.
    NO_MORE = auto()


# What a strategy finds, in order. When it ends, the strategy has no more to offer on this region.
Moves = Generator[Tiling | Signal, None, None]


@dataclass
class Contest:
    """What the strategies on one region share."""

    region: Region
    stats: Stats
    seed: int
    # In the order found.
    known: dict[Tiling, None] = field(default_factory=dict)
    # This round's budget in ticks, of which each strategy takes its share.
    budget: float = 0.0

    @property
    def variables(self) -> int:
        """A measure of the region's formula: a variable for each candidate, and for each cell that a clue reaches."""
        return self.region.reach + self.region.size()

    @property
    def load_ticks(self) -> float:
        return max(thresholds.LEAST_LOAD_TICKS, thresholds.LOAD_TICKS_PER_VARIABLE * self.variables)

    @property
    def ticks_per_conflict(self) -> float:
        return thresholds.TICKS_PER_CONFLICT + thresholds.CONFLICT_TICKS_PER_VARIABLE * self.variables

    def load(self, plan: Plan) -> LoadedFormula:
        return LoadedFormula(self.region.puzzle, OnDemand(self.region.table), plan.seeded(self.seed), self.stats)


class Savings:
    """For a strategy whose work comes in lumps, and which seeks only a first tiling or a refutation."""

    def __init__(self, contest: Contest, share: float, head_start: float = 0.0) -> None:
        self._contest, self._share = contest, share
        self.ticks = (share + head_start) * contest.budget

    def wait_for(self, ticks: float) -> Generator[Signal, None, bool]:
        """Pass its turns until it has saved this much. False if by then a tiling is known."""
        while self.ticks < ticks and not self._contest.known:
            yield Signal.TURN_OVER
            self.ticks += self._share * self._contest.budget
        return not self._contest.known


class Strategy(ABC):
    @abstractmethod
    def moves(self, contest: Contest) -> Moves:
        """It may offer a tiling that another strategy found, but none of its own twice."""

    def load(self) -> None:  # noqa: B027
        """Do its slow imports now."""


def in_turns(region: Region, strategies: Sequence[Strategy], stats: Stats, seed: int) -> Tilings:
    """Every tiling of the region, once."""
    contest = Contest(region.shuffled(seed) if seed else region, stats, seed)
    contest.budget = contest.load_ticks
    players = [strategy.moves(contest) for strategy in strategies]
    room = thresholds.MAX_REMEMBERED_RECTANGLES // len(region.indices)
    turn = 0
    try:
        while players:
            move = next(players[turn], None)
            if move is Signal.NO_MORE:
                return
            if move is None:
                del players[turn]
            elif move is Signal.TURN_OVER:
                turn += 1
            elif move not in contest.known:
                is_first = not contest.known
                if len(contest.known) <= room:
                    contest.known[move] = None
                else:
                    # With so many tilings the rest cannot be remembered for the others, so this one goes on alone.
                    players, turn = [players[turn]], 0
                yield move
                if is_first:
                    # A second tiling is often next door to the first, where the cheapest strategy finds it.
                    turn = 0
            if turn == len(players):
                turn = 0
                contest.budget *= thresholds.GROWTH
        raise InternalError("every strategy gave up on a region")
    finally:
        for player in players:
            player.close()
