"""How far a ranking can be trusted, and how the score changes when only one factor of a bench does.

The instance is the unit throughout. Runs on one instance under several seeds resemble each other, so
taking each for an observation would claim far too much.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shikaku_sat.bench.report.series import Series

LEVEL = 0.05
# These put an interval's ends, and a p-value near the level, within a few percent of their true values.
_RESAMPLES = 2_000
_SIGN_FLIPS = 20_000
# Random numbers drawn at a time, to keep the memory flat.
_BATCH = 200_000
# Trivial puzzles are timed only a few times, and no real one is quite as easy, so their costs are taken twice over.
_TRIVIAL_MARGIN = 2


class Spread(NamedTuple):
    """Of one row's PAR-2."""

    # Its 95% confidence interval; None with one instance.
    par2_low: float | None
    par2_high: float | None
    # The best and the worst that it is under one seed; None with one seed.
    best_seed: float | None
    worst_seed: float | None


class Comparison(NamedTuple):
    """Two configurations, on the instances that both ran."""

    better: str
    worse: str
    instances: int
    # On how many the better one has the lower score, and the higher.
    wins: int
    losses: int
    # The mean of the worse one's score minus the better one's.
    difference: float
    # The part of that which their costs on a trivial puzzle explain. Only the rest is tested.
    allowance: float
    p: float
    # With Holm's correction for all the pairs that are tested.
    p_holm: float
    significant: bool


def spread(series: Series) -> Spread:
    by_seed = par2_by_seed(series)
    best, worst = (min(by_seed), max(by_seed)) if len(by_seed) > 1 else (None, None)
    low, high = _interval(series)
    return Spread(low, high, best, worst)


def par2_by_seed(series: Series) -> list[float]:
    return list(map(fmean, series.scores_by("seed").values()))


def _interval(series: Series) -> tuple[float, float] | tuple[None, None]:
    _, instance_of_run = np.unique(series.runs["instance"], return_inverse=True)
    totals, runs = np.bincount(instance_of_run, series.runs["score"]), np.bincount(instance_of_run)
    return interval_of_mean(totals, runs, 0, max(2 * series.limit, series.runs["score"].max()))


def interval_of_mean(
    totals: NDArray[Any], runs: NDArray[Any], least: float, most: float
) -> tuple[float, float] | tuple[None, None]:
    """Over instances, each with its total and its number of runs. A run's score lies between `least` and `most`.

    This is Gaffke's bound. It gives the instances random weights, as the Bayesian bootstrap does, and adds one instance
    with the most extreme score. A plain bootstrap sees no timeout if the sample has none, and is then far too narrow.
    """
    if len(runs) < 2:
        return None, None
    rng, lows, highs = np.random.default_rng(0), [], []
    for count in _batches(_RESAMPLES, len(runs)):
        weights, extra = rng.standard_exponential((count, len(runs))), rng.standard_exponential(count) * runs.mean()
        total, weight = weights @ totals, weights @ runs + extra
        lows.append((total + extra * least) / weight)
        highs.append((total + extra * most) / weight)
    return float(np.quantile(np.concatenate(lows), LEVEL / 2)), float(np.quantile(np.concatenate(highs), 1 - LEVEL / 2))


def _batches(total: int, numbers_each: int) -> list[int]:
    size = max(1, _BATCH // numbers_each)
    return [min(size, total - start) for start in range(0, total, size)]


def compare(rivals: Iterable[Sequence[Series]]) -> list[Comparison]:
    """Each pair has the better one first."""
    pairs = [(better, worse, _differences(better, worse)) for better, worse in rivals]
    p_values = [p_of_excess(differences - allowance(better, worse)) for better, worse, differences in pairs]
    comparisons = []
    for (better, worse, differences), p, corrected in zip(pairs, p_values, holm(p_values), strict=True):
        mean = float(differences.mean()) if len(differences) else 0.0
        wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
        found = len(differences), wins, losses, mean, allowance(better, worse)
        comparisons.append(Comparison(better.name, worse.name, *found, p, corrected, corrected < LEVEL))
    return comparisons


def allowance(better: Series, worse: Series) -> float:
    """How much of a run's difference may be only the cost of starting the worse one, and of passing it files."""
    if better.trivial is None or worse.trivial is None:
        return 0.0
    ours = better.trivial + float(better.runs["passing"].mean())
    theirs = worse.trivial + float(worse.runs["passing"].mean())
    return _TRIVIAL_MARGIN * max(0.0, theirs - ours)


def p_of_excess(differences: NDArray[np.float64]) -> float:
    """The p-value for a difference above 0. One that is below 0 is no evidence of that."""
    return sign_flip_test(differences) if differences.sum() > 0 else 1.0


def _differences(better: Series, worse: Series) -> NDArray[np.float64]:
    ours, theirs = better.scores_by("instance"), worse.scores_by("instance")
    return np.array([fmean(theirs[instance]) - fmean(ours[instance]) for instance in ours if instance in theirs])


def sign_flip_test(differences: NDArray[np.float64]) -> float:
    """The paired permutation test, two-sided: how often swapping the two on some instances gives as large a gap.

    Unlike Wilcoxon's, it tests the mean, which is what PAR-2 ranks by. It is exact where that is no more work.
    """
    differences = differences[differences != 0]
    size = len(differences)
    # The margin keeps rounding from hiding a tie.
    observed = abs(differences.sum()) * (1 - 1e-9)
    if 2**size <= _SIGN_FLIPS:
        swapped = np.arange(2**size)[:, None] >> np.arange(size) & 1
        return float(np.mean(np.abs((1 - 2 * swapped) @ differences) >= observed))
    rng, as_large = np.random.default_rng(0), 0
    for count in _batches(_SIGN_FLIPS, size):
        swapped = rng.integers(2, size=(count, size))
        as_large += int(np.sum(np.abs((1 - 2 * swapped) @ differences) >= observed))
    # The arrangement that was observed counts too, so p is never 0.
    return (as_large + 1) / (_SIGN_FLIPS + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected


class Effect(NamedTuple):
    """Scores span orders of magnitude, so it is a ratio: the geometric mean over runs that differ in nothing else."""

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
        worse, better = _logarithms(one, least)[ours], _logarithms(other, least)[theirs]
        differences.append(worse - better)
        if len(ours):
            # The most extreme instance to allow for is a typical one on which either runs out of time.
            lowest = min(lowest, worse.mean() - np.log(2 * other.limit))
            highest = max(highest, np.log(2 * one.limit) - better.mean())
        # The better one is charged for the other's cost of starting.
        charged = other.runs["score"][theirs] + allowance(other, one)
        unexplained.append(worse - np.log(np.maximum(charged, least)))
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
