"""OR-Tools CP-SAT on one worker, for formulas of every kind."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from shikaku_sat.backends.base import Backend, Session
from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.formula.model import BooleanFormula, Formula, IntegerFormula, Kind, Linear, Model
from shikaku_sat.runtime.interrupts import wait_interruptibly


class CpSat(Backend):
    name = "cpsat"
    aliases = ("cp-sat", "ortools")
    kinds = frozenset(Kind)
    native_cardinality = True
    module = "ortools.sat.python.cp_model"
    distribution = "ortools"
    extra = "cpsat"

    def start(self, formula: Formula) -> Session:
        return _CpSatSession(formula)


class _CpSatSession(Session):
    def __init__(self, formula: Formula) -> None:
        from ortools.sat.python import cp_model

        self._variables = formula.variables
        self._model = cp_model.CpModel()
        if isinstance(formula, BooleanFormula):
            _add_boolean(self._model, formula)
        else:
            _add_integer(self._model, formula)
        self._solver = cp_model.CpSolver()
        self._solver.parameters.num_workers = 1
        # Its own Ctrl-C handler would report "unknown", and leaves Python's handler uninstalled.
        self._solver.parameters.catch_sigint_signal = False

    def solve(self) -> Model | None:
        from ortools.sat.python import cp_model

        status = wait_interruptibly(partial(self._solver.solve, self._model), self._solver.stop_search)
        if status == cp_model.INFEASIBLE:
            return None
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            raise CutShortError(f"cpsat gave up: {self._solver.status_name(status)}", Cause.CRASH)
        return list(self._solver.response_proto.solution)[: self._variables]

    def statistics(self) -> Mapping[str, int]:
        return {"conflicts": self._solver.num_conflicts, "decisions": self._solver.num_branches}


def _add_boolean(model: Any, formula: BooleanFormula) -> None:
    positive = [model.new_bool_var("") for _ in range(formula.variables)]
    # Indexed by literal: negative ones count from the end.
    literal: list[Any] = [None, *positive, *(~variable for variable in reversed(positive))]
    for clause in formula.clauses:
        model.add_bool_or([literal[each] for each in clause])
    for k, literals in formula.exactly:
        if k == 1:
            model.add_exactly_one([literal[each] for each in literals])
        else:
            model.add(sum(literal[each] for each in literals) == k)


def _add_integer(model: Any, formula: IntegerFormula) -> None:
    variable: list[Any] = [None, *(model.new_int_var(low, high, "") for low, high in formula.bounds)]

    def add(linear: Linear) -> Any:
        total: Any = sum(variable[term] if term > 0 else -1 * variable[-term] for term in linear.terms)
        if linear.relation == "=":
            return model.add(total == linear.bound)
        return model.add(total <= linear.bound if linear.relation == "<=" else total >= linear.bound)

    def interval(start: int, size: int) -> Any:
        (earliest, latest), (_, longest) = formula.bounds[start - 1], formula.bounds[size - 1]
        end = model.new_int_var(earliest, latest + longest, "")
        return model.new_interval_var(variable[start], variable[size], end, "")

    for choice in formula.choices:
        taken = [model.new_bool_var("") for _ in choice]
        model.add_bool_or(taken)
        for flag, alternative in zip(taken, choice, strict=True):
            for linear in alternative:
                add(linear).only_enforce_if(flag)
    if boxes := formula.disjoint_boxes:
        model.add_no_overlap_2d(
            [interval(top, height) for top, _, height, _ in boxes],
            [interval(left, width) for _, left, _, width in boxes],
        )
