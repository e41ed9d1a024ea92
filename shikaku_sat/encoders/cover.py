"""Exact cover: a variable for each candidate, and exactly one true in each cell.

This is Knuth's exact cover problem, and the set partitioning model of Helmut Simonis' Shikaku lecture.
"""

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.notes import AnnotatingEncoder
from shikaku_sat.encoders.territory import Claims, candidate_variables
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import BooleanFormula, Kind, check_formula_size
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle


def encode(puzzle: Puzzle, candidates: Candidates, legend: Legend | None = None) -> Encoding:
    check_formula_size(_total_area(candidates))
    formula, claims = BooleanFormula(), Claims(puzzle)
    choices = candidate_variables(formula, candidates)
    for chosen in choices.variable_of:
        _claim_cells(claims, chosen)
    # Only a clue's own candidates cover its cell, so this also picks one for each clue.
    claims.require_exactly_one(formula, legend)
    return Encoding(formula, choices)


def _claim_cells(claims: Claims, chosen: dict[Rectangle, int]) -> None:
    for (top, left, height, width), candidate in chosen.items():
        for row in range(top, top + height):
            for col in range(left, left + width):
                claims.add(row, col, candidate)


def _total_area(candidates: Candidates) -> int:
    total = 0
    for own in candidates:
        for _, _, height, width in own:
            total += height * width
    return total


ENCODER = AnnotatingEncoder("cover", Kind.EXACT_COVER, encode)
