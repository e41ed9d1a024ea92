"""Each clue's ownership bits, read row by row, are accepted by an automaton of its shapes.

The model is Lagerkvist and Pesant's, for placement problems with regular constraints. The automaton
is unrolled over the clue's cells, with a variable for each state and each transition.
"""

from collections.abc import Sequence

from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.encoders.projections import Ownership
from shikaku_sat.encoders.territory import Claims, Territory
from shikaku_sat.formula.model import BooleanFormula, Kind, check_formula_size
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, claims, ownership = BooleanFormula(), Claims(puzzle), Ownership([])
    for clue, rectangles in zip(puzzle.clues, candidates, strict=True):
        owns = Territory(formula, claims, clue, rectangles).variable_of()
        check_formula_size(len(formula.clauses) + len(owns) * len(rectangles))
        position = {cell: index for index, cell in enumerate(owns)}
        words = frozenset(sum(1 << position[cell] for cell in each.cells()) for each in rectangles)
        _require_one_of(formula, list(owns.values()), words)
        ownership.variable_of.append(owns)
    claims.require_exactly_one(formula)
    return Encoding(formula, ownership)


def _require_one_of(formula: BooleanFormula, bits: Sequence[int], words: frozenset[int]) -> None:
    """`bits` spell one of `words`, lowest bit first.

    A state is the set of endings it accepts, which makes the automaton minimal.
    """
    add = formula.clauses.append
    (start,) = formula.new_variables(1)
    add((start,))
    layer = {words: start}
    for bit in bits:
        following: dict[frozenset[int], int] = {}
        entering: dict[int, list[int]] = {}
        reading: dict[int, list[int]] = {-bit: [], bit: []}
        for endings, state in layer.items():
            leaving = []
            for value, literal in enumerate((-bit, bit)):
                if rest := frozenset(word >> 1 for word in endings if word & 1 == value):
                    if rest not in following:
                        (following[rest],) = formula.new_variables(1)
                    # A transition implies its two states and its bit.
                    (step,) = formula.new_variables(1)
                    formula.clauses += (-step, state), (-step, following[rest]), (-step, literal)
                    leaving.append(step)
                    entering.setdefault(following[rest], []).append(step)
                    reading[literal].append(step)
            # A state needs a way out and a way in, and a bit's value needs a transition that reads it.
            add((-state, *leaving))
        for needy, steps in (*entering.items(), *reading.items()):
            add((-needy, *steps))
        layer = following


ENCODER = Encoder("regular", Kind.BOOLEAN, encode)
