"""One configuration's runs, and the rows of the report that sum them up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from statistics import fmean, median, median_high
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from shikaku_sat.errors import UsageError, unknown_name

OVERALL = "all"
VIRTUAL_BEST = "virtual best"

T = TypeVar("T")


class Outcome(IntEnum):
    SOLVED = 0
    TIMEOUT = 1
    MEMORY = 2
    ERROR = 3
    WRONG = 4
    # A plugin says that there is no other solution, and nothing has confirmed that.
    NOT_CREDITED = 5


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
# A run is `doubted` if that claim has only a plugin's word. `trivial` is the measure on a trivial puzzle.
# That and the solver's part of the whole time are NaN where they are not known. `passing` is what it costs to pass a
# formula of the run's size to a solver program.
RUN = np.dtype(
    [("instance", "u4"), ("seed", "u4"), ("outcome", "u1"), ("score", "f8"), ("doubted", "?"), ("unconfirmed", "?")]
    + [(name, "f4") for name in ("trivial", "passing", "seconds", "solver_seconds")]
    + [(name, "i4") for name in ("claimed", *SIZES)]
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
    wrong: int
    # Verdicts that there is no other solution, which nothing has confirmed. Only a plugin's are not also solved.
    unconfirmed: int
    timeouts: int
    out_of_memory: int
    errors: int
    # Over the solved runs.
    median: float | None
    # The mean over all runs, with each unsolved one counted as twice the limit.
    par2: float
    # What it costs on a trivial puzzle, and the share of the solved runs' whole time that was the solver's.
    trivial: float | None
    solver_share: float | None
    # Whether the configuration gave a wrong verdict, on any instance.
    disqualified: bool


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
    # Its label or its command, by which it can be asked for too.
    alias: str = ""
    is_disqualified: bool = False

    def __len__(self) -> int:
        return len(self.runs)

    @property
    def par2(self) -> float:
        return fmean(self.column("score"))

    @property
    def trivial(self) -> float | None:
        known = self.runs["trivial"][~np.isnan(self.runs["trivial"])]
        return round(float(np.median(known)), 6) if len(known) else None

    def column(self, name: str) -> list[Any]:
        return list(self.runs[name].tolist())

    def ids(self) -> NDArray[np.uint64]:
        """A run's id is the same for every configuration's run on one instance with one seed."""
        return np.asarray(self.runs["instance"].astype(np.uint64) << 32 | self.runs["seed"])

    def only(self, chosen: Any) -> Self:
        """The runs at these positions, or where this mask is true."""
        return replace(self, runs=self.runs[chosen])

    def without_repeats(self) -> Self:
        """The first run with each id, unless a later one was wrong."""
        wrong_first = np.argsort(self.runs["outcome"] != Outcome.WRONG, kind="stable")
        _, firsts = np.unique(self.ids()[wrong_first], return_index=True)
        return self.only(np.sort(wrong_first[firsts]))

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
        solved = self.runs[self.runs["outcome"] == Outcome.SOLVED]
        in_parts = solved[~np.isnan(solved["solver_seconds"])]
        whole = in_parts["seconds"].sum()
        return Row(
            folder,
            self.name,
            runs=len(self),
            solved=len(solved),
            wrong=counts[Outcome.WRONG],
            unconfirmed=int(self.runs["unconfirmed"].sum()),
            timeouts=counts[Outcome.TIMEOUT],
            out_of_memory=counts[Outcome.MEMORY],
            errors=counts[Outcome.ERROR],
            median=median(solved["score"].tolist()) if len(solved) else None,
            par2=self.par2,
            trivial=self.trivial,
            solver_share=round(float(in_parts["solver_seconds"].sum() / whole), 4) if whole else None,
            disqualified=self.is_disqualified,
        )


def matching(all_series: Sequence[Series], name: str) -> list[Series]:
    """Those that have this name, or else those that have it as a part of theirs."""
    exact = [each for each in all_series if each.name == name] or [each for each in all_series if each.alias == name]
    by_part = [each for each in all_series if name.lower() in each.name.lower()]
    return exact or by_part or [each for each in all_series if name.lower() in each.alias.lower()]


def named(all_series: Sequence[Series], name: str) -> Series:
    matches = matching(all_series, name)
    if len(matches) > 1:
        raise UsageError(f"{name!r} could be any of {', '.join(each.name for each in matches)}")
    if not matches:
        raise unknown_name("configuration", name, (each.name for each in all_series))
    return matches[0]


def virtual_best(rivals: Sequence[Series]) -> Series:
    """For each instance and seed, the best run of any configuration."""
    runs = np.concatenate([each.runs for each in rivals])
    runs.sort(order=["instance", "seed", "score", "outcome"])
    # Its runs are of many configurations, so these say nothing.
    runs[list(SIZES)] = -1
    runs["trivial"] = runs["solver_seconds"] = np.nan
    return Series(VIRTUAL_BEST, rivals[0].conditions, runs, rivals[0].limit).without_repeats()
