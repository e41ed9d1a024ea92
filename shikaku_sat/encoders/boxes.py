"""What the integer encoders share: a box for each clue, right in every way but overlap."""

from collections.abc import Sequence
from typing import NamedTuple

from shikaku_sat.formula.model import IntegerFormula, Linear
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, bounding_box, open_cells


class Box(NamedTuple):
    # For top, left, height and width.
    variables: tuple[int, int, int, int]
    # The box stays inside this.
    extent: Rectangle


def clue_boxes(formula: IntegerFormula, puzzle: Puzzle, candidates: Candidates) -> list[Box]:
    boxes = [_box(formula, clue, own) for clue, own in zip(puzzle.clues, candidates, strict=True)]
    # Boxes that do not overlap need not cover the board.
    if any(clue.area is None for clue in puzzle.clues):
        _require_cover(formula, puzzle, boxes)
    elif sum(clue.area or 0 for clue in puzzle.clues) != puzzle.rows * puzzle.cols - len(puzzle.holes):
        formula.choices.append([])
    return boxes


def hole_boxes(formula: IntegerFormula, puzzle: Puzzle) -> list[Box]:
    holes = [Rectangle(row, col, 1, 1) for row, col in sorted(puzzle.holes)]
    return [_within(formula, [hole]) for hole in holes]


def _within(formula: IntegerFormula, rectangles: Sequence[Rectangle]) -> Box:
    top, left, height, width = (formula.new_variable(min(v), max(v)) for v in zip(*rectangles, strict=True))
    return Box((top, left, height, width), bounding_box(rectangles))


def _box(formula: IntegerFormula, clue: Clue, rectangles: Sequence[Rectangle]) -> Box:
    box = _within(formula, rectangles or [Rectangle(clue.row, clue.col, 1, 1)])
    top, left, height, width = box.variables
    formula.require(
        *_holds(box, (clue.row, clue.col)),
        Linear((top, height), "<=", box.extent.top + box.extent.height),
        Linear((left, width), "<=", box.extent.left + box.extent.width),
    )
    if clue.area is not None:
        # A choice among divisor pairs keeps the area linear.
        shapes = sorted({rectangle[2:] for rectangle in rectangles})
        formula.choices.append([(Linear((height,), "=", h), Linear((width,), "=", w)) for h, w in shapes])
    return box


def _holds(box: Box, cell: Cell) -> tuple[Linear, ...]:
    (top, left, height, width), (row, col) = box.variables, cell
    return (
        Linear((top,), "<=", row),
        Linear((top, height), ">=", row + 1),
        Linear((left,), "<=", col),
        Linear((left, width), ">=", col + 1),
    )


def _require_cover(formula: IntegerFormula, puzzle: Puzzle, boxes: list[Box]) -> None:
    holders: dict[Cell, list[Box]] = {}
    for box in boxes:
        for cell in box.extent.cells():
            holders.setdefault(cell, []).append(box)
    for cell in open_cells(puzzle):
        formula.choices.append([_holds(box, cell) for box in holders.get(cell, ())])
