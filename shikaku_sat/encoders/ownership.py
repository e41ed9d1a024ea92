"""What `area` and `regular` share: a variable for each cell that a clue may own, and none for its candidates."""

from functools import partial

from shikaku_sat.encoders.territory import Territories
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.model import Cell


def ownership_variables(formula: BooleanFormula, territories: Territories, clue: int) -> dict[Cell, int]:
    """In reading order. This takes up the clue."""
    territories.take_up(clue)
    territories.number_each_cell(formula.variables)
    formula.new_variables(territories.size, partial(territories.meaning, formula.variables + 1))
    return territories.literal_of()
