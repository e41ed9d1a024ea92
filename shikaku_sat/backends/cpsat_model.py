"""A formula as a model for CP-SAT. Variable n of the formula is the model's variable with the index n - 1."""

from collections.abc import Sequence
from itertools import chain, count, islice
from operator import eq, ge, le
from typing import Any

from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.model import BooleanFormula, Formula, IntegerFormula, by_class
from shikaku_sat.formula.terms import (
    Choice,
    Clause,
    Linear,
    Model,
    Relation,
    Values,
    blocking_clause,
    blocking_comparisons,
    weighted_terms,
)

_COMPARE = {"<=": le, "=": eq, ">=": ge}


def as_cp_model(formula: Formula) -> Any:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    writer = _Writer(model, {})
    by_class(formula, writer.add_boolean, writer.add_integer)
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


def exclude(model: Any, values: Values, is_boolean: bool) -> None:
    """Forbid this combination of (variable, value), in a model that `as_cp_model` gave."""
    if is_boolean:
        add_clause(model, blocking_clause(values))
        return
    writer = _Writer(model, {variable: model.get_int_var_from_proto_index(variable - 1) for variable, _ in values})
    choice = [(comparison,) for comparison in blocking_comparisons(values)]
    writer.add_choice(choice, [model.new_bool_var("") for _ in choice])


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
