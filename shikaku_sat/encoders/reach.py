"""Candidates plus "this clue owns this cell". No clause set grows with a candidate's area.

The rules' numbers are the manual's. Rules 2 and 3 are in `Territories.require_rectangle`. Both versions state the same
rules. Version 1 has a variable for each cell of each territory, and version 2 lets cells share their literals.
"""

from functools import partial

from shikaku_sat.encoders.support.base import Encoding, SizedEncoder, terms_for_exactly_one
from shikaku_sat.encoders.support.claims import Buckets
from shikaku_sat.encoders.support.territory import SharedLiterals, Territories
from shikaku_sat.encoders.support.variables import candidate_variables
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.cardinality.methods import Method
from shikaku_sat.formula.flat import Clauses
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.formula.terms import FALSE, TRUE
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.arrays import Ints
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates, as_table


def encode(puzzle: Puzzle, candidates: Candidates, version: int = 2) -> Encoding:
    formula, table = BooleanFormula(), as_table(puzzle, candidates)
    choices = candidate_variables(formula, puzzle.clues, table)
    territories = Territories(puzzle, table)
    _ownership_variables(formula, territories, SharedLiterals(territories) if version > 1 else None)
    clauses, cardinalities = flat_parts(formula)
    claims = territories.claims()
    if version > 1:
        # Unit clauses go first. A solver then has no need to store the many later clauses that they satisfy.
        claims.settle_the_plain_cells(clauses)
    _Rules(territories, clauses).state_for_each_clue()
    claims.require_exactly_one(cardinalities)
    return Encoding(formula, choices)


def _ownership_variables(formula: BooleanFormula, territories: Territories, sharing: SharedLiterals | None) -> None:
    before = last = formula.variables
    for clue in range(territories.table.clues):
        territories.take_up(clue)
        last = territories.number_each_cell(last) if sharing is None else sharing.number_cells(last)
    formula.new_variables(last - before, partial(territories.meaning, before + 1))


