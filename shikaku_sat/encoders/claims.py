"""The claims on each cell, which are the literals that would take it. Exactly one of them must hold."""

from functools import partial

from shikaku_sat.encoders.buckets import Buckets
from shikaku_sat.formula.flat import Cardinalities, Clauses, Literals
from shikaku_sat.formula.terms import EXACTLY, TRUE
from shikaku_sat.puzzle.model import Cell, Puzzle, name_cell
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.table import Table

NONE = -1


class Claims:
    """Of a cell's claims, the one that was added last comes first."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.cols, self.cells = puzzle.cols, puzzle.rows * puzzle.cols
        self.by_cell = Buckets(self.cells)
        self.of_one_cell = Literals()
        self.needs_no_constraint = bytearray(self.cells)
        for row, col in puzzle.holes:
            self.needs_no_constraint[row * self.cols + col] = True
        self.rule = partial(_numbered_cell_covered_once, self.cols)

    def add(self, row: int, col: int, literal: int) -> None:
        self.by_cell.put_in_front(row * self.cols + col, literal)

    def on(self, cell: Cell) -> Literals:
        """The next call overwrites them."""
        row, col = cell
        self.of_one_cell.drop_the_pushed()
        self.by_cell.push_onto(row * self.cols + col, self.of_one_cell)
        return self.of_one_cell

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


def claims_of_candidates(puzzle: Puzzle, table: Table) -> Claims:
    """Candidate i of the table is variable i + 1."""
    claims = Claims(puzzle)
    for index in range(table.size - 1, -1, -1):
        if index % 1024 == 1023:
            let_ctrl_c_in()
        for row in range(table.top[index], table.bottom[index]):
            for col in range(table.left[index], table.right[index]):
                claims.add(row, col, index + 1)
    return claims


def covered_once(cell: Cell) -> str:
    return f"{name_cell(*cell)} is covered exactly once"


def _numbered_cell_covered_once(cols: int, cell: int) -> str:
    return covered_once(divmod(cell, cols))
