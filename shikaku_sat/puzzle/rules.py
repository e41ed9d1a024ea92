"""The rule checker. It shares no code with the encoders or the search, so it can judge them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from shikaku_sat.errors import InputError, WrongAnswerError
from shikaku_sat.puzzle.clues import total_and_unknowns
from shikaku_sat.puzzle.corners import solves
from shikaku_sat.puzzle.model import (
    Cell,
    Puzzle,
    Rectangle,
    Solution,
    bounding_box,
    cell_count,
    clue_at,
    name_cell,
    name_clue,
    name_rectangle,
    open_cells,
    plural,
)
from shikaku_sat.puzzle.shapes import shape_of


class BrokenRule(StrEnum):
    OUTSIDE = "outside"
    HOLE = "hole"
    NOT_A_RECTANGLE = "not_a_rectangle"
    NO_CLUE = "no_clue"
    TWO_CLUES = "two_clues"
    WRONG_AREA = "wrong_area"
    WRONG_SHAPE = "wrong_shape"
    OVERLAP = "overlap"
    GAP = "gap"
    STRAY_BORDER = "stray_border"


class Violation(NamedTuple):
    rule: BrokenRule
    cell: Cell
    message: str


@dataclass
class Answer:
    """What someone drew, right or wrong."""

    rectangles: list[Rectangle] = field(default_factory=list)
    # One cell of each region that is not a rectangle.
    crooked: list[Cell] = field(default_factory=list)
    # Pairs of neighbours in one region with a border between them.
    stray_borders: list[tuple[Cell, Cell]] = field(default_factory=list)
    # Borders enclose every cell, so in a partial answer some regions are only what is left to do.
    by_borders: bool = False
    # For rectangles that came as bare numbers: what those were taken to mean.
    reading: str | None = None
    # For those too, if they are wrong: the other layout in which they would be right.
    warning: str | None = None


def first_violation(puzzle: Puzzle, answer: Answer) -> Violation | None:
    if answer.crooked:
        return crooked_violation(answer.crooked[0])
    covered: set[Cell] = set()
    for rectangle in answer.rectangles:
        if violation := placement_violation(puzzle, rectangle, covered):
            return violation
    for cell in open_cells(puzzle):
        if cell not in covered:
            return Violation(BrokenRule.GAP, cell, f"there is a gap: no rectangle covers {name_cell(*cell)}")
    if answer.stray_borders:
        cell, other = answer.stray_borders[0]
        message = f"a stray border between {name_cell(*cell)} and {name_cell(*other)} divides nothing"
        return Violation(BrokenRule.STRAY_BORDER, cell, message)
    return None


def is_right(puzzle: Puzzle, rectangles: Iterable[Rectangle]) -> bool:
    """It takes no more of the rectangles once one is wrong."""
    covered: set[Cell] = set()
    are_legal = not any(placement_violation(puzzle, each, covered) for each in rectangles)
    return are_legal and len(covered) == cell_count(puzzle)


def solution_with_no_puzzle(rectangles: Sequence[Rectangle]) -> Solution:
    """On a board with no clues, so only these rules can be checked."""
    if any(min(top, left) < 0 or min(height, width) < 1 for top, left, height, width in rectangles):
        raise InputError("a rectangle needs a top and a left of at least 0, and a height and a width of at least 1")
    _, _, rows, cols = bounding_box([Rectangle(0, 0, 1, 1), *rectangles])
    board = Puzzle(rows, cols, [])
    # A bit for each cell of each row.
    covered = [0] * rows
    for rectangle in rectangles:
        columns = ((1 << rectangle.width) - 1) << rectangle.left
        for row in range(rectangle.top, rectangle.top + rectangle.height):
            if covered[row] & columns:
                raise InputError(f"the rectangle at {name_rectangle(rectangle)} overlaps another")
            covered[row] |= columns
    return Solution(board, tuple(rectangles))


def crooked_violation(cell: Cell) -> Violation:
    return Violation(BrokenRule.NOT_A_RECTANGLE, cell, f"the region at {name_cell(*cell)} is not a rectangle")


def placement_violation(puzzle: Puzzle, rectangle: Rectangle, covered: set[Cell]) -> Violation | None:
    """Judge one rectangle against those before it, and add its cells to `covered`."""
    top, left, height, width = rectangle
    corner, it = (top, left), f"the rectangle at {name_rectangle(rectangle)}"
    if min(height, width) < 1:
        return Violation(BrokenRule.NOT_A_RECTANGLE, corner, f"the rectangle at {name_cell(*corner)} has no cells")
    if min(top, left) < 0 or top + height > puzzle.rows or left + width > puzzle.cols:
        return Violation(BrokenRule.OUTSIDE, corner, f"{it} runs outside the {puzzle.rows}x{puzzle.cols} board")
    clues, indices = [], clue_at(puzzle)
    for cell in rectangle.cells():
        if cell in puzzle.holes:
            return Violation(BrokenRule.HOLE, cell, f"{it} covers the hole at {name_cell(*cell)}")
        if cell in covered:
            return Violation(BrokenRule.OVERLAP, cell, f"{it} overlaps another at {name_cell(*cell)}")
        covered.add(cell)
        if cell in indices:
            clues.append(puzzle.clues[indices[cell]])
    if not clues:
        return Violation(BrokenRule.NO_CLUE, corner, f"{it} has no clue")
    if len(clues) > 1:
        how_many = "two clues:" if len(clues) == 2 else f"{len(clues)} clues, among them"
        message = f"{it} has {how_many} {name_clue(clues[0])} and {name_clue(clues[1])}"
        return Violation(BrokenRule.TWO_CLUES, clues[1][:2], message)
    if clues[0].area not in (None, rectangle.area):
        message = f"{it} has the wrong area: {plural(rectangle.area, 'cell')} for {name_clue(clues[0])}"
        return Violation(BrokenRule.WRONG_AREA, clues[0][:2], message)
    wanted = puzzle.shapes.get(clues[0][:2])
    if wanted not in (None, shape_of(height, width)):
        message = f"{it} has the wrong shape: it is {shape_of(height, width)}, for {name_clue(clues[0], wanted)}"
        return Violation(BrokenRule.WRONG_SHAPE, clues[0][:2], message)
    return None


def checked_solution(puzzle: Puzzle, rectangles: Iterable[Rectangle]) -> Solution:
    """The only way a solver's answer becomes a Solution. `rectangles` are in clue order."""
    return Solution(puzzle, checked_tiling(puzzle, rectangles))


