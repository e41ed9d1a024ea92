"""`Solver`: many questions about one puzzle, on one loaded formula.

A question is "what if these rectangles are kept, and those are forbidden?". A no comes with the rectangles at fault.
"""

from __future__ import annotations

import pickle
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self
from weakref import finalize

from shikaku_sat.backends.base import Backend
from shikaku_sat.encoders.support.base import Encoder, Encoding
from shikaku_sat.errors import InputError, UsageError, WrongAnswerError
from shikaku_sat.formats.answers.reader import as_rectangle_of_numbers
from shikaku_sat.formula.cardinality.methods import CardinalityMethod
from shikaku_sat.formula.model import Formula, Kind, as_boolean, each_of, not_all_of
from shikaku_sat.puzzle.checker import checked_solution, clue_in, clue_sum_problem, placement_violation
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Tiling, name_rectangle
from shikaku_sat.runtime.limits import NO_LIMITS, whole_number
from shikaku_sat.runtime.schema import Field, schema_of
from shikaku_sat.runtime.workers.pool import Pool
from shikaku_sat.solving.encoded import Encoded, puzzle_and_options
from shikaku_sat.solving.enumeration import LoadedFormula, search
from shikaku_sat.solving.options import AUTO, PORTFOLIO, SolveOptions
from shikaku_sat.solving.plan import Plan, make_plan
from shikaku_sat.solving.result import NO_TILING, OnEncoded, Progress, Result, Run, Tilings, Update

Rectangles = Iterable[Sequence[int] | Mapping[str, int]]

# A reason names at most this many rectangles. The core has them all.
_MOST_NAMED = 6


@dataclass(kw_only=True, repr=False)
class ConditionalResult(Result):
    """A result about only those solutions that have each rectangle of `keep`, and none of `forbid`."""

    keep: list[Rectangle]
    forbid: list[Rectangle]
    core: list[Rectangle] | None

    _schema = (
        *schema_of(Result),
        Field("keep", list[Rectangle], "The rectangles that a solution had to have."),
        Field("forbid", list[Rectangle], "The rectangles that it could not have."),
        Field("core", list[Rectangle] | None, "If there is no such solution, those of them that are at fault."),
    )


class Solver:
    """It keeps a puzzle's formula in a solver, until it is closed. One thread may use it at a time.

    The options are those of `solve`. The limits hold for each question.
    """

    def __init__(
        self,
        puzzle: Puzzle | Encoded,
        *,
        backend: str | Backend = AUTO,
        encoding: str | Encoder | None = None,
        cardinality: str | CardinalityMethod | None = None,
        presolve: bool = False,
        timeout: float | None = None,
        memory: int | None = None,
        solver_command: str | None = None,
        solver_format: str | None = None,
        logic: str | None = None,
    ) -> None:
        options = SolveOptions(backend, encoding, cardinality, presolve, solver_command, solver_format, logic=logic)
        if backend == PORTFOLIO:
            raise UsageError("a Solver keeps its formula in one solver, so it cannot be a portfolio; name a backend")
        puzzle, options = puzzle_and_options(puzzle, replace(options, timeout=timeout, memory=memory))
        self.puzzle, self._limits = puzzle, options.limits
        self._plan = make_plan(options)
        self._plan.recipe.require_able(puzzle)
        # With a limit, the formula is kept in a worker that no other job shares.
        self._place = Questions(puzzle, self._plan) if self._limits == NO_LIMITS else Pool()
        self._close = finalize(self, self._place.close)

    def solve(self, keep: Rectangles = (), forbid: Rectangles = (), *, max_solutions: int = 2) -> ConditionalResult:
        """Find solutions that have each rectangle of `keep`, and none of `forbid`.

        If there is none, the result's `core` lists rectangles that are at fault together. It is empty if the puzzle
        has no solution whatever is asked.
        """
        if not self._close.alive:
            raise UsageError("this Solver is closed")
        kept, forbidden = _rectangles(self.puzzle, "keep", keep), _rectangles(self.puzzle, "forbid", forbid)
        conditions = [Condition(each, True) for each in kept] + [Condition(each, False) for each in forbidden]
        answers = self._answers(conditions, whole_number("max_solutions", max_solutions, 0))
        cores: list[Core] = []

        def updates(_: OnEncoded) -> Iterator[Update]:
            for answer in answers:
                if isinstance(answer, Core):
                    cores.append(answer)
                else:
                    yield answer

        result, core = Run(self.puzzle, self._plan.choices, updates).finish(), None
        if result.complete and not result.solutions:
            at_fault, result.reason = cores[-1] if cores else (conditions, "no solution meets all the conditions")
            core = list(dict.fromkeys(each.rectangle for each in at_fault))
        return ConditionalResult(**vars(result), keep=kept, forbid=forbidden, core=core)

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _given(self) -> bytes:
        """The caller's formula, if any. It goes with each question, but only a new worker has to unpack it."""
        return pickle.dumps(self._plan.recipe.given)

    def _answers(self, conditions: list[Condition], max_solutions: int) -> Iterator[Update | Core]:
        if isinstance(self._place, Questions):
            yield from self._place.answer(conditions, max_solutions)
            return
        with self._place.lend() as worker:
            plan = self._plan._replace(recipe=self._plan.recipe._replace(given=None))
            arguments = self.puzzle, plan, self._given, conditions, max_solutions
            yield from worker.run(_answer_in_worker, arguments, self._limits, self._plan.backend.load)


