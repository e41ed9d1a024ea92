"""The rule that every Boolean encoder ends with: of the claims on a cell, exactly one holds."""

from functools import partial

from shikaku_sat.encoders.buckets import Buckets
from shikaku_sat.formula.flat import Cardinalities, Clauses
from shikaku_sat.formula.terms import EXACTLY, TRUE
from shikaku_sat.puzzle.model import Puzzle, name_cell

NONE = -1


class Claims:
    """For each cell, the literals that would take it. The one that was added last comes first."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.cols, self.cells = puzzle.cols, puzzle.rows * puzzle.cols
        self.by_cell = Buckets(self.cells)
        self.needs_no_constraint = bytearray(self.cells)
        for row, col in puzzle.holes:
            self.needs_no_constraint[row * self.cols + col] = True
        self.rule = partial(_covered_once, self.cols)

    def add(self, row: int, col: int, literal: int) -> None:
        self.by_cell.put_in_front(row * self.cols + col, literal)

    def on(self, row: int, col: int) -> list[int]:
        return self.by_cell.listed(row * self.cols + col)

    def settle_the_plain_cells(self, clauses: Clauses) -> None:
        """Where a cell has only one claim, or one that is the constant true, unit clauses say all of the rule."""
        by_cell = self.by_cell
        for cell in range(self.cells):
            only, certain = by_cell.only_literal(cell), by_cell.entry_of(cell, TRUE)
            if not only and certain == NONE:
                continue
            self.needs_no_constraint[cell] = True
            if only == TRUE:
                continue
            clauses.rule(self.rule, cell)
            entry = by_cell.first[cell]
            while entry != NONE:
                if entry != certain:
                    clauses.add_one(only or -by_cell.literals[entry])
                entry = by_cell.following[entry]

    def require_exactly_one(self, cardinalities: Cardinalities) -> None:
        previous_only = 0
        for cell in range(self.cells):
            only = self.by_cell.only_literal(cell)
            # A huge rectangle with no rival would otherwise be required again for each of its cells.
            if self.needs_no_constraint[cell] or (only and only == previous_only):
                continue
            previous_only = only
            cardinalities.rule(self.rule, cell)
            self.by_cell.push_onto(cell, cardinalities)
            cardinalities.end_constraint(EXACTLY, 1)


def _covered_once(cols: int, cell: int) -> str:
    return f"{name_cell(*divmod(cell, cols))} is covered exactly once"
