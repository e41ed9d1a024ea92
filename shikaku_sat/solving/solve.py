"""`solve`, which walks the main road: options, plan, formula, enumeration, result. Each has a file beside this one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from shikaku_sat.errors import UsageError
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.solving.enumeration import Engine, start_run
from shikaku_sat.solving.options import AUTO, PORTFOLIO, SolveOptions
from shikaku_sat.solving.result import Result, Run, Status

# A plain `solve` needs no formula, and importing these would add a fifth to its command's time.
if TYPE_CHECKING:
    from shikaku_sat.backends.base import Backend
    from shikaku_sat.encoders.support.base import Encoder
    from shikaku_sat.formula.cardinality.methods import CardinalityMethod
    from shikaku_sat.solving.encoded import Encoded


def solve(
    puzzle: Puzzle | Encoded,
    *,
    backend: str | Backend = AUTO,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    presolve: bool | None = None,
    max_solutions: int = 2,
    timeout: float | None = None,
    memory: int | None = None,
    solver_command: str | None = None,
    solver_format: str | None = None,
    logic: str | None = None,
    jobs: int | None = None,
) -> Result:
    """Find up to `max_solutions` solutions: 2 tests uniqueness, 1 skips that, and 0 lists all.

    A limit (`timeout` in seconds, `memory` in MiB) or a crash is reported in the result's `cause`.
    `jobs` is the number of solvers that the `portfolio` backend races. For an `Encoded`, the result is about the
    solutions that meet the constraints that were added to it.
    """
    solver_and_formula = backend, encoding, cardinality, presolve, solver_command, solver_format
    options = SolveOptions(*solver_and_formula, max_solutions, timeout, memory, logic, jobs)
    puzzle, options = _with_its_formula(puzzle, options)
    engine = make_engine(options)
    result = engine.at_once(puzzle, options.max_solutions)
    return start_run(puzzle, engine, options).finish() if result is None else result


def iter_solutions(
    puzzle: Puzzle | Encoded,
    *,
    backend: str | Backend = AUTO,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    presolve: bool | None = None,
    max_solutions: int = 0,
    timeout: float | None = None,
    memory: int | None = None,
    solver_command: str | None = None,
    solver_format: str | None = None,
    logic: str | None = None,
    jobs: int | None = None,
) -> Iterator[Solution]:
    """Yield solutions as they are found. If a limit or a crash ends it early, raise CutShortError.

    The time limit is on the clock, so it includes the time the caller spends between solutions.
    """
    solver_and_formula = backend, encoding, cardinality, presolve, solver_command, solver_format
    options = SolveOptions(*solver_and_formula, max_solutions, timeout, memory, logic, jobs)
    puzzle, options = _with_its_formula(puzzle, options)
    run = start_run(puzzle, make_engine(options), options)
    run.keeps_solutions = False
    return _raising_if_cut_short(run)


def _with_its_formula(puzzle: Puzzle | Encoded, options: SolveOptions) -> tuple[Puzzle, SolveOptions]:
    if isinstance(puzzle, Puzzle):
        return puzzle, options
    # Whoever has an Encoded has imported this already, and a plain `solve` starts faster without it.
    from shikaku_sat.solving.encoded import puzzle_and_options

    return puzzle_and_options(puzzle, options)


def _raising_if_cut_short(run: Run) -> Iterator[Solution]:
    yield from run
    if run.error:
        raise run.error


def make_engine(options: SolveOptions) -> Engine:
    """Only the engine that is asked for is imported."""
    if options.solver:
        from shikaku_sat.solving.plan import make_plan

        return make_plan(options)
    return _portfolio(options) if options.backend == PORTFOLIO else _auto(options)


def _auto(options: SolveOptions) -> Engine:
    presolves = options.presolve is None or options.presolve
    if presolves and not (options.encoder or options.method or options.logic):
        return _plain_auto()
    from shikaku_sat.solving.auto.engine import AutoEngine
    from shikaku_sat.solving.auto.learning import OneFormula
    from shikaku_sat.solving.plan import make_plan

    plan = make_plan(replace(options, presolve=presolves))._replace(is_auto=True)
    return AutoEngine([OneFormula(plan)], chosen_plan=plan) if presolves and not options.given else plan


@cache
def _plain_auto() -> Engine:
    """Even of a module that is loaded, an import takes a fortieth of the time that a small puzzle does."""
    from shikaku_sat.solving.auto.engine import AUTO_ENGINE

    return AUTO_ENGINE


def _portfolio(options: SolveOptions) -> Engine:
    from shikaku_sat.solving.portfolio import MEMBERS, PortfolioEngine, usable_cores

    members = [make_engine(replace(options, backend=MEMBERS[0], jobs=None))]
    for name in MEMBERS[1:]:
        # One that cannot run on this system, or cannot take the formula, stays out.
        with suppress(UsageError):
            members.append(make_engine(replace(options, backend=name, jobs=None)))
    return PortfolioEngine(tuple(members), options.jobs or usable_cores())


def confirmed(result: Result, options: SolveOptions) -> Result:
    """For --require-unique. A claim that is not verified stands only if our own search agrees, in the same limits."""
    if result.verified or result.status is not Status.UNIQUE:
        return result
    own = solve(result.puzzle, timeout=options.timeout, memory=options.memory)
    if own.status is Status.UNIQUE:
        return replace(result, verified=True)
    doubted = replace(result, complete=False, verified=True)
    if missed := [each for each in own.solutions if each not in result.solutions]:
        solutions = [*result.solutions, missed[0]]
        return replace(doubted, solutions=solutions, reason="it missed a solution that our own search found")
    return replace(doubted, cause=own.cause, reason=f"it is not confirmed: {own.reason}")
