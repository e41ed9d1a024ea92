"""Three ways to say that at most one literal is true. Each has the form of a plugin's method, so `bound` is 1."""

from collections.abc import Sequence
from itertools import combinations
from math import ceil, isqrt

from shikaku_sat.formula.boolean import BooleanFormula

# For this many literals, none of the methods needs fewer clauses than the pairs do.
_PAIRWISE_UP_TO = 4
# Groups of three give the commander method its fewest clauses.
_COMMANDER_GROUP = 3
# With groups of two, the bimander method saves one bit and adds only one clause for each group.
_BIMANDER_GROUP = 2


def commander(formula: BooleanFormula, literals: Sequence[int], bound: int) -> None:
    """Klieber and Kwon: a group's commander says that one of the group is true. At most one commander is."""
    while len(literals) > _PAIRWISE_UP_TO:
        groups = _groups(literals, _COMMANDER_GROUP)
        commanders = formula.new_variables(len(groups))
        for group, its_commander in zip(groups, commanders, strict=True):
            _pairwise(formula, group)
            formula.add_clause([-its_commander, *group])
            for literal in group:
                formula.add_clause([-literal, its_commander])
        literals = commanders
    _pairwise(formula, literals)


def product(formula: BooleanFormula, literals: Sequence[int], bound: int) -> None:
    """Chen: the literals stand in a grid, and each implies its row and its column. At most one of each is true."""
    if len(literals) <= _PAIRWISE_UP_TO:
        _pairwise(formula, literals)
        return
    cols = formula.new_variables(isqrt(len(literals) - 1) + 1)
    rows = formula.new_variables(ceil(len(literals) / len(cols)))
    for place, literal in enumerate(literals):
        row, col = divmod(place, len(cols))
        formula.add_clause([-literal, rows[row]])
        formula.add_clause([-literal, cols[col]])
    product(formula, rows, 1)
    product(formula, cols, 1)


def bimander(formula: BooleanFormula, literals: Sequence[int], bound: int) -> None:
    """Nguyen and Mai: at most one literal of a group is true, and it makes some bits spell its group's number."""
    groups = _groups(literals, _BIMANDER_GROUP)
    bits = formula.new_variables((len(groups) - 1).bit_length())
    for number, group in enumerate(groups):
        _pairwise(formula, group)
        for literal in group:
            for place, bit in enumerate(bits):
                formula.add_clause([-literal, bit if number >> place & 1 else -bit])


def _pairwise(formula: BooleanFormula, literals: Sequence[int]) -> None:
    for one, other in combinations(literals, 2):
        formula.add_clause([-one, -other])


def _groups(literals: Sequence[int], size: int) -> list[Sequence[int]]:
    return [literals[start : start + size] for start in range(0, len(literals), size)]
