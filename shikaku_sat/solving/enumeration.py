"""The one blocking-clause loop, for every encoder and backend."""

import gc
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

from shikaku_sat.deduction.presolve import presolve
from shikaku_sat.encoders.base import Encoding
from shikaku_sat.formula.cardinality import lowered
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.candidates import Candidates, find_candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.solving.plan import Plan, Recipe

Tiling = Sequence[Rectangle]
Tilings = Generator[Tiling, None, None]


class Stats(dict[str, float]):
    """Running totals over all the formulas of one job."""

    def add(self, **amounts: float) -> None:
        for key, amount in amounts.items():
            self[key] = self.get(key, 0) + amount

    def encoded(self) -> None:
        """Called when a formula is ready and its search is about to begin."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building millions of tuples makes Python's cycle collector rescan them all, and find nothing."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def recipe_candidates(puzzle: Puzzle, recipe: Recipe) -> Candidates:
    with collector_paused():
        if not recipe.presolve:
            return find_candidates(puzzle)
        presolved = presolve(puzzle)
        return presolved.candidates() if presolved else [[] for _ in puzzle.clues]


def build(puzzle: Puzzle, candidates: Candidates, recipe: Recipe, blocked: Iterable[Tiling] = ()) -> Encoding:
    with collector_paused():
        formula, projection = recipe.encoder.encode(puzzle, candidates)
        if isinstance(formula, BooleanFormula):
            assert recipe.cardinality
            formula = lowered(formula, recipe.cardinality)
    for tiling in blocked:
        formula.exclude(projection.values(tiling))
    return Encoding(formula.shuffled(recipe.seed) if recipe.seed else formula, projection)


def by_blocking(
    puzzle: Puzzle, candidates: Candidates | None, plan: Plan, stats: Stats, known: Iterable[Tiling] = ()
) -> Tilings:
    """Every tiling from `candidates` (by default, the recipe's) but the `known` ones."""
    started = perf_counter()
    if candidates is None:
        candidates = recipe_candidates(puzzle, plan.recipe)
    with collector_paused():
        formula, projection = build(puzzle, candidates, plan.recipe, known)
        stats.add(**formula.size(), encode_seconds=perf_counter() - started)
        stats.encoded()
        session = plan.backend.start(formula)
        # An incremental solver needs it no more, and freed now it costs the collector nothing.
        to_reload = None if plan.backend.incremental else formula
        del formula
    while True:
        with session:
            counted: Counter[str] = Counter()
            while True:
                model = session.solve()
                totals = session.statistics()
                stats.add(**{key: total - counted[key] for key, total in totals.items()})
                counted = Counter(totals)
                if model is None:
                    return
                tiling = projection.decode(model)
                yield tiling
                if to_reload is not None:
                    break
                session.exclude(projection.values(tiling))
        to_reload.exclude(projection.values(tiling))
        session = plan.backend.start(to_reload)
