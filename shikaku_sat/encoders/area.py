"""Ownership alone: a clue's cells form a rectangle, and exactly its area of them are owned.

Candidates get no variables, unless the clue has a shape; they only bound the cells that a clue may own.
"""

from collections.abc import Mapping, Sequence

from shikaku_sat.encoders.support.base import Encoding, Ownership, SizedEncoder, terms_for_exactly_one
from shikaku_sat.encoders.support.territory import Territories
from shikaku_sat.encoders.support.variables import Territory, name_choice, ownership_variables, require_one_owner_each
from shikaku_sat.formula.cardinality.methods import Method
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.formula.terms import FALSE
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates, as_table

# At most 4 to own the neighbours, and 3 to own a crossing.
_TERMS_PER_CELL = 7


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, owns_by_clue = BooleanFormula(), []
    territories = Territories(puzzle, as_table(puzzle, candidates))
    for index, clue in enumerate(puzzle.clues):
        territory = territories.of_clue(index)
        owns = ownership_variables(formula, clue, territory)
        owns_by_clue.append(owns)

        _require_a_rectangle(formula, clue, owns, territory)
        if clue.area is not None:
            formula.rule("it owns as many cells as its number", clue)
            formula.add_cardinality(owns.values(), "=", clue.area)
        if clue[:2] in puzzle.shapes:
            formula.rule("it takes a candidate of its shape", clue)
            _require_one_of(formula, clue, owns, candidates[index])

    require_one_owner_each(formula, puzzle, owns_by_clue)
    return Encoding(formula, Ownership(owns_by_clue))


def _require_a_rectangle(formula: BooleanFormula, clue: Clue, owns: Mapping[Cell, int], territory: Territory) -> None:
    row, col = own_cell = clue.row, clue.col
    formula.rule("it owns its own cell", clue)
    formula.add_clause([owns[own_cell]])

    formula.rule("with a cell, it owns the neighbours towards the clue", clue)
    for (y, x), here in owns.items():
        if x != col and (beside := (y, x + 1 if x < col else x - 1)) != own_cell:
            formula.add_clause([-here, owns[beside]])
        if y != row and (above_or_below := (y + 1 if y < row else y - 1, x)) != own_cell:
            formula.add_clause([-here, owns[above_or_below]])

    formula.rule("with a cell of its row and one of its column, it owns the cell where they cross", clue)
    for y, cols in territory.items():
        # One column past each end is enough, since the rule of the neighbours carries that outwards.
        for x in range(cols.start - 1, cols.stop + 1):
            if y != row and x != col and x in territory[row]:
                formula.add_clause([-owns[y, col], -owns[row, x], owns.get((y, x), FALSE)])


def _require_one_of(
    formula: BooleanFormula, clue: Clue, owns: Mapping[Cell, int], rectangles: Sequence[Rectangle]
) -> None:
    """The owned cells are a rectangle, so two corners and the cells just past its sides say which."""
    takes = formula.new_variables(len(rectangles), lambda place: name_choice(clue, rectangles[place]), clue)
    formula.add_clause(takes)
    for (top, left, height, width), chosen in zip(rectangles, takes, strict=True):
        for corner in (top, left), (top + height - 1, left + width - 1):
            formula.add_clause((-chosen, owns[corner]))
        for past in (top - 1, clue.col), (top + height, clue.col), (clue.row, left - 1), (clue.row, left + width):
            if past in owns:
                formula.add_clause((-chosen, -owns[past]))


def size(census: Census, method: Method) -> int:
    total = terms_for_exactly_one(census.cells_by_owners, method)
    for figures, clues in census.clues.items():
        counting = method.terms(figures.territory, "=", figures.area) if figures.area else 0
        total += clues * (_TERMS_PER_CELL * figures.territory + counting)
    return total


ENCODER = SizedEncoder("area", Kind.BOOLEAN, encode, counts_beyond_one=True, size=size)
