"""The kinds of formula, and what can be asked of a formula of any kind."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any

from shikaku_sat.formula.boolean import BooleanFormula as BooleanFormula, flat_parts
from shikaku_sat.formula.integer import IntegerFormula as IntegerFormula, rules_of
from shikaku_sat.formula.labels import Label, Runs
from shikaku_sat.formula.terms import Linear, Values, as_comparison, blocking_clause, blocking_comparisons


class Kind(StrEnum):
    """The language of a formula. A backend lists those it takes."""

    EXACT_COVER = "exact-cover"  # Boolean, with nothing but exactly-one constraints on variables
    BOOLEAN = "boolean"
    INTEGER = "integer"
    PACKING = "packing"  # integer, plus boxes that may not overlap


BOOLEAN_KINDS = frozenset({Kind.EXACT_COVER, Kind.BOOLEAN})

Formula = BooleanFormula | IntegerFormula

# Bit-vectors are no kind of formula, but one of the ways to write integers: see `LOGICS` in `files/smtlib.py`.
_LOWERS_TO = {Kind.PACKING: Kind.INTEGER, Kind.INTEGER: Kind.BOOLEAN}


def kind_for(kind: Kind, taken: Collection[Kind]) -> Kind | None:
    """The first of the kinds `taken` that a formula of this kind can be lowered to."""
    if kind in taken:
        return kind
    return kind_for(_LOWERS_TO[kind], taken) if kind in _LOWERS_TO else None


def as_boolean(formula: Formula) -> BooleanFormula:
    """For code that was promised one, by the kind that the encoder declares."""
    if not isinstance(formula, BooleanFormula):
        raise TypeError(f"the encoder declares a Boolean kind, but its formula is of type {type(formula).__name__}")
    return formula


def as_integer(formula: Formula) -> IntegerFormula:
    if not isinstance(formula, IntegerFormula):
        raise TypeError(f"the encoder declares an integer kind, but its formula is of type {type(formula).__name__}")
    return formula


def each_of(formula: Formula, values: Values) -> list[list[Any]]:
    """Clauses for this formula which say that each variable has its value."""
    if isinstance(formula, BooleanFormula):
        return [[-literal] for literal in blocking_clause(values)]
    return [[Linear((variable,), "=", value)] for variable, value in values]


def not_all_of(formula: Formula, values: Values) -> list[Any]:
    """A clause for this formula which says that some variable has another value."""
    if isinstance(formula, BooleanFormula):
        return list(blocking_clause(values))
    return blocking_comparisons(values)


def define(formula: Formula, boolean: int, values: Values) -> None:
    """The Boolean is true just when each variable has its value."""
    formula.add_clause([boolean, *not_all_of(formula, values)])
    if isinstance(formula, IntegerFormula):
        formula.add_choice([[as_comparison(-boolean)], [each for (each,) in each_of(formula, values)]])
        return
    for clause in each_of(formula, values):
        formula.add_clause([-boolean, *clause])


def literals_in(formula: Formula) -> int | None:
    """Each literal of each constraint counts once. None for a formula with integers."""
    return sum(rows.terms for rows in flat_parts(formula)) if isinstance(formula, BooleanFormula) else None


def meaning_of(formula: Formula, variable: int) -> Label:
    return formula._groups.meaning(variable)


def name_variable(formula: Formula, variable: int, text: str | None) -> None:
    """In place of its label, and of those of all the variables after it."""
    formula._groups.name_group(range(variable, variable + 1), text, None)


def rule_runs(formula: Formula) -> list[Runs]:
    """The rules of its constraints, for each kind of constraint that it has."""
    return [rows.runs for rows in flat_parts(formula)] if isinstance(formula, BooleanFormula) else [rules_of(formula)]
