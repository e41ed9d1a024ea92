"""Each clue's ownership bits, read row by row, are accepted by an automaton of its shapes.

The model is Lagerkvist and Pesant's, for placement problems with regular constraints. The automaton
is unrolled over the clue's cells, with a variable for each state and each transition.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from shikaku_sat.encoders.base import Encoding, SizedEncoder, terms_for_exactly_one
from shikaku_sat.encoders.ownership import ownership_variables
from shikaku_sat.encoders.projections import Ownership
from shikaku_sat.encoders.territory import Territories
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.methods import Method
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, name_cell, name_clue
from shikaku_sat.search.census import Census
from shikaku_sat.search.table import as_table

# The cells of a candidate that are still to be read: the row and column of the next, the first column of the rows
# after that, and the last row and column. It is empty once all are read. The same cells always give the same tuple.
Rest = tuple[int, ...]
# A state is known by the rests that it accepts, which makes the automaton minimal. This gives each state's variable.
Layer = dict[frozenset[Rest], int]


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, ownership = BooleanFormula(), Ownership([])
    territories = Territories(puzzle, as_table(puzzle, candidates))
    for index, clue in enumerate(puzzle.clues):
        owns = ownership_variables(formula, territories, index)
        _Automaton(formula, clue).require_one_of(owns, candidates[index])
        ownership.variable_of.append(owns)
    territories.claims().require_exactly_one(flat_parts(formula).cardinalities)
    return Encoding(formula, ownership)


class _Automaton:
    def __init__(self, formula: BooleanFormula, clue: Clue) -> None:
        self._formula, self._clauses, self._clue = formula, flat_parts(formula).clauses, clue

    def require_one_of(self, bits: Mapping[Cell, int], rectangles: Sequence[Rectangle]) -> None:
        """The cells' `bits` are true on one of the rectangles, and nowhere else."""
        start = self._new_variable("is at the start")
        self._clauses.rule("its automaton is at the start", self._clue)
        self._clauses.add_one(start)
        wholes = (_rest(top, left, left, top + height - 1, left + width - 1) for top, left, height, width in rectangles)
        layer = {frozenset(wholes): start}
        for cell, bit in bits.items():
            layer = self._read(layer, cell, bit)

    def _read(self, layer: Layer, cell: Cell, bit: int) -> Layer:
        clauses = self._clauses
        following: Layer = {}
        entering: dict[int, list[int]] = {}
        reading: dict[int, list[int]] = {-bit: [], bit: []}
        for rests, state in layer.items():
            leaving = []
            for value, rests_after in enumerate(_after_reading(cell, rests)):
                if not rests_after:
                    continue
                if rests_after not in following:
                    number = self._formula.variables + 1
                    following[rests_after] = self._new_variable("is in state {} after {cell}", number, cell=cell)
                target, literal = following[rests_after], bit if value else -bit
                step = self._new_variable("reads {} at {cell}, from state {} to {}", value, state, target, cell=cell)
                clauses.rule("a transition implies its two states and its bit", self._clue)
                for implied in (state, target, literal):
                    clauses.add_two(-step, implied)
                leaving.append(step)
                entering.setdefault(target, []).append(step)
                reading[literal].append(step)
            self._require_support("a state needs a way out", {state: leaving})
        self._require_support("a state needs a way in", entering)
        self._require_support("a bit's value needs a transition that reads it", reading)
        return following

    def _require_support(self, rule: str, steps_of: Mapping[int, list[int]]) -> None:
        """Each literal implies one of its transitions."""
        self._clauses.rule(rule, self._clue)
        for literal, steps in steps_of.items():
            self._clauses.add((-literal, *steps))

    def _new_variable(self, fact: str, *numbers: int, cell: Cell = (0, 0)) -> int:
        (variable,) = self._formula.new_variables(1, partial(_meaning, self._clue, fact, numbers, cell), self._clue)
        return variable


def _meaning(clue: Clue, fact: str, numbers: Sequence[int], cell: Cell, place: int) -> str:
    return f"the automaton of {name_clue(clue)} {fact.format(*numbers, cell=name_cell(*cell))}"


def _after_reading(cell: Cell, rests: frozenset[Rest]) -> tuple[frozenset[Rest], frozenset[Rest]]:
    """What is still to be read if the cell's bit is 0, and if it is 1."""
    with_cell = [rest for rest in rests if rest[:2] == cell]
    return rests.difference(with_cell), frozenset(map(_without_its_first_cell, with_cell))


def _without_its_first_cell(rest: Rest) -> Rest:
    row, col, first_col, last_row, last_col = rest
    if col < last_col:
        return _rest(row, col + 1, first_col, last_row, last_col)
    return _rest(row + 1, first_col, first_col, last_row, last_col) if row < last_row else ()


def _rest(row: int, col: int, first_col: int, last_row: int, last_col: int) -> Rest:
    # In its last row, it no longer matters where the rectangle's rows start.
    return row, col, first_col if row < last_row else col, last_row, last_col


def size(census: Census, method: Method) -> int:
    total = terms_for_exactly_one(census.cells_by_owners, method)
    for figures, clues in census.clues.items():
        # A candidate has a state of its own at about half of the cells, and each state takes 11 terms.
        # The candidates of a `?` differ in their tops alone, and so share most of their states.
        distinct = figures.candidates if figures.area else min(figures.candidates, figures.territory // 2)
        total += clues * 11 * figures.territory * (distinct + 1) // 2
    return total


ENCODER = SizedEncoder("regular", Kind.BOOLEAN, encode, size=size)
