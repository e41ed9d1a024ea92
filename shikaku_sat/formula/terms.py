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


class Linear(NamedTuple):
    """The sum of the terms compared with a bound. A term is a variable, subtracted if negative."""

    terms: tuple[int, ...]
    relation: Relation
    bound: int


# Holds when all the comparisons of at least one of its alternatives do.
Choice = Sequence[Sequence[Linear]]


def checked_literal(literal: int) -> int:
    """For a literal from anyone's code."""
    number = index(literal)
    if number == 0 or not FALSE < number < TRUE:
        raise ValueError(f"{number} is not a literal: variables are numbered from 1")
    return number


def blocking_clause(values: Values) -> Clause:
    return [-variable if value > 0 else variable for variable, value in values]


def blocking_choice(values: Values) -> Choice:
    below = [(Linear((variable,), "<=", value - 1),) for variable, value in values]
    return below + [(Linear((variable,), ">=", value + 1),) for variable, value in values]
