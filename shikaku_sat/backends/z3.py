"""Z3, for Boolean and integer formulas. They go in as text, which is far faster than Z3's Python API."""

import re
from collections.abc import Mapping, Sequence
from time import perf_counter
from typing import Any

from shikaku_sat.backends.base import Backend, Options, Session
from shikaku_sat.errors import Cause, CutShortError, UsageError
from shikaku_sat.formula import smtlib
from shikaku_sat.formula.model import BOOLEAN_KINDS, Formula, Kind
from shikaku_sat.formula.terms import Cardinality, Model

_OPERATORS = {"<=": "pble", "=": "pbeq", ">=": "pbge"}
_DEFINITION = re.compile(r"\(define-fun x(\d+) \(\) \w+\s+(?:(true)|(\(- )?(\d+))")
# Making a context takes 3 ms, as long as solving a formula of this many variables. A larger one would leave it bloated.
_REUSE_CONTEXT_UP_TO = 2_000
# Threads must not share one, so a session takes its context out. Appending and popping are atomic.
_idle_contexts: list[Any] = []


class Z3(Backend):
    name = "z3"
    kinds = BOOLEAN_KINDS | {Kind.INTEGER}
    incremental = True
    native_cardinality = True
    native_inequalities = True
    module = "z3"
    distribution = "z3-solver"

    def __init__(self, options: Options | None = None) -> None:
        self.options = options or {}

    def start(self, formula: Formula) -> Session:
        return _Z3Session(formula, self.options)

    def with_options(self, options: Options) -> Backend:
        import z3

        if limits := {"timeout", "rlimit"} & set(options):
            raise UsageError(f"z3's option {limits.pop()} is a limit; give the bench a timeout instead")
        for name, value in options.items():
            try:
                solver = z3.SimpleSolver(ctx=z3.Context())
                solver.set(name, value)
                solver.check()
            except z3.Z3Exception as error:
                said = error.value.decode() if isinstance(error.value, bytes) else str(error.value)
                raise UsageError(f"z3 refuses the option {name}: {said.splitlines()[0]}") from None
        return Z3(dict(options))


class _Z3Session(Session):
    def __init__(self, formula: Formula, options: Options) -> None:
        import z3

        self._variables = formula.variables
        self._exclusion = smtlib.exclusion_writer(formula)
        self._is_small = formula.variables <= _REUSE_CONTEXT_UP_TO
        self._context = _idle_context() if self._is_small else z3.Context()
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._seconds = 0.0
        for name, value in options.items():
            self._solver.set(name, value)
        script = (*smtlib.declarations(formula), *smtlib.assertions(formula, _assert_whole))
        self._solver.from_string("".join(script))

    def solve(self) -> Model | None:
        import z3

        started = perf_counter()
        verdict = self._solver.check()
        self._seconds += perf_counter() - started
        if verdict == z3.unsat:
            return None
        if verdict != z3.sat:
            reason = self._solver.reason_unknown()
            # No limit is ever set, so only Z3's own Ctrl-C handler cancels it.
            if "cancel" in reason or "interrupt" in reason:
                raise KeyboardInterrupt
            cause = Cause.MEMORY if "mem" in reason else Cause.CRASH
            raise CutShortError(f"z3 gave up: {reason}", cause)
        model = [0] * self._variables
        for variable, true, minus, number in _DEFINITION.findall(self._solver.model().sexpr()):
            model[int(variable) - 1] = 1 if true else -int(number) if minus else int(number)
        return model

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        self._solver.from_string(self._exclusion(values))

    def statistics(self) -> Mapping[str, float]:
        totals = self._solver.statistics()
        known = totals.keys()
        counts = {key: totals.get_key_value(key) if key in known else 0 for key in ("conflicts", "decisions")}
        return counts | {"solver_seconds": self._seconds}

    def close(self) -> None:
        self._solver = None
        if self._is_small:
            self._is_small = False
            _idle_contexts.append(self._context)


def _idle_context() -> Any:
    import z3

    try:
        return _idle_contexts.pop()
    except IndexError:
        return z3.Context()


def _assert_whole(constraint: Cardinality) -> str:
    literals, relation, bound = constraint
    operator = f"(_ {_OPERATORS[relation]} {bound}{' 1' * len(literals)})"
    return f"(assert ({operator} {' '.join(map(smtlib.literal, literals))}))\n"
