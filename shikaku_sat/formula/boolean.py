# cython: nonecheck=True
"""Boolean formulas. Their methods check each literal, and keep the constraints in flat arrays."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from shikaku_sat.formula.flat import Cardinalities, Clauses, Literals
from shikaku_sat.formula.labels import Runs, Text
from shikaku_sat.formula.terms import (
    EXACTLY,
    FALSE,
    RELATIONS,
    TRUE,
    Cardinality,
    Clause,
    Relation,
    View,
    checked_literal,
    checked_relation,
    next_variables,
    read_only,
    whole,
)


class Flat(NamedTuple):
    clauses: Clauses
    cardinalities: Cardinalities


class BooleanFormula:
    """Clauses, and cardinality constraints that are kept whole."""

    # The compiled class can have no other attributes either.
    __slots__ = ("__weakref__", "_cardinalities", "_clauses", "_groups", "_variables")

    def __init__(self, variables: int = 0, clauses: Iterable[Clause] = ()) -> None:
        self._variables = 0
        self._clauses, self._cardinalities, self._groups = Clauses(), Cardinalities(), Runs()
        self.new_variables(variables)
        for clause in clauses:
            self.add_clause(clause)

    def new_variables(self, count: int, name: Text = None, about: object = None) -> range:
        """A group of variables. `name` says what they mean: words, or a function from a place in the group to words."""
        group = next_variables(self._variables, count)
        self._variables = group.stop - 1
        if name is not None or about is not None:
            self._groups.name_group(group, name, about)
        return group

    def rule(self, text: Text, about: object = None) -> None:
        """The constraints that are added from now on state this rule."""
        self._clauses.rule(text, about)
        self._cardinalities.rule(text, about)

    def add_clause(self, literals: Iterable[int]) -> None:
        """At least one of the literals is true. The constants TRUE and FALSE may be among them."""
        self._clauses.add(self._checked(literals, True))

    def add_cardinality(self, literals: Iterable[int], relation: Relation, bound: int) -> None:
        """At most (`<=`), exactly (`=`) or at least (`>=`) `bound` of the literals are true."""
        code = EXACTLY if relation == "=" else RELATIONS.index(checked_relation(relation))
        pushed = literals if type(literals) is Literals else None
        checked = (
            pushed if pushed is not None and pushed.are_within(self._variables) else self._checked(literals, False)
        )
        self._cardinalities.add(checked, code, bound if type(bound) is int else whole(bound))

    def _checked(self, literals: Iterable[Any], may_be_constant: bool) -> list[int]:
        # A generator may itself add to the formula, so it runs to its end before anything is stored.
        listed = literals if type(literals) is list else list(literals)
        # The compiled code's integers cannot hold every number.
        try:
            for literal in listed:
                number = literal if type(literal) is int else 0
                variable = number if number > 0 else -number
                if not 0 < variable <= self._variables and not (may_be_constant and variable == TRUE):
                    break
            else:
                return listed
        except OverflowError:
            pass
        return self._converted(listed, may_be_constant)

    def _converted(self, literals: list[Any], may_be_constant: bool) -> list[int]:
        """The slow way, which takes NumPy's integers, and says what is wrong with anything else."""
        constants = (TRUE, FALSE) if may_be_constant else ()
        return [each if each in constants else checked_literal(each, self._variables) for each in literals]

    def size(self) -> dict[str, int]:
        return {"variables": self._variables, "constraints": self._clauses.count + self._cardinalities.count}

    @property
    def variables(self) -> int:
        return self._variables

    @variables.setter
    def variables(self, _: object) -> None:
        raise read_only("variables", "new_variables")

    @property
    def clauses(self) -> Sequence[Clause]:
        return View("clauses", "add_clause", partial(getattr, self._clauses, "count"), self._clause)

    @clauses.setter
    def clauses(self, _: object) -> None:
        raise read_only("clauses", "add_clause")

    @property
    def exactly(self) -> Sequence[tuple[int, Sequence[int]]]:
        return View("exactly", "add_cardinality", partial(self._count_of, True), self._equality)

    @exactly.setter
    def exactly(self, _: object) -> None:
        raise read_only("exactly", "add_cardinality")

    @property
    def inequalities(self) -> Sequence[Cardinality]:
        return View("inequalities", "add_cardinality", partial(self._count_of, False), self._inequality)

    @inequalities.setter
    def inequalities(self, _: object) -> None:
        raise read_only("inequalities", "add_cardinality")

    # The views give tuples, so that a change to one cannot seem to change the formula.

    def _clause(self, place: int) -> Clause:
        return tuple(self._clauses.row(place))

    def _count_of(self, is_equality: bool) -> int:
        return len(self._cardinalities.rows_of(is_equality))

    def _equality(self, place: int) -> tuple[int, Sequence[int]]:
        literals, _, bound = self._cardinalities.constraint(self._cardinalities.rows_of(True)[place])
        return bound, tuple(literals)

    def _inequality(self, place: int) -> Cardinality:
        literals, relation, bound = self._cardinalities.constraint(self._cardinalities.rows_of(False)[place])
        return Cardinality(tuple(literals), relation, bound)

    def shuffled(self, seed: int) -> "BooleanFormula":
        return with_parts(self, Flat(self._clauses.shuffled(seed), self._cardinalities.shuffled(seed)))

    def copy(self) -> "BooleanFormula":
        """One that can be added to without changing this one."""
        return with_parts(self, Flat(self._clauses.copy(), self._cardinalities.copy()))

    def __reduce__(self) -> tuple[Any, ...]:
        constraints = list(self._clauses.each_row()), list(self._cardinalities.constraints())
        return _unpickled, (self._variables, *constraints, self._groups, self._clauses.runs, self._cardinalities.runs)


def _unpickled(variables: int, clauses: list[Clause], cardinalities: list[Cardinality], *runs: Runs) -> BooleanFormula:
    formula = BooleanFormula(variables, clauses)
    for literals, relation, bound in cardinalities:
        formula.add_cardinality(literals, relation, bound)
    formula._groups, formula._clauses.runs, formula._cardinalities.runs = (each.copy() for each in runs)
    return formula


def flat_parts(formula: BooleanFormula) -> Flat:
    """The formula's own arrays. What is added to them is not checked."""
    return Flat(formula._clauses, formula._cardinalities)


def with_parts(formula: BooleanFormula, parts: Flat) -> BooleanFormula:
    """The same variables, with these constraints."""
    other = BooleanFormula.__new__(BooleanFormula)
    other._variables, other._groups = formula._variables, formula._groups.copy()
    other._clauses, other._cardinalities = parts
    return other
