"""Z3, for Boolean and integer formulas. They go in as text, which is far faster than Z3's Python API."""

import re
from collections.abc import Iterable, Mapping, Sequence
from time import perf_counter
from typing import Any

from shikaku_sat.backends.base import Attempt, Backend, Options, Session
from shikaku_sat.errors import Cause, CauseName, CutShortError, UsageError
from shikaku_sat.formula.files import smtlib
from shikaku_sat.formula.files.smtlib_reading import vector_value
from shikaku_sat.formula.model import BOOLEAN_KINDS, BooleanFormula, Formula, Kind
from shikaku_sat.formula.terms import (
    Cardinality,
    Clause,
    Linear,
    MixedClause,
    Model,
    blocking_clause,
    blocking_comparisons,
)

_OPERATORS = {"<=": "pble", "=": "pbeq", ">=": "pbge"}
# A variable of a model, and its value: true, an integer with or without a sign, or a bit-vector.
_DEFINITION = re.compile(r"\(define-fun x(\d+) \(\) (?:\w+|\(_ BitVec \d+\))\s+(?:(true)|(\(- )?(\d+)|(#\w+))")
_GREATEST_OPTION = 2**32 - 1


class Z3(Backend):
    name = "z3"
    kinds = BOOLEAN_KINDS | {Kind.INTEGER}
    incremental = True
    native_cardinality = True
    native_inequalities = True
    assumptions = True
    integer_assumptions = True
    module = "z3"
    distribution = "z3-solver"

    def __init__(self, options: Options | None = None, logic: str | None = None) -> None:
        self.options, self.logic = options or {}, logic
        # Results know a solver by its name, and on bit-vectors Z3 is a different solver.
        if logic not in (None, smtlib.DEFAULT_LOGIC):
            self.name = f"z3 ({logic})"

    def start(self, formula: Formula) -> Session:
        return _Z3Session(formula, self)

    def with_options(self, options: Options) -> Backend:
        import z3

        if limits := {"timeout", "rlimit", "max_memory"} & set(options):
            raise UsageError(f"z3's option {limits.pop()} is a limit; give the bench a timeout or a memory instead")
        for name, value in options.items():
            # Z3's numbers are never negative, and its Python API would wrap a whole one around in silence.
            if not isinstance(value, str) and not 0 <= value <= _GREATEST_OPTION:
                raise UsageError(f"the option {name} of z3 must be from 0 to {_GREATEST_OPTION}, not {value!r}")
            try:
                solver = z3.SimpleSolver(ctx=z3.Context())
                solver.set(name, value)
                solver.check()
            except z3.Z3Exception as error:
                said = error.value.decode() if isinstance(error.value, bytes) else str(error.value)
                raise UsageError(f"z3 refuses the option {name}: {said.splitlines()[0]}") from None
        return Z3(dict(options), self.logic)


BACKENDS = (Z3(),)


class _Script(smtlib.Script):
    def assert_cardinality(self, constraint: Cardinality) -> str:
        """With Z3's own operators, which are far faster than a sum."""
        literals, relation, bound = constraint
        operator = f"(_ {_OPERATORS[relation]} {bound}{' 1' * len(literals)})"
        return f"(assert ({operator} {' '.join(map(smtlib.literal, literals))}))\n"

    def text(self, formula: Formula) -> str:
        return "".join((*self.declarations(range(1, formula.variables + 1)), *self.assertions(formula)))


class _Z3Session(Session):
    def __init__(self, formula: Formula, backend: Z3) -> None:
        import z3

        self._variables = formula.variables
        self._is_boolean = isinstance(formula, BooleanFormula)
        self._script = _Script(formula, backend.logic)
        # In a context that has been used, the search depends on the formulas that came before.
        self._context = z3.Context()
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._seconds = 0.0
        for name, value in backend.options.items():
            self._solver.set(name, value)
        self._solver.from_string(self._script.text(formula))

    def solve(self) -> Model | None:
        return self.attempt().model

    def attempt(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Attempt:
        import z3

        terms = _as_terms(assumptions, self._context)
        started = perf_counter()
        verdict = self._solver.check(*terms)
        self._seconds += perf_counter() - started
        if verdict == z3.sat:
            return Attempt(model=values_in(self._solver.model(), self._variables))
        if verdict == z3.unsat:
            at_fault = {term.get_id() for term in self._solver.unsat_core()} if terms else set()
            return Attempt(
                core=[each for each, term in zip(assumptions, terms, strict=True) if term.get_id() in at_fault]
            )
        reason = self._solver.reason_unknown()
        # No limit of time is ever set, so only Z3's own Ctrl-C handler cancels it.
        if "cancel" in reason or "interrupt" in reason:
            raise KeyboardInterrupt
        # A limit of its own has a reason such as "max-conflicts-reached".
        cause: CauseName = Cause.MEMORY if "mem" in reason else Cause.TIMEOUT if "max" in reason else Cause.CRASH
        raise CutShortError(f"z3 gave up: {reason}", cause)

    def add_clauses(self, clauses: Iterable[MixedClause]) -> None:
        lines: list[str] = []
        for clause in clauses:
            last = max((abs(member) for member in clause if not isinstance(member, Linear)), default=0)
            lines += self._script.declarations(range(self._variables + 1, last + 1))
            lines.append(self._script.assert_clause(clause))
            self._variables = max(self._variables, last)
        self._solver.from_string("".join(lines))

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        self.add_clauses([blocking_clause(values) if self._is_boolean else blocking_comparisons(values)])

    def statistics(self) -> Mapping[str, float]:
        totals = self._solver.statistics()
        known = totals.keys()
        counts = {key: totals.get_key_value(key) if key in known else 0 for key in ("conflicts", "decisions")}
        return counts | {"solver_seconds": self._seconds}

    def close(self) -> None:
        self._solver = self._context = None


def as_assertions(formula: Formula, logic: str | None) -> list[Any]:
    """The formula as Z3's own objects."""
    import z3

    return list(z3.parse_smt2_string(_Script(formula, logic).text(formula)))


def add_clause(solver: Any, literals: Clause) -> None:
    """To a solver that holds what `as_assertions` gave."""
    import z3

    solver.add(z3.Or(_as_terms(literals, solver.ctx), solver.ctx))


def _as_terms(literals: Clause, context: Any) -> list[Any]:
    import z3

    variables = [z3.Bool(f"x{abs(literal)}", context) for literal in literals]
    return [each if literal > 0 else z3.Not(each) for literal, each in zip(literals, variables, strict=True)]


def values_in(z3_model: Any, variables: int) -> Model:
    model = [0] * variables
    for variable, true, minus, number, vector in _DEFINITION.findall(z3_model.sexpr()):
        # A caller's own variables may have names like ours.
        if not 0 < int(variable) <= variables:
            continue
        if true:
            value = 1
        elif vector:
            value = vector_value(vector)
        else:
            value = -int(number) if minus else int(number)
        model[int(variable) - 1] = value
    return model
