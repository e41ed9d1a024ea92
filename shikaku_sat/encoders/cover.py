"""Exact cover: a variable for each candidate, and exactly one true in each cell.

This is Knuth's exact cover problem, and the set partitioning model of Helmut Simonis' Shikaku lecture.
"""

from shikaku_sat.encoders.base import Encoding, SizedEncoder, terms_for_exactly_one
from shikaku_sat.encoders.choices import candidate_variables
from shikaku_sat.encoders.claims import Claims
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.methods import Method
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.census import Census
from shikaku_sat.search.table import Table, as_table


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, table = BooleanFormula(), as_table(puzzle, candidates)
    choices = candidate_variables(formula, puzzle.clues, table)
    # Only a clue's own candidates cover its cell, so this also picks one for each clue.
    claims_of_candidates(puzzle, table).require_exactly_one(flat_parts(formula).cardinalities)
    return Encoding(formula, choices)


def claims_of_candidates(puzzle: Puzzle, table: Table) -> Claims:
    claims = Claims(puzzle)
    for index in range(table.size - 1, -1, -1):
        if index % 1024 == 1023:
            let_ctrl_c_in()
        for row in range(table.top[index], table.bottom[index]):
            for col in range(table.left[index], table.right[index]):
                claims.add(row, col, index + 1)
    return claims


def size(census: Census, method: Method) -> int:
    """Cells that the same candidates cover share a constraint, but only after each has been listed."""
    listed = sum(figures.covered * clues for figures, clues in census.clues.items())
    return max(listed, terms_for_exactly_one(census.blocks_by_candidates, method))


ENCODER = SizedEncoder("cover", Kind.EXACT_COVER, encode, size=size)
