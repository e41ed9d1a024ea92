"""`Solver`: many questions about one puzzle, on one loaded formula."""

import pickle
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self
from weakref import finalize

from shikaku_sat.backends.base import Backend
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.formats.answers import as_rectangle_of_numbers
from shikaku_sat.formula.methods import CardinalityMethod
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.runtime.limits import NO_LIMITS, whole_number
from shikaku_sat.runtime.pool import Pool
from shikaku_sat.runtime.schema import Field, schema_of
from shikaku_sat.solving.conditions import Condition
from shikaku_sat.solving.encoded import Encoded, puzzle_and_options
from shikaku_sat.solving.options import AUTO, PORTFOLIO, SolveOptions
from shikaku_sat.solving.plan import Plan, backend_for_auto, make_plan
from shikaku_sat.solving.questions import Core, Questions
from shikaku_sat.solving.result import Result
from shikaku_sat.solving.run import Run, Update
from shikaku_sat.solving.stats import OnEncoded

Rectangles = Iterable[Sequence[int] | Mapping[str, int]]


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
        self._plan = make_plan(options if options.solver else replace(options, backend=backend_for_auto(options)))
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

        choices = {"backend": self._plan.backend.name, **self._plan.recipe.choices()}
        result, core = Run(self.puzzle, choices, updates).finish(), None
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
