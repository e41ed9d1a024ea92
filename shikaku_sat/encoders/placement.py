"""Integer boxes, of which each two that can meet lie left of, right of, above or below each other."""

from collections.abc import Iterator

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.boxes import Box, clue_boxes, hole_boxes
from shikaku_sat.encoders.notes import AnnotatingEncoder
from shikaku_sat.encoders.projections import Boxes
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import IntegerFormula, Kind, Linear
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle


def encode(puzzle: Puzzle, candidates: Candidates, legend: Legend | None = None) -> Encoding:
    formula = IntegerFormula()
    boxes = clue_boxes(formula, puzzle, candidates, legend)
    for one, other in _pairs_that_can_meet(boxes + hole_boxes(formula, puzzle, legend)):
        formula.choices.append([*_before(one, other), *_before(other, one)])
        if legend is not None:
            legend.note(formula, f"the boxes of {one.name()} and {other.name()} do not overlap")
    return Encoding(formula, Boxes([box.variables for box in boxes]))


def _before(one: Box, other: Box) -> list[tuple[Linear]]:
    """`one` is above `other`, or to its left."""
    top, left, height, width = one.variables
    other_top, other_left, _, _ = other.variables
    return [(Linear((top, height, -other_top), "<=", 0),), (Linear((left, width, -other_left), "<=", 0),)]


def _pairs_that_can_meet(boxes: list[Box]) -> Iterator[tuple[Box, Box]]:
    passing: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.extent):
        top, left, _, width = box.extent
        passing = [other for other in passing if other.extent.top + other.extent.height > top]
        for other in passing:
            if left - other.extent.width < other.extent.left < left + width:
                yield other, box
        passing.append(box)


ENCODER = AnnotatingEncoder("placement", Kind.INTEGER, encode)
