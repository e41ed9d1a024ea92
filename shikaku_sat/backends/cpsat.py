"""OR-Tools CP-SAT on one worker, for formulas of every kind."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import inf
from typing import Any

from shikaku_sat.backends.base import Backend, Options, Session
from shikaku_sat.errors import Cause, CutShortError, UsageError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.model import BooleanFormula, Formula, IntegerFormula, Kind, by_class
from shikaku_sat.formula.terms import Choice, Linear, Model, Relation, blocking_choice, blocking_clause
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
        from ortools.sat.python import cp_model

        if limits := {"max_time_in_seconds", "catch_sigint_signal"} & set(options):
            raise UsageError(f"cpsat's option {limits.pop()} is ours to set; give the bench a timeout instead")
        _configure(cp_model.CpSolver().parameters, options)
        return CpSat(dict(options))


def _configure(parameters: Any, options: Options) -> None:
    for name, value in options.items():
        try:
            # A text is the name of a choice, such as FIXED_SEARCH.
            setattr(parameters, name, getattr(parameters, value, value) if isinstance(value, str) else value)
        except AttributeError:
            raise UsageError(f"backend cpsat has no option {name!r}") from None
        except (TypeError, ValueError):
            raise UsageError(f"the option {name} of cpsat cannot be {value!r}") from None


class _CpSatSession(Session):
    def __init__(self, formula: Formula, options: Options) -> None:
        from ortools.sat.python import cp_model

        self._model = cp_model.CpModel()
        # Indexed by the formula's numbers, which start at 1.
        self._variable: list[Any] = [None]
        by_class(formula, self._add_boolean, self._add_integer)
        self._totals = {"conflicts": 0, "decisions": 0}
        self._solver = cp_model.CpSolver()
        self._solver.parameters.num_workers = 1
        # Its own Ctrl-C handler would report "unknown", and leaves Python's handler uninstalled.
        self._solver.parameters.catch_sigint_signal = False
        _configure(self._solver.parameters, options)

    def solve(self) -> Model | None:
        from ortools.sat.python import cp_model

        status = cp_model.UNKNOWN
        if hears_ctrl_c() and len(self._variable) <= _QUICK_UP_TO_VARIABLES:
            self._solver.parameters.max_time_in_seconds = _QUICK_SECONDS
            status = self._solver.solve(self._model)
        if status == cp_model.UNKNOWN:
            self._solver.parameters.max_time_in_seconds = inf
            status = wait_interruptibly(partial(self._solver.solve, self._model), self._solver.stop_search)
        self._totals["conflicts"] += self._solver.num_conflicts
        self._totals["decisions"] += self._solver.num_branches
        if status == cp_model.INFEASIBLE:
            return None
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            raise CutShortError(f"cpsat gave up: {self._solver.status_name(status)}", Cause.CRASH)
        return list(self._solver.response_proto.solution)[: len(self._variable) - 1]

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        if self._boolean:
            self._model.add_bool_or(self._literals(blocking_clause(values)))
        else:
            self._add_choice(blocking_choice(values))

    def statistics(self) -> Mapping[str, int]:
        return self._totals

    def _literals(self, numbers: Sequence[int]) -> list[Any]:
        variable = self._variable
        return [variable[number] if number > 0 else ~variable[-number] for number in numbers]

    def _add_boolean(self, formula: BooleanFormula) -> None:
        self._boolean, model = True, self._model
        self._variable += [model.new_bool_var("") for _ in range(formula.variables)]
        clauses, cardinalities = flat_parts(formula)
        for clause in clauses.each_row():
            model.add_bool_or(self._literals(clause))
        for literals, relation, bound in cardinalities.constraints():
            if (relation, bound) == ("=", 1):
                model.add_exactly_one(self._literals(literals))
            else:
                self._add_comparison(sum(self._literals(literals)), relation, bound)

    def _add_integer(self, formula: IntegerFormula) -> None:
        self._boolean, model, variable = False, self._model, self._variable
        variable += [model.new_int_var(low, high, "") for low, high in formula.bounds]
        for choice in formula.choices:
            self._add_choice(choice)

        def interval(start: int, size: int) -> Any:
            (earliest, latest), (_, longest) = formula.bounds[start - 1], formula.bounds[size - 1]
            end = model.new_int_var(earliest, latest + longest, "")
            return model.new_interval_var(variable[start], variable[size], end, "")

        if boxes := formula.disjoint_boxes:
            model.add_no_overlap_2d(
                [interval(top, height) for top, _, height, _ in boxes],
                [interval(left, width) for _, left, _, width in boxes],
            )

    def _add_choice(self, choice: Choice) -> None:
        taken = [self._model.new_bool_var("") for _ in choice]
        self._model.add_bool_or(taken)
        for flag, alternative in zip(taken, choice, strict=True):
            for linear in alternative:
                self._add_linear(linear).only_enforce_if(flag)

    def _add_linear(self, linear: Linear) -> Any:
        variable = self._variable
        total: Any = sum(variable[term] if term > 0 else -1 * variable[-term] for term in linear.terms)
        return self._add_comparison(total, linear.relation, linear.bound)

    def _add_comparison(self, total: Any, relation: Relation, bound: int) -> Any:
        if relation == "=":
            return self._model.add(total == bound)
        return self._model.add(total <= bound if relation == "<=" else total >= bound)
