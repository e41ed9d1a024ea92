"""One formula that is asked for tilings again and again, each time under other conditions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend
from shikaku_sat.encoders.base import Encoding
from shikaku_sat.errors import WrongAnswerError
from shikaku_sat.formula.model import Formula, Kind, as_boolean, each_of, not_all_of
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Tiling
from shikaku_sat.puzzle.rules import clue_in, placement_violation
from shikaku_sat.solving.blocking import LoadedFormula
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.stats import Stats, Tilings


class Condition(NamedTuple):
    rectangle: Rectangle
    # Otherwise it is forbidden.
    is_kept: bool


class Conditional(ABC):
    def __init__(self, puzzle: Puzzle, encoding: Encoding, backend: Backend) -> None:
        self._puzzle, self._encoding, self._backend = puzzle, encoding, backend
        # After a search that found nothing: some of its conditions, which are enough to rule out every tiling.
        self.at_fault: Sequence[Condition] = ()

    def tilings(self, conditions: Sequence[Condition], stats: Stats) -> Tilings:
        self.at_fault, seen = conditions, set()
        for tiling in self._search(conditions, stats):
            placed = set(tiling)
            if tiling in seen or any((rectangle in placed) != is_kept for rectangle, is_kept in conditions):
                raise WrongAnswerError(f"backend {self._backend.name} gave a solution that was ruled out")
            seen.add(tiling)
            yield tiling

    def close(self) -> None:  # noqa: B027
        """Free what the solver holds."""

    @abstractmethod
    def _search(self, conditions: Sequence[Condition], stats: Stats) -> Tilings: ...

    def _clauses(self, condition: Condition) -> list[list[Any]]:
        (formula, projection), (rectangle, is_kept) = self._encoding, condition
        is_candidate = placement_violation(self._puzzle, rectangle, set()) is None
        values = projection.values_of(clue_in(self._puzzle, rectangle), rectangle) if is_candidate else None
        if values is None:
            return [[]] if is_kept else []
        return each_of(formula, values) if is_kept else [not_all_of(formula, values)]


class _ByAssumptions(Conditional):
    """The solver keeps the formula and what it has learnt. Added clauses hold only while their *switch* is assumed."""

    def __init__(self, puzzle: Puzzle, encoding: Encoding, backend: Backend, stats: Stats) -> None:
        super().__init__(puzzle, encoding, backend)
        self._loaded = LoadedFormula(encoding, backend, stats)
        self._last_variable = encoding.formula.variables
        self._switch_of: dict[Condition, int] = {}
        # The switch of the last search's blocking clauses, if it made any.
        self._blocking: int | None = None

    def close(self) -> None:
        self._loaded.close()

    def _search(self, conditions: Sequence[Condition], stats: Stats) -> Tilings:
        loaded = self._loaded
        loaded.stats = stats
        if self._blocking:
            # This lets the solver throw those clauses away.
            loaded.session.add_clauses([[-self._blocking]])
            self._blocking = None
        switches = {each: self._switch(each) for each in conditions}
        assumptions = [switch for switch in dict.fromkeys(switches.values()) if switch]
        while (attempt := loaded.attempt(assumptions)).model is not None:
            tiling = loaded.decode(attempt.model)
            yield tiling
            self._block(tiling, assumptions)
        core = set(attempt.core or ())
        self.at_fault = [each for each, switch in switches.items() if switch in core]

    def _switch(self, condition: Condition) -> int:
        """0 for a condition that always holds."""
        if condition not in self._switch_of:
            clauses = self._clauses(condition)
            switch = self._switch_of[condition] = self._new_variable() if clauses else 0
            self._loaded.session.add_clauses([[-switch, *clause] for clause in clauses])
        return self._switch_of[condition]

    def _block(self, tiling: Tiling, assumptions: list[int]) -> None:
        if self._blocking is None:
            self._blocking = self._new_variable()
            assumptions.append(self._blocking)
        formula, projection = self._encoding
        self._loaded.session.add_clauses([[-self._blocking, *not_all_of(formula, projection.values(tiling))]])

    def _new_variable(self) -> int:
        self._last_variable += 1
        return self._last_variable


class _ByReloading(Conditional):
    """Each search starts a new solver, on a copy of the formula to which the conditions are added."""

    def _search(self, conditions: Sequence[Condition], stats: Stats) -> Tilings:
        formula = self._encoding.formula.copy()
        is_exact_cover = self._backend.kinds == {Kind.EXACT_COVER}
        for condition in conditions:
            for clause in self._clauses(condition):
                if is_exact_cover and clause and clause[0] < 0:
                    _forbid_by_exact_cover(formula, clause)
                else:
                    formula.add_clause(clause)
        return LoadedFormula(Encoding(formula, self._encoding.projection), self._backend, stats).tilings()


def _forbid_by_exact_cover(formula: Formula, clause: Sequence[int]) -> None:
    """Such a solver knows no negation. So a new variable must be chosen, and it is the forbidden one's rival."""
    exact_cover, (literal,) = as_boolean(formula), clause
    (rival,) = exact_cover.new_variables(1)
    exact_cover.add_cardinality([rival], "=", 1)
    exact_cover.add_cardinality([rival, -literal], "=", 1)


def conditional(puzzle: Puzzle, encoding: Encoding, plan: Plan, stats: Stats) -> Conditional:
    backend = plan.backend
    has_integers = plan.recipe.kind in (Kind.INTEGER, Kind.PACKING)
    if backend.assumptions and (backend.integer_assumptions or not has_integers):
        return _ByAssumptions(puzzle, encoding, backend, stats)
    return _ByReloading(puzzle, encoding, backend)
