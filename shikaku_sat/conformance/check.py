"""The conformance check."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, product

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.conformance.cases import Case, cases
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.errors import UsageError, WrongAnswerError
from shikaku_sat.exchange.drat_check import Finding, check_proof
from shikaku_sat.formats.registry import write
from shikaku_sat.formula import drat
from shikaku_sat.formula.methods import METHODS
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.rules import checked_solution
from shikaku_sat.runtime.plugins import follow, is_reference, one_line
from shikaku_sat.solving.blocking import Stats, by_blocking
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import MismatchError, Plan, make_plan

# Between them they take every kind of formula, with cardinality constraints as clauses and whole.
_BACKENDS_FOR_ENCODERS = ("glucose", "minicard", "dfs", "z3", "cpsat")


def check_conformance(plugin: Encoder | Backend | type[Backend] | str) -> int:
    """Hold it to a brute force on small puzzles, in every combination that it takes.

    Raises AssertionError with the first puzzle that goes wrong. Otherwise gives the number of runs made.
    """
    if isinstance(plugin, str):
        plugin = follow(plugin) if is_reference(plugin) else ENCODERS.installed(plugin) or BACKENDS.find(plugin)
    if isinstance(plugin, type):
        plugin = plugin()
    if isinstance(plugin, Encoder):
        backends = [backend for backend in map(BACKENDS.find, _BACKENDS_FOR_ENCODERS) if not backend.missing()]
        plans = [plan for presolve in (False, True) for plan in _plans(backends, [plugin], presolve)]
    elif isinstance(plugin, Backend):
        plans = _plans([plugin], list(ENCODERS.built_in), presolve=False)
    else:
        raise UsageError(f"expected an Encoder or a Backend, not a {type(plugin).__name__}")
    if not plans:
        raise UsageError(f"nothing that is installed works with {plugin.name}")
    runs = [
        (plan, case) for plan, case in product(plans, cases()) if plan.recipe.encoder.shapes or not case.puzzle.shapes
    ]
    for plan, case in runs:
        try:
            _hold_to(case, plan)
        except Exception as error:
            encoder, method, presolve, *_ = plan.recipe
            how = f"{plan.backend.name} on {encoder.name} (cardinality {method}, presolve {presolve})"
            raise AssertionError(f"{how}: {one_line(error)}, on\n{write([case.puzzle], 'grid')}") from error
    if isinstance(plugin, Backend) and (fault := next(_false_declarations(plugin), None)):
        raise AssertionError(f"{plugin.name} {fault}")
    return len(runs)


def _plans(backends: list[Backend], encoders: list[Encoder], presolve: bool) -> list[Plan]:
    """Each encoder with each cardinality method, on the first backend that takes the two."""
    plans: dict[tuple[str, str | None], Plan] = {}
    for backend, encoder, method in product(backends, encoders, [None, *METHODS]):
        with suppress(MismatchError):
            plan = make_plan(SolveOptions(backend, encoder, method, presolve))
            plans.setdefault((encoder.name, plan.recipe.cardinality), plan)
    return list(plans.values())


def _hold_to(case: Case, plan: Plan) -> None:
    # Below `solve`, so that the formula itself must refute a wrong clue sum.
    tilings = islice(by_blocking(case.puzzle, None, plan, Stats()), len(case.solutions) + 1)
    found = {frozenset(checked_solution(case.puzzle, tiling)) for tiling in tilings}
    if found != case.solutions:
        raise WrongAnswerError(f"it found {len(found)} of the {len(case.solutions)} solutions")


def _false_declarations(backend: Backend) -> Iterator[str]:
    if backend.assumptions:
        with backend.start(BooleanFormula(3, [(-1, -2), (1, 2, 3)])) as session:
            model = session.attempt([1, -3]).model
            if model is None or [value > 0 for value in model[:3]] != [True, False, False]:
                yield "does not keep to its assumptions"
            if not {1, 2} <= set(session.attempt([3, 1, 2]).core or ()) <= {1, 2, 3}:
                yield "gives a wrong core"
            session.add_clauses([(-4, -3)])
            if session.attempt([3, 4]).model or not session.attempt([3]).model:
                yield "mishandles added clauses"
    if backend.budgets:
        with backend.start(_pigeonhole(7)) as session:
            if session.attempt(conflicts=1) != (None, None):
                yield "does not stop, with no verdict, when its budget is spent"
            if session.attempt().core != []:
                yield "does not go on after a budget"
    if backend.proofs:
        formula = _pigeonhole(4)
        proof = drat.read("\n".join(backend.refute(formula) or ()).encode())
        if check_proof(formula.clauses, proof).finding is not Finding.HOLDS:
            yield "gives a proof that does not verify"
        if backend.refute(BooleanFormula(2, [(1, 2)])) is not None:
            yield "refutes a formula that has a model"


def _pigeonhole(holes: int) -> BooleanFormula:
    """One pigeon too many: no model, and no quick way to see that."""
    formula = BooleanFormula()
    pigeons = [formula.new_variables(holes) for _ in range(holes + 1)]
    formula.clauses += map(tuple, pigeons)
    for one, other in combinations(pigeons, 2):
        formula.clauses += [(-first, -second) for first, second in zip(one, other, strict=True)]
    return formula
