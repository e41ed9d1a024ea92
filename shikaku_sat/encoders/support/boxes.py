"""What the integer encoders share: a box for each clue, right in every way but overlap."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from shikaku_sat.formula.lowerings.no_overlap import TERMS_PER_PAIR
from shikaku_sat.formula.model import IntegerFormula, Kind
from shikaku_sat.formula.terms import Linear, Relation
from shikaku_sat.puzzle.model import (
    Cell,
    Clue,
    Puzzle,
    Rectangle,
    Shape,
    bounding_box,
    has_unknowns,
    name_cell,
    name_clue,
    open_cells,
    spare_cells,
)
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates, dimensions

_HEIGHT_MINUS_WIDTH: dict[Shape, tuple[Relation, int]] = {
    Shape.SQUARE: ("=", 0),
    Shape.WIDE: ("<=", -1),
    Shape.TALL: (">=", 1),
}

# Sentences count rows and columns from 1, and these integers from 0. Put as numbers of rows, they need no origin.
_PART_IN_WORDS = {
    "top": "number of rows above",
    "left": "number of columns left of",
    "height": "height of",
    "width": "width of",
}


class Box(NamedTuple):
    # For top, left, height and width.
    variables: tuple[int, int, int, int]
    # The box stays inside this.
    extent: Rectangle
    # Its clue, or the cell of its hole.
    owner: Clue | Cell


def name_owner(owner: Clue | Cell) -> str:
    return name_clue(owner) if isinstance(owner, Clue) else f"the hole at {name_cell(*owner)}"


def name_part(owner: Clue | Cell, part: str, place: int = 0) -> str:
    return f"the {_PART_IN_WORDS[part]} the box of {name_owner(owner)}"


def do_not_overlap(owners: tuple[Clue | Cell, Clue | Cell]) -> str:
    one, other = owners
    return f"the boxes of {name_owner(one)} and {name_owner(other)} do not overlap"


def clue_boxes(formula: IntegerFormula, puzzle: Puzzle, candidates: Candidates) -> list[Box]:
    pairs = zip(puzzle.clues, candidates, strict=True)
    boxes = [_box(formula, clue, puzzle.shapes.get(clue[:2]), own) for clue, own in pairs]
    # Boxes that do not overlap need not cover the board.
    if has_unknowns(puzzle):
        _require_cover(formula, puzzle, boxes)
    elif spare_cells(puzzle):
        formula.rule("the clues must add up to the board, and do not")
        formula.add_clause([])
    return boxes


def hole_boxes(formula: IntegerFormula, puzzle: Puzzle) -> list[Box]:
    return [_within(formula, [Rectangle(*hole, 1, 1)], hole) for hole in sorted(puzzle.holes)]


def size_of_boxes(census: Census) -> int:
    """About how many terms `clue_boxes` makes."""
    needs_cover = any(not figures.area for figures in census.clues)
    total = 0
    for figures, clues in census.clues.items():
        # Ten terms place a box, two say each of its sizes, and six say that it holds a cell.
        sizes = min(figures.candidates, len(dimensions(figures.area))) if figures.area else 1
        total += clues * (10 + 2 * sizes + (6 * figures.box if needs_cover else 0))
    return total


def size_when_apart(census: Census) -> int:
    """With a choice for each two boxes that can meet."""
    return size_of_boxes(census) + round(TERMS_PER_PAIR * _pairs(census))


def size_when_lowered(census: Census, kind: Kind) -> int:
    if kind is Kind.INTEGER:
        return size_when_apart(census)
    # In the order encoding, a pair takes clauses for each top and height, and for each left and width.
    # The factor was fitted to generated boards, and errs low, since the lowering then counts exactly.
    squares = sum(
        clues * (figures.box_height**2 + (figures.box // max(1, figures.box_height)) ** 2)
        for figures, clues in census.clues.items()
    )
    return size_of_boxes(census) + round(0.45 * _pairs(census) * squares / max(1, sum(census.clues.values())))


def _pairs(census: Census) -> float:
    """If a cell lies in d boxes on average, each box meets about 4d others."""
    clues = sum(census.clues.values())
    in_boxes = sum(figures.box * count for figures, count in census.clues.items())
    depth = in_boxes / max(1, sum(census.cells_by_owners.values()))
    return clues * min(clues - 1, 4 * depth) / 2


def _within(formula: IntegerFormula, rectangles: Sequence[Rectangle], owner: Clue | Cell) -> Box:
    top, left, height, width = (
        formula.new_variable(min(values), max(values), partial(name_part, owner, part), owner)
        for part, values in zip(Rectangle._fields, zip(*rectangles, strict=True), strict=True)
    )
    return Box((top, left, height, width), bounding_box(rectangles), owner)


def _box(formula: IntegerFormula, clue: Clue, shape: Shape | None, rectangles: Sequence[Rectangle]) -> Box:
    box = _within(formula, rectangles or [Rectangle(clue.row, clue.col, 1, 1)], clue)
    top, left, height, width = box.variables
    formula.rule("its box holds it, and stays where its candidates are", clue)
    formula.require(
        *_holds(box, (clue.row, clue.col)),
        Linear((top, height), "<=", box.extent.top + box.extent.height),
        Linear((left, width), "<=", box.extent.left + box.extent.width),
    )
    if clue.area is not None:
        formula.rule("its box has the height and width of a candidate", clue)
        # A choice among divisor pairs keeps the area linear.
        sizes = sorted({rectangle[2:] for rectangle in rectangles})
        formula.add_choice([(Linear((height,), "=", h), Linear((width,), "=", w)) for h, w in sizes])
    elif shape is not None:
        formula.rule(f"its box is {shape}", clue)
        formula.require(Linear((height, -width), *_HEIGHT_MINUS_WIDTH[shape]))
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
        formula.rule(_some_box_covers, cell)
        formula.add_choice([_holds(box, cell) for box in holders.get(cell, ())])


def _some_box_covers(cell: Cell) -> str:
    return f"some box covers {name_cell(*cell)}"
