"""From the lines of results files to series that can be compared, with a warning wherever they may not be."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from shikaku_sat.bench.measures import TIME, TOTAL, find_measure
from shikaku_sat.bench.naming import is_superseded, levels_of, plain_name, shows_version, suffixes_for
from shikaku_sat.bench.results import Line, code_version, configuration_key
from shikaku_sat.bench.series import RUN, SIZES, Conditions, Outcome, Series
from shikaku_sat.bench.verdicts import Claim, Verdicts
from shikaku_sat.errors import Cause
from shikaku_sat.puzzle.model import plural
from shikaku_sat.solving.options import AUTO, PORTFOLIO
from shikaku_sat.solving.result import Status

# What an array of runs can hold.
_GREATEST_COUNT = 2**31 - 1


@dataclass(frozen=True)
class View:
    """How to look at the runs."""

    time: str = TOTAL
    by: str = TIME
    by_machine: bool = False
    shared_only: bool = False
    # By `configuration_key`, in place of those in the lines.
    labels: Mapping[str, str] = field(default_factory=dict)
    # The pairs of configurations to test, in place of the neighbours in the ranking.
    compare: Sequence[Sequence[str]] = ()
    # Whether the tables show the formulas' sizes.
    sizes: bool = False
    # A manifest's answers, by the puzzle's hash. Runs that were made without it are held to it too.
    known: Mapping[str, Claim] = field(default_factory=dict)


class Facts(NamedTuple):
    """What is known of an instance. A line of format version 1 may give only its name."""

    name: str
    # Its study's set, or else its folder.
    group: str
    # Its family's parameters, and its `rows`, `cols`, `cells` and `clues`.
    parameters: dict[str, Any]
    # None if no run found out.
    is_solvable: bool | None = None


class _Solver(NamedTuple):
    configuration: str
    version: str


class Gathered:
    """Add lines, then call `finish`."""

    def __init__(self, view: View) -> None:
        self.view, self.measure = view, find_measure(view.time, view.by)
        self.facts: list[Facts] = []
        self.series: list[Series] = []
        self.warnings: list[str] = []
        self.verdicts = Verdicts(view.known)
        # The id of each, by its description.
        self.machines: dict[str, str] = {}
        self.versions: dict[str, None] = {}
        # What each set of conditions adds to the names of its series.
        self.suffixes: dict[Conditions, str] = {}
        # The bytes of each series' array, which take a fifth of the memory that tuples would.
        self._runs: dict[tuple[_Solver, Conditions], bytearray] = defaultdict(bytearray)
        self._instance_numbers: dict[str, int] = {}
        # For each name of a folder, a number for each of the different folders that have it.
        self._origins: dict[str, dict[str, int]] = defaultdict(dict)
        self.seed_numbers: dict[int, int] = {}
        # The first line of each configuration.
        self._examples: dict[str, Line] = {}
        self._labels: dict[str, str] = {}
        self._releases: set[str] = set()
        self._needing_no_solver: set[int] = set()
        self._with_whole_time = 0
        self._without_counts: set[str] = set()

    def add(self, line: Line) -> None:
        solver = _Solver(configuration_key(line), code_version(line))
        self._examples.setdefault(solver.configuration, line)
        if line["label"]:
            self._labels[solver.configuration] = line["label"]
        machine = _described(line["machine"])
        limits = line["timeout"], line["memory"], line["max_solutions"]
        conditions = Conditions(*limits, line["scramble"], machine if self.view.by_machine else "")
        self._runs[solver, conditions] += np.array(self._run(line), RUN).tobytes()
        self.verdicts.add(line, line["label"] or plain_name(line, is_superseded(line)))
        self.versions[_described(line["versions"])] = None
        if line["machine"]:
            self.machines[machine] = str(line["machine"].get("id") or "")
        self._releases.add(f"{line['versions'].get('shikaku-sat')}, {line['versions'].get('core', 'interpreted')}")

    def _run(self, line: Line) -> tuple[float, ...]:
        instance = self._instance_numbers.setdefault(line["hash"], len(self.facts))
        if instance == len(self.facts):
            self.facts.append(self._facts(line))
        elif line["rows"] and "family" not in self.facts[instance].parameters:
            self._complete_facts(instance, line)
        if not _solver_ran(line):
            self._needing_no_solver.add(instance)
        outcome = _outcome(line)
        score, claim = self._score(line) if outcome is Outcome.SOLVED else 0.0, Claim.of_fields(line)
        claimed = claim.solutions if claim.complete else -1
        sizes = (-1 if line[key] is None else line[key] for key in SIZES)
        seed = self.seed_numbers.setdefault(line["seed"], len(self.seed_numbers))
        return instance, seed, outcome, score, *(max(-1, min(count, _GREATEST_COUNT)) for count in (claimed, *sizes))

    def _facts(self, line: Line) -> Facts:
        name, parameters = line["instance"], dict(line["parameters"])
        if line["rows"] and line["cols"]:
            parameters |= {key: line[key] for key in ("rows", "cols", "clues")} | {"cells": line["rows"] * line["cols"]}
        # Results travel between systems, and must be grouped alike on each.
        folder = posixpath.normpath(posixpath.dirname(name.replace("\\", "/")))
        namesakes = self._origins[folder]
        number = namesakes.setdefault(str(line["origin"]), len(namesakes) + 1)
        suffix = f" ({number})" if number > 1 else ""
        return Facts(name + suffix, line["set"] or posixpath.join(folder, "") + suffix, parameters)

    def _complete_facts(self, instance: int, line: Line) -> None:
        known = self.facts[instance]
        if line["parameters"] or not known.parameters:
            fuller = self._facts(line)
            self.facts[instance] = fuller if line["set"] else known._replace(parameters=fuller.parameters)

    def _score(self, line: Line) -> float:
        value = line[self.measure.field]
        if self.measure.is_time:
            if value is None:
                self._with_whole_time += 1
                value = line["seconds"]
            return float(value)
        # Most of what `auto` does is no solver's work, and a portfolio counts only its winner's.
        if line["encoding"] == AUTO or line["backend"] == PORTFOLIO or (value is None and _solver_ran(line)):
            self._without_counts.add(configuration_key(line))
        return float(value or 0)

    def finish(self) -> None:
        self._make_series()
        self._score_failures()
        self._drop_what_no_solver_saw()
        self._drop_repeats()
        self._compare_coverage()
        self.series = [each for each in self.series if len(each)]
        self._warn_of_mixtures()

    def _make_series(self) -> None:
        """Each gets the shortest name that tells it from the others."""
        solvers = dict.fromkeys(solver for solver, _ in self._runs)
        with_version = shows_version(self._examples)
        plain_names = {key: plain_name(line, with_version[key]) for key, line in self._examples.items()}
        labels = plain_names | self._labels | dict(self.view.labels)
        label_uses = Counter(labels[key] for key in plain_names)
        versions = Counter(solver.configuration for solver in solvers)
        kept = {key: runs for key, runs in self._runs.items() if key[0].configuration not in self._without_counts}
        self.suffixes = suffixes_for(list(dict.fromkeys(conditions for _, conditions in kept)), self.machines)
        for (solver, conditions), runs in kept.items():
            name = labels[solver.configuration]
            if label_uses[name] > 1:
                name += f" ({plain_names[solver.configuration]})"
            if versions[solver.configuration] > 1:
                name += f" [{solver.version or 'unknown version'}]"
            name += self.suffixes[conditions]
            levels = levels_of(self._examples[solver.configuration], with_version[solver.configuration])
            self.series.append(Series(name, conditions, np.frombuffer(runs, RUN), conditions.timeout, levels))
        for key, count in versions.items():
            if count > 1:
                self.warnings.append(f"{labels[key]} ran as {count} versions of its solver or plugin, shown apart")
        if self._without_counts:
            names = ", ".join(sorted(labels[key] for key in self._without_counts))
            self.warnings.append(f"leaving out {names}, whose work is not counted in {self.measure.unit}")

    def _score_failures(self) -> None:
        """A run has also failed if it missed a solution that any other has found."""
        hashes = list(self._instance_numbers)
        least = np.array([min(self.verdicts.least_solutions(each), _GREATEST_COUNT) for each in hashes])
        self.facts = [
            facts._replace(is_solvable=self.verdicts.is_solvable(each))
            for facts, each in zip(self.facts, hashes, strict=True)
        ]
        highest = max((float(series.runs["score"].max()) for series in self.series), default=0.0)
        for series in self.series:
            runs = series.runs
            runs["outcome"][(runs["claimed"] >= 0) & (runs["claimed"] < least[runs["instance"]])] = Outcome.ERROR
            if not self.measure.is_time:
                series.limit = max(highest, self.measure.least)
            runs["score"][runs["outcome"] != Outcome.SOLVED] = 2 * series.limit
        if unchecked := self.verdicts.warning():
            self.warnings.append(unchecked)

    def _drop_what_no_solver_saw(self) -> None:
        if self._needing_no_solver:
            unseen = list(self._needing_no_solver)
            self.series = [each.only(~np.isin(each.runs["instance"], unseen)) for each in self.series]
            example = self.facts[min(self._needing_no_solver)].name
            self.warnings.append(
                f"leaving out {plural(len(self._needing_no_solver), 'instance')} with a wrong clue sum, "
                f"on which no solver ran, such as {example}"
            )

    def _drop_repeats(self) -> None:
        before = sum(map(len, self.series))
        self.series = [each.without_repeats() for each in self.series]
        if dropped := before - sum(map(len, self.series)):
            advice = "; split by machine to see them" if len(self.machines) > 1 and not self.view.by_machine else ""
            self.warnings.append(f"leaving out {plural(dropped, 'run')} that had been made before{advice}")

    def _compare_coverage(self) -> None:
        compared = []
        for conditions in self.suffixes:
            rivals = [each for each in self.series if each.conditions == conditions]
            ids, counts = np.unique(np.concatenate([each.ids() for each in rivals]), return_counts=True)
            lacking = [f"{each.name} lacks {len(ids) - len(each):,}" for each in rivals if len(each) < len(ids)]
            if lacking and self.view.shared_only:
                shared = ids[counts == len(rivals)]
                rivals = [each.only(np.isin(each.ids(), shared)) for each in rivals]
                self.warnings.append(f"comparing only the {len(shared):,} of {len(ids):,} runs that all have")
            elif lacking:
                self.warnings.append(
                    "configurations ran on different instances or seeds, so their scores do not compare "
                    f"(--shared-only compares what they share): of {len(ids):,} runs, {', '.join(lacking)}"
                )
            compared += rivals
        self.series = compared

    def _warn_of_mixtures(self) -> None:
        limits = {conditions._replace(machine="", scramble=False) for conditions in self.suffixes}
        doubts = {
            "the runs were made under different limits, and are shown apart": len(limits) > 1,
            "an instance changed between runs; each version counts as an instance": (
                len({each.name for each in self.facts}) < len(self.facts)
            ),
            f"the runs come from {len(self.machines)} machines": len(self.machines) > 1 and not self.view.by_machine,
            "the runs come from different releases or builds of shikaku-sat": len(self._releases) > 1,
            f"the {self.measure.words} are missing from {plural(self._with_whole_time, 'run')}, "
            "so their whole time stands in": self._with_whole_time > 0,
        }
        self.warnings += [text for text, is_so in doubts.items() if is_so]


def _solver_ran(line: Line) -> bool:
    # A line of format version 1 may not say. For a named backend, it lacks a formula only if the clue sum is wrong.
    skipped = line["status"] == Status.UNSOLVABLE and line["variables"] is None and line["backend"] != AUTO
    return bool(line.get("solver_ran", not skipped))


def _outcome(line: Line) -> Outcome:
    if line["cause"] is None:
        return Outcome.SOLVED
    return {Cause.TIMEOUT: Outcome.TIMEOUT, Cause.MEMORY: Outcome.MEMORY}.get(line["cause"], Outcome.ERROR)


def _described(facts: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}: {value}" for key, value in facts.items() if value)
