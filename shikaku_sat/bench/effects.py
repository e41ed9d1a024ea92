"""The effect of each factor of a bench: how the score changes when only that factor does.

Scores span orders of magnitude, so an effect is a ratio: the geometric mean over pairs of runs that
differ in nothing else.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shikaku_sat.bench.series import Series
from shikaku_sat.bench.uncertainty import allowance, holm, interval_of_mean, p_of_excess


class Effect(NamedTuple):
    factor: str
    level: str
    # The best level that it can be compared with.
    against: str
    instances: int
    # Above 1 if `level` is the worse. The next two are its 95% confidence interval.
    ratio: float
    low: float | None
    high: float | None
    # With Holm's correction over the effects. None for the seed, whose two levels are chosen as the extremes.
    p_holm: float | None


def effects(rivals: Sequence[Series], seeds: Sequence[int], least: float) -> list[Effect]:
    """`seeds` are by their numbers in the runs. `least` stands in for a smaller score."""
    found = [effect for factor in rivals[0].levels for effect in _effects_of(factor, rivals, least)]
    corrected = holm([effect.p_holm or 1.0 for effect in found])
    found = [effect._replace(p_holm=p) for effect, p in zip(found, corrected, strict=True)]
    return found + list(_effect_of_seed(rivals, seeds, least))


def _effects_of(factor: str, rivals: Sequence[Series], least: float) -> Iterator[Effect]:
    by_level: dict[str, list[Series]] = {}
    for series in rivals:
        if (level := series.levels[factor]) is not None:
            by_level.setdefault(level, []).append(series)
    levels = sorted(by_level, key=lambda level: _mean_logarithm(by_level[level], least))
    for rank, level in enumerate(levels):
        for better in levels[:rank]:
            pairs = [pair for pair in product(by_level[level], by_level[better]) if _differ_only_in(factor, *pair)]
            if effect := _effect(factor, level, better, pairs, least):
                yield effect
                break


def _differ_only_in(factor: str, one: Series, other: Series) -> bool:
    return all(
        name == factor or level == other.levels[name] or None in (level, other.levels[name])
        for name, level in one.levels.items()
    )


def _effect_of_seed(rivals: Sequence[Series], seeds: Sequence[int], least: float) -> Iterator[Effect]:
    """The worst seed against the best, to show how much of any other effect could be luck."""
    by_seed: dict[int, list[Series]] = {}
    for series, number in product(rivals, range(len(seeds))):
        own = series.only(series.runs["seed"] == number)
        # Runs are paired by their instance and their seed.
        own.runs["seed"] = 0
        by_seed.setdefault(number, []).append(own)
    used = [number for number, own in by_seed.items() if any(map(len, own))]
    used.sort(key=lambda number: _mean_logarithm(by_seed[number], least))
    if len(used) > 1:
        best, worst = used[0], used[-1]
        pairs = zip(by_seed[worst], by_seed[best], strict=True)
        if effect := _effect("seed", str(seeds[worst]), str(seeds[best]), pairs, least):
            yield effect._replace(p_holm=None)


def _effect(
    factor: str, level: str, against: str, pairs: Iterable[tuple[Series, Series]], least: float
) -> Effect | None:
    """Its p is not yet corrected."""
    instances, differences, unexplained, lowest, highest = [], [], [], 0.0, 0.0
    for one, other in pairs:
        _, ours, theirs = np.intersect1d(one.ids(), other.ids(), return_indices=True)
        instances.append(one.runs["instance"][ours])
        better = _logarithms(other, least)[theirs]
        differences.append(_logarithms(one, least)[ours] - better)
        if len(ours):
            # The most extreme instance to allow for is a typical one on which either runs out of time.
            lowest = min(lowest, _logarithms(one, least)[ours].mean() - np.log(2 * other.limit))
            highest = max(highest, np.log(2 * one.limit) - better.mean())
        # The better one is charged for the other's cost of starting.
        unexplained.append(
            _logarithms(one, least)[ours]
            - np.log(np.maximum(other.runs["score"][theirs] + allowance(other, one), least))
        )
    if not any(map(len, instances)):
        return None
    _, instance_of_pair = np.unique(np.concatenate(instances), return_inverse=True)
    means, excess = (
        np.bincount(instance_of_pair, np.concatenate(each)) / np.bincount(instance_of_pair)
        for each in (differences, unexplained)
    )
    ends = interval_of_mean(means, np.ones(len(means)), min(lowest, means.min()), max(highest, means.max()))
    low, high = (None if end is None else float(np.exp(end)) for end in ends)
    return Effect(factor, level, against, len(means), float(np.exp(means.mean())), low, high, p_of_excess(excess))


def _logarithms(series: Series, least: float) -> NDArray[Any]:
    return np.asarray(np.log(np.maximum(series.runs["score"], least)))


def _mean_logarithm(all_series: Sequence[Series], least: float) -> float:
    return float(np.concatenate([_logarithms(series, least) for series in all_series]).mean())
