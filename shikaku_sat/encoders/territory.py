"""Parts that the Boolean encoders share. The rules' numbers are those of `reach` in the manual."""

from collections.abc import Sequence

from shikaku_sat.encoders.notes import Note
from shikaku_sat.encoders.projections import Choices
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, name_cell
from shikaku_sat.runtime.interrupts import let_ctrl_c_in


def candidate_variables(formula: BooleanFormula, candidates: Candidates) -> Choices:
    variable_of, variable = [], formula.variables
    for rectangles in candidates:
        own = {}
        for rectangle in rectangles:
            variable += 1
            own[rectangle] = variable
        variable_of.append(own)
    formula.variables = variable
    return Choices(variable_of)


class Claims:
    """For each cell, the variables that would take it."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.cols, self.holes = puzzle.cols, puzzle.holes
        # By cell, in reading order.
        self.by_cell: list[list[int]] = [[] for _ in range(puzzle.rows * puzzle.cols)]

    def add(self, row: int, col: int, variable: int) -> None:
        claims = self.by_cell[row * self.cols + col]
        claims.append(variable)

    def require_exactly_one(self, formula: BooleanFormula, legend: Legend | None = None) -> None:
        holes = {row * self.cols + col for row, col in self.holes}
        exactly = formula.exactly
        for cell, claims in enumerate(self.by_cell):
            if cell not in holes:
                exactly.append((1, claims))
                if legend is not None:
                    legend.note(formula, f"{name_cell(*divmod(cell, self.cols))} is covered exactly once")


class Territory:
    """The cells that a clue's candidates cover, each with a variable for "the clue owns this cell".

    Every candidate holds the clue, so each row of the territory is one run of cells, and the runs
    shorten away from the clue.
    """

    def __init__(self, formula: BooleanFormula, claims: Claims, clue: Clue, rectangles: Sequence[Rectangle]) -> None:
        let_ctrl_c_in()
        self.row, self.col, _ = clue
        self._measure(rectangles)
        self._number(formula, claims)

    def _measure(self, rectangles: Sequence[Rectangle]) -> None:
        self.top = self.bottom = self.row
        for top, _, height, _ in rectangles:
            self.top, self.bottom = min(self.top, top), max(self.bottom, top + height - 1)
        # By row, from the top one.
        self.firsts = [self.col] * (self.bottom - self.top + 1)
        self.lasts = self.firsts.copy()
        for top, left, height, width in rectangles:
            self._widen(top, left, left + width - 1)
            self._widen(top + height - 1, left, left + width - 1)
        for y in range(self.top, self.row):
            self._widen(y + 1, self.first(y), self.last(y))
        for y in range(self.bottom, self.row, -1):
            self._widen(y - 1, self.first(y), self.last(y))

    def _widen(self, y: int, first: int, last: int) -> None:
        if first < self.first(y):
            self.firsts[y - self.top] = first
        if last > self.last(y):
            self.lasts[y - self.top] = last

    def _number(self, formula: BooleanFormula, claims: Claims) -> None:
        # By row: where its column 0 would be in the two lists below.
        self.origins: list[int] = []
        # Each literal is made once, and shared by all its clauses.
        self.owning: list[int] = []
        self.lacking: list[int] = []
        variable = formula.variables
        for y in range(self.top, self.bottom + 1):
            self.origins.append(len(self.owning) - self.first(y))
            for x in range(self.first(y), self.last(y) + 1):
                variable += 1
                self.owning.append(variable)
                self.lacking.append(-variable)
                claims.add(y, x, self.owns(y, x))
        formula.variables = variable

    def first(self, y: int) -> int:
        """The first column of its run in this row."""
        return self.firsts[y - self.top]

    def last(self, y: int) -> int:
        return self.lasts[y - self.top]

    def has(self, y: int, x: int) -> bool:
        return self.top <= y <= self.bottom and self.first(y) <= x <= self.last(y)

    def owns(self, y: int, x: int) -> int:
        """The variable of a cell that it has."""
        origin = self.origins[y - self.top]
        return self.owning[origin + x]

    def lacks(self, y: int, x: int) -> int:
        """The negation of that."""
        origin = self.origins[y - self.top]
        return self.lacking[origin + x]

    def variable_of(self) -> dict[Cell, int]:
        """In reading order."""
        rows = range(self.top, self.bottom + 1)
        return {(y, x): self.owns(y, x) for y in rows for x in range(self.first(y), self.last(y) + 1)}

    def require_rectangle(self, formula: BooleanFormula, note: Note) -> None:
        """The owned cells are a rectangle that holds the clue."""
        formula.clauses.append((self.owns(self.row, self.col),))
        note("it owns its own cell")
        self._require_cells_towards_the_clue(formula.clauses)
        note("with a cell, it owns the neighbours towards the clue")
        self._require_crossings(formula.clauses)
        note("with a cell of its row and one of its column, it owns the cell where they cross")

    def _require_cells_towards_the_clue(self, clauses: list[Sequence[int]]) -> None:
        """Rule 2: owning a cell implies owning its neighbours one step towards the clue, which owns its own."""
        row, col = self.row, self.col
        for y in range(self.top, self.bottom + 1):
            nearer_y = y + 1 if y < row else y - 1
            for x in range(self.first(y), self.last(y) + 1):
                nearer_x = x + 1 if x < col else x - 1
                if x != col and not (y == row and nearer_x == col):
                    clauses.append((self.lacks(y, x), self.owns(y, nearer_x)))
                if y != row and not (x == col and nearer_y == row):
                    clauses.append((self.lacks(y, x), self.owns(nearer_y, x)))

    def _require_crossings(self, clauses: list[Sequence[int]]) -> None:
        """Rule 3: owning a cell of the clue's column and one of its row implies owning the cell where they cross."""
        row, col = self.row, self.col
        for y in range(self.top, self.bottom + 1):
            if y == row:
                continue
            # One column past each end of the run is enough, since rule 2 carries that outwards.
            for x in range(max(self.first(y) - 1, self.first(row)), min(self.last(y) + 1, self.last(row)) + 1):
                if x == col:
                    continue
                if self.has(y, x):
                    clauses.append((self.lacks(y, col), self.lacks(row, x), self.owns(y, x)))
                else:
                    clauses.append((self.lacks(y, col), self.lacks(row, x)))
