"""Answering "what if these rectangles are kept, and those are forbidden?", with the rectangles at fault for a no."""

from bisect import bisect_left
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from shikaku_sat.puzzle.model import Puzzle, Tiling, name_rectangle
from shikaku_sat.puzzle.rules import checked_solution, clue_sum_problem, placement_violation
from shikaku_sat.solving.blocking import timed_build
from shikaku_sat.solving.conditions import Condition, Conditional, conditional
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.run import NO_TILING, Update
from shikaku_sat.solving.searching import search
from shikaku_sat.solving.stats import Stats, Tilings

# A reason names at most this many rectangles. The core has them all.
_MOST_NAMED = 6


class Core(NamedTuple):
    """Conditions that no solution meets."""

    conditions: Sequence[Condition]
    reason: str


class Questions:
    """It builds and loads the formula when a question first needs it."""

    def __init__(self, puzzle: Puzzle, plan: Plan) -> None:
        self._puzzle, self._plan = puzzle, plan
        self._formula: Conditional | None = None
        self._size: dict[str, int] = {}

    def answer(self, conditions: Sequence[Condition], max_solutions: int) -> Generator[Update | Core, None, None]:
        """The verdict comes before the smallest core, so that a limit can cost only the latter."""
        try:
            yield from self._answer(conditions, max_solutions)
        except BaseException:
            # A solver that was interrupted may be in any state.
            self.close()
            raise

    def tilings(self, conditions: Sequence[Condition], stats: Stats) -> Tilings:
        if self._formula is None:
            encoding = timed_build(self._puzzle, None, self._plan, stats)
            self._formula, self._size = conditional(self._puzzle, encoding, self._plan, stats), encoding.formula.size()
        stats.update(self._size)
        return self._formula.tilings(conditions, stats)

    def has_tiling(self, conditions: Sequence[Condition]) -> bool:
        with closing(self.tilings(conditions, Stats())) as tilings:
            tiling = next(tilings, None)
        if tiling is not None:
            checked_solution(self._puzzle, tiling)
        return tiling is not None

    def close(self) -> None:
        formula, self._formula = self._formula, None
        if formula:
            formula.close()

    def _answer(self, conditions: Sequence[Condition], max_solutions: int) -> Iterator[Update | Core]:
        if core := self._plain_fault(conditions):
            yield Update({}, complete=True)
            yield core
            if core.conditions and not self.has_tiling(()):
                yield self._core_of([])
            return
        for update in search(self._puzzle, _Question(self, conditions, self._plan.is_trusted), max_solutions):
            yield update
        if update.reason == NO_TILING:
            assert self._formula
            yield self._core_of(self._formula.at_fault)
            yield self._core_of(self._smallest_core(self._formula, conditions))

    def _plain_fault(self, conditions: Sequence[Condition]) -> Core | None:
        """What needs no solver: a wrong clue sum, or a kept rectangle that breaks a rule by itself."""
        if problem := clue_sum_problem(self._puzzle):
            return Core([], problem)
        for condition in conditions:
            if condition.is_kept and (violation := placement_violation(self._puzzle, condition.rectangle, set())):
                return Core([condition], violation.message)
        return None

    def _smallest_core(self, formula: Conditional, conditions: Sequence[Condition]) -> list[Condition]:
        """None of it can be left out. It depends on the order of the conditions alone, so all backends agree on it.

        The shortest start of the list that has no solution ends in a condition that is needed. That one is set aside,
        and the search is repeated on those before it.
        """
        needed: list[Condition] = []
        known_core = set(formula.at_fault)

        def fails_with_first(count: int) -> bool:
            nonlocal known_core
            asked = [*conditions[:count], *needed]
            if known_core.issubset(asked):
                return True
            if self.has_tiling(asked):
                return False
            known_core = set(formula.at_fault)
            return True

        left = len(conditions)
        while count := bisect_left(range(left), True, key=fails_with_first):
            left = count - 1
            needed.insert(0, conditions[left])
        return needed

    def _core_of(self, conditions: Sequence[Condition]) -> Core:
        said = [f"{'has' if kept else 'lacks'} {name_rectangle(each)}" for each, kept in conditions[:_MOST_NAMED]]
        if len(conditions) > _MOST_NAMED:
            said.append(f"meets {len(conditions) - _MOST_NAMED} more of the conditions")
        if self._plan.recipe.is_constrained:
            said.append("meets the added constraints")
        return Core(conditions, f"no solution {' and '.join(said)}" if said else NO_TILING)


class _Question(NamedTuple):
    """It stands in for an engine, so that `search` checks its tilings as it does any others."""

    questions: Questions
    conditions: Sequence[Condition]
    is_trusted: bool

    def tilings(self, puzzle: Puzzle, stats: Stats) -> Iterator[Tiling]:
        return self.questions.tilings(self.conditions, stats)
