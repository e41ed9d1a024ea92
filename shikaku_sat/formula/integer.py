"""Formulas over bounded integers, of which some are Booleans."""

from collections.abc import Iterable, Sequence, Set
from copy import copy
from typing import Any, Self

from shikaku_sat.errors import UsageError
from shikaku_sat.formula.labels import Runs, Text, shuffled_order
from shikaku_sat.formula.terms import (
    FALSE,
    RELATIONS,
    TRUE,
    Choice,
    Linear,
    Relation,
    Term,
    View,
    as_comparison,
    check_formula_size,
    checked_literal,
    checked_relation,
    next_variables,
    read_only,
    whole,
)

# A top, a left, a height and a width: either the numbers themselves, or the variables that hold them.
Box = tuple[int, int, int, int]


def _view_of(name: str, method: str) -> Any:
    """A property that shows the list of this name."""

    def show(formula: "IntegerFormula") -> View[Any]:
        items = getattr(formula, f"_{name}")
        return View(name, method, items.__len__, items.__getitem__)

    def refuse(formula: "IntegerFormula", _: object) -> None:
        raise read_only(name, method)

    return property(show, refuse)


class IntegerFormula:
    """Bounded integers, choices among linear comparisons, and boxes that may not overlap."""

    # To set any other attribute would seem to change the formula, and do nothing.
    __slots__ = ("_booleans", "_bounds", "_boxes", "_choices", "_groups", "_reserved", "_rules", "_terms")

    bounds: Sequence[tuple[int, int]] = _view_of("bounds", "new_variable")
    choices: Sequence[Choice] = _view_of("choices", "add_choice")
    boxes: Sequence[Box] = _view_of("boxes", "add_box")

    def __init__(self, bounds: Iterable[tuple[int, int]] = ()) -> None:
        self._bounds: list[tuple[int, int]] = []
        self._booleans: set[int] = set()
        self._reserved: set[int] = set()
        self._choices: list[Choice] = []
        self._boxes: list[Box] = []
        self._terms = 0
        self._groups, self._rules = Runs(), Runs()
        for low, high in bounds:
            self.new_variable(low, high)

    @property
    def variables(self) -> int:
        return len(self._bounds)

    def is_boolean(self, variable: int) -> bool:
        return variable in self._booleans

    @property
    def reserved(self) -> Set[int]:
        """See `reserve`."""
        return self._reserved

    def new_variable(self, low: int, high: int, name: Text = None, about: object = None) -> int:
        """An integer, which may take both of these bounds."""
        return self._new_group(1, (whole(low), whole(high)), name, about)[0]

    def new_variables(self, count: int, name: Text = None, about: object = None) -> range:
        """A group of Booleans. Each can be a literal, or a term that is 0 or 1."""
        group = self._new_group(count, (0, 1), name, about)
        self._booleans.update(group)
        return group

    def new_boolean(self, name: Text = None, about: object = None) -> int:
        return self.new_variables(1, name, about)[0]

    def _new_group(self, count: int, bounds: tuple[int, int], name: Text, about: object) -> range:
        group = next_variables(self.variables, count)
        self._bounds += [bounds] * len(group)
        if name is not None or about is not None:
            self._groups.name_group(group, name, about)
        return group

    def rule(self, text: Text, about: object = None) -> None:
        """The constraints that are added from now on state this rule."""
        self._rules.begin(len(self._choices), text, about)

    def add_choice(self, alternatives: Iterable[Iterable[Linear]]) -> None:
        """All the comparisons of at least one of the alternatives hold."""
        choice = tuple([tuple(map(self._checked, alternative)) for alternative in alternatives])
        terms = self._terms + sum([len(each.terms) for alternative in choice for each in alternative])
        check_formula_size(terms)
        self._terms = terms
        self._choices.append(choice)

    def require(self, *comparisons: Linear) -> None:
        self.add_choice([comparisons])

    def add_clause(self, members: Iterable[int | Linear]) -> None:
        """At least one of these literals and comparisons holds. The constants TRUE and FALSE may be among them."""
        listed = list(members)
        varying = [each for each in listed if each not in (TRUE, FALSE)]
        comparisons = [each if isinstance(each, Linear) else as_comparison(self._literal(each)) for each in varying]
        if TRUE not in listed:
            self.add_choice([comparison] for comparison in comparisons)

    def add_cardinality(self, literals: Iterable[int], relation: Relation, bound: int) -> None:
        """At most (`<=`), exactly (`=`) or at least (`>=`) `bound` of the literals are true."""
        terms = tuple(map(self._literal, list(literals)))
        # "Not x" counts 1 - x.
        self.require(Linear(terms, relation, whole(bound) - sum(literal < 0 for literal in terms)))

    def add_box(self, top: int, left: int, height: int, width: int) -> None:
        """The box that these four integers spell out overlaps no other box."""
        box = self._variable(top), self._variable(left), self._variable(height), self._variable(width)
        if min(box) < 0:
            raise UsageError(f"a box takes four variables, and {min(box)} is negated")
        self._boxes.append(box)

    def _checked(self, linear: Linear) -> Linear:
        if not isinstance(linear, Linear):
            raise UsageError(f"expected a comparison, such as Linear((x, -y), '<=', 3), not {linear!r:.60}")
        if self._is_plainly_right(linear):
            return linear
        return Linear(tuple(map(self._term, linear.terms)), checked_relation(linear.relation), whole(linear.bound))

    def _is_plainly_right(self, linear: Linear) -> bool:
        """Most comparisons are, and to build each anew would double the time of encoding."""
        terms, relation, bound = linear
        if type(terms) is not tuple or type(bound) is not int or relation not in RELATIONS or self._reserved:
            return False
        variables = len(self._bounds)
        return all(type(term) is int and 0 < abs(term) <= variables for term in terms)

    def _term(self, term: Term) -> Term:
        if isinstance(term, tuple | list):
            coefficient, variable = term
            return whole(coefficient), self._variable(variable)
        return self._variable(term)

    def _variable(self, signed: int) -> int:
        number = checked_literal(signed, len(self._bounds))
        if abs(number) in self._reserved:
            raise UsageError(f"variable {abs(number)} is a helper that only `to_pysat` or `to_cpsat` has")
        return number

    def _literal(self, literal: int) -> int:
        number = self._variable(literal)
        if self._bounds[abs(number) - 1] != (0, 1):
            advice = f"compare it, as in Linear(({abs(number)},), '>=', 1)"
            raise UsageError(f"variable {abs(number)} is an integer, so it is no literal; {advice}")
        return number

    def size(self) -> dict[str, int]:
        # All the boxes together count as one constraint.
        return {"variables": self.variables, "constraints": len(self._choices) + bool(self._boxes)}

    def shuffled(self, seed: int) -> Self:
        shuffled = self.copy()
        order, shuffled._rules = shuffled_order(len(self._choices), seed, self._rules)
        shuffled._choices = [self._choices[position] for position in order]
        return shuffled

    def copy(self) -> Self:
        """One that can be added to without changing this one."""
        other = copy(self)
        other._bounds, other._booleans = self._bounds.copy(), self._booleans.copy()
        other._reserved = self._reserved.copy()
        other._choices, other._boxes = self._choices.copy(), self._boxes.copy()
        other._rules, other._groups = self._rules.copy(), self._groups.copy()
        return other


def rules_of(formula: IntegerFormula) -> Runs:
    return formula._rules


def new_like(formula: IntegerFormula, other: IntegerFormula, variable: int, name: Text) -> None:
    """Give `formula` a variable of the same kind as this one of the other."""
    formula.new_variable(*other._bounds[variable - 1], name)
    if other.is_boolean(variable):
        formula._booleans.add(formula.variables)
    if variable in other.reserved:
        formula._reserved.add(formula.variables)


def without_boxes(formula: IntegerFormula) -> IntegerFormula:
    other = formula.copy()
    other._boxes = []
    return other


def reserve(formula: IntegerFormula, count: int) -> None:
    """Keep the next numbers for the helpers of a solver's own form. Here they are false, and no constraint has them."""
    group = formula._new_group(count, (0, 0), "a number that is kept for a helper of to_pysat or to_cpsat", None)
    formula._booleans.update(group)
    formula._reserved.update(group)
