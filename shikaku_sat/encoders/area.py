"""Ownership alone: a clue's cells form a rectangle, and exactly its area of them are owned.

Candidates get no variables, unless the clue has a shape; they only bound the cells that a clue may own.
"""

from collections.abc import Mapping, Sequence

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.notes import AnnotatingEncoder, notes_on
from shikaku_sat.encoders.projections import Ownership
from shikaku_sat.encoders.territory import Claims, Territory
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, name_clue, name_rectangle


def encode(puzzle: Puzzle, candidates: Candidates, legend: Legend | None = None) -> Encoding:
    formula, claims, ownership = BooleanFormula(), Claims(puzzle), Ownership([])
    for clue, rectangles in zip(puzzle.clues, candidates, strict=True):
        territory = Territory(formula, claims, clue, rectangles)
        note = notes_on(clue, formula, legend)
        territory.require_rectangle(formula, note)
        owns = territory.variable_of()
        if clue.area is not None:
            formula.exactly.append((clue.area, list(owns.values())))
            note("it owns as many cells as its number")
        if clue[:2] in puzzle.shapes:
            for rectangle, variable in _require_one_of(formula, clue, owns, rectangles).items():
                if legend is not None:
                    legend.names[variable] = f"{name_clue(clue)} takes {name_rectangle(rectangle)}"
            note("it takes a candidate of its shape")
        ownership.variable_of.append(owns)
    claims.require_exactly_one(formula, legend)
    return Encoding(formula, ownership)


def _require_one_of(
    formula: BooleanFormula, clue: Clue, owns: Mapping[Cell, int], rectangles: Sequence[Rectangle]
) -> dict[Rectangle, int]:
    """The owned cells are a rectangle, so two corners and the cells just past its sides say which."""
    variable_of = dict(zip(rectangles, formula.new_variables(len(rectangles)), strict=True))
    formula.clauses.append(tuple(variable_of.values()))
    for (top, left, height, width), chosen in variable_of.items():
        corners = (top, left), (top + height - 1, left + width - 1)
        past = (top - 1, clue.col), (top + height, clue.col), (clue.row, left - 1), (clue.row, left + width)
        formula.clauses += [(-chosen, owns[cell]) for cell in corners]
        formula.clauses += [(-chosen, -owns[cell]) for cell in past if cell in owns]
    return variable_of


ENCODER = AnnotatingEncoder("area", Kind.BOOLEAN, encode, counts_beyond_one=True)
