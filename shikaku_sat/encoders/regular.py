"""Each clue's ownership bits, read row by row, are accepted by an automaton of its shapes.

The model is Lagerkvist and Pesant's, for placement problems with regular constraints. The automaton
is unrolled over the clue's cells, with a variable for each state and each transition.
"""

from collections.abc import Sequence
from functools import partial

from shikaku_sat.encoders.support.base import Encoding, Ownership, SizedEncoder, terms_for_exactly_one
from shikaku_sat.encoders.support.territory import Territories
from shikaku_sat.encoders.support.variables import ownership_variables, require_one_owner_each
from shikaku_sat.formula.cardinality.methods import Method
from shikaku_sat.formula.model import BooleanFormula, Kind
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, name_cell, name_clue
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates, as_table

# The cells of a candidate that are still to be read: the row and column of the next, the first column of the rows
# after that, and the last row and column. It is empty once all are read. The same cells always give the same tuple.
Rest = tuple[int, ...]
# A state is known by the rests that it accepts, which makes the automaton minimal. This gives each state's variable.
Layer = dict[frozenset[Rest], int]


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, owns_by_clue = BooleanFormula(), []
    territories = Territories(puzzle, as_table(puzzle, candidates))
    for index, clue in enumerate(puzzle.clues):
        owns = ownership_variables(formula, clue, territories.of_clue(index))
        owns_by_clue.append(owns)

        start = _new_variable(formula, clue, "is at the start")
        formula.rule("its automaton is at the start", clue)
        formula.add_clause([start])

        layer = {frozenset(map(_all_of, candidates[index])): start}
        for cell, bit in owns.items():
            layer = _read(formula, clue, layer, cell, bit)

    require_one_owner_each(formula, puzzle, owns_by_clue)
    return Encoding(formula, Ownership(owns_by_clue))


def _read(formula: BooleanFormula, clue: Clue, layer: Layer, cell: Cell, bit: int) -> Layer:
    """The transitions that read this cell's bit. This gives the states that they lead to."""
    following: Layer = {}
    entering: dict[int, list[int]] = {}
    reading: dict[int, list[int]] = {-bit: [], bit: []}
    for rests, state in layer.items():
        leaving = []
        formula.rule("a transition implies its two states and its bit", clue)
        for value, rests_after in enumerate(_after_reading(cell, rests)):
            if not rests_after:
                continue
            if rests_after not in following:
                number = formula.variables + 1
                following[rests_after] = _new_variable(formula, clue, "is in state {} after {cell}", cell, number)
            target, literal = following[rests_after], bit if value else -bit
            step = _new_variable(formula, clue, "reads {} at {cell}, from state {} to {}", cell, value, state, target)
            for implied in (state, target, literal):
                formula.add_clause([-step, implied])
            leaving.append(step)
            entering.setdefault(target, []).append(step)
            reading[literal].append(step)
        formula.rule("a state needs a way out", clue)
        formula.add_clause([-state, *leaving])

    formula.rule("a state needs a way in", clue)
    for state, steps in entering.items():
        formula.add_clause([-state, *steps])

    formula.rule("a bit's value needs a transition that reads it", clue)
    for literal, steps in reading.items():
        formula.add_clause([-literal, *steps])
    return following


def _new_variable(formula: BooleanFormula, clue: Clue, fact: str, cell: Cell = (0, 0), *numbers: int) -> int:
    return formula.new_variables(1, partial(_meaning, clue, fact, numbers, cell), clue)[0]


def _meaning(clue: Clue, fact: str, numbers: Sequence[int], cell: Cell, place: int) -> str:
    return f"the automaton of {name_clue(clue)} {fact.format(*numbers, cell=name_cell(*cell))}"


def _all_of(rectangle: Rectangle) -> Rest:
    top, left, height, width = rectangle
    return _rest(top, left, left, top + height - 1, left + width - 1)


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
