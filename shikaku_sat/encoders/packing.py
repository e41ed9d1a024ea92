"""Integer boxes under one no-overlap constraint: the geost model."""

from shikaku_sat.encoders.base import Encoding, SizedEncoder
from shikaku_sat.encoders.boxes import clue_boxes, hole_boxes, size_of_boxes, size_when_lowered
from shikaku_sat.encoders.projections import Boxes
from shikaku_sat.formula.methods import Method
from shikaku_sat.formula.model import IntegerFormula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.search.census import Census


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula = IntegerFormula()
    boxes = clue_boxes(formula, puzzle, candidates)
    for box in boxes + hole_boxes(formula, puzzle):
        formula.add_box(*box.variables)
    return Encoding(formula, Boxes([box.variables for box in boxes]))


def size(census: Census, method: Method) -> int:
    return size_of_boxes(census) + 4 * sum(census.clues.values())


ENCODER = SizedEncoder("packing", Kind.PACKING, encode, size=size, lowered_size=size_when_lowered)
