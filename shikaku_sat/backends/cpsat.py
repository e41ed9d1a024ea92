"""OR-Tools CP-SAT on one worker, for formulas of every kind. Variable n of a formula has the index n - 1 there."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, count, islice
from math import inf
from operator import eq, ge, le
from typing import Any

from shikaku_sat.backends.base import Backend, Options, Session
from shikaku_sat.errors import Cause, CutShortError, UsageError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.model import BooleanFormula, Formula, IntegerFormula, Kind
from shikaku_sat.formula.terms import (
    Choice,
    Clause,
    Linear,
    Model,
    Relation,
    blocking_clause,
    blocking_comparisons,
    weighted_terms,
)
from shikaku_sat.runtime.interrupts import hears_ctrl_c, wait_interruptibly

# Waiting beside the search for Ctrl-C adds a quarter to a small formula's time, so one gets a moment without.
_QUICK_UP_TO_VARIABLES = 2_000
_QUICK_SECONDS = 0.05

_COMPARE = {"<=": le, "=": eq, ">=": ge}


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


BACKENDS = (CpSat(),)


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

        self._model = as_cp_model(formula)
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
        return values_in(self._solver, self._variables)

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        model = self._model
        if self._is_boolean:
            add_clause(model, blocking_clause(values))
            return
        writer = _Writer(model, {variable: model.get_int_var_from_proto_index(variable - 1) for variable, _ in values})
        choice = [(comparison,) for comparison in blocking_comparisons(values)]
        writer.add_choice(choice, [model.new_bool_var("") for _ in choice])

    def statistics(self) -> Mapping[str, int]:
        return self._totals


def as_cp_model(formula: Formula) -> Any:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    writer = _Writer(model, {})
    if isinstance(formula, BooleanFormula):
        writer.add_boolean(formula)
    else:
        writer.add_integer(formula)
    return model


def helper_bounds(formula: IntegerFormula) -> list[tuple[int, int]]:
    """The model needs a Boolean for each alternative, then each box's bottom, and then each box's right side."""
    bounds = list(formula.bounds)
    spans = [(bounds[box[side] - 1], bounds[box[side + 2] - 1]) for side in (0, 1) for box in formula.boxes]
    ends = [(earliest, latest + longest) for (earliest, latest), (_, longest) in spans]
    return [(0, 1)] * sum(map(len, formula.choices)) + ends


def add_clause(model: Any, literals: Clause) -> None:
    """To a model that `as_cp_model` gave."""
    variables = {abs(literal): model.get_bool_var_from_proto_index(abs(literal) - 1) for literal in literals}
    model.add_bool_or(_Writer(model, variables).literals(literals))


def values_in(solver: Any, variables: int) -> Model:
    """From a CpSolver that has found a solution."""
    return list(solver.response_proto.solution)[:variables]


class _Writer:
    def __init__(self, model: Any, variable: dict[int, Any]) -> None:
        self._model, self._variable = model, variable

    def literals(self, numbers: Sequence[int]) -> list[Any]:
        variable = self._variable
        return [variable[number] if number > 0 else ~variable[-number] for number in numbers]

    def add_boolean(self, formula: BooleanFormula) -> None:
        model = self._model
        self._variable |= {number: model.new_bool_var("") for number in range(1, formula.variables + 1)}
        clauses, cardinalities = flat_parts(formula)
        for clause in clauses.each_row():
            model.add_bool_or(self.literals(clause))
        for literals, relation, bound in cardinalities.constraints():
            if (relation, bound) == ("=", 1):
                model.add_exactly_one(self.literals(literals))
            else:
                self._add_comparison(sum(self.literals(literals)), relation, bound)

    def add_integer(self, formula: IntegerFormula) -> None:
        model, variable = self._model, self._variable
        # Helpers take the numbers that are reserved for such, and then those after the formula's.
        of_helpers, bounds_of = helper_bounds(formula), dict(enumerate(formula.bounds, 1))
        numbers = list(islice(chain(sorted(formula.reserved), count(formula.variables + 1)), len(of_helpers)))
        bounds_of |= zip(numbers, of_helpers, strict=True)
        variable |= {number: model.new_int_var(*bounds, "") for number, bounds in bounds_of.items()}
        helpers = map(variable.__getitem__, numbers)
        for choice in formula.choices:
            self.add_choice(choice, list(islice(helpers, len(choice))))

        def interval(start: int, size: int) -> Any:
            return model.new_interval_var(variable[start], variable[size], next(helpers), "")

        if boxes := formula.boxes:
            model.add_no_overlap_2d(
                [interval(top, height) for top, _, height, _ in boxes],
                [interval(left, width) for _, left, _, width in boxes],
            )

    def add_choice(self, choice: Choice, taken: list[Any]) -> None:
        """`taken` has a new Boolean for each alternative."""
        self._model.add_bool_or(taken)
        for flag, alternative in zip(taken, choice, strict=True):
            for linear in alternative:
                self._add_linear(linear).only_enforce_if(flag)

    def _add_linear(self, linear: Linear) -> Any:
        total: Any = sum(coefficient * self._variable[number] for coefficient, number in weighted_terms(linear))
        return self._add_comparison(total, linear.relation, linear.bound)

    def _add_comparison(self, total: Any, relation: Relation, bound: int) -> Any:
        comparison = _COMPARE[relation](total, bound)
        # An empty sum gives a plain truth value. For True, `add` would make a variable that has no number of ours.
        return self._model.add_bool_and([]) if comparison is True else self._model.add(comparison)
