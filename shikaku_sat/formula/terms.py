"""What formulas of every kind are made of: their pieces, the limit on their size, and views of their constraints.

Variables are numbered from 1, and a negative number is a negated Boolean variable. A formula's size is its number of
terms: each literal of each constraint counts once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import index
from typing import Any, Literal, NamedTuple, NoReturn, TypeVar

from shikaku_sat.errors import Cause, CutShortError, UsageError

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

# A solver needs a few gigabytes to load this many.
MAX_FORMULA_SIZE = 60_000_000

T = TypeVar("T")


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


class TooLargeError(CutShortError):
    """`terms` is the size that the formula would have had, or a size that it had already reached."""

    def __init__(self, terms: int) -> None:
        message = f"the formula would have {roughly(terms)} terms or more, over the limit of {MAX_FORMULA_SIZE:,}"
        super().__init__(message, Cause.MEMORY)
        self.terms = terms

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return TooLargeError, (self.terms,)


def check_formula_size(terms: int) -> None:
    """Call it before building something that can be far larger than its input."""
    if terms > MAX_FORMULA_SIZE:
        raise TooLargeError(terms)


def roughly(terms: int) -> str:
    """Three digits of it, since the sizes that are known before building are estimates."""
    return f"{round(terms, 3 - len(str(terms))):,}"


def read_only(name: str, method: str) -> UsageError:
    return UsageError(f"a formula's `{name}` can only be read; to add to the formula, call its `{method}`")


class View(Sequence[T]):
    """It shows the formula as that is now. A slice of it, or a sum with a list, is a plain list of one's own."""

    def __init__(self, name: str, method: str, length: Callable[[], int], item_at: Callable[[int], T]) -> None:
        """`method` is the way to add to what it shows."""
        self._name, self._method, self._length, self._item_at = name, method, length, item_at

    def __len__(self) -> int:
        return self._length()

    def __getitem__(self, which: Any) -> Any:
        # The range refuses an index that compiled code would follow out of its array.
        places = range(len(self))[which]
        return list(map(self._item_at, places)) if isinstance(places, range) else self._item_at(places)

    def __iter__(self) -> Iterator[T]:
        return map(self._item_at, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | View) and list(self) == list(other)

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self, *other]

    def __radd__(self, other: Iterable[T]) -> list[T]:
        return [*other, *self]

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a list too. PySAT's `CNF(from_clauses=...)` makes one, and then adds to it."""
        return list, (list(self),)

    def copy(self) -> list[T]:
        return list(self)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise read_only(self._name, self._method)

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
