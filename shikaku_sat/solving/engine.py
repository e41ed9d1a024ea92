"""An engine turns a puzzle into tilings."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, Self

from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.solving.stats import Stats

if TYPE_CHECKING:
    from shikaku_sat.solving.plan import Plan


class TilingSource(Protocol):
    """As much of an engine as a search needs."""

    @property
    def is_trusted(self) -> bool: ...

    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]: ...


@dataclass(frozen=True)
class Engine(ABC):
    """It must pickle, because it is sent to worker processes."""

    # The backend, the encoding and its version, the cardinality method and the presolve, as results report them.
    choices: dict[str, Any]

    @property
    @abstractmethod
    def plan(self) -> "Plan":
        """The formula and the solver that have the last word."""

    @property
    def is_trusted(self) -> bool:
        """Whether a result is verified when this engine's solver says that there is no other solution."""
        return self.plan.is_trusted

    def version(self) -> str | None:
        """Of the solvers that it runs."""
        return self.plan.backend.version()

    @abstractmethod
    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]:
        """Every solution, once. They have not yet passed the rule checker."""

    @abstractmethod
    def seeded(self, seed: int, scramble: bool = False) -> Self:
        """The same engine, meeting its choices in another order for any seed but 0, or with its formula scrambled."""

    @abstractmethod
    def load(self) -> None:
        """Do the slow imports that every puzzle needs, so that they stay out of its time limit."""

    def load_everything(self) -> None:
        """Also those that only some puzzles need, so that they stay out of measurements."""
        self.load()
