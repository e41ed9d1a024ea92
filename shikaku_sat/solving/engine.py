"""An engine turns a puzzle into tilings. The plain kind is one formula under the blocking loop."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

from shikaku_sat.backends.base import Backend
from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.solving.blocking import Stats, by_blocking
from shikaku_sat.solving.plan import Plan


class TilingSource(Protocol):
    """As much of an engine as a search needs."""

    @property
    def backend(self) -> Backend: ...

    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]: ...


@dataclass(frozen=True)
class Engine(ABC):
    """It must pickle, because it is sent to worker processes."""

    # The backend, the encoding and its version, the cardinality method and the presolve, as results report them.
    choices: dict[str, Any]
    # The solver that has the last word.
    backend: Backend

    @abstractmethod
    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]:
        """Every solution, once. They have not yet passed the rule checker."""

    @abstractmethod
    def seeded(self, seed: int) -> Self:
        """The same engine, meeting its choices in another order for any seed but 0."""

    @abstractmethod
    def load(self) -> None:
        """Do the slow imports that every puzzle needs, so that they stay out of its time limit."""

    def load_everything(self) -> None:
        """Also those that only some puzzles need, so that they stay out of measurements."""
        self.load()


@dataclass(frozen=True)
class FormulaEngine(Engine):
    plan: Plan

    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]:
        return by_blocking(puzzle, None, self.plan, stats)

    def seeded(self, seed: int) -> Self:
        return replace(self, plan=self.plan.seeded(seed))

    def load(self) -> None:
        self.backend.load()
