"""One configuration's runs, the shortest name that tells it from the others, and the rows that sum it up."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from statistics import fmean, median, median_high
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from shikaku_sat.backends.command import PREFIX
from shikaku_sat.bench.results.lines import Line, encoder_version
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.puzzle.model import plural
from shikaku_sat.runtime.files import without_folders
from shikaku_sat.solving.options import AUTO

OVERALL = "all"
VIRTUAL_BEST = "virtual best"

T = TypeVar("T")

_COMMAND = re.compile(rf"{PREFIX}\s*(?P<command>\S.*?)(?P<language> \((?:smtlib|opb)[\w ]*\))?", re.DOTALL)


class Ending(IntEnum):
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
        wrong_first = np.argsort(self.runs["outcome"] != Ending.WRONG, kind="stable")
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
        solved = self.runs[self.runs["outcome"] == Ending.SOLVED]
        in_parts = solved[~np.isnan(solved["solver_seconds"])]
        whole = in_parts["seconds"].sum()
        return Row(
            folder,
            self.name,
            runs=len(self),
            solved=len(solved),
            wrong=counts[Ending.WRONG],
            unconfirmed=int(self.runs["unconfirmed"].sum()),
            timeouts=counts[Ending.TIMEOUT],
            out_of_memory=counts[Ending.MEMORY],
            errors=counts[Ending.ERROR],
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


def virtual_best(rivals: Sequence[Series], suffix: str) -> Series:
    """For each instance and seed, the best run of any configuration."""
    runs = np.concatenate([each.runs for each in rivals])
    runs.sort(order=["instance", "seed", "score", "outcome"])
    # Its runs are of many configurations, so these say nothing.
    runs[list(SIZES)] = -1
    runs["trivial"] = runs["solver_seconds"] = np.nan
    return Series(VIRTUAL_BEST + suffix, rivals[0].conditions, runs, rivals[0].limit).without_repeats()


def suffixes_for(all_conditions: list[Conditions], ids: Mapping[str, str]) -> dict[Conditions, str]:
    """For each, words for whatever differs between them."""
    machines = {each.machine for each in all_conditions}
    machines_by_id = Counter(ids.values())
    limits_differ = len({(each.timeout, each.memory) for each in all_conditions}) > 1
    tasks_differ = len({each.max_solutions for each in all_conditions}) > 1
    some_are_scrambled = len({each.scramble for each in all_conditions}) > 1
    suffixes = {}
    for each in all_conditions:
        words = [f"{each.timeout:g} s, {each.memory} MiB"] if limits_differ else []
        if tasks_differ:
            words.append(f"up to {plural(each.max_solutions, 'solution')}" if each.max_solutions else "all solutions")
        if some_are_scrambled:
            words.append("scrambled" if each.scramble else "not scrambled")
        if len(machines) > 1:
            own = ids.get(each.machine)
            words.append(f"machine {own}" if own and machines_by_id[own] == 1 else each.machine)
        suffixes[each] = f" [{', '.join(words)}]" if words else ""
    return suffixes


def shows_version(examples: Mapping[str, Line]) -> dict[str, bool]:
    """An encoding's version is shown where the results have several, and where an earlier one was asked for."""
    versions = Counter(name for name, _ in {(line["encoding"], encoder_version(line)) for line in examples.values()})
    return {key: versions[line["encoding"]] > 1 or is_superseded(line) for key, line in examples.items()}


def is_superseded(line: Line) -> bool:
    version = line["encoder_version"]
    return bool(version) and any(each.name == line["encoding"] and each.version > version for each in ENCODERS.built_in)


def backend_names(lines: Sequence[Line]) -> list[str]:
    """An outside solver goes by its program and its version, and by more of its command only if another has those."""
    choices = list(map(_names_for_backend, lines))
    backends_of: dict[str, set[str]] = defaultdict(set)
    for line, names in zip(lines, choices, strict=True):
        for name in names:
            backends_of[name].add(line["backend"])
    return [next((name for name in names if len(backends_of[name]) == 1), names[-1]) for names in choices]


def _names_for_backend(line: Line) -> list[str]:
    """From the shortest to the fullest."""
    if not (parts := _COMMAND.fullmatch(line["backend"])):
        return [line["backend"]]
    command, language = parts["command"], parts["language"] or ""
    words = command.split()
    # A line of an earlier format version has no program.
    program = str(line["versions"].get("program") or posixpath.basename(words[0]))
    own_word = max(
        (place for place, word in enumerate(words) if posixpath.basename(word) == program.split()[0]), default=0
    )
    options = [word for word in words[own_word + 1 :] if "{" not in word]
    return [program + language, " ".join([program, *options]) + language, f"{program} ({command}){language}"]


def with_program(label: str, line: Line, backend: str) -> str:
    """A study that crosses solver commands labels each configuration with its command."""
    parts = _COMMAND.fullmatch(line["backend"])
    levels = label.split(" / ")
    return " / ".join(backend if parts and without_folders(each) == parts["command"] else each for each in levels)


def plain_name(line: Line, backend: str, with_version: bool) -> str:
    if line["encoding"] == AUTO:
        return backend
    encoding, options = _encoding_name(line, with_version), " ".join(_option_words(line))
    parts = (backend, encoding, line["cardinality"], "presolve" if line["presolve"] else None, options)
    return " / ".join(filter(None, parts))


def levels_of(line: Line, backend: str, with_version: bool) -> dict[str, str | None]:
    """The factors that a study can cross."""
    return {
        "backend": " ".join([backend, *_option_words(line)]),
        "encoding": _encoding_name(line, with_version),
        "cardinality": line["cardinality"],
        "presolve": "on" if line["presolve"] else "off",
    }


def _encoding_name(line: Line, with_version: bool) -> str:
    return f"{line['encoding']}@{encoder_version(line)}" if with_version else str(line["encoding"])


def _option_words(line: Line) -> list[str]:
    return [f"{name}={value}" for name, value in line["options"].items()]