class _Rules:
    """The clue in hand has the candidates from `first` up to `end`. Candidate i is variable i + 1."""

    def __init__(self, territories: Territories, clauses: Clauses) -> None:
        self.territories, self.table, self.clauses = territories, territories.table, clauses
        # The candidates that end at each row, column or cell, for rules 6 and 7.
        self.ending = Buckets(256)

    def state_for_each_clue(self) -> None:
        clauses = self.clauses
        for index, clue in enumerate(self.territories.puzzle.clues):
            self.territories.take_up(index)
            self.first, self.end = self.table.first[index], self.table.first[index + 1]
            self.own_cell = self.territories.origin(self.territories.row) + self.territories.col
            clauses.rule("some candidate holds", clue)
            self._require_a_candidate()
            self.territories.require_rectangle(clauses)
            clauses.rule("a candidate owns its corners", clue)
            self._require_its_corners()
            clauses.rule("a candidate does not own the cells just past it", clue)
            self._require_nothing_past_its_sides()
            clauses.rule("what it owns of its row and column goes on, or ends at a candidate's side", clue)
            self._require_arms_to_end_at_a_side()
            clauses.rule("what else it owns goes on outwards, or ends at a candidate's corner", clue)
            self._require_quadrants_to_end_at_a_corner()

    def _require_a_candidate(self) -> None:
        """Rule 1: some candidate holds."""
        for index in range(self.first, self.end):
            self.clauses.push(index + 1)
        self.clauses.end_clause()

    def _require_its_corners(self) -> None:
        """Rule 4: a candidate owns its corners."""
        table, territories = self.table, self.territories
        for index in range(self.first, self.end):
            top, bottom = table.top[index], table.bottom[index] - 1
            left, right = table.left[index], table.right[index] - 1
            self._require_corners(index + 1, territories.origin(top), left, right)
            if bottom != top:
                self._require_corners(index + 1, territories.origin(bottom), left, right)

    def _require_corners(self, candidate: int, origin: int, left: int, right: int) -> None:
        """The two in one row, unless one is the clue's own cell."""
        if origin + left != self.own_cell:
            self.clauses.add_two(-candidate, self.territories.literals[origin + left])
        if origin + right != self.own_cell and right != left:
            self.clauses.add_two(-candidate, self.territories.literals[origin + right])

    def _require_nothing_past_its_sides(self) -> None:
        """Rule 5: a candidate does not own the cells just past it on the clue's row and column."""
        table, territories, clauses = self.table, self.territories, self.clauses
        row, col = territories.row, territories.col
        left, right = territories.begin(row), territories.end(row)
        for index in range(self.first, self.end):
            unchosen = -(index + 1)
            if table.top[index] > territories.top:
                clauses.add_two(unchosen, -territories.owns(table.top[index] - 1, col))
            if table.bottom[index] < territories.bottom:
                clauses.add_two(unchosen, -territories.owns(table.bottom[index], col))
            if table.left[index] > left:
                clauses.add_two(unchosen, -territories.owns(row, table.left[index] - 1))
            if table.right[index] < right:
                clauses.add_two(unchosen, -territories.owns(row, table.right[index]))

    def _require_arms_to_end_at_a_side(self) -> None:
        """Rule 6: owning a cell of the clue's row or column implies owning the next, or a candidate that ends there."""
        table, territories = self.table, self.territories
        row, col, top, bottom = territories.row, territories.col, territories.top, territories.bottom
        left, right = territories.begin(row), territories.end(row)
        # If every candidate reaches the end of an arm, the rule says no more than rule 1 does.
        if territories.owns(top, col) != TRUE:
            self._sort_by_side(table.top, top, row + 1)
            for y in range(top, row + 1):
                self._goes_on_or_ends(territories.owns(y, col), territories.owns(y - 1, col), FALSE, y - top)
        if territories.owns(bottom - 1, col) != TRUE:
            self._sort_by_side(table.bottom, row + 1, bottom + 1)
            for y in range(row, bottom):
                self._goes_on_or_ends(territories.owns(y, col), territories.owns(y + 1, col), FALSE, y - row)
        if territories.owns(row, left) != TRUE:
            self._sort_by_side(table.left, left, col + 1)
            for x in range(left, col + 1):
                self._goes_on_or_ends(territories.owns(row, x), territories.owns(row, x - 1), FALSE, x - left)
        if territories.owns(row, right - 1) != TRUE:
            self._sort_by_side(table.right, col + 1, right + 1)
            for x in range(col, right):
                self._goes_on_or_ends(territories.owns(row, x), territories.owns(row, x + 1), FALSE, x - col)

    def _require_quadrants_to_end_at_a_corner(self) -> None:
        """Rule 7: owning any other cell implies owning a next one further out, or a candidate with a corner there."""
        territories = self.territories
        row, col, is_sorted = territories.row, territories.col, False
        for y in range(territories.top, territories.bottom):
            if y == row:
                continue
            further_y, origin = y + 1 if y > row else y - 1, territories.origin(y)
            for x in range(territories.begin(y), territories.end(y)):
                here = territories.literals[origin + x]
                if x == col or here <= self.table.size:
                    continue
                # Many clues never get this far, and so need no sorting.
                if not is_sorted:
                    self._sort_by_corner()
                    is_sorted = True
                across, down = territories.owns(y, x + 1 if x > col else x - 1), territories.owns(further_y, x)
                self._goes_on_or_ends(here, across, down, territories.place(y, x))

    def _goes_on_or_ends(self, here: int, further: int, other_further: int, bucket: int) -> None:
        """Owning `here` implies one of the two further literals, or one of the candidates in the bucket."""
        clauses = self.clauses
        # If `here` is a candidate's own variable, that candidate goes on or ends here. So all three cases always hold.
        if here in (further, other_further) or here <= self.table.size:
            return
        if here != TRUE:
            clauses.push(-here)
        if further != FALSE:
            clauses.push(further)
        if other_further != FALSE and other_further != further:
            clauses.push(other_further)
        self.ending.push_onto(bucket, clauses)
        clauses.end_clause()

    def _sort_by_side(self, sides: Ints, least: int, end: int) -> None:
        """Bucket 0 gets the candidates whose side is at `least`, and so on up to `end`."""
        self.ending.clear(end - least)
        for index in range(self.end - 1, self.first - 1, -1):
            self.ending.put_in_front(sides[index] - least, index + 1)

    def _sort_by_corner(self) -> None:
        """Each cell's bucket gets the candidates that have a corner there, but not on the clue's row or column."""
        table, territories = self.table, self.territories
        row, col = territories.row, territories.col
        self.ending.clear(territories.size)
        for index in range(self.end - 1, self.first - 1, -1):
            top, bottom = table.top[index], table.bottom[index] - 1
            left, right = table.left[index], table.right[index] - 1
            if top != row and left != col:
                self.ending.put_in_front(territories.place(top, left), index + 1)
            if top != row and right != col:
                self.ending.put_in_front(territories.place(top, right), index + 1)
            if bottom != row and left != col:
                self.ending.put_in_front(territories.place(bottom, left), index + 1)
            if bottom != row and right != col:
                self.ending.put_in_front(territories.place(bottom, right), index + 1)


# The factors in these two estimates were fitted to generated boards of each family. A test holds them to those.


def size(census: Census, method: Method) -> int:
    total = terms_for_exactly_one(census.blocks_by_owners, method)
    for figures, clues in census.clues.items():
        candidates = figures.candidates
        shared_variables = min(figures.territory, 2 * candidates)
        # With few candidates, most clauses fold away or come down to "not both of these two".
        if_few = candidates + 3 * candidates * (candidates - 1)
        total += clues * min(if_few, 20 * candidates + 10 * shared_variables)
    return total


def size_of_version_1(census: Census, method: Method) -> int:
    total = terms_for_exactly_one(census.cells_by_owners, method)
    for figures, clues in census.clues.items():
        total += clues * (20 * figures.candidates + 10 * figures.territory)
    return total


def encode_version_1(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    return encode(puzzle, candidates, version=1)


_VERSION_1 = SizedEncoder("reach", Kind.BOOLEAN, encode_version_1, size=size_of_version_1)
ENCODER = SizedEncoder("reach", Kind.BOOLEAN, encode, version=2, earlier=(_VERSION_1,), size=size)
