"""The one blocking-clause loop, for every encoder and backend."""

from collections.abc import Sequence
from contextlib import closing
from time import perf_counter
from typing import Self

from shikaku_sat.backends.base import Attempt, Backend
from shikaku_sat.encoders.base import Encoding
from shikaku_sat.errors import WrongAnswerError
from shikaku_sat.formula.model import literals_in, not_all_of
from shikaku_sat.formula.terms import Model
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.runtime.stages import side_stage
from shikaku_sat.solving.building import build, disguised
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.stats import Stats, Tilings


class LoadedFormula:
    """A puzzle's formula in a solver, and the tilings that have been blocked in it."""

    def __init__(self, encoding: Encoding, backend: Backend, stats: Stats) -> None:
        formula, self.projection = encoding
        self._backend, self.stats = backend, stats
        self.variables = formula.variables
        started = perf_counter()
        with side_stage("loading the formula"):
            self.session = backend.start(formula)
        stats.add(load_seconds=perf_counter() - started)
        # An incremental solver needs it no more.
        self._to_reload = None if backend.incremental else formula
        self.blocked: set[Tiling] = set()
        # The session's own totals, as far as `stats` has them.
        self._counted: dict[str, float] = {}

    @classmethod
    def of(cls, puzzle: Puzzle, candidates: Candidates | None, plan: Plan, stats: Stats) -> Self:
        """The candidates are by default the recipe's."""
        return cls(timed_build(puzzle, candidates, plan, stats), plan.backend, stats)

    @property
    def conflicts(self) -> int:
        return int(self._counted.get("conflicts", 0))

    def next_tiling(self) -> Tiling | None:
        started = perf_counter()
        model = self.session.solve()
        self._count(perf_counter() - started)
        return None if model is None else self.decode(model)

    def attempt(self, assumptions: Sequence[int], conflicts: int | None = None) -> Attempt:
        assert (self._backend.budgets or conflicts is None) and (self._backend.assumptions or not assumptions)
        started = perf_counter()
        attempt = self.session.attempt(assumptions, conflicts)
        self._count(perf_counter() - started)
        return attempt

    def decode(self, model: Model) -> Tiling:
        try:
            tiling = tuple(self.projection.decode(model))
        except IndexError:
            raise WrongAnswerError(
                f"backend {self._backend.name} gave {len(model)} values for {self.variables} variables"
            ) from None
        if tiling in self.blocked:
            raise WrongAnswerError(f"backend {self._backend.name} gave a solution that was already excluded")
        return tiling

    def block(self, tiling: Tiling) -> None:
        self.blocked.add(tiling)
        values = self.projection.values(tiling)
        started = perf_counter()
        if self._to_reload is None:
            self.session.exclude(values)
        else:
            self._to_reload.add_clause(not_all_of(self._to_reload, values))
            self.session.close()
            self.session, self._counted = self._backend.start(self._to_reload), {}
        self.stats.add(load_seconds=perf_counter() - started)

    def tilings(self) -> Tilings:
        """Every one, and then it closes."""
        with closing(self):
            while (tiling := self.next_tiling()) is not None:
                yield tiling
                self.block(tiling)

    def _count(self, call_seconds: float) -> None:
        """A session that does more in a call than search, such as parsing a model, gives its own `solver_seconds`."""
        totals = self.session.statistics()
        if "solver_seconds" not in totals:
            self.stats.add(solver_seconds=call_seconds)
        for key, total in totals.items():
            self.stats[key] = self.stats.get(key, 0) + total - self._counted.get(key, 0)
            self._counted[key] = total

    def close(self) -> None:
        self.session.close()


def timed_build(puzzle: Puzzle, candidates: Candidates | None, plan: Plan, stats: Stats) -> Encoding:
    recipe, started = plan.recipe, perf_counter()
    is_disguised = recipe.seed or recipe.scramble
    encoding = build(puzzle, recipe._replace(seed=0, scramble=False) if is_disguised else recipe, candidates)
    stats.add(**encoding.formula.size(), encode_seconds=perf_counter() - started)
    if is_disguised:
        with stats.scrambling():
            encoding = disguised(puzzle, recipe, encoding)
    if (literals := literals_in(encoding.formula)) is not None:
        stats.add(literals=literals)
    if stats.on_encoded:
        stats.on_encoded(dict(stats))
    return encoding


def by_blocking(puzzle: Puzzle, candidates: Candidates | None, plan: Plan, stats: Stats) -> Tilings:
    """Every tiling from `candidates`, which are by default the recipe's."""
    yield from LoadedFormula.of(puzzle, candidates, plan, stats).tilings()
