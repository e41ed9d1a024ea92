"""The pieces of formulas. Variables are numbered from 1, and a negative number is a negated Boolean variable."""

from collections.abc import Sequence
from operator import index
from typing import Any, Literal, NamedTuple

from shikaku_sat.errors import UsageError
from shikaku_sat.formula.size import check_formula_size

# The constants, as literals: each is the negation of the other. No variable is this large.
TRUE = 2**31 - 1
FALSE = -TRUE

Clause = Sequence[int]

# Entry i is the value of variable i + 1. A Boolean variable is true when its value is positive.
Model = Sequence[int]

# Some variables, each with a value.
Values = Sequence[tuple[int, int]]

Relation = Literal["<=", "=", ">="]
RELATIONS: tuple[Relation, ...] = ("<=", "=", ">=")
# Arrays keep a relation as its place in that tuple.
AT_MOST, EXACTLY, AT_LEAST = range(3)


class Cardinality(NamedTuple):
    """The number of true literals, compared with a bound."""

    literals: Sequence[int]
    relation: Relation
    bound: int


# A variable, which is subtracted if it is negative; or a coefficient and a variable.
Term = int | tuple[int, int]


class Linear(NamedTuple):
    """The sum of the terms compared with a bound. `Linear((x, -y, (3, z)), "<=", 7)` says x - y + 3z <= 7."""

    terms: tuple[Term, ...]
    relation: Relation
    bound: int


# Holds when all the comparisons of at least one of its alternatives do.
Choice = Sequence[Sequence[Linear]]

# A clause of a formula of any kind. It has comparisons only if the formula has integers.
MixedClause = Sequence[int | Linear]


def weighted_terms(linear: Linear) -> list[tuple[int, int]]:
    """Each term as a coefficient and a variable."""
    pairs = (term if isinstance(term, Sequence) else (1, term) for term in linear.terms)
    return [(index(factor) if variable > 0 else -index(factor), abs(variable)) for factor, variable in pairs]


def as_comparison(literal: int) -> Linear:
    """For a literal of an integer variable, which is true when it is positive."""
    return Linear((literal,), ">=", 1) if literal > 0 else Linear((-literal,), "<=", 0)


def as_literal(linear: Linear) -> int:
    """The literal that `as_comparison` would make into this comparison, or 0 if there is none."""
    sign = {(">=", 1): 1, ("<=", 0): -1}.get((linear.relation, linear.bound))
    if not sign or len(linear.terms) != 1:
        return 0
    ((coefficient, variable),) = weighted_terms(linear)
    return sign * variable if coefficient == 1 else 0


def whole(number: Any) -> int:
    """For a number from anyone's code. True is refused, since it would be taken for variable 1."""
    if type(number) is int:
        return number
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise UsageError(f"a formula takes whole numbers, not {number!r:.60}")
    return index(number)


def checked_literal(literal: Any, variables: int) -> int:
    """For a formula with this many variables."""
    number = whole(literal)
    if number == 0:
        raise UsageError("0 is not a literal: variables are numbered from 1")
    if abs(number) == TRUE:
        raise UsageError("TRUE and FALSE can stand only in a clause")
    if abs(number) > variables:
        raise UsageError(f"there is no variable {abs(number)}: the formula has {variables}; `new_variables` gives more")
    return number


def checked_relation(relation: Relation) -> Relation:
    if relation not in RELATIONS:
        raise UsageError(f"a relation is <=, = or >=, not {relation!r:.60}")
    return relation


def next_variables(last: int, count: int) -> range:
    """The numbers for `count` variables after `last`. A solver needs room for each, so each counts as a term."""
    new_last = last + whole(count)
    if new_last < last:
        raise UsageError(f"cannot make {count} variables")
    check_formula_size(new_last)
    return range(last + 1, new_last + 1)


def blocking_clause(values: Values) -> Clause:
    return [-variable if value > 0 else variable for variable, value in values]


def blocking_comparisons(values: Values) -> list[Linear]:
    """At least one of these holds just when some variable has another value."""
    below = [Linear((variable,), "<=", value - 1) for variable, value in values]
    return below + [Linear((variable,), ">=", value + 1) for variable, value in values]