# In a Solver's worker, this keeps the formula from one question to the next.
_of_this_worker: list[Questions] = []


def _answer_in_worker(
    puzzle: Puzzle, plan: Plan, given: bytes, conditions: list[Condition], max_solutions: int
) -> Generator[Update | Core, None, None]:
    if not _of_this_worker:
        recipe = plan.recipe._replace(given=pickle.loads(given))
        _of_this_worker.append(Questions(puzzle, plan._replace(recipe=recipe)))
    yield from _of_this_worker[0].answer(conditions, max_solutions)


def _rectangles(puzzle: Puzzle, option: str, given: Any) -> list[Rectangle]:
    if given is None:
        return []
    if isinstance(given, Rectangle | str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{option} should be a list of rectangles, not {given!r:.60}")
    rectangles = list(dict.fromkeys(map(as_rectangle_of_numbers, given)))
    for top, left, height, width in rectangles:
        if not (0 <= top < top + height <= puzzle.rows and 0 <= left < left + width <= puzzle.cols):
            raise UsageError(
                f"{option} has {(top, left, height, width)}, which does not lie on the {puzzle.rows}x{puzzle.cols} "
                "board; a rectangle is (top, left, height, width), and rows and columns count from 0"
            )
    return rectangles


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

    def tilings(self, conditions: Sequence[Condition], progress: Progress) -> Tilings:
        if self._formula is None:
            encoding = self._plan.built(self._puzzle, progress)
            self._formula = _conditional(self._puzzle, encoding, self._plan, progress)
            self._size = encoding.formula.size()
        progress.stats.update(self._size)
        progress.verified = self._plan.is_trusted
        return self._formula.tilings(conditions, progress)

    def has_tiling(self, conditions: Sequence[Condition]) -> bool:
        with closing(self.tilings(conditions, Progress())) as tilings:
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
        for update in search(self._puzzle, lambda _, progress: self.tilings(conditions, progress), max_solutions):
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


class Condition(NamedTuple):
    rectangle: Rectangle
    # Otherwise it is forbidden.
    is_kept: bool


class Conditional(ABC):
    """One formula that is asked for tilings again and again, each time under other conditions."""

    def __init__(self, puzzle: Puzzle, encoding: Encoding, backend: Backend) -> None:
        self._puzzle, self._encoding, self._backend = puzzle, encoding, backend
        # After a search that found nothing: some of its conditions, which are enough to rule out every tiling.
        self.at_fault: Sequence[Condition] = ()

    def tilings(self, conditions: Sequence[Condition], progress: Progress) -> Tilings:
        self.at_fault, seen = conditions, set()
        for tiling in self._search(conditions, progress):
            placed = set(tiling)
            if tiling in seen or any((rectangle in placed) != is_kept for rectangle, is_kept in conditions):
                raise WrongAnswerError(f"backend {self._backend.name} gave a solution that was ruled out")
            seen.add(tiling)
            yield tiling

    def close(self) -> None:  # noqa: B027
        """Free what the solver holds."""

    @abstractmethod
    def _search(self, conditions: Sequence[Condition], progress: Progress) -> Tilings: ...

    def _clauses(self, condition: Condition) -> list[list[Any]]:
        (formula, projection), (rectangle, is_kept) = self._encoding, condition
        is_candidate = placement_violation(self._puzzle, rectangle, set()) is None
        values = projection.values_of(clue_in(self._puzzle, rectangle), rectangle) if is_candidate else None
        if values is None:
            return [[]] if is_kept else []
        return each_of(formula, values) if is_kept else [not_all_of(formula, values)]


class _ByAssumptions(Conditional):
    """The solver keeps the formula and what it has learnt. Added clauses hold only while their *switch* is assumed."""

    def __init__(self, puzzle: Puzzle, encoding: Encoding, backend: Backend, progress: Progress) -> None:
        super().__init__(puzzle, encoding, backend)
        self._loaded = LoadedFormula(encoding, backend, progress)
        self._switch_of: dict[Condition, int] = {}
        # The switch of the last search's blocking clauses, if it made any.
        self._blocking: int | None = None

    def close(self) -> None:
        self._loaded.close()

    def _search(self, conditions: Sequence[Condition], progress: Progress) -> Tilings:
        loaded = self._loaded
        loaded.progress = progress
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
            switch = self._switch_of[condition] = self._loaded.new_variable() if clauses else 0
            self._loaded.session.add_clauses([[-switch, *clause] for clause in clauses])
        return self._switch_of[condition]

    def _block(self, tiling: Tiling, assumptions: list[int]) -> None:
        if self._blocking is None:
            self._blocking = self._loaded.new_variable()
            assumptions.append(self._blocking)
        formula, projection = self._encoding
        self._loaded.session.add_clauses([[-self._blocking, *not_all_of(formula, projection.values(tiling))]])


class _ByReloading(Conditional):
    """Each search starts a new solver, on a copy of the formula to which the conditions are added."""

    def _search(self, conditions: Sequence[Condition], progress: Progress) -> Tilings:
        formula = self._encoding.formula.copy()
        is_exact_cover = self._backend.kinds == {Kind.EXACT_COVER}
        for condition in conditions:
            for clause in self._clauses(condition):
                if is_exact_cover and clause and clause[0] < 0:
                    _forbid_by_exact_cover(formula, clause)
                else:
                    formula.add_clause(clause)
        return LoadedFormula(Encoding(formula, self._encoding.projection), self._backend, progress).tilings()


def _forbid_by_exact_cover(formula: Formula, clause: Sequence[int]) -> None:
    """Such a solver knows no negation. So a new variable must be chosen, and it is the forbidden one's rival."""
    exact_cover, (literal,) = as_boolean(formula), clause
    (rival,) = exact_cover.new_variables(1)
    exact_cover.add_cardinality([rival], "=", 1)
    exact_cover.add_cardinality([rival, -literal], "=", 1)


def _conditional(puzzle: Puzzle, encoding: Encoding, plan: Plan, progress: Progress) -> Conditional:
    backend = plan.backend
    has_integers = plan.recipe.kind in (Kind.INTEGER, Kind.PACKING)
    if backend.assumptions and (backend.integer_assumptions or not has_integers):
        return _ByAssumptions(puzzle, encoding, backend, progress)
    return _ByReloading(puzzle, encoding, backend)
