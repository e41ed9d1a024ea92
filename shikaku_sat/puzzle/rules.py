"""The rule checker. It shares no code with the encoders or the deduction, so it can judge them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from shikaku_sat.errors import WrongAnswerError
from shikaku_sat.puzzle.model import (
    Cell,
    Puzzle,
    Rectangle,
    Solution,
    clue_at,
    name_clue,
    name_rectangle,
    open_cells,
    place,
    plural,
)


class Rule(StrEnum):
    OUTSIDE = "outside"
    HOLE = "hole"
    NOT_A_RECTANGLE = "not_a_rectangle"
    NO_CLUE = "no_clue"
    TWO_CLUES = "two_clues"
    WRONG_AREA = "wrong_area"
    OVERLAP = "overlap"
    GAP = "gap"
    STRAY_BORDER = "stray_border"


class Violation(NamedTuple):
    rule: Rule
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


def first_violation(puzzle: Puzzle, answer: Answer) -> Violation | None:
    for cell in answer.crooked:
        return Violation(Rule.NOT_A_RECTANGLE, cell, f"the region at {place(*cell)} is not a rectangle")
    covered: set[Cell] = set()
    for rectangle in answer.rectangles:
        if violation := placement_violation(puzzle, rectangle, covered):
            return violation
    for cell in open_cells(puzzle):
        if cell not in covered:
            return Violation(Rule.GAP, cell, f"there is a gap: no rectangle covers {place(*cell)}")
    for cell, other in answer.stray_borders:
        message = f"a stray border between {place(*cell)} and {place(*other)} divides nothing"
        return Violation(Rule.STRAY_BORDER, cell, message)
    return None


def placement_violation(puzzle: Puzzle, rectangle: Rectangle, covered: set[Cell]) -> Violation | None:
    """Judge one rectangle against those before it, and add its cells to `covered`."""
    top, left, height, width = rectangle
    corner, it = (top, left), f"the rectangle at {name_rectangle(rectangle)}"
    if min(height, width) < 1:
        return Violation(Rule.NOT_A_RECTANGLE, corner, f"the rectangle at {place(*corner)} has no cells")
    if min(top, left) < 0 or top + height > puzzle.rows or left + width > puzzle.cols:
        return Violation(Rule.OUTSIDE, corner, f"{it} runs outside the {puzzle.rows}x{puzzle.cols} board")
    clues, indices = [], clue_at(puzzle)
    for cell in rectangle.cells():
        if cell in puzzle.holes:
            return Violation(Rule.HOLE, cell, f"{it} covers the hole at {place(*cell)}")
        if cell in covered:
            return Violation(Rule.OVERLAP, cell, f"{it} overlaps another at {place(*cell)}")
        covered.add(cell)
        if cell in indices:
            clues.append(puzzle.clues[indices[cell]])
    if not clues:
        return Violation(Rule.NO_CLUE, corner, f"{it} has no clue")
    if len(clues) > 1:
        message = f"{it} has two clues: {name_clue(clues[0])} and {name_clue(clues[1])}"
        return Violation(Rule.TWO_CLUES, clues[1][:2], message)
    if clues[0].area not in (None, rectangle.area):
        message = f"{it} has the wrong area: {plural(rectangle.area, 'cell')} for {name_clue(clues[0])}"
        return Violation(Rule.WRONG_AREA, clues[0][:2], message)
    return None


def checked_solution(puzzle: Puzzle, rectangles: Iterable[Rectangle]) -> Solution:
    """The only way a solver's answer becomes a Solution. `rectangles` are in clue order."""
    ordered = tuple(rectangles)
    if not _solves(puzzle, ordered):
        violation = first_violation(puzzle, Answer(list(ordered)))
        why = violation.message if violation else "its rectangles are not in clue order"
        raise WrongAnswerError(f"a solver's answer breaks the rules: {why}")
    return Solution(puzzle, ordered)


def in_clue_order(puzzle: Puzzle, rectangles: Iterable[Rectangle]) -> Solution:
    """The Solution for a right answer whose rectangles come in any order."""
    indices = clue_at(puzzle)
    return checked_solution(
        puzzle, sorted(rectangles, key=lambda r: next(indices[c] for c in r.cells() if c in indices))
    )


def _solves(puzzle: Puzzle, rectangles: Sequence[Rectangle]) -> bool:
    """The rules in time that does not grow with area.

    Mark + at the top-left and bottom-right corner of each piece and - at the other two. Summing the
    marks above and left of a cell counts the pieces on it, so rectangles and holes cover every cell
    exactly once just when their marks add up to the board's own four.
    """
    if len(rectangles) != len(puzzle.clues):
        return False
    cols, stride = puzzle.cols, puzzle.cols + 1
    plus, minus = [cols, puzzle.rows * stride], [0, puzzle.rows * stride + cols]
    for (row, col, area), (top, left, height, width) in zip(puzzle.clues, rectangles, strict=True):
        if not (top <= row < top + height and 0 <= left <= col < left + width <= cols):
            return False
        if area != height * width and area is not None:
            return False
        upper = top * stride + left
        lower = upper + height * stride
        plus += upper, lower + width
        minus += lower, upper + width
    for row, col in puzzle.holes:
        upper = row * stride + col
        plus += upper, upper + stride + 1
        minus += upper + 1, upper + stride
    plus.sort()
    minus.sort()
    return plus == minus


def clue_sum_problem(puzzle: Puzzle) -> str | None:
    """Why the clues cannot add up to the board, if they cannot."""
    areas = [area for _, _, area in puzzle.clues if area]
    total, unknown = sum(areas), len(puzzle.clues) - len(areas)
    cells = puzzle.rows * puzzle.cols - len(puzzle.holes)
    if total + unknown <= cells if unknown else total == cells:
        return None
    extra = f", with at least {unknown} more for the ? clues," if unknown else ""
    return f"the clues add up to {total}{extra} but the board has {cells} cell{'s' * (cells != 1)}"
