"""From the lines of results files to series that can be compared, with a warning wherever they may not be."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shikaku_sat.bench.report.series import (
    RUN,
    SIZES,
    Conditions,
    Ending,
    Series,
    backend_names,
    is_superseded,
    levels_of,
    plain_name,
    shows_version,
    suffixes_for,
    with_program,
)
from shikaku_sat.bench.results.instances import folder_of
from shikaku_sat.bench.results.lines import (
    TIME,
    TOTAL,
    Line,
    code_version,
    configuration_key,
    find_measure,
    read_results,
)
from shikaku_sat.bench.results.verdicts import Claim, Route, Trust, Verdicts, as_it_claimed
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.errors import Cause, InputError
from shikaku_sat.puzzle.model import plural
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.solving.options import AUTO, PORTFOLIO
from shikaku_sat.solving.result import Status

# What an array of runs can hold.
_GREATEST_COUNT = 2**31 - 1
_OUR_ENCODINGS = {AUTO, *(each.name for each in ENCODERS.built_in)}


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
    # What the runs, their checks and any manifest have found out.
    answer: Claim = Claim(0, complete=False)
    trust: Trust = Trust.CONFIRMED

    @property
    def is_solvable(self) -> bool | None:
        return True if self.answer.solutions else False if self.answer.complete else None


class _Solver(NamedTuple):
    configuration: str
    version: str


_Runs = Mapping[tuple[_Solver, Conditions], NDArray[Any]]


class Gathered:
    """Add lines, then call `finish`."""

    def __init__(self, view: View) -> None:
        self.view, self.measure = view, find_measure(view.time, view.by)
        self.facts: list[Facts] = []
        self.series: list[Series] = []
        self.disqualified: list[Series] = []
        self.warnings: list[str] = []
        self.verdicts = Verdicts(view.known)
        # The id of each, by its description.
        self.machines: dict[str, str] = {}
        self.versions: dict[str, None] = {}
        # What each set of conditions adds to the names of its series.
        self.suffixes: dict[Conditions, str] = {}
        # The bytes of each series' array, which take a fifth of the memory that tuples would.
        self._runs: dict[tuple[_Solver, Conditions], bytearray] = defaultdict(bytearray)
        # By the puzzle's hash.
        self.instance_numbers: dict[str, int] = {}
        # For each name of a folder, a number for each of the different folders that have it.
        self._origins: dict[str, dict[str, int]] = defaultdict(dict)
        self.seed_numbers: dict[int, int] = {}
        # The first line of each solver, or the first that names its program.
        self._examples: dict[_Solver, Line] = {}
        self._labels: dict[str, str] = {}
        self._releases: set[str] = set()
        self._needing_no_solver: set[int] = set()
        self._with_whole_time = 0
        self._without_counts: set[str] = set()

    def add(self, line: Line) -> None:
        if line["recheck"]:
            self.verdicts.add_check(line)
            return
        line = as_it_claimed(line)
        solver = _Solver(configuration_key(line), code_version(line))
        example = self._examples.setdefault(solver, line)
        if line["versions"].get("program") and not example["versions"].get("program"):
            self._examples[solver] = line
        if line["label"]:
            self._labels[solver.configuration] = line["label"]
        machine = _described(line["machine"])
        limits = line["timeout"], line["memory"], line["max_solutions"]
        conditions = Conditions(*limits, line["scramble"], machine if self.view.by_machine else "")
        self._runs[solver, conditions] += np.array(self._run(line), RUN).tobytes()
        (backend,) = backend_names([line])
        name = with_program(line["label"], line, backend) if line["label"] else None
        self.verdicts.add_run(line, name or plain_name(line, backend, is_superseded(line)), solver)
        self.versions[_described(line["versions"])] = None
        if line["machine"]:
            self.machines[machine] = str(line["machine"].get("id") or "")
        self._releases.add(f"{line['versions'].get('shikaku-sat')}, {line['versions'].get('core', 'interpreted')}")

    def _run(self, line: Line) -> tuple[float, ...]:
        instance = self.instance_numbers.setdefault(line["hash"], len(self.facts))
        if instance == len(self.facts):
            self.facts.append(self._facts(line))
        elif line["rows"] and "family" not in self.facts[instance].parameters:
            self._complete_facts(instance, line)
        if not _solver_ran(line):
            self._needing_no_solver.add(instance)
        outcome, claim = _outcome(line), Claim.of_fields(line)
        counts = {"claimed": claim.solutions if claim.complete else None, **{key: line[key] for key in SIZES}}
        trivial = (line["trivial"] or {}).get(self.measure.field)
        times = {
            "trivial": trivial,
            "passing": self._passing(line),
            "seconds": line["seconds"],
            "solver_seconds": line["solver_seconds"],
        }
        fields = {
            "instance": instance,
            "seed": self.seed_numbers.setdefault(line["seed"], len(self.seed_numbers)),
            "outcome": outcome,
            "score": self._score(line) if outcome is Ending.SOLVED else 0.0,
            "doubted": _has_a_plugin(line) and not line["verified"],
            "unconfirmed": False,
            **{name: np.nan if time is None else time for name, time in times.items()},
            **{name: -1 if count is None else max(-1, min(count, _GREATEST_COUNT)) for name, count in counts.items()},
        }
        return tuple(fields[name] for name in RUN.names or ())

    def _passing(self, line: Line) -> float:
        """What a solver program would take over a formula of this size that needs no search."""
        per_term = (line["per_term"] or {}).get(self.measure.field, 0)
        return float(per_term * (line["literals"] or line["constraints"] or 0))

    def _facts(self, line: Line) -> Facts:
        name, parameters = line["instance"], dict(line["parameters"])
        if line["rows"] and line["cols"]:
            parameters |= {key: line[key] for key in ("rows", "cols", "clues")} | {"cells": line["rows"] * line["cols"]}
        folder = folder_of(name)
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
        runs = {key: np.frombuffer(data, RUN) for key, data in self._runs.items()}
        disqualified = self._find_wrong_runs(runs)
        self._find_unconfirmed_runs(runs, disqualified)
        self._make_series(runs, disqualified)
        self._score_failures()
        self._drop_what_no_solver_saw()
        self._drop_repeats()
        self._set_the_disqualified_apart()
        self._compare_coverage()
        self.series = [each for each in self.series if len(each)]
        self._warn_of_unconfirmed_runs()
        self._warn_of_mixtures()

    def _find_wrong_runs(self, all_runs: _Runs) -> set[_Solver]:
        """A run is also wrong if it missed a solution that any other has found. This gives whose they are."""
        least = np.array([min(self.verdicts.least_solutions(each), _GREATEST_COUNT) for each in self.instance_numbers])
        for runs in all_runs.values():
            runs["outcome"][(runs["claimed"] >= 0) & (runs["claimed"] < least[runs["instance"]])] = Ending.WRONG
        return {solver for (solver, _), runs in all_runs.items() if (runs["outcome"] == Ending.WRONG).any()}

    def _find_unconfirmed_runs(self, all_runs: _Runs, disqualified: set[_Solver]) -> None:
        """It also gives each instance its answer."""
        hashes = list(self.instance_numbers)
        least = list(map(self.verdicts.least_solutions, hashes))
        routes = [self.verdicts.routes_to(*each, disqualified) for each in zip(hashes, least, strict=True)]
        credited: set[int] = set()
        confirmed: set[int] = set()
        for (solver, _), runs in all_runs.items():
            own = {Route(self._examples[solver]["backend"], self._examples[solver]["encoding"])}
            is_claim = (runs["claimed"] >= 0) & (runs["outcome"] == Ending.SOLVED)
            # A plugin is no route of ours, even if it runs under the names of one.
            claims = zip(runs["instance"][is_claim], runs["doubted"][is_claim], strict=True)
            runs["unconfirmed"][is_claim] = [
                not (routes[each] if is_doubted else routes[each] - own) for each, is_doubted in claims
            ]
            runs["outcome"][runs["unconfirmed"] & runs["doubted"]] = Ending.NOT_CREDITED
            if solver not in disqualified:
                credited.update(runs["instance"][is_claim & (runs["outcome"] == Ending.SOLVED)].tolist())
                confirmed.update(runs["instance"][is_claim & ~runs["unconfirmed"]].tolist())
        for instance, facts in enumerate(self.facts):
            answer = Claim(least[instance], complete=bool(routes[instance]) or instance in credited)
            trust = Trust.CONFIRMED
            if instance in credited and instance not in confirmed:
                trust = Trust.UNCONFIRMED if routes[instance] else Trust.HEARSAY
            self.facts[instance] = facts._replace(answer=answer, trust=trust)

    def _make_series(self, all_runs: _Runs, disqualified: set[_Solver]) -> None:
        """Each gets the shortest name that tells it from the others."""
        examples, labels = self._examples, self._labels | dict(self.view.labels)
        with_version = shows_version({solver.configuration: line for solver, line in examples.items()})
        backends = dict(zip(examples, backend_names(list(examples.values())), strict=True))
        plain, names, aliases = {}, {}, {}
        for solver, line in examples.items():
            label = labels.get(solver.configuration)
            plain[solver] = plain_name(line, backends[solver], with_version[solver.configuration])
            names[solver] = with_program(label, line, backends[solver]) if label else plain[solver]
            aliases[solver] = label or plain_name(line, line["backend"], with_version[solver.configuration])
        kept = {key: runs for key, runs in all_runs.items() if key[0].configuration not in self._without_counts}
        self.suffixes = suffixes_for(list(dict.fromkeys(conditions for _, conditions in kept)), self.machines)
        for (solver, conditions), runs in kept.items():
            name = names[solver] + self._what_tells_apart(solver, names, plain) + self.suffixes[conditions]
            levels = levels_of(examples[solver], backends[solver], with_version[solver.configuration])
            is_out = solver in disqualified
            self.series.append(Series(name, conditions, runs, conditions.timeout, levels, aliases[solver], is_out))
        versions = Counter(solver.configuration for solver in examples)
        name_of = {solver.configuration: name for solver, name in names.items()}
        for key, count in versions.items():
            if count > 1:
                self.warnings.append(f"{name_of[key]} ran as {count} versions of its solver or plugin, shown apart")
        if self._without_counts:
            left_out = ", ".join(sorted(name_of[key] for key in self._without_counts))
            self.warnings.append(f"leaving out {left_out}, whose work is not counted in {self.measure.unit}")

    def _what_tells_apart(self, solver: _Solver, names: Mapping[_Solver, str], plain: Mapping[_Solver, str]) -> str:
        namesakes = [other for other in names if other != solver and names[other] == names[solver]]
        words = f" ({plain[solver]})" if any(other.configuration != solver.configuration for other in namesakes) else ""
        versions = [other for other in namesakes if other.configuration == solver.configuration]
        if not versions:
            return words
        printed, *others = (self._examples[each]["versions"].get("program") for each in (solver, *versions))
        return f"{words} [{printed if printed and printed not in others else solver.version or 'unknown version'}]"

    def _score_failures(self) -> None:
        rivals = (series for series in self.series if not series.is_disqualified)
        solved = (series.runs["score"][series.runs["outcome"] == Ending.SOLVED] for series in rivals)
        highest = max((float(scores.max(initial=0)) for scores in solved), default=0.0)
        for series in self.series:
            if not self.measure.is_time:
                series.limit = max(highest, self.measure.least)
            series.runs["score"][series.runs["outcome"] != Ending.SOLVED] = 2 * series.limit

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

    def _set_the_disqualified_apart(self) -> None:
        self.disqualified = [each for each in self.series if each.is_disqualified and len(each)]
        self.series = [each for each in self.series if not each.is_disqualified]
        if names := ", ".join(each.name for each in self.disqualified):
            self.warnings.append(f"disqualified for a wrong verdict, and so in no test, effect or plot: {names}")

    def _warn_of_unconfirmed_runs(self) -> None:
        counts = {each.name: int(each.runs["unconfirmed"].sum()) for each in self.series}
        if total := sum(counts.values()):
            names = ", ".join(name for name, count in counts.items() if count)
            self.warnings.append(
                f"no independent verdict came in time for {plural(total, 'verdict')} that there is no other solution, "
                f"of {names}; those count as solved, unless they are a plugin's; try a longer --check-timeout"
            )

    def _compare_coverage(self) -> None:
        compared = []
        for conditions in self.suffixes:
            if not (rivals := [each for each in self.series if each.conditions == conditions]):
                continue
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


def gather(paths: Sequence[StrPath], view: View) -> Gathered:
    gathered = Gathered(view)
    for path in paths:
        is_empty = True
        for line in read_results(path):
            gathered.add(line)
            is_empty = False
        if is_empty:
            raise InputError(f"{path}: it holds no results")
    gathered.finish()
    return gathered


def _solver_ran(line: Line) -> bool:
    # A line of format version 1 may not say. For a named backend, it lacks a formula only if the clue sum is wrong.
    skipped = line["status"] == Status.UNSOLVABLE and line["variables"] is None and line["backend"] != AUTO
    return bool(line.get("solver_ran", not skipped))


def _has_a_plugin(line: Line) -> bool:
    # A line of format version 1 has no hash of its plugins.
    return bool(line["versions"].get("plugins")) or line["encoding"] not in _OUR_ENCODINGS


def _outcome(line: Line) -> Ending:
    if line["wrong"]:
        return Ending.WRONG
    if line["cause"] is None:
        return Ending.SOLVED
    return {Cause.TIMEOUT: Ending.TIMEOUT, Cause.MEMORY: Ending.MEMORY}.get(line["cause"], Ending.ERROR)


def _described(facts: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}: {value}" for key, value in facts.items() if value)
