"""One configuration's runs, and the rows of the report that sum them up."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from statistics import fmean, median, median_high
from typing import NamedTuple

OVERALL = "all"
VIRTUAL_BEST = "virtual best"


class Outcome(IntEnum):
    SOLVED = 0
    TIMEOUT = 1
    MEMORY = 2
    ERROR = 3


class Row(NamedTuple):
    """A run is solved when it gave a verdict on uniqueness. Seconds throughout."""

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

    def __init__(self, name: str, timeout: float, memory: int) -> None:
        self.name, self.limits, self.timeout = name, (timeout, memory), timeout
        self.instances, self.repeats, self.outcomes, self.scores = (array("I"), array("I"), array("B"), array("d"))
        self.variables, self.constraints = array("q"), array("q")

    def add(self, instance: int, repeat: int, outcome: int, score: float) -> None:
        self.instances.append(instance)
        self.repeats.append(repeat)
        self.outcomes.append(outcome)
        self.scores.append(score)

    def by_instance(self) -> dict[int, float]:
        """Each instance's median score over its repeats."""
        scores: dict[int, list[float]] = {}
        for instance, score in zip(self.instances, self.scores, strict=True):
            scores.setdefault(instance, []).append(score)
        return {instance: median_high(each) for instance, each in scores.items()}

    def rows(self, folder_of: list[str]) -> Iterator[Row]:
        groups: dict[str, array[int]] = {}
        for run, instance in enumerate(self.instances):
            groups.setdefault(folder_of[instance], array("I")).append(run)
        yield self._row(OVERALL, range(len(self.scores)))
        if len(set(folder_of)) > 1:
            yield from (self._row(folder, runs) for folder, runs in groups.items())

    def _row(self, folder: str, runs: "range | array[int]") -> Row:
        counts = Counter(self.outcomes[run] for run in runs)
        solved = (self.scores[run] for run in runs if self.outcomes[run] == Outcome.SOLVED)
        middle = median(solved) if counts[Outcome.SOLVED] else None
        done, late, large, failed = (counts[outcome] for outcome in Outcome)
        par2 = fmean(self.scores[run] for run in runs)
        return Row(folder, self.name, len(runs), done, late, large, failed, middle, par2)


def virtual_best(rivals: Iterable[Series]) -> Series:
    """For each instance and repeat, the best run of any configuration."""
    import numpy as np

    first, *_ = rivals = list(rivals)
    instances, repeats, outcomes, scores = (
        np.concatenate([getattr(each, column) for each in rivals])
        for column in ("instances", "repeats", "outcomes", "scores")
    )
    order = np.lexsort((outcomes, scores, repeats, instances))
    starts = (np.diff(instances[order], prepend=-1) != 0) | (np.diff(repeats[order], prepend=-1) != 0)
    best = Series(VIRTUAL_BEST, *first.limits)
    for run in order[starts]:
        best.add(instances[run], repeats[run], outcomes[run], scores[run])
    return best
