"""Each clue's ownership bits, read row by row, are accepted by an automaton of its shapes.

The model is Lagerkvist and Pesant's, for placement problems with regular constraints. The automaton
is unrolled over the clue's cells, with a variable for each state and each transition.
"""

from collections.abc import Mapping

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.notes import AnnotatingEncoder, notes_on
from shikaku_sat.encoders.projections import Ownership
from shikaku_sat.encoders.territory import Claims, Territory
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import BooleanFormula, Kind, check_formula_size
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, name_cell, name_clue


def encode(puzzle: Puzzle, candidates: Candidates, legend: Legend | None = None) -> Encoding:
    formula, claims, ownership = BooleanFormula(), Claims(puzzle), Ownership([])
    for clue, rectangles in zip(puzzle.clues, candidates, strict=True):
        owns = Territory(formula, claims, clue, rectangles).variable_of()
        check_formula_size(len(formula.clauses) + len(owns) * len(rectangles))
        position = {cell: index for index, cell in enumerate(owns)}
        words = frozenset(sum(1 << position[cell] for cell in each.cells()) for each in rectangles)
        automaton = _Automaton(formula, clue, legend)
        automaton.require_one_of(owns, words)
        ownership.variable_of.append(owns)
    claims.require_exactly_one(formula, legend)
    return Encoding(formula, ownership)


# By the endings that it accepts, a state's variable. Knowing a state by those makes the automaton minimal.
Layer = dict[frozenset[int], int]


class _Automaton:
    def __init__(self, formula: BooleanFormula, clue: Clue, legend: Legend | None) -> None:
        self._formula, self._clue, self._legend = formula, clue, legend
        self._note = notes_on(clue, formula, legend)

    def require_one_of(self, bits: Mapping[Cell, int], words: frozenset[int]) -> None:
        """The cells' `bits` spell one of `words`, lowest bit first."""
        (start,) = self._formula.new_variables(1)
        self._formula.clauses.append((start,))
        self._note("its automaton is at the start")
        self._name(start, "is at the start")
        layer = {words: start}
        for cell, bit in bits.items():
            layer = self._read(layer, cell, bit)

    def _read(self, layer: Layer, cell: Cell, bit: int) -> Layer:
        formula = self._formula
        following: Layer = {}
        entering: dict[int, list[int]] = {}
        reading: dict[int, list[int]] = {-bit: [], bit: []}
        for endings, state in layer.items():
            leaving = []
            for value, literal in enumerate((-bit, bit)):
                rest = frozenset(word >> 1 for word in endings if word & 1 == value)
                if not rest:
                    continue
                if rest not in following:
                    (following[rest],) = formula.new_variables(1)
                (step,) = formula.new_variables(1)
                formula.clauses += (-step, state), (-step, following[rest]), (-step, literal)
                self._note("a transition implies its two states and its bit")
                if self._legend is not None:
                    self._name(following[rest], f"is in state {following[rest]} after {name_cell(*cell)}")
                    self._name(step, f"reads {value} at {name_cell(*cell)}, from state {state} to {following[rest]}")
                leaving.append(step)
                entering.setdefault(following[rest], []).append(step)
                reading[literal].append(step)
            formula.clauses.append((-state, *leaving))
            self._note("a state needs a way out")
        formula.clauses += [(-state, *steps) for state, steps in entering.items()]
        self._note("a state needs a way in")
        formula.clauses += [(-literal, *steps) for literal, steps in reading.items()]
        self._note("a bit's value needs a transition that reads it")
        return following

    def _name(self, variable: int, fact: str) -> None:
        if self._legend is not None:
            self._legend.names[variable] = f"the automaton of {name_clue(self._clue)} {fact}"


ENCODER = AnnotatingEncoder("regular", Kind.BOOLEAN, encode)
