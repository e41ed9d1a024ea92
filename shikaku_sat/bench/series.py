"""One configuration's runs, and the rows of the report that sum them up."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from statistics import fmean, median, median_high
from typing import Any, NamedTuple, TypeVar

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
    # Empty unless the report is split by machine.
    machine: str


class Run(NamedTuple):
    # Instances and seeds are numbered as they are met.
    instance: int
    seed: int
    outcome: int
    # Its time, or twice the limit if it is not solved.
    score: float
    # -1 where no formula was made.
    variables: int = -1
    constraints: int = -1

    @property
    def id(self) -> int:
        """The same for every configuration's run on one instance with one seed."""
        return self.instance << 32 | self.seed


class Row(NamedTuple):
    """A run is solved when it found all that it was asked for. Seconds throughout."""

    folder: str
    configuration: str
    runs: int
    solved: int
    timeouts: int
    out_of_memory: int
    errors: int
    # Over the solved runs.
    median: float | None
    # The mean over all runs, with each unsolved one counted as twice the time limit.
    par2: float


class Series:
    """One configuration's runs, in columns of a few bytes a run."""

    def __init__(self, name: str, conditions: Conditions, runs: Iterable[Run] = ()) -> None:
        self.name, self.conditions, self.timeout = name, conditions, conditions.timeout
        self.instances, self.seeds, self.outcomes, self.scores = array("I"), array("I"), array("B"), array("d")
        self.variables, self.constraints = array("q"), array("q")
        self._columns: list[array[Any]] = [
            self.instances,
            self.seeds,
            self.outcomes,
            self.scores,
            self.variables,
            self.constraints,
        ]
        for run in runs:
            self.add(run)

    def __len__(self) -> int:
        return len(self.scores)

    def add(self, run: Run) -> None:
        for column, value in zip(self._columns, run, strict=True):
            column.append(value)

    def runs(self) -> Iterable[Run]:
        return map(Run, *self._columns)

    def where(self, is_wanted: Callable[[Run], bool]) -> "Series":
        return Series(self.name, self.conditions, filter(is_wanted, self.runs()))

    def split(self, part_of: Mapping[int, T]) -> "dict[T, Series]":
        """By the part that each instance belongs to, if any."""
        parts: dict[T, Series] = {}
        for run in self.runs():
            if run.instance in part_of:
                part = part_of[run.instance]
                if part not in parts:
                    parts[part] = Series(self.name, self.conditions)
                parts[part].add(run)
        return parts

    def without_repeats(self) -> "Series":
        """The first run on each instance with each seed."""
        import numpy as np

        _, firsts = np.unique(self.run_ids(), return_index=True)
        if len(firsts) == len(self):
            return self
        kept = set(firsts.tolist())
        return Series(self.name, self.conditions, (run for index, run in enumerate(self.runs()) if index in kept))

    def run_ids(self) -> "array[int]":
        return array("Q", (run.id for run in self.runs()))

    def scores_by(self, column: "array[int]") -> "dict[int, array[float]]":
        scores: dict[int, array[float]] = {}
        for key, score in zip(column, self.scores, strict=True):
            scores.setdefault(key, array("d")).append(score)
        return scores

    def by_instance(self) -> dict[int, float]:
        """Each instance's median score over its seeds."""
        return {instance: median_high(each) for instance, each in self.scores_by(self.instances).items()}

    @property
    def par2(self) -> float:
        return fmean(self.scores)

    def row(self, folder: str) -> Row:
        counts = Counter(self.outcomes)
        done, late, large, failed = (counts[outcome] for outcome in Outcome)
        middle = median(run.score for run in self.runs() if run.outcome == Outcome.SOLVED) if done else None
        return Row(folder, self.name, len(self), done, late, large, failed, middle, self.par2)


def virtual_best(rivals: Iterable[Series]) -> Series:
    """For each instance and seed, the best run of any configuration."""
    import numpy as np

    first, *_ = rivals = list(rivals)
    instances, seeds, outcomes, scores = (
        np.concatenate([getattr(each, column) for each in rivals])
        for column in ("instances", "seeds", "outcomes", "scores")
    )
    order = np.lexsort((outcomes, scores, seeds, instances))
    starts = (np.diff(instances[order], prepend=-1) != 0) | (np.diff(seeds[order], prepend=-1) != 0)
    best = (Run(instances[run], seeds[run], outcomes[run], scores[run]) for run in order[starts])
    return Series(VIRTUAL_BEST, first.conditions, best)
