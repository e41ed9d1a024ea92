"""Candidates plus "this clue owns this cell". No clause set grows with a candidate's area."""

from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.encoders.grid import Claims, Territory, candidate_variables
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, claims = BooleanFormula(), Claims(puzzle)
    choices = candidate_variables(formula, candidates)
    for clue, rectangles, variable_of in zip(puzzle.clues, candidates, choices.variable_of, strict=True):
        territory = Territory(formula, claims, clue, rectangles)
        territory.require_rectangle(formula)
        formula.clauses.append(list(variable_of.values()))
        _link(formula, territory, variable_of)
    claims.require_exactly_one(formula)
    return Encoding(formula, choices)


def _link(formula: BooleanFormula, territory: Territory, variable_of: dict[Rectangle, int]) -> None:
    add = formula.clauses.append
    row, col, _ = territory.clue
    origin, first, last = territory.origin, territory.first, territory.last
    axis = origin[row]
    centre = axis + col

    # Owning a cell implies owning a next cell further out, or a candidate that ends there. These
    # clauses start with the cells, and the candidates join them below.
    up = {y: [-origin[y] - col] for y in range(territory.top, row + 1)}
    down = {y: [-origin[y] - col] for y in range(row, territory.bottom + 1)}
    leftward = {x: [-axis - x] for x in range(first[row], col + 1)}
    rightward = {x: [-axis - x] for x in range(col, last[row] + 1)}
    for arm, step in ((up, -1), (down, 1), (leftward, -1), (rightward, 1)):
        for position, clause in arm.items():
            if position + step in arm:
                clause.append(-arm[position + step][0])
            add(clause)
    corner = {}
    for y, here in origin.items():
        if y == row:
            continue
        outer = y - 1 if y < row else y + 1
        for x in range(first[y], last[y] + 1):
            if x != col:
                clause = corner[here + x] = [-here - x]
                if first[y] < x < last[y]:
                    clause.append(here + x - 1 if x < col else here + x + 1)
                if outer in origin and first[outer] <= x <= last[outer]:
                    clause.append(origin[outer] + x)
                add(clause)

    # A candidate owns its four corners, and not the cells just past it on the clue's row and column.
    for (top, left, height, width), chosen in variable_of.items():
        bottom, right = top + height - 1, left + width - 1
        upper, lower = origin[top], origin[bottom]
        for own in {upper + left, upper + right, lower + left, lower + right}:
            if own != centre:
                add((-chosen, own))
                if own in corner:
                    corner[own].append(chosen)
        up[top].append(chosen)
        down[bottom].append(chosen)
        leftward[left].append(chosen)
        rightward[right].append(chosen)
        if top - 1 in up:
            add((-chosen, -origin[top - 1] - col))
        if bottom + 1 in down:
            add((-chosen, -origin[bottom + 1] - col))
        if left - 1 in leftward:
            add((-chosen, -axis - left + 1))
        if right + 1 in rightward:
            add((-chosen, -axis - right - 1))


ENCODER = Encoder("reach", Kind.BOOLEAN, encode)
