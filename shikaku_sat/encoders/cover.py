"""Exact cover: a variable for each candidate, and exactly one true in each cell.

This is Knuth's exact cover problem, and the set partitioning model of Helmut Simonis' Shikaku lecture.
"""

from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.encoders.grid import Claims, candidate_variables
from shikaku_sat.formula.model import BooleanFormula, Kind, check_formula_size
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    check_formula_size(sum(height * width for own in candidates for _, _, height, width in own))
    formula, claims, cols = BooleanFormula(), Claims(puzzle), puzzle.cols
    choices = candidate_variables(formula, candidates)
    for variable_of in choices.variable_of:
        for (top, left, height, width), variable in variable_of.items():
            for start in range(top * cols + left, (top + height) * cols, cols):
                for claimed_by in claims.by_cell[start : start + width]:
                    claimed_by.append(variable)
    # Only a clue's own candidates cover its cell, so this also picks one for each clue.
    claims.require_exactly_one(formula)
    return Encoding(formula, choices)


ENCODER = Encoder("cover", Kind.EXACT_COVER, encode)
