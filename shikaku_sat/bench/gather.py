"""From the lines of results files to series that can be compared, with a warning wherever they may not be."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from shikaku_sat.bench.results import Line, configuration_key, encoder_version, solver_version
from shikaku_sat.bench.series import RUN, Conditions, Outcome, Series
from shikaku_sat.bench.verdicts import Verdicts
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.errors import Cause
from shikaku_sat.puzzle.model import plural
from shikaku_sat.solving.options import AUTO
from shikaku_sat.solving.result import Status

TOTAL, SOLVER = TIMES = "total", "solver"


@dataclass(frozen=True)
class View:
    """How to look at the runs."""

    time: str = TOTAL
    by_machine: bool = False
    shared_only: bool = False
    # By `configuration_key`, in place of those in the lines.
    labels: Mapping[str, str] = field(default_factory=dict)


class Facts(NamedTuple):
    """What is known of an instance. The first release recorded only its name."""

    name: str
    # Its study's set, or else its folder.
    group: str
    # Its family's parameters, and its `rows`, `cols`, `cells` and `clues`.
    parameters: dict[str, Any]


class _Solver(NamedTuple):
    configuration: str
    version: str


class Gathered:
    """Add lines, then call `finish`."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.facts: list[Facts] = []
        self.series: list[Series] = []
        self.warnings: list[str] = []
        self.verdicts = Verdicts()
        # The host name of each, by its description.
        self.machines: dict[str, str] = {}
        self.versions: dict[str, None] = {}
        # What each set of conditions adds to the names of its series.
        self.suffixes: dict[Conditions, str] = {}
        # The bytes of each series' array, which take a fifth of the memory that tuples would.
        self._runs: dict[tuple[_Solver, Conditions], bytearray] = defaultdict(bytearray)
        self._instance_numbers: dict[str, int] = {}
        self._seed_numbers: dict[int, int] = {}
        # The first line of each configuration.
        self._examples: dict[str, Line] = {}
        self._labels: dict[str, str] = {}
        self._releases: set[str] = set()
        self._needing_no_solver: set[int] = set()
        self._without_solver_time = 0

    def add(self, line: Line) -> None:
        solver = _Solver(configuration_key(line), solver_version(line))
        self._examples.setdefault(solver.configuration, line)
        if line["label"]:
            self._labels[solver.configuration] = line["label"]
        machine = _described(line["machine"])
        limits = line["timeout"], line["memory"], line["max_solutions"]
        conditions = Conditions(*limits, machine if self.view.by_machine else "")
        self._runs[solver, conditions] += np.array(self._run(line), RUN).tobytes()
        self.verdicts.add(line, line["label"] or _plain_name(line, _is_superseded(line)))
        self.versions[_described(line["versions"])] = None
        if line["machine"]:
            self.machines[machine] = str(line["machine"].get("host") or "")
        self._releases.add(f"{line['versions'].get('shikaku-sat')}, {line['versions'].get('core', 'interpreted')}")

    def _run(self, line: Line) -> tuple[float, ...]:
        instance = self._instance_numbers.setdefault(line["hash"], len(self.facts))
        if instance == len(self.facts):
            self.facts.append(_facts(line))
        elif line["rows"] and "family" not in self.facts[instance].parameters:
            self._complete_facts(instance, line)
        if not _solver_ran(line):
            self._needing_no_solver.add(instance)
        outcome = _outcome(line)
        score = self._seconds(line) if outcome is Outcome.SOLVED else 2 * line["timeout"]
        sizes = (-1 if line[key] is None else line[key] for key in ("variables", "constraints"))
        seed = self._seed_numbers.setdefault(line["seed"], len(self._seed_numbers))
        return instance, seed, outcome, score, *sizes

    def _complete_facts(self, instance: int, line: Line) -> None:
        known = self.facts[instance]
        if line["parameters"] or not known.parameters:
            self.facts[instance] = _facts(line) if line["set"] else known._replace(parameters=_facts(line).parameters)

    def _seconds(self, line: Line) -> float:
        if self.view.time == SOLVER:
            if line["solver_seconds"] is not None:
                return float(line["solver_seconds"])
            self._without_solver_time += 1
        return float(line["seconds"])

    def finish(self) -> None:
        self._make_series()
        self._drop_what_no_solver_saw()
        self._drop_repeats()
        self._compare_coverage()
        self.series = [each for each in self.series if len(each)]
        self._warn_of_mixtures()

    def _make_series(self) -> None:
        """Each gets the shortest name that tells it from the others."""
        solvers = dict.fromkeys(solver for solver, _ in self._runs)
        plain_names = _plain_names(self._examples)
        labels = plain_names | self._labels | dict(self.view.labels)
        label_uses = Counter(labels[key] for key in plain_names)
        versions = Counter(solver.configuration for solver in solvers)
        self.suffixes = _suffixes(list(dict.fromkeys(conditions for _, conditions in self._runs)), self.machines)
        for (solver, conditions), runs in self._runs.items():
            name = labels[solver.configuration]
            if label_uses[name] > 1:
                name += f" ({plain_names[solver.configuration]})"
            if versions[solver.configuration] > 1:
                name += f" [{solver.version or 'unknown version'}]"
            self.series.append(Series(name + self.suffixes[conditions], conditions, np.frombuffer(runs, RUN)))
        for key, count in versions.items():
            if count > 1:
                self.warnings.append(f"{labels[key]} ran as {count} versions of its solver, which are shown apart")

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
        limits = {conditions._replace(machine="") for conditions in self.suffixes}
        doubts = {
            "the runs were made under different limits, and are shown apart": len(limits) > 1,
            "an instance changed between runs; each version counts as an instance": (
                len({each.name for each in self.facts}) < len(self.facts)
            ),
            f"the runs come from {len(self.machines)} machines": len(self.machines) > 1 and not self.view.by_machine,
            "the runs come from different releases or builds of shikaku-sat": len(self._releases) > 1,
            f"the solver's own time is missing from {plural(self._without_solver_time, 'older run')}, "
            "so their whole time stands in": self._without_solver_time > 0,
        }
        self.warnings += [text for text, is_so in doubts.items() if is_so]


