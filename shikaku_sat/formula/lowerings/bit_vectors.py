"""From integer to bit-vectors, as terms of SMT-LIB's logic QF_BV.

Each integer is a vector in two's complement, just wide enough for its bounds. Each comparison widens its variables
until no sum of them can wrap around. So a vector's signed value is the integer itself, and needs no decoding.
"""

from collections.abc import Sequence

from shikaku_sat.formula.integer import IntegerFormula
from shikaku_sat.formula.terms import Linear, Relation, weighted_terms

_RELATIONS = {"<=": "bvsle", "=": "=", ">=": "bvsge"}


class BitVectors:
    def __init__(self, formula: IntegerFormula) -> None:
        self._bounds, self._is_boolean = list(formula.bounds), formula.is_boolean

    def sort(self, variable: int) -> str:
        return f"(_ BitVec {self._width_of(variable)})"

    def comparison(self, linear: Linear) -> str:
        terms = weighted_terms(linear)
        # A magnitude counts as at least 1, so that each coefficient fits too.
        magnitudes = [max(1, *map(abs, self._bounds[variable - 1])) for _, variable in terms]
        greatest = sum(max(1, abs(factor)) * each for (factor, _), each in zip(terms, magnitudes, strict=True))
        width = _width_for(greatest, linear.bound)
        return _compared([self._term(*term, width) for term in terms], linear.relation, linear.bound, width)

    def count(self, literals: Sequence[str], relation: Relation, bound: int) -> str:
        width = _width_for(len(literals), bound)
        ones = [_one_if(literal, width) for literal in literals]
        return _compared(ones, relation, bound, width)

    def _width_of(self, variable: int) -> int:
        # Boolector prints a vector of one bit as it prints a Boolean, though "1" would mean -1.
        return _width_for(1, *self._bounds[variable - 1])

    def _term(self, coefficient: int, variable: int, width: int) -> str:
        extra = width - self._width_of(variable)
        if self._is_boolean(variable):
            widened = _one_if(f"x{variable}", width)
        else:
            widened = f"((_ sign_extend {extra}) x{variable})" if extra else f"x{variable}"
        if abs(coefficient) == 1:
            return widened if coefficient == 1 else f"(bvneg {widened})"
        return f"(bvmul {_number(coefficient, width)} {widened})"


def signed(bits: int, width: int) -> int:
    """The integer that a vector stands for."""
    return bits - (1 << width) if bits >> (width - 1) else bits


def _width_for(*numbers: int) -> int:
    """The fewest bits that hold each of them, with a sign."""
    return 1 + max((~number if number < 0 else number).bit_length() for number in numbers)


def _number(value: int, width: int) -> str:
    return f"(_ bv{value % (1 << width)} {width})"


def _one_if(literal: str, width: int) -> str:
    return f"(ite {literal} {_number(1, width)} {_number(0, width)})"


def _compared(terms: list[str], relation: Relation, bound: int, width: int) -> str:
    return f"({_RELATIONS[relation]} {_sum(terms or [_number(0, width)])} {_number(bound, width)})"


def _sum(terms: list[str]) -> str:
    """Some solvers add only two at a time. Halving keeps the brackets shallow."""
    half = len(terms) // 2
    return f"(bvadd {_sum(terms[:half])} {_sum(terms[half:])})" if half else terms[0]
