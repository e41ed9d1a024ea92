"""The pieces of formulas. Variables are numbered from 1, and a negative number is a negated Boolean variable."""

from collections.abc import Sequence
from operator import index
from typing import Literal, NamedTuple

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
    return Linear((literal,), ">=", 1) if checked_literal(literal) > 0 else Linear((-literal,), "<=", 0)


def checked_literal(literal: int) -> int:
    """For a literal from anyone's code."""
    number = index(literal)
    if number == 0 or not FALSE < number < TRUE:
        raise ValueError(f"{number} is not a literal: variables are numbered from 1")
    return number


def blocking_clause(values: Values) -> Clause:
    return [-variable if value > 0 else variable for variable, value in values]


def blocking_comparisons(values: Values) -> list[Linear]:
    """At least one of these holds just when some variable has another value."""
    below = [Linear((variable,), "<=", value - 1) for variable, value in values]
    return below + [Linear((variable,), ">=", value + 1) for variable, value in values]
