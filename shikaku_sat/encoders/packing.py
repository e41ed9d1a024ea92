"""Integer boxes under one no-overlap constraint: the geost model."""

from shikaku_sat.encoders.support.base import Boxes, Encoding, SizedEncoder
from shikaku_sat.encoders.support.boxes import clue_boxes, hole_boxes, size_of_boxes, size_when_lowered
from shikaku_sat.formula.cardinality.methods import Method
from shikaku_sat.formula.model import IntegerFormula, Kind
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula = IntegerFormula()
    boxes = clue_boxes(formula, puzzle, candidates)
    for box in boxes + hole_boxes(formula, puzzle):
        formula.add_box(*box.variables)
    return Encoding(formula, Boxes([box.variables for box in boxes]))


def size(census: Census, method: Method) -> int:
    return size_of_boxes(census) + 4 * sum(census.clues.values())


ENCODER = SizedEncoder("packing", Kind.PACKING, encode, size=size, lowered_size=size_when_lowered)
