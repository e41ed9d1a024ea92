"""The `portfolio` engine: several engines race on one puzzle, each in a process of its own."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from shikaku_sat.errors import InternalError
from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.runtime.race import race
from shikaku_sat.runtime.stages import announce
from shikaku_sat.solving.auto import AutoEngine
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.options import AUTO
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.searching import search
from shikaku_sat.solving.stats import Stats
from shikaku_sat.solving.strategies.backtracking import Backtracking
from shikaku_sat.solving.strategies.turns import Findings, RegionState, Signal

MEMBERS = (AUTO, "cadical", "kissat", "glucose")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class PortfolioEngine(Engine):
    members: tuple[Engine, ...]
    # This many run at once. The others take the places of those that fail.
    jobs: int

    @property
    def plan(self) -> Plan:
        return self.members[0].plan

    def version(self) -> str:
        racing = self.members[: self.jobs]
        return " + ".join(f"{member.choices['backend']} on {member.version()}" for member in racing)

    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]:
        """Those of all the members. Two members with a solution each have shown that there are two."""
        self.plan.recipe.require_able(puzzle)
        seen: set[Tiling] = set()
        first = self.members[0]
        stats.winner = AUTO
        if isinstance(first, AutoEngine) and first.chosen_plan is None:
            with suppress(_NotEasyError):
                for tiling in replace(first, strategies=[_Opening()]).tilings(puzzle, stats):
                    seen.add(tuple(tiling))
                    yield tiling
                return
        yield from self._raced(puzzle, stats, seen)

    def _raced(self, puzzle: Puzzle, stats: Stats, seen: set[Tiling]) -> Iterator[Tiling]:
        names = [member.choices["backend"] for member in self.members]
        announce(f"racing {', '.join(names[: self.jobs])}")
        found: Counter[int] = Counter()
        with closing(race([partial(search, puzzle, member, 0) for member in self.members], self.jobs)) as updates:
            for number, update in updates:
                stats.clear()
                stats.update(update.stats)
                stats.winner = names[number]
                if update.found is None:
                    if found[number] < len(seen):
                        raise InternalError(f"{names[number]} missed a solution that another solver had found")
                    return
                found[number] += 1
                if update.found not in seen:
                    seen.add(update.found)
                    yield update.found

    def seeded(self, seed: int, scramble: bool = False) -> Self:
        return replace(self, members=tuple(member.seeded(seed, scramble) for member in self.members))

    def load(self) -> None:
        self.members[0].load()

    def load_everything(self) -> None:
        for member in self.members:
            member.load_everything()


class _NotEasyError(Exception):
    pass


class _Opening(Backtracking):
    """The first turn of `auto`. It finishes most puzzles in less time than a process takes to start."""

    def findings(self, state: RegionState) -> Findings:
        for finding in super().findings(state):
            if finding is Signal.TURN_OVER:
                raise _NotEasyError
            yield finding
