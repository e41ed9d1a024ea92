"""Strategies take turns on a region, with budgets that grow together.

None is trusted to suit the region. Whichever does, the others cost it no more than their shares.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice

from shikaku_sat.errors import InternalError
from shikaku_sat.puzzle.model import Tiling
from shikaku_sat.search.region import Region
from shikaku_sat.solving.auto import thresholds
from shikaku_sat.solving.result import Progress, Tilings


class Signal(Enum):
    # Its budget is spent. The next strategy goes on.
    TURN_OVER = auto()
    # It has shown that the region has no tiling but the known ones.
    NO_MORE = auto()


# What a strategy finds, in order. When it ends, the strategy has no more to offer on this region.
Findings = Generator[Tiling | Signal, None, None]


@dataclass
class RegionState:
    """What the strategies on one region share."""

    region: Region
    progress: Progress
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


class TickAccount:
    """The unused ticks of a strategy that works in long steps, and seeks only a first tiling or a refutation."""

    def __init__(self, state: RegionState, share: float, head_start: float = 0.0) -> None:
        self._state, self._share = state, share
        self.ticks = (share + head_start) * state.budget

    def wait_for(self, ticks: float) -> Generator[Signal, None, bool]:
        """Pass its turns until it has this many ticks. False if by then a tiling is known."""
        while self.ticks < ticks and not self._state.known:
            yield Signal.TURN_OVER
            self.ticks += self._share * self._state.budget
        return not self._state.known


class Strategy(ABC):
    @abstractmethod
    def findings(self, state: RegionState) -> Findings:
        """It may offer a tiling that another strategy found, but none of its own twice."""

    def load(self) -> None:  # noqa: B027
        """Do its slow imports now."""


def in_turns(region: Region, strategies: Iterable[Strategy], progress: Progress, seed: int) -> Tilings:
    """Every tiling of the region, once."""
    state = RegionState(region.shuffled(seed) if seed else region, progress, seed)
    state.budget = state.load_ticks
    waiting = (strategy.findings(state) for strategy in strategies)
    running = [next(waiting)]
    room = thresholds.MAX_REMEMBERED_RECTANGLES // len(region.indices)
    turn = 0
    try:
        while running:
            finding = next(running[turn], None)
            if finding is Signal.NO_MORE:
                return
            if finding is None:
                del running[turn]
            elif finding is Signal.TURN_OVER:
                turn += 1
            elif finding not in state.known:
                is_first = not state.known
                if len(state.known) <= room:
                    state.known[finding] = None
                else:
                    # With so many tilings the rest cannot be remembered for the others, so this one goes on alone.
                    running, turn = [running[turn]], 0
                    waiting.close()
                yield finding
                if is_first:
                    # A second tiling is often next door to the first, where the cheapest strategy finds it.
                    turn = 0
            if turn == len(running):
                running += islice(waiting, 1)
            if turn == len(running):
                turn = 0
                state.budget *= thresholds.GROWTH
        raise InternalError("every strategy gave up on a region")
    finally:
        for strategy in running:
            strategy.close()
