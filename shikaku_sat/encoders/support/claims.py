"""The claims on each cell, which are the literals that would take it. Exactly one of them must hold."""

from functools import partial

from shikaku_sat.formula.flat import Cardinalities, Clauses, Literals, Rows
from shikaku_sat.formula.terms import EXACTLY, TRUE
from shikaku_sat.puzzle.model import Cell, Puzzle, name_cell
from shikaku_sat.runtime.arrays import enlarged, ints, room_after
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.table import Table

NONE = -1


class Buckets:
    """Literals sorted into numbered buckets, with no list for each.

    A bucket is a chain of entries: `first[bucket]`, then `following[entry]`, and so on until NONE.
    """

    def __init__(self, buckets: int) -> None:
        self.first = ints(buckets, NONE)
        self.literals = ints(4096)
        self.following = ints(4096)
        self.size = 0

    def clear(self, buckets: int) -> None:
        """Start again with this many empty buckets."""
        self.size = 0
        if buckets > len(self.first):
            self.first = ints(buckets, NONE)
        for bucket in range(buckets):
            self.first[bucket] = NONE

    def put_in_front(self, bucket: int, literal: int) -> None:
        entry = self.size
        if entry == len(self.literals):
            self.literals = enlarged(self.literals, room_after(entry))
            self.following = enlarged(self.following, room_after(entry))
        self.literals[entry] = literal
        self.following[entry] = self.first[bucket]
        self.first[bucket] = entry
        self.size = entry + 1

    def only_literal(self, bucket: int) -> int:
        """0 unless the bucket holds just one."""
        entry = self.first[bucket]
        return self.literals[entry] if entry != NONE and self.following[entry] == NONE else 0

    def entry_of(self, bucket: int, literal: int) -> int:
        """The first entry that holds this literal, or NONE."""
        entry = self.first[bucket]
        while entry != NONE and self.literals[entry] != literal:
            entry = self.following[entry]
        return entry

    def push_onto(self, bucket: int, rows: Rows) -> None:
        entry = self.first[bucket]
        while entry != NONE:
            rows.push(self.literals[entry])
            entry = self.following[entry]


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
