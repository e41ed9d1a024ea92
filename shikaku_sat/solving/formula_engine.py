"""The engine of a named backend: one formula under the blocking loop."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.solving.blocking import by_blocking
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.stats import Stats


@dataclass(frozen=True)
class FormulaEngine(Engine):
    only_plan: Plan

    @property
    def plan(self) -> Plan:
        return self.only_plan

    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]:
        return by_blocking(puzzle, None, self.plan, stats)

    def seeded(self, seed: int, scramble: bool = False) -> Self:
        return replace(self, only_plan=self.plan.seeded(seed, scramble))

    def load(self) -> None:
        self.plan.backend.load()
