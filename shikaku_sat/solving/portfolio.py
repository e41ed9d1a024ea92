"""The `portfolio` engine: several engines race on one puzzle, each in a process of its own."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from shikaku_sat.backends.base import Backend
from shikaku_sat.errors import InternalError
from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.parallel import race
from shikaku_sat.solving.auto.engine import AutoEngine, Backtracking
from shikaku_sat.solving.auto.turns import Findings, RegionState, Signal
from shikaku_sat.solving.enumeration import Engine, search
from shikaku_sat.solving.formula import Recipe
from shikaku_sat.solving.options import AUTO, PORTFOLIO
from shikaku_sat.solving.result import Progress

MEMBERS = (AUTO, "cadical", "kissat", "glucose")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class PortfolioEngine:
    members: tuple[Engine, ...]
    # This many run at once. The others take the places of those that fail.
    jobs: int

    @property
    def choices(self) -> dict[str, Any]:
        return self.members[0].choices | {"backend": PORTFOLIO}

    @property
    def backend(self) -> Backend:
        return self.members[0].backend

    @property
    def recipe(self) -> Recipe:
        return self.members[0].recipe

    @property
    def is_trusted(self) -> bool:
        return self.members[0].is_trusted

    def version(self) -> str:
        racing = self.members[: self.jobs]
        return " + ".join(f"{member.choices['backend']} on {member.version()}" for member in racing)

    def tilings(self, puzzle: Puzzle, progress: Progress) -> Iterator[Tiling]:
        """Those of all the members. Two members with a solution each have shown that there are two."""
        self.recipe.require_able(puzzle)
        seen: set[Tiling] = set()
        first = self.members[0]
        progress.winner = AUTO
        if isinstance(first, AutoEngine) and first.chosen_plan is None:
            with suppress(_NotEasyError):
                for tiling in replace(first, strategies=[_Opening()]).tilings(puzzle, progress):
                    seen.add(tuple(tiling))
                    yield tiling
                return
        yield from self._raced(puzzle, progress, seen)

    def _raced(self, puzzle: Puzzle, progress: Progress, seen: set[Tiling]) -> Iterator[Tiling]:
        names = [member.choices["backend"] for member in self.members]
        announce(f"racing {', '.join(names[: self.jobs])}")
        found: Counter[int] = Counter()
        with closing(
            race([partial(search, puzzle, member.tilings, 0) for member in self.members], self.jobs)
        ) as updates:
            for number, update in updates:
                progress.stats, progress.verified, progress.winner = update.stats, update.verified, names[number]
                if update.found is None:
                    if found[number] < len(seen):
                        raise InternalError(f"{names[number]} missed a solution that another solver had found")
                    return
                found[number] += 1
                if update.found not in seen:
                    seen.add(update.found)
                    yield update.found

    def at_once(self, puzzle: Puzzle, max_solutions: int) -> None:
        return None

    def seeded(self, seed: int, scramble: bool = False) -> Self:
        return replace(self, members=tuple(member.seeded(seed, scramble) for member in self.members))

    def load(self, everything: bool = False) -> None:
        for member in self.members if everything else self.members[:1]:
            member.load(everything)


class _NotEasyError(Exception):
    pass


class _Opening(Backtracking):
    """The first turn of `auto`. It finishes most puzzles in less time than a process takes to start."""

    def findings(self, state: RegionState) -> Findings:
        for finding in super().findings(state):
            if finding is Signal.TURN_OVER:
                raise _NotEasyError
            yield finding