def _suffixes(all_conditions: list[Conditions], hosts: Mapping[str, str]) -> dict[Conditions, str]:
    """For each, words for whatever differs between them."""
    machines = {each.machine for each in all_conditions}
    machines_by_host = Counter(hosts.values())
    limits_differ = len({(each.timeout, each.memory) for each in all_conditions}) > 1
    tasks_differ = len({each.max_solutions for each in all_conditions}) > 1
    suffixes = {}
    for each in all_conditions:
        words = [f"{each.timeout:g} s, {each.memory} MiB"] if limits_differ else []
        if tasks_differ:
            words.append(f"up to {plural(each.max_solutions, 'solution')}" if each.max_solutions else "all solutions")
        if len(machines) > 1:
            host = hosts.get(each.machine)
            words.append(host if host and machines_by_host[host] == 1 else each.machine)
        suffixes[each] = f" [{', '.join(words)}]" if words else ""
    return suffixes


def _plain_names(examples: Mapping[str, Line]) -> dict[str, str]:
    """An encoding's version is shown where the results have several, and where an earlier one was asked for."""
    versions = Counter(name for name, _ in {(line["encoding"], encoder_version(line)) for line in examples.values()})
    return {
        key: _plain_name(line, versions[line["encoding"]] > 1 or _is_superseded(line)) for key, line in examples.items()
    }


def _is_superseded(line: Line) -> bool:
    version = line["encoder_version"]
    return bool(version) and any(each.name == line["encoding"] and each.version > version for each in ENCODERS.built_in)


def _plain_name(line: Line, with_version: bool) -> str:
    if line["encoding"] == AUTO:
        return str(line["backend"])
    options = " ".join(f"{name}={value}" for name, value in line["options"].items())
    encoding = f"{line['encoding']}@{encoder_version(line)}" if with_version else line["encoding"]
    parts = (line["backend"], encoding, line["cardinality"], "presolve" if line["presolve"] else None, options)
    return " / ".join(filter(None, parts))


def _facts(line: Line) -> Facts:
    name, parameters = line["instance"], dict(line["parameters"])
    if line["rows"] and line["cols"]:
        parameters |= {key: line[key] for key in ("rows", "cols", "clues")} | {"cells": line["rows"] * line["cols"]}
    # Results travel between systems, and must be grouped alike on each.
    parent = posixpath.dirname(name.replace("\\", "/"))
    folder = "links/" if "://" in name else posixpath.join(posixpath.normpath(parent), "")
    return Facts(name, line["set"] or folder, parameters)


def _solver_ran(line: Line) -> bool:
    # The first release did not say, but made no formula for a named backend only when the clue sum was wrong.
    skipped = line["status"] == Status.UNSOLVABLE and line["variables"] is None and line["backend"] != AUTO
    return bool(line.get("solver_ran", not skipped))


def _outcome(line: Line) -> Outcome:
    if line["cause"] is None:
        return Outcome.SOLVED
    return {Cause.TIMEOUT: Outcome.TIMEOUT, Cause.MEMORY: Outcome.MEMORY}.get(line["cause"], Outcome.ERROR)


def _described(facts: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}: {value}" for key, value in facts.items() if value)
