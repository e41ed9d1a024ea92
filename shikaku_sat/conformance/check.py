"""Holding an encoder or a backend to a brute force, and a cardinality method also to plain counting."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from random import Random

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.pysat.solvers import GLUCOSE
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.conformance.cases import Case, cases, large_cases
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.encoders.support.base import Encoder
from shikaku_sat.errors import Cause, CutShortError, UsageError, WrongAnswerError
from shikaku_sat.exchange.certificates.drat_check import Finding, check_proof
from shikaku_sat.formats.registry import write
from shikaku_sat.formula.cardinality.lowering import lowered
from shikaku_sat.formula.cardinality.methods import KNOWN_METHODS, METHODS, NATIVE, CardinalityMethod, Method, as_method
from shikaku_sat.formula.files import drat
from shikaku_sat.formula.model import BOOLEAN_KINDS, BooleanFormula, IntegerFormula, Kind
from shikaku_sat.formula.terms import RELATIONS, Cardinality, Linear
from shikaku_sat.puzzle.checker import checked_solution
from shikaku_sat.runtime.plugins import follow, is_reference, one_line
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import MismatchError, Plan, make_plan
from shikaku_sat.solving.result import Progress

# Between them they take every kind of formula, with cardinality constraints as clauses and whole.
_BACKENDS_FOR_ENCODERS = ("glucose", "minicard", "dfs", "z3", "cpsat")

# Every assignment is tried up to this size.
_EXHAUSTIVE_UP_TO = 7
# Methods work in groups, grids and bits, so they tend to go wrong just beside a square or a power of 2.
_LARGER_SIZES = (*range(8, 19), 24, 25, 26, 31, 32, 33, 50, 65)
_RANDOM_ASSIGNMENTS = 40


def check_conformance(plugin: Encoder | Backend | type[Backend] | CardinalityMethod | str) -> int:
    """Hold it to a brute force on small puzzles in every combination that it takes, and on larger ones in a few.

    Raises AssertionError with the smallest puzzle that goes wrong. Otherwise gives the number of runs made.
    """
    subject, counted = _found(plugin), 0
    if isinstance(subject, Encoder):
        plans = _plans_for_encoder(subject)
    elif isinstance(subject, Backend):
        plans = _plans([subject], ENCODERS.built_in, list(METHODS))
    elif isinstance(subject, CardinalityMethod | Method):
        if subject.name != NATIVE:
            counted = check_counting(as_method(subject))
        backends = list(map(BACKENDS.find, ["glucose", "minicard"]))
        plans = _plans(backends, ENCODERS.built_in, [subject.name if isinstance(subject, Method) else subject])
    else:
        raise UsageError(f"expected an Encoder, a Backend or a CardinalityMethod, not a {type(subject).__name__}")
    if not plans:
        raise UsageError(f"nothing that is installed works with {subject.name}")
    runs = [*product(plans, cases()), *product(_main_plans(plans), large_cases())]
    runs = [(plan, case) for plan, case in runs if plan.recipe.encoder.shapes or not case.puzzle.shapes]
    runs.sort(key=lambda run: run[1].puzzle.rows * run[1].puzzle.cols)
    for plan, case in runs:
        try:
            _hold_to(case, plan)
        except Exception as error:
            if _is_too_large_to_lower(error, plan):
                continue
            encoding, _, method, presolve = plan.recipe.choices().values()
            how = f"{plan.backend.name} on {encoding} (cardinality {method}, presolve {presolve})"
            size, grid = f"{case.puzzle.rows}x{case.puzzle.cols}", write([case.puzzle], "grid")
            message = f"the smallest board that fails is {size}: {how}: {one_line(error)}, on\n{grid}"
            raise AssertionError(message) from error
    if isinstance(subject, Backend) and (fault := next(_false_declarations(subject), None)):
        raise AssertionError(f"{subject.name} {fault}")
    return counted + len(runs)


def _found(plugin: object) -> object:
    if isinstance(plugin, str) and is_reference(plugin):
        plugin = follow(plugin)
    elif isinstance(plugin, str):
        plugin = ENCODERS.installed(plugin) or KNOWN_METHODS.installed(plugin) or BACKENDS.find(plugin)
    return plugin() if isinstance(plugin, type) else plugin


def _plans_for_encoder(encoder: Encoder) -> list[Plan]:
    backends = [backend for backend in map(BACKENDS.find, _BACKENDS_FOR_ENCODERS) if not backend.missing()]
    plans = _plans(backends, [encoder], list(METHODS))
    if encoder.kind not in BOOLEAN_KINDS:
        plans.append(make_plan(SolveOptions("z3", encoder, logic="QF_BV")))
    return plans + [plan._replace(recipe=plan.recipe._replace(presolve=True)) for plan in plans]


def _plans(
    backends: Sequence[Backend], encoders: Sequence[Encoder], methods: Sequence[str | CardinalityMethod]
) -> list[Plan]:
    """Each encoder with each method and through each lowering, on the first backend that takes it so."""
    plans: dict[tuple[object, ...], Plan] = {}
    for backend, encoder in product(backends, encoders):
        for method in methods if encoder.kind in BOOLEAN_KINDS else [None]:
            with suppress(MismatchError):
                plan = make_plan(SolveOptions(backend, encoder, method))
                plans.setdefault((encoder.name, plan.recipe.kind, method), plan)
    return list(plans.values())


def _main_plans(plans: Sequence[Plan]) -> list[Plan]:
    """For each kind of encoder, the first plan that lowers nothing. A mistake that needs a large board shows in any."""
    main: dict[Kind, Plan] = {}
    for plan in plans:
        if plan.recipe.kind == plan.recipe.encoder.kind:
            main.setdefault(plan.recipe.kind, plan)
    return list(main.values()) or list(plans[:1])


def _is_too_large_to_lower(error: Exception, plan: Plan) -> bool:
    """An encoder whose integers have very wide bounds is not wrong. It only needs a solver that takes integers."""
    is_lowered = plan.recipe.kind != plan.recipe.encoder.kind
    return is_lowered and isinstance(error, CutShortError) and error.cause is Cause.MEMORY


def _hold_to(case: Case, plan: Plan) -> None:
    # Below `solve`, so that the formula itself must refute a wrong clue sum.
    tilings = islice(plan.tilings(case.puzzle, Progress()), len(case.solutions) + 1)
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
        with backend.start(BooleanFormula(5, [(1, 3)])) as session:
            for literal in (1, 2, -2, 5, -5, 4):
                model = session.attempt([literal]).model
                if model is None or (model[abs(literal) - 1] > 0) != (literal > 0):
                    yield "cannot assume a variable that is in no clause"
    if backend.integer_assumptions:
        with backend.start(IntegerFormula([(0, 5)])) as session:
            session.add_clauses([(-2, Linear((1,), ">=", 4)), (-3, Linear((1,), "<=", 3))])
            if session.attempt([2, 3]).model or (session.attempt([2]).model or [0])[0] < 4:
                yield "mishandles added comparisons"
    if backend.budgets:
        with backend.start(_pigeonhole(7)) as session:
            if session.attempt(conflicts=1) != (None, None):
                yield "does not stop, with no verdict, when its budget is spent"
            if session.attempt().core != []:
                yield "does not go on after a budget"
    if backend.proofs:
        formula = _pigeonhole(4)
        proof = drat.Proof("\n".join(backend.refute(formula) or ()).encode())
        if check_proof(formula.clauses, proof).finding is not Finding.HOLDS:
            yield "gives a proof that does not verify"
        if backend.refute(BooleanFormula(2, [(1, 2)])) is not None:
            yield "refutes a formula that has a model"


def _pigeonhole(holes: int) -> BooleanFormula:
    """One pigeon too many: no model, and no quick way to see that."""
    formula = BooleanFormula()
    pigeons = [formula.new_variables(holes) for _ in range(holes + 1)]
    for pigeon in pigeons:
        formula.add_clause(pigeon)
    for one, other in combinations(pigeons, 2):
        for first, second in zip(one, other, strict=True):
            formula.add_clause([-first, -second])
    return formula


def check_counting(method: Method) -> int:
    """Raises AssertionError with the smallest constraint that goes wrong. Otherwise gives the number tried."""
    rng = Random(0)
    constraints = list(_constraints(method, rng))
    for constraint in constraints:
        try:
            fault = _fault(method, constraint, rng)
        except Exception as error:
            fault = f"it fails with {one_line(error)}"
        if fault:
            literals, relation, bound = constraint
            raise AssertionError(f"{method.name}, asked for {relation} {bound} of the literals {literals}: {fault}")
    return len(constraints)


def _constraints(method: Method, rng: Random) -> Iterator[Cardinality]:
    for size in (*range(2, _EXHAUSTIVE_UP_TO + 1), *_LARGER_SIZES):
        # Real literals are scattered, in no order, and of both signs.
        literals = [rng.choice([1, -1]) * variable for variable in rng.sample(range(1, 2 * size + 1), size)]
        bounds = range(1, size) if size <= _EXHAUSTIVE_UP_TO else (1, 2, size // 2, size - 1)
        for bound, relation in product(bounds if method.counts_beyond_one else [1], RELATIONS):
            yield Cardinality(literals, relation, bound)


def _fault(method: Method, constraint: Cardinality, rng: Random) -> str | None:
    literals, relation, bound = constraint
    formula = BooleanFormula(2 * len(literals))
    formula.add_cardinality(*constraint)
    others = sorted(set(range(1, formula.variables + 1)).difference(map(abs, literals)))
    with GLUCOSE.start(lowered(formula, method)) as session:
        for true in _assignments(constraint, rng):
            is_right = {"<=": len(true) <= bound, "=": len(true) == bound, ">=": len(true) >= bound}[relation]
            assumptions = [literal if literal in true else -literal for literal in literals]
            # The formula's other variables must stay free.
            assumptions += [rng.choice([1, -1]) * variable for variable in others]
            if (session.attempt(assumptions).model is not None) != is_right:
                return f"it {'forbids' if is_right else 'allows'} just {sorted(true)} to be true"
    return None


def _assignments(constraint: Cardinality, rng: Random) -> Iterator[set[int]]:
    """Each is the set of the literals that are true."""
    literals, _, bound = constraint
    if len(literals) <= _EXHAUSTIVE_UP_TO:
        for values in product([False, True], repeat=len(literals)):
            yield {literal for literal, value in zip(literals, values, strict=True) if value}
    elif bound == 1:
        yield set()
        yield from ({one, other} for place, one in enumerate(literals) for other in literals[place:])
    else:
        for count, _ in product((bound - 1, bound, bound + 1), range(_RANDOM_ASSIGNMENTS)):
            yield set(rng.sample(literals, count))
