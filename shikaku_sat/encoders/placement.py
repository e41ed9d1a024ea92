"""Integer boxes, of which each two that can meet lie left of, right of, above or below each other."""

from shikaku_sat.encoders.support.base import Boxes, Encoding, SizedEncoder
from shikaku_sat.encoders.support.boxes import (
    clue_boxes,
    do_not_overlap,
    hole_boxes,
    size_when_apart,
    size_when_lowered,
)
from shikaku_sat.formula.cardinality.methods import Method
from shikaku_sat.formula.lowerings.no_overlap import apart, pairs_that_can_meet
from shikaku_sat.formula.model import IntegerFormula, Kind
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula = IntegerFormula()
    boxes = clue_boxes(formula, puzzle, candidates)
    every_box = boxes + hole_boxes(formula, puzzle)
    for first, second in pairs_that_can_meet([box.extent for box in every_box]):
        one, other = every_box[first], every_box[second]
        formula.rule(do_not_overlap, (one.owner, other.owner))
        formula.add_choice(apart(one.variables, other.variables))
    return Encoding(formula, Boxes([box.variables for box in boxes]))


def size(census: Census, method: Method) -> int:
    return size_when_apart(census)


ENCODER = SizedEncoder("placement", Kind.INTEGER, encode, size=size, lowered_size=size_when_lowered)
