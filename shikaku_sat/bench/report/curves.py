"""Effort, and the share of instances that are solvable, against the board's size or another of their parameters."""

from collections.abc import Sequence
from statistics import quantiles
from typing import NamedTuple

from shikaku_sat.bench.report.gather import Facts
from shikaku_sat.bench.report.series import Ending, Series
from shikaku_sat.errors import UsageError, unknown_name

SIZE = "cells"
# Every instance has these, and they go together. The rest of its parameters were chosen by a sweep.
_OF_SIZE = (SIZE, "rows", "cols", "clues")
_NOT_SWEPT = (*_OF_SIZE, "family", "seed")


class Point(NamedTuple):
    x: float
    runs: int
    solved: int
    # The quartiles of the scores, in which an unsolved run is twice the limit.
    lower: float
    median: float
    upper: float


class Curve(NamedTuple):
    parameter: str
    # A set, and the values of its other parameters.
    instances: str
    configuration: str
    points: list[Point]


class Share(NamedTuple):
    x: float
    instances: int
    # The rest of the instances are undecided.
    solvable: int
    unsolvable: int


class Transition(NamedTuple):
    """How a kind of instance goes from solvable to unsolvable."""

    parameter: str
    instances: str
    points: list[Share]


def numeric_parameters(facts: Sequence[Facts]) -> list[str]:
    names = (name for each in facts for name, value in each.parameters.items() if type(value) in (int, float))
    return list(dict.fromkeys(names))


def parameters_to_plot(facts: list[Facts], against: Sequence[str]) -> list[str]:
    known = numeric_parameters(facts)
    for name in against:
        if not known:
            raise UsageError("these results record no sizes or parameters to plot against")
        if name not in known:
            raise unknown_name("parameter", name, known)
    return list(dict.fromkeys([SIZE, *(name for name in known if name not in _NOT_SWEPT), *against]))


def curves(ranked: Sequence[Series], facts: Sequence[Facts], parameter: str) -> list[Curve]:
    """One for each configuration on each kind of instance within which `parameter` varies."""
    place_of = _places(facts, parameter)
    by_kind: dict[str, list[Curve]] = {kind: [] for kind, _ in place_of.values()}
    for series in ranked:
        places = series.split(place_of)
        points: dict[str, list[Point]] = {}
        for kind, x in sorted(places):
            points.setdefault(kind, []).append(_point(x, places[kind, x]))
        for kind, own in points.items():
            if len(own) > 1:
                by_kind[kind].append(Curve(parameter, kind, series.name, own))
    return [curve for own in by_kind.values() for curve in own]


def transitions(facts: Sequence[Facts], parameter: str) -> list[Transition]:
    """One for each kind of generated instance that has both verdicts, and within which `parameter` varies."""
    verdicts: dict[str, dict[float, list[bool | None]]] = {}
    for instance, (kind, x) in _places(facts, parameter).items():
        if "family" in facts[instance].parameters:
            verdicts.setdefault(kind, {}).setdefault(x, []).append(facts[instance].is_solvable)
    found = []
    for kind, by_x in verdicts.items():
        points = [Share(x, len(own), own.count(True), own.count(False)) for x, own in sorted(by_x.items())]
        if len(points) > 1 and any(each.solvable for each in points) and any(each.unsolvable for each in points):
            found.append(Transition(parameter, kind, points))
    return found


def _places(facts: Sequence[Facts], parameter: str) -> dict[int, tuple[str, float]]:
    """For each instance that has the parameter, its kind and that value."""
    return {
        instance: (_kind(each, parameter), each.parameters[parameter])
        for instance, each in enumerate(facts)
        if type(each.parameters.get(parameter)) in (int, float)
    }


def _kind(facts: Facts, parameter: str) -> str:
    """The same for instances that differ only in `parameter` and their seed."""
    known = facts.parameters
    words = [facts.group]
    if parameter not in _OF_SIZE and "rows" in known:
        words.append(f"{known['rows']}x{known['cols']}")
    for name, value in known.items():
        if name != parameter and name not in _NOT_SWEPT:
            words.append((name if value else f"not {name}") if isinstance(value, bool) else f"{name} {value}")
    return ", ".join(words)


def _point(x: float, runs: Series) -> Point:
    scores = runs.column("score")
    lower, middle, upper = quantiles(scores, method="inclusive") if len(scores) > 1 else scores * 3
    return Point(x, len(runs), runs.column("outcome").count(Ending.SOLVED), lower, middle, upper)
