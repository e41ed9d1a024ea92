"""One configuration's runs, and the rows of the report that sum them up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from statistics import fmean, median, median_high
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

OVERALL = "all"
VIRTUAL_BEST = "virtual best"

T = TypeVar("T")


class Outcome(IntEnum):
    SOLVED = 0
    TIMEOUT = 1
    MEMORY = 2
    ERROR = 3


class Conditions(NamedTuple):
    """Runs compare only if these are the same."""

    timeout: float
    memory: int
    max_solutions: int
    scramble: bool
    # Empty unless the report is split by machine.
    machine: str


SIZES = ("variables", "constraints", "literals")
# Instances and seeds are numbered as they are met. A score is the measure, or twice the limit if the run is not solved.
# `claimed` is the number of solutions that the run says are all. That and the sizes are -1 where there is none.
RUN = np.dtype(
    [("instance", "u4"), ("seed", "u4"), ("outcome", "u1"), ("score", "f8"), ("claimed", "i4")]
    + [(name, "i4") for name in SIZES]
)


class Sizes(NamedTuple):
    """Medians over the runs that made a formula. A cardinality constraint that stays whole counts as one clause."""

    variables: int | None = None
    clauses: int | None = None
    literals: int | None = None


class Row(NamedTuple):
    """A run is solved when it found all that it was asked for. Scores are in the unit of the measure."""

    folder: str
    configuration: str
    runs: int
    solved: int
    timeouts: int
    out_of_memory: int
    errors: int
    # Over the solved runs.
    median: float | None
    # The mean over all runs, with each unsolved one counted as twice the limit.
    par2: float


@dataclass(eq=False)
class Series:
    """One configuration's runs, as an array of the type RUN."""

    name: str
    conditions: Conditions
    runs: NDArray[Any]
    # The time limit; or, for a count, the most that any solved run needed.
    limit: float
    # Its backend, encoding and so on. None where a factor does not apply.
    levels: Mapping[str, str | None] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.runs)

    @property
    def par2(self) -> float:
        return fmean(self.column("score"))

    def column(self, name: str) -> list[Any]:
        return list(self.runs[name].tolist())

    def ids(self) -> NDArray[np.uint64]:
        """A run's id is the same for every configuration's run on one instance with one seed."""
        return np.asarray(self.runs["instance"].astype(np.uint64) << 32 | self.runs["seed"])

    def only(self, chosen: Any) -> Self:
        """The runs at these positions, or where this mask is true."""
        return replace(self, runs=self.runs[chosen])

    def without_repeats(self) -> Self:
        """The first run with each id."""
        _, firsts = np.unique(self.ids(), return_index=True)
        return self.only(np.sort(firsts))

    def split(self, part_of: Mapping[int, T]) -> dict[T, Self]:
        """By the part that each instance belongs to, if any."""
        positions: dict[T, list[int]] = {}
        for position, instance in enumerate(self.column("instance")):
            if instance in part_of:
                positions.setdefault(part_of[instance], []).append(position)
        return {part: self.only(own) for part, own in positions.items()}

    def scores_by(self, column: str) -> dict[int, list[float]]:
        scores: dict[int, list[float]] = {}
        for key, score in zip(self.column(column), self.column("score"), strict=True):
            scores.setdefault(key, []).append(score)
        return scores

    def by_instance(self) -> dict[int, float]:
        """Each instance's median score over its seeds."""
        return {instance: median_high(each) for instance, each in self.scores_by("instance").items()}

    def sizes(self) -> Sizes:
        known = ([size for size in self.column(name) if size >= 0] for name in SIZES)
        return Sizes(*(median_high(sizes) if sizes else None for sizes in known))

    def row(self, folder: str) -> Row:
        counts = Counter(self.column("outcome"))
        solved = self.only(self.runs["outcome"] == Outcome.SOLVED).column("score")
        middle = median(solved) if solved else None
        solved_runs, timeouts, out_of_memory, errors = (counts[outcome] for outcome in Outcome)
        return Row(folder, self.name, len(self), solved_runs, timeouts, out_of_memory, errors, middle, self.par2)


def virtual_best(rivals: Sequence[Series]) -> Series:
    """For each instance and seed, the best run of any configuration."""
    runs = np.concatenate([each.runs for each in rivals])
    runs.sort(order=["instance", "seed", "score", "outcome"])
    # Its runs are of many encodings, so their sizes say nothing.
    runs[list(SIZES)] = -1
    return Series(VIRTUAL_BEST, rivals[0].conditions, runs, rivals[0].limit).without_repeats()
