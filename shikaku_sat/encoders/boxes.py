"""What the integer encoders share: a box for each clue, right in every way but overlap."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from shikaku_sat.encoders.notes import Note, notes_on
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import IntegerFormula, Linear
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, bounding_box, name_cell, name_clue, open_cells
from shikaku_sat.puzzle.shapes import Shape

_HEIGHT_MINUS_WIDTH: dict[Shape, tuple[Literal["<=", "=", ">="], int]] = {
    Shape.SQUARE: ("=", 0),
    Shape.WIDE: ("<=", -1),
    Shape.TALL: (">=", 1),
}


class Box(NamedTuple):
    # For top, left, height and width.
    variables: tuple[int, int, int, int]
    # The box stays inside this.
    extent: Rectangle
    # Its clue, or the cell of its hole.
    owner: Clue | Cell

    def name(self) -> str:
        return name_clue(self.owner) if isinstance(self.owner, Clue) else f"the hole at {name_cell(*self.owner)}"


def clue_boxes(
    formula: IntegerFormula, puzzle: Puzzle, candidates: Candidates, legend: Legend | None = None
) -> list[Box]:
    pairs = zip(puzzle.clues, candidates, strict=True)
    boxes = [
        _box(formula, clue, puzzle.shapes.get(clue[:2]), own, notes_on(clue, formula, legend)) for clue, own in pairs
    ]
    # Boxes that do not overlap need not cover the board.
    if any(clue.area is None for clue in puzzle.clues):
        _require_cover(formula, puzzle, boxes, legend)
    elif sum(clue.area or 0 for clue in puzzle.clues) != puzzle.rows * puzzle.cols - len(puzzle.holes):
        formula.choices.append([])
        if legend is not None:
            legend.note(formula, "the clues must add up to the board, and do not")
    return boxes


def hole_boxes(formula: IntegerFormula, puzzle: Puzzle, legend: Legend | None = None) -> list[Box]:
    boxes = [_within(formula, [Rectangle(*hole, 1, 1)], hole) for hole in sorted(puzzle.holes)]
    if legend is not None:
        for box in boxes:
            for part, variable in zip(Rectangle._fields, box.variables, strict=True):
                legend.names[variable] = f"the {part} of the box of {box.name()}"
    return boxes


def _within(formula: IntegerFormula, rectangles: Sequence[Rectangle], owner: Clue | Cell) -> Box:
    top, left, height, width = (formula.new_variable(min(v), max(v)) for v in zip(*rectangles, strict=True))
    return Box((top, left, height, width), bounding_box(rectangles), owner)


def _box(formula: IntegerFormula, clue: Clue, shape: Shape | None, rectangles: Sequence[Rectangle], note: Note) -> Box:
    box = _within(formula, rectangles or [Rectangle(clue.row, clue.col, 1, 1)], clue)
    top, left, height, width = box.variables
    formula.require(
        *_holds(box, (clue.row, clue.col)),
        Linear((top, height), "<=", box.extent.top + box.extent.height),
        Linear((left, width), "<=", box.extent.left + box.extent.width),
    )
    note("its box holds it, and stays where its candidates are")
    if clue.area is not None:
        # A choice among divisor pairs keeps the area linear.
        sizes = sorted({rectangle[2:] for rectangle in rectangles})
        formula.choices.append([(Linear((height,), "=", h), Linear((width,), "=", w)) for h, w in sizes])
        note("its box has the height and width of a candidate")
    elif shape is not None:
        formula.require(Linear((height, -width), *_HEIGHT_MINUS_WIDTH[shape]))
        note(f"its box is {shape}")
    return box


def _holds(box: Box, cell: Cell) -> tuple[Linear, ...]:
    (top, left, height, width), (row, col) = box.variables, cell
    return (
        Linear((top,), "<=", row),
        Linear((top, height), ">=", row + 1),
        Linear((left,), "<=", col),
        Linear((left, width), ">=", col + 1),
    )


def _require_cover(formula: IntegerFormula, puzzle: Puzzle, boxes: list[Box], legend: Legend | None) -> None:
    holders: dict[Cell, list[Box]] = {}
    for box in boxes:
        for cell in box.extent.cells():
            holders.setdefault(cell, []).append(box)
    for cell in open_cells(puzzle):
        formula.choices.append([_holds(box, cell) for box in holders.get(cell, ())])
        if legend is not None:
            legend.note(formula, f"some box covers {name_cell(*cell)}")
