"""Boolean formulas. One is kept in flat arrays until someone asks for its lists, and from then on in those lists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, Self, TypeVar

from shikaku_sat.formula.flat import Cardinalities, Clauses
from shikaku_sat.formula.labels import Runs, Text, shuffled_order
from shikaku_sat.formula.terms import RELATIONS, Cardinality, Clause, Relation, Values, blocking_clause
from shikaku_sat.runtime.arrays import COMPILED

T = TypeVar("T")
# Exactly k of the literals are true.
Exactly = tuple[int, Sequence[int]]


class Flat(NamedTuple):
    clauses: Clauses
    cardinalities: Cardinalities


@dataclass
class _Listing(Generic[T]):
    items: list[T] = field(default_factory=list)
    runs: Runs = field(default_factory=Runs)

    def shuffled(self, seed: int) -> "_Listing[T]":
        order, runs = shuffled_order(len(self.items), seed, self.runs)
        return _Listing([self.items[position] for position in order], runs)


class _Lists(NamedTuple):
    clauses: _Listing[Clause]
    exactly: _Listing[Exactly]
    inequalities: _Listing[Cardinality]


def _list_on_demand(name: str) -> Any:
    """A property that its user takes for a plain list attribute."""

    def read(formula: "BooleanFormula") -> Any:
        return getattr(formula._as_lists(), name).items

    def write(formula: "BooleanFormula", items: list[Any]) -> None:
        getattr(formula._as_lists(), name).items = items

    return property(read, write)


class BooleanFormula:
    """Clauses, and cardinality constraints that are kept whole."""

    _lists: _Lists | None = None
    clauses: list[Clause] = _list_on_demand("clauses")
    exactly: list[Exactly] = _list_on_demand("exactly")
    inequalities: list[Cardinality] = _list_on_demand("inequalities")

    def __init__(self, variables: int = 0, clauses: list[Clause] | None = None) -> None:
        self.variables = variables
        if clauses is not None:
            self.clauses = clauses

    def new_variables(self, count: int, name: Text = None, about: object = None) -> range:
        """A group of variables. `name` says what they mean: words, or a function from a place in the group to words."""
        group = range(self.variables + 1, self.variables + count + 1)
        self.variables += count
        if name is not None or about is not None:
            self._groups.name_group(group, name, about)
        return group

    def rule(self, text: Text, about: object = None) -> None:
        """The constraints that are added from now on state this rule."""
        if self._lists is None:
            for rows in self._flat:
                rows.rule(text, about)
        else:
            for listing in self._lists:
                listing.runs.begin(len(listing.items), text, about)

    def add_clause(self, literals: Iterable[int]) -> None:
        if self._lists is None:
            self._flat.clauses.add(literals)
        else:
            self.clauses.append(tuple(literals))

    def add_cardinality(self, literals: Iterable[int], relation: Relation, bound: int) -> None:
        """At most (`<=`), exactly (`=`) or at least (`>=`) `bound` of the literals are true."""
        if relation not in RELATIONS:
            raise ValueError(f"a relation is <=, = or >=, not {relation!r}")
        if self._lists is None:
            self._flat.cardinalities.add(literals, relation, bound)
        elif relation == "=":
            self.exactly.append((bound, list(literals)))
        else:
            self.inequalities.append(Cardinality(list(literals), relation, bound))

    def exclude(self, values: Values) -> None:
        """Forbid this combination of (variable, value)."""
        self.add_clause(blocking_clause(values))

    def size(self) -> dict[str, int]:
        if self._lists is None:
            constraints = sum(rows.count for rows in self._flat)
        else:
            constraints = sum(len(listing.items) for listing in self._lists)
        return {"variables": self.variables, "constraints": constraints}

    def shuffled(self, seed: int) -> Self:
        shuffled = object.__new__(type(self))
        shuffled.__dict__ = self.__dict__.copy()
        shuffled._groups = self._groups.copy()
        if self._lists is None:
            shuffled._flat = Flat(self._flat.clauses.shuffled(seed), self._flat.cardinalities.shuffled(seed))
        else:
            clauses, exactly, inequalities = self._lists
            shuffled._lists = _Lists(clauses.shuffled(seed), exactly.shuffled(seed), inequalities.shuffled(seed))
        return shuffled

    @cached_property
    def _flat(self) -> Flat:
        return _empty_parts()

    @cached_property
    def _groups(self) -> Runs:
        return Runs()

    def _as_lists(self) -> _Lists:
        """Whoever gets a list may change it at any time, so the arrays are given up."""
        if self._lists is None:
            self._lists = _listed(self._flat)
            del self._flat
        return self._lists

    def __getstate__(self) -> dict[str, Any]:
        """Labels are left out, since they can hold functions that do not pickle."""
        lists = {"clauses": self.clauses, "exactly": self.exactly, "inequalities": self.inequalities}
        return lists | {name: value for name, value in vars(self).items() if name not in ("_lists", "_groups")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)


def flat_parts(formula: BooleanFormula) -> Flat:
    """Its constraints as arrays. Adding to them adds to the formula, unless someone has asked for its lists."""
    if formula._lists is None:
        return formula._flat
    return _flattened(formula._lists, verbatim=True)


def tidied(formula: BooleanFormula) -> BooleanFormula:
    """A flat copy, with no clause twice and no literal twice in a clause."""
    tidy = BooleanFormula(formula.variables)
    tidy._groups = formula._groups.copy()
    tidy._flat = _flattened(formula._lists or _listed(formula._flat), verbatim=False)
    return tidy


def with_parts(formula: BooleanFormula, parts: Flat) -> BooleanFormula:
    """The same variables and groups, with these constraints."""
    other = BooleanFormula(formula.variables)
    other._groups, other._flat = formula._groups, parts
    return other


def is_flat(formula: BooleanFormula) -> bool:
    return formula._lists is None


def _empty_parts() -> Flat:
    if COMPILED:
        return Flat(Clauses(), Cardinalities())
    from shikaku_sat.formula.clause_tuples import ClauseTuples

    return Flat(ClauseTuples(), Cardinalities())


def _listed(flat: Flat) -> _Lists:
    clauses: list[Clause] = list(map(tuple, flat.clauses.each_row()))
    lists = _Lists(_Listing(clauses, flat.clauses.runs.copy()), _Listing(), _Listing())
    runs, count = flat.cardinalities.runs, flat.cardinalities.count
    for run, rows in runs.spans(count):
        lists.exactly.runs.begin_like(len(lists.exactly.items), runs, run)
        lists.inequalities.runs.begin_like(len(lists.inequalities.items), runs, run)
        for constraint in map(flat.cardinalities.constraint, rows):
            if constraint.relation == "=":
                lists.exactly.items.append((constraint.bound, constraint.literals))
            else:
                lists.inequalities.items.append(constraint)
    # The last rule may have no constraint yet, and it still holds for what is added next.
    for listing in (lists.exactly, lists.inequalities):
        listing.runs.begin_like(len(listing.items), runs, runs.run_at(count))
    return lists


def _flattened(lists: _Lists, verbatim: bool) -> Flat:
    clauses, cardinalities = flat = _empty_parts()
    add_clause = clauses.add_verbatim if verbatim else clauses.add
    for clause in _under_their_rules(lists.clauses, clauses):
        add_clause(clause)
    for bound, literals in _under_their_rules(lists.exactly, cardinalities):
        cardinalities.add(literals, "=", bound)
    for literals, relation, bound in _under_their_rules(lists.inequalities, cardinalities):
        cardinalities.add(literals, relation, bound)
    return flat


def _under_their_rules(listing: _Listing[T], rows: Clauses | Cardinalities) -> Iterable[T]:
    """Each item, once `rows` has been told its rule."""
    for run, positions in listing.runs.spans(len(listing.items)):
        rows.runs.begin_like(rows.count, listing.runs, run)
        yield from listing.items[positions.start : positions.stop]
