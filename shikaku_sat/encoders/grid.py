"""Parts that the Boolean encoders share. Cells are numbered in reading order."""

from collections.abc import Sequence

from shikaku_sat.encoders.projections import Choices
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle


def candidate_variables(formula: BooleanFormula, candidates: Candidates) -> Choices:
    return Choices([dict(zip(own, formula.new_variables(len(own)), strict=True)) for own in candidates])


class Claims:
    """For each cell, the variables that would take it."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.by_cell: list[list[int]] = [[] for _ in range(puzzle.rows * puzzle.cols)]

    def require_exactly_one(self, formula: BooleanFormula) -> None:
        holes = {row * self.puzzle.cols + col for row, col in self.puzzle.holes}
        formula.exactly += [(1, claims) for cell, claims in enumerate(self.by_cell) if cell not in holes]


class Territory:
    """The cells that a clue's candidates cover, each with a variable for "the clue owns this cell".

    Every candidate holds the clue, so each row of the territory is one run of cells, and the runs
    shorten away from the clue. The variable of (row, col) is `origin[row] + col`.
    """

    def __init__(self, formula: BooleanFormula, claims: Claims, clue: Clue, rectangles: Sequence[Rectangle]) -> None:
        self.clue = clue
        row, col, _ = clue
        self.top = min(rectangles)[0] if rectangles else row
        self.bottom = max([top + height for top, _, height, _ in rectangles], default=row + 1) - 1
        rows = range(self.top, self.bottom + 1)
        self.first = first = dict.fromkeys(rows, col)
        self.last = last = dict.fromkeys(rows, col)
        for top, left, height, width in rectangles:
            right = left + width - 1
            for y in (top, top + height - 1):
                if left < first[y]:
                    first[y] = left
                if right > last[y]:
                    last[y] = right
        for inward, outer_rows in ((1, range(self.top, row)), (-1, range(self.bottom, row, -1))):
            for y in outer_rows:
                if first[y] < first[y + inward]:
                    first[y + inward] = first[y]
                if last[y] > last[y + inward]:
                    last[y + inward] = last[y]
        self.origin: dict[int, int] = {}
        variable, cols = formula.variables, claims.puzzle.cols
        for y in rows:
            self.origin[y] = variable + 1 - first[y]
            for claimed_by in claims.by_cell[y * cols + first[y] : y * cols + last[y] + 1]:
                variable += 1
                claimed_by.append(variable)
        formula.variables = variable

    def variable_of(self) -> dict[Cell, int]:
        """In reading order."""
        return {(y, x): origin + x for y, origin in self.origin.items() for x in range(self.first[y], self.last[y] + 1)}

    def require_rectangle(self, formula: BooleanFormula) -> None:
        """The owned cells are a rectangle that holds the clue."""
        add = formula.clauses.append
        row, col, _ = self.clue
        axis, axis_first, axis_last = self.origin[row], self.first[row], self.last[row]
        add((axis + col,))
        # Owning a cell implies owning its neighbours one step towards the clue.
        for x in range(axis_first, col - 1):
            add((-axis - x, axis + x + 1))
        for x in range(col + 2, axis_last + 1):
            add((-axis - x, axis + x - 1))
        for y, here in self.origin.items():
            if y == row:
                continue
            nearer = self.origin[y + 1 if y < row else y - 1]
            first, last, spine = self.first[y], self.last[y], -here - col
            if abs(y - row) > 1:
                add((spine, nearer + col))
            for x in range(first, last + 1):
                if x != col:
                    own = here + x
                    add((-own, own + 1 if x < col else own - 1))
                    add((-own, nearer + x))
                    # Owning its place on the clue's column and on the clue's row implies owning it.
                    add((spine, -axis - x, own))
            # So the two may not both be owned where they meet outside the territory.
            if first > axis_first:
                add((spine, -axis - first + 1))
            if last < axis_last:
                add((spine, -axis - last - 1))
