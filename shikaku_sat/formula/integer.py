"""Formulas over bounded integers."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from shikaku_sat.formula.labels import Runs, Text, shuffled_order
from shikaku_sat.formula.terms import Choice, Linear, Values, as_comparison, blocking_comparisons


@dataclass
class IntegerFormula:
    """Bounded integers, choices among linear comparisons, and boxes that may not overlap."""

    bounds: list[tuple[int, int]] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    # The variables for each box's top, left, height and width.
    disjoint_boxes: list[tuple[int, int, int, int]] = field(default_factory=list)

    @property
    def variables(self) -> int:
        return len(self.bounds)

    def new_variable(self, low: int, high: int, name: Text = None, about: object = None) -> int:
        self.bounds.append((low, high))
        if name is not None or about is not None:
            self._groups.name_group(range(self.variables, self.variables + 1), name, about)
        return self.variables

    def new_boolean(self, name: Text = None, about: object = None) -> int:
        """A variable that is 0 or 1. It can be a term of a comparison, or a literal of a clause."""
        return self.new_variable(0, 1, name, about)

    def rule(self, text: Text, about: object = None) -> None:
        """The choices that are added from now on state this rule."""
        self._rules.begin(len(self.choices), text, about)

    def require(self, *comparisons: Linear) -> None:
        self.choices.append([comparisons])

    def add_clause(self, members: Iterable[int | Linear]) -> None:
        """At least one of these literals and comparisons holds."""
        self.choices.append([(each if isinstance(each, Linear) else as_comparison(each),) for each in members])

    def exclude(self, values: Values) -> None:
        """Forbid this combination of (variable, value)."""
        self.add_clause(blocking_comparisons(values))

    def size(self) -> dict[str, int]:
        # All the boxes together count as one constraint.
        constraints = len(self.choices) + (1 if self.disjoint_boxes else 0)
        return {"variables": self.variables, "constraints": constraints}

    def shuffled(self, seed: int) -> Self:
        order, rules = shuffled_order(len(self.choices), seed, self._rules)
        shuffled = replace(self, choices=[self.choices[position] for position in order])
        shuffled._rules, shuffled._groups = rules, self._groups.copy()
        return shuffled

    @cached_property
    def _groups(self) -> Runs:
        return Runs()

    @cached_property
    def _rules(self) -> Runs:
        return Runs()

    def __getstate__(self) -> dict[str, Any]:
        """Labels are left out, since they can hold functions that do not pickle."""
        return {name: value for name, value in vars(self).items() if name not in ("_groups", "_rules")}


def rules_of(formula: IntegerFormula) -> Runs:
    return formula._rules


def copied(formula: IntegerFormula) -> IntegerFormula:
    """One that can be added to without changing the original."""
    copy = replace(formula, bounds=list(formula.bounds), choices=list(formula.choices))
    copy._rules, copy._groups = formula._rules.copy(), formula._groups.copy()
    return copy