def checked_tiling(puzzle: Puzzle, rectangles: Iterable[Rectangle]) -> tuple[Rectangle, ...]:
    """For a job whose answers become Solutions later, in another process."""
    ordered = tuple(rectangles)
    if not solves(puzzle, ordered) or (puzzle.shapes and not _has_its_shapes(puzzle, ordered)):
        try:
            violation = first_violation(puzzle, Answer(list(ordered)))
            why = violation.message if violation else "its rectangles are not in clue order"
        except (TypeError, ValueError, AttributeError):
            why = "it is not made of rectangles of four whole numbers"
        raise WrongAnswerError(f"a solver's answer breaks the rules: {why}")
    return ordered


def _has_its_shapes(puzzle: Puzzle, rectangles: Sequence[Rectangle]) -> bool:
    return all(shape_of(*rectangles[clue_at(puzzle)[cell]][2:]) is shape for cell, shape in puzzle.shapes.items())


def in_clue_order(puzzle: Puzzle, rectangles: Iterable[Rectangle]) -> Solution:
    """The Solution for a right answer whose rectangles come in any order."""
    return checked_solution(puzzle, sorted(rectangles, key=lambda rectangle: clue_in(puzzle, rectangle)))


def clue_in(puzzle: Puzzle, rectangle: Rectangle) -> int:
    """The index of the clue in a rectangle that has just one."""
    indices = clue_at(puzzle)
    return next(indices[cell] for cell in rectangle.cells() if cell in indices)


def clue_sum_problem(puzzle: Puzzle) -> str | None:
    """Why the clues cannot add up to the board, if they cannot."""
    total, unknown = total_and_unknowns(puzzle.clues)
    cells = puzzle.rows * puzzle.cols - len(puzzle.holes)
    # Each ? takes at least one cell.
    can_add_up = total + unknown <= cells if unknown else total == cells
    if can_add_up:
        return None
    extra = f", with at least {unknown} more for the ? clues," if unknown else ""
    return f"the clues add up to {total}{extra} but the board has {cells} {'cell' if cells == 1 else 'cells'}"
