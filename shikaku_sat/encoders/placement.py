"""Integer boxes, of which each two that can meet lie left of, right of, above or below each other."""

from collections.abc import Iterator

from shikaku_sat.encoders.base import Encoding, SizedEncoder
from shikaku_sat.encoders.boxes import Box, clue_boxes, hole_boxes, name_owner, size_of_boxes
from shikaku_sat.encoders.projections import Boxes
from shikaku_sat.formula.methods import Method
from shikaku_sat.formula.model import IntegerFormula, Kind
from shikaku_sat.formula.terms import Linear
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.search.census import Census


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula = IntegerFormula()
    boxes = clue_boxes(formula, puzzle, candidates)
    for one, other in _pairs_that_can_meet(boxes + hole_boxes(formula, puzzle)):
        formula.rule(_do_not_overlap, (one, other))
        formula.choices.append([*_before(one, other), *_before(other, one)])
    return Encoding(formula, Boxes([box.variables for box in boxes]))


def _do_not_overlap(pair: tuple[Box, Box]) -> str:
    one, other = pair
    return f"the boxes of {name_owner(one.owner)} and {name_owner(other.owner)} do not overlap"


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


def size(census: Census, method: Method) -> int:
    """If a cell lies in d boxes on average, each box meets about 4d others. Each pair takes 12 terms."""
    clues = sum(census.clues.values())
    in_boxes = sum(figures.box * count for figures, count in census.clues.items())
    depth = in_boxes / max(1, sum(census.cells_by_owners.values()))
    pairs = clues * min(clues - 1, 4 * depth) / 2
    return size_of_boxes(census) + round(12 * pairs)


ENCODER = SizedEncoder("placement", Kind.INTEGER, encode, size=size)
