"""OR-Tools CP-SAT on one worker, for formulas of every kind."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import inf
from typing import Any

from shikaku_sat.backends import cpsat_model
from shikaku_sat.backends.base import Backend, Options, Session
from shikaku_sat.errors import Cause, CutShortError, UsageError
from shikaku_sat.formula.model import BooleanFormula, Formula, Kind
from shikaku_sat.formula.terms import Model
from shikaku_sat.runtime.interrupts import hears_ctrl_c, wait_interruptibly

# Waiting beside the search for Ctrl-C adds a quarter to a small formula's time, so one gets a moment without.
_QUICK_UP_TO_VARIABLES = 2_000
_QUICK_SECONDS = 0.05


class CpSat(Backend):
    name = "cpsat"
    aliases = ("cp-sat", "ortools")
    kinds = frozenset(Kind)
    # It starts each search afresh, but keeps the model.
    incremental = True
    native_cardinality = True
    native_inequalities = True
    module = "ortools.sat.python.cp_model"
    distribution = "ortools"
    extra = "cpsat"

    def __init__(self, options: Options | None = None) -> None:
        self.options = options or {}

    def start(self, formula: Formula) -> Session:
        return _CpSatSession(formula, self.options)

    def with_options(self, options: Options) -> Backend:
        if limits := {"max_time_in_seconds", "catch_sigint_signal"} & set(options):
            raise UsageError(f"cpsat's option {limits.pop()} is ours to set; give the bench a timeout instead")
        # It checks ranges only when it solves. Options may depend on each other, so all are tried together first.
        if fault := _fault_in(options):
            at_fault = [name for name, value in options.items() if _fault_in({name: value})] or options
            raise UsageError(f"cpsat refuses the option {', '.join(at_fault)}: {fault}")
        return CpSat(dict(options))


def _fault_in(options: Options) -> str | None:
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    _configure(solver.parameters, options)
    solver.parameters.log_search_progress = False
    return solver.solution_info() if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID else None


def _configure(parameters: Any, options: Options) -> None:
    # It refuses to be given both this and its older name.
    if "num_search_workers" not in options:
        parameters.num_workers = 1
    # Its own Ctrl-C handler would report "unknown", and leaves Python's handler uninstalled.
    parameters.catch_sigint_signal = False
    for name, value in options.items():
        try:
            # A text is the name of a choice, such as FIXED_SEARCH.
            setattr(parameters, name, getattr(parameters, value, value) if isinstance(value, str) else value)
        except AttributeError:
            raise UsageError(f"backend cpsat has no option {name!r}") from None
        except (TypeError, ValueError, OverflowError):
            raise UsageError(f"the option {name} of cpsat cannot be {value!r}") from None


class _CpSatSession(Session):
    def __init__(self, formula: Formula, options: Options) -> None:
        from ortools.sat.python import cp_model

        self._model = cpsat_model.as_cp_model(formula)
        self._variables, self._is_boolean = formula.variables, isinstance(formula, BooleanFormula)
        self._totals = {"conflicts": 0, "decisions": 0}
        self._solver = cp_model.CpSolver()
        _configure(self._solver.parameters, options)

    def solve(self) -> Model | None:
        from ortools.sat.python import cp_model

        status = cp_model.UNKNOWN
        if hears_ctrl_c() and self._variables <= _QUICK_UP_TO_VARIABLES:
            self._solver.parameters.max_time_in_seconds = _QUICK_SECONDS
            status = self._solver.solve(self._model)
        if status == cp_model.UNKNOWN:
            self._solver.parameters.max_time_in_seconds = inf
            status = wait_interruptibly(partial(self._solver.solve, self._model), self._solver.stop_search)
        self._totals["conflicts"] += self._solver.num_conflicts
        self._totals["decisions"] += self._solver.num_branches
        if status == cp_model.INFEASIBLE:
            return None
        if status == cp_model.UNKNOWN:
            raise CutShortError("cpsat stopped at a limit of its own", Cause.TIMEOUT)
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            raise CutShortError(f"cpsat gave up: {self._solver.status_name(status)}", Cause.CRASH)
        return cpsat_model.values_in(self._solver, self._variables)

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        cpsat_model.exclude(self._model, values, self._is_boolean)

    def statistics(self) -> Mapping[str, int]:
        return self._totals
