"""Ownership alone: a clue's cells form a rectangle, and exactly its area of them are owned.

Candidates get no variables, unless the clue has a shape; they only bound the cells that a clue may own.
"""

from collections.abc import Mapping, Sequence

from shikaku_sat.encoders.base import Encoding, SizedEncoder, terms_for_exactly_one
from shikaku_sat.encoders.choices import name_choice
from shikaku_sat.encoders.ownership import ownership_variables
from shikaku_sat.encoders.projections import Ownership
from shikaku_sat.encoders.territory import Territories
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.methods import Method
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle
from shikaku_sat.search.census import Census
from shikaku_sat.search.table import as_table

# At most 4 in rule 2 and 3 in rule 3.
_TERMS_PER_CELL = 7


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, ownership = BooleanFormula(), Ownership([])
    clauses, cardinalities = flat_parts(formula)
    territories = Territories(puzzle, as_table(puzzle, candidates))
    for index, clue in enumerate(puzzle.clues):
        owns = ownership_variables(formula, territories, index)
        territories.require_rectangle(clauses)
        if clue.area is not None:
            formula.rule("it owns as many cells as its number", clue)
            formula.add_cardinality(owns.values(), "=", clue.area)
        if clue[:2] in puzzle.shapes:
            formula.rule("it takes a candidate of its shape", clue)
            _require_one_of(formula, clue, owns, candidates[index])
        ownership.variable_of.append(owns)
    territories.claims().require_exactly_one(cardinalities)
    return Encoding(formula, ownership)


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
