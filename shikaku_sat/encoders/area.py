"""Ownership alone: a clue's cells form a rectangle, and exactly its area of them are owned.

Candidates get no variables; they only bound the cells that a clue may own.
"""

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.notes import AnnotatingEncoder, notes_on
from shikaku_sat.encoders.projections import Ownership
from shikaku_sat.encoders.territory import Claims, Territory
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle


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
        ownership.variable_of.append(owns)
    claims.require_exactly_one(formula, legend)
    return Encoding(formula, ownership)


ENCODER = AnnotatingEncoder("area", Kind.BOOLEAN, encode, counts_beyond_one=True)
