"""A variable for each inner edge, which says whether a wall stands on it, and one for each candidate.

This is how general puzzle solvers such as cspuz model Shikaku. Nothing says outright that two rectangles do not
overlap: if they did, a wall of one would run through the other.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product

from shikaku_sat.encoders.support.base import Encoding, SizedEncoder
from shikaku_sat.encoders.support.claims import claims_of_candidates
from shikaku_sat.encoders.support.variables import candidate_variables
from shikaku_sat.formula.cardinality.methods import Method
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.formula.terms import TRUE
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, name_cell, open_cells
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates, as_table


class _Walls:
    """`above[y][x]` and `left_of[y][x]` are the walls on those sides of a cell. Holes and the border have TRUE."""

    def __init__(self, formula: BooleanFormula, puzzle: Puzzle) -> None:
        self.above = _wall_variables(formula, puzzle, "above", 1, 0)
        self.left_of = _wall_variables(formula, puzzle, "left of", 0, 1)


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, table = BooleanFormula(), as_table(puzzle, candidates)
    choices = candidate_variables(formula, puzzle.clues, table)
    walls = _Walls(formula, puzzle)

    for row, col in product(range(1, puzzle.rows), range(1, puzzle.cols)):
        formula.rule(_no_wall_bends_or_ends, (row, col))
        _require_no_bend_or_end(formula, walls, row, col)

    takes = choices.variables()
    for clue, own in zip(puzzle.clues, candidates, strict=True):
        formula.rule("a candidate has walls all around it, and none inside", clue)
        for rectangle in own:
            _require_its_walls(formula, walls, rectangle, next(takes))

    covering = claims_of_candidates(puzzle, table)
    for cell in open_cells(puzzle):
        formula.rule(_is_covered, cell)
        formula.add_clause(covering.on(cell))
    return Encoding(formula, choices)


def _wall_variables(formula: BooleanFormula, puzzle: Puzzle, side: str, up: int, back: int) -> list[list[int]]:
    """For the edge between each cell and the one that is `up` rows higher and `back` columns further left."""
    inner = [
        (row, col)
        for row, col in open_cells(puzzle)
        if row >= up and col >= back and (row - up, col - back) not in puzzle.holes
    ]
    walls = [[TRUE] * (puzzle.cols + 1) for _ in range(puzzle.rows + 1)]
    variables = formula.new_variables(len(inner), partial(_name_wall, side, inner))
    for (row, col), variable in zip(inner, variables, strict=True):
        walls[row][col] = variable
    return walls


def _require_no_bend_or_end(formula: BooleanFormula, walls: _Walls, row: int, col: int) -> None:
    """At the top left corner of this cell, a wall goes straight on, or else it meets a wall that goes right across."""
    across = walls.above[row][col - 1], walls.above[row][col]
    down = walls.left_of[row - 1][col], walls.left_of[row][col]
    for line, crossing in (across, down), (down, across):
        for wall, straight_on in line, line[::-1]:
            for half in crossing:
                formula.add_clause([-wall, straight_on, half])


def _require_its_walls(formula: BooleanFormula, walls: _Walls, rectangle: Rectangle, takes: int) -> None:
    top, left, height, width = rectangle
    bottom, right = top + height, left + width
    for row in range(top, bottom + 1):
        for wall in walls.above[row][left:right]:
            formula.add_clause([-takes, wall if row in (top, bottom) else -wall])
    for row in range(top, bottom):
        first, *inner, last = walls.left_of[row][left : right + 1]
        formula.add_clause([-takes, first])
        for wall in inner:
            formula.add_clause([-takes, -wall])
        formula.add_clause([-takes, last])


def _name_wall(side: str, cells: Sequence[Cell], place: int) -> str:
    return f"there is a wall {side} {name_cell(*cells[place])}"


def _no_wall_bends_or_ends(cell: Cell) -> str:
    return f"no wall bends or ends at the top left corner of {name_cell(*cell)}"


def _is_covered(cell: Cell) -> str:
    return f"some candidate covers {name_cell(*cell)}"


def size(census: Census, method: Method) -> int:
    """A corner takes 24 terms. A candidate has two edges for each cell and a few more, and each takes two terms."""
    ties = sum(clues * (5 * figures.covered + 8 * figures.candidates) for figures, clues in census.clues.items())
    return 24 * census.cells + ties


ENCODER = SizedEncoder("walls", Kind.BOOLEAN, encode, size=size)
