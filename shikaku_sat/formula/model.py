"""The kinds of formula, and what can be asked of a formula of any kind."""

from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

from shikaku_sat.formula.boolean import BooleanFormula as BooleanFormula, tidied
from shikaku_sat.formula.integer import IntegerFormula as IntegerFormula, copied
from shikaku_sat.formula.labels import Label

T = TypeVar("T")


class Kind(StrEnum):
    """The language of a formula. A backend lists those it takes."""

    EXACT_COVER = "exact-cover"  # Boolean, with nothing but exactly-one constraints on variables
    BOOLEAN = "boolean"
    INTEGER = "integer"
    PACKING = "packing"  # integer, plus boxes that may not overlap


BOOLEAN_KINDS = frozenset({Kind.EXACT_COVER, Kind.BOOLEAN})

Formula = BooleanFormula | IntegerFormula


def by_class(
    formula: Formula, if_boolean: Callable[[BooleanFormula], T], if_integer: Callable[[IntegerFormula], T]
) -> T:
    return if_boolean(formula) if isinstance(formula, BooleanFormula) else if_integer(formula)


def as_boolean(formula: Formula) -> BooleanFormula:
    """For code that was promised one, by the kind that the encoder declares."""
    if not isinstance(formula, BooleanFormula):
        raise TypeError(f"the encoder declares a Boolean kind, but its formula is of type {type(formula).__name__}")
    return formula


def own_copy(formula: Formula) -> Formula:
    """For a plugin's formula, which the plugin may keep and give out again."""
    return tidied(formula) if isinstance(formula, BooleanFormula) else copied(formula)


def meaning_of(formula: Formula, variable: int) -> Label:
    return formula._groups.meaning(variable)
