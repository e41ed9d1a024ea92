"""Ownership alone: a clue's cells form a rectangle, and exactly its area of them are owned.

Candidates get no variables; they only bound the cells that a clue may own.
"""

from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.encoders.projections import Ownership
from shikaku_sat.encoders.territory import Claims, Territory
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, claims, ownership = BooleanFormula(), Claims(puzzle), Ownership([])
    for clue, rectangles in zip(puzzle.clues, candidates, strict=True):
        territory = Territory(formula, claims, clue, rectangles)
        territory.require_rectangle(formula)
        owns = territory.variable_of()
        if clue.area is not None:
            formula.exactly.append((clue.area, list(owns.values())))
        ownership.variable_of.append(owns)
    claims.require_exactly_one(formula)
    return Encoding(formula, ownership)


ENCODER = Encoder("area", Kind.BOOLEAN, encode, counts_beyond_one=True)
