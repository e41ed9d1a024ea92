"""Formula types. Variables are numbered from 1, and a negative number is a negated Boolean variable."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal, NamedTuple, Self, TypeVar

from shikaku_sat.errors import Cause, CutShortError

MAX_FORMULA_SIZE = 60_000_000

T = TypeVar("T")


class Kind(StrEnum):
    """The language of a formula. A backend lists those it takes."""

    EXACT_COVER = "exact-cover"  # Boolean, with nothing but exactly-one constraints on variables
    BOOLEAN = "boolean"
    INTEGER = "integer"
    PACKING = "packing"  # integer, plus boxes that may not overlap


BOOLEAN_KINDS = frozenset({Kind.EXACT_COVER, Kind.BOOLEAN})

Clause = Sequence[int]

# Entry i is the value of variable i + 1. A Boolean variable is true when its value is positive.
Model = Sequence[int]


@dataclass
class BooleanFormula:
    """Clauses, and cardinality constraints kept whole: (k, literals) says that exactly k are true."""

    variables: int = 0
    clauses: list[Clause] = field(default_factory=list)
    exactly: list[tuple[int, Sequence[int]]] = field(default_factory=list)

    def new_variables(self, count: int) -> range:
        self.variables += count
        return range(self.variables - count + 1, self.variables + 1)

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        """Forbid this combination of (variable, value)."""
        self.clauses.append(blocking_clause(values))

    def size(self) -> dict[str, int]:
        return {"variables": self.variables, "constraints": len(self.clauses) + len(self.exactly)}

    def shuffled(self, seed: int) -> Self:
        return replace(self, clauses=_shuffled(self.clauses, seed), exactly=_shuffled(self.exactly, seed))


class Linear(NamedTuple):
    """The sum of the terms compared with a bound. A term is a variable, subtracted if negative."""

    terms: tuple[int, ...]
    relation: Literal["<=", "=", ">="]
    bound: int


# Holds when all the comparisons of at least one of its alternatives do.
Choice = Sequence[Sequence[Linear]]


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

    def new_variable(self, low: int, high: int) -> int:
        self.bounds.append((low, high))
        return len(self.bounds)

    def require(self, *comparisons: Linear) -> None:
        self.choices.append([comparisons])

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        """Forbid this combination of (variable, value)."""
        self.choices.append(blocking_choice(values))

    def size(self) -> dict[str, int]:
        return {"variables": self.variables, "constraints": len(self.choices) + bool(self.disjoint_boxes)}

    def shuffled(self, seed: int) -> Self:
        return replace(self, choices=_shuffled(self.choices, seed))


Formula = BooleanFormula | IntegerFormula


def blocking_clause(values: Sequence[tuple[int, int]]) -> Clause:
    return [-variable if value > 0 else variable for variable, value in values]


def blocking_choice(values: Sequence[tuple[int, int]]) -> Choice:
    below = [(Linear((variable,), "<=", value - 1),) for variable, value in values]
    return below + [(Linear((variable,), ">=", value + 1),) for variable, value in values]


def check_formula_size(size: int) -> None:
    """Call with an estimate before building something that can be far larger than its input."""
    if size > MAX_FORMULA_SIZE:
        raise CutShortError(
            f"the formula would be over the limit of {MAX_FORMULA_SIZE:,} terms; "
            "try another encoding or cardinality method",
            Cause.MEMORY,
        )


def _shuffled(items: Sequence[T], seed: int) -> list[T]:
    from random import Random

    return Random(seed).sample(items, len(items))
