"""Exact cover: a variable for each candidate, and exactly one true in each cell.

This is Knuth's exact cover problem, and the set partitioning model of Helmut Simonis' Shikaku lecture.
"""

from shikaku_sat.encoders.support.base import Encoding, SizedEncoder, terms_for_exactly_one
from shikaku_sat.encoders.support.claims import claims_of_candidates, covered_once
from shikaku_sat.encoders.support.variables import candidate_variables
from shikaku_sat.formula.boolean import BooleanFormula
from shikaku_sat.formula.cardinality.methods import Method
from shikaku_sat.formula.model import Kind
from shikaku_sat.puzzle.model import Puzzle, open_cells
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates, as_table


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, table = BooleanFormula(), as_table(puzzle, candidates)
    takes = candidate_variables(formula, puzzle.clues, table)
    covering = claims_of_candidates(puzzle, table)

    # Only a clue's own candidates cover its cell, so this also picks one for each clue.
    for cell in open_cells(puzzle):
        formula.rule(covered_once, cell)
        formula.add_cardinality(covering.on(cell), "=", 1)
    return Encoding(formula, takes)


def size(census: Census, method: Method) -> int:
    """Cells that the same candidates cover share a constraint, but only after each has been listed."""
    listed = sum(figures.covered * clues for figures, clues in census.clues.items())
    return max(listed, terms_for_exactly_one(census.blocks_by_candidates, method))


ENCODER = SizedEncoder("cover", Kind.EXACT_COVER, encode, size=size)
