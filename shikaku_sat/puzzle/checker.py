"""The rule checker, and the Solution that it makes of a right answer.

It shares no logic with the encoders or the search, so it can judge them.
"""

from collections.abc import Iterable, Iterator, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import filterfalse
from operator import index
from typing import Any, NamedTuple, overload

from shikaku_sat.errors import InputError, WrongAnswerError
from shikaku_sat.puzzle.model import (
    MAX_CELLS as MAX_CELLS,
    Cell,
    Clue as Clue,
    Puzzle,
    Rectangle,
    bounding_box,
    cell_count,
    clue_at,
    flat_clues,
    name_cell,
    name_clue,
    name_rectangle,
    notebook_picture,
    open_cells,
    plain,
    plural,
    rectangles_from_json,
    require_puzzle,
    shape_of,
    total_and_unknowns,
)
from shikaku_sat.runtime.arrays import ints
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.runtime.json_text import as_text, load

# A few hundredths of a second.
_CELLS_BETWEEN_INTERRUPTS = 65_536


def solves(puzzle: Puzzle, rectangles: tuple[Rectangle, ...]) -> bool:
    """Whether these rectangles, one for each clue and in their order, are a solution. Their areas cost no time.

    Mark + at the top-left and bottom-right corner of each piece and - at the other two. Summing the marks above and
    left of a cell counts the pieces on it, so rectangles and holes cover every cell exactly once just when their marks
    add up to the board's own four.
    """
    clues = flat_clues(puzzle)
    if 3 * len(rectangles) != len(clues):
        return False
    rows, cols = puzzle.rows, puzzle.cols
    stride = cols + 1
    marks = ints((rows + 1) * stride)
    for clue in range(len(rectangles)):
        row, col, area = clues[3 * clue], clues[3 * clue + 1], clues[3 * clue + 2]
        try:
            top, left, height, width = _whole_numbers(rectangles[clue])
        except (TypeError, ValueError, OverflowError):
            return False
        if not (0 <= top <= row and row - top < height <= rows - top):
            return False
        if not (0 <= left <= col and col - left < width <= cols - left):
            return False
        if area and area != height * width:
            return False
        _mark(marks, top * stride + left, height * stride, width, 1)
    for row, col in puzzle.holes:
        _mark(marks, row * stride + col, stride, 1, 1)
    _mark(marks, 0, rows * stride, cols, -1)
    for corner in range(len(marks)):
        if marks[corner]:
            return False
    return not puzzle.shapes or _has_its_shapes(puzzle, rectangles)


def _whole_numbers(rectangle: Any) -> tuple[int, ...]:
    """Compiled, a plain assignment would round a fraction down."""
    numbers = plain(rectangle)
    for number in numbers:
        if type(number) is not int:
            return tuple(map(index, numbers))
    return numbers


def _mark(marks: MutableSequence[int], corner: int, down: int, across: int, sign: int) -> None:
    marks[corner] += sign
    marks[corner + across] -= sign
    marks[corner + down] -= sign
    marks[corner + down + across] += sign


@dataclass(frozen=True)
class Solution(Sequence[Rectangle]):
    """A sequence of rectangles, one for each of the puzzle's clues and in their order."""

    puzzle: Puzzle = field(repr=False)
    rectangles: tuple[Rectangle, ...]

    def __len__(self) -> int:
        return len(self.rectangles)

    def __iter__(self) -> Iterator[Rectangle]:
        return iter(self.rectangles)

    @overload
    def __getitem__(self, index: int) -> Rectangle: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Rectangle]: ...
    def __getitem__(self, index: int | slice) -> Rectangle | Sequence[Rectangle]:
        return self.rectangles[index]

    def to_json(self) -> list[dict[str, int]]:
        return [{"top": t, "left": x, "height": h, "width": w} for t, x, h, w in self.rectangles]

    @staticmethod
    def from_json(data: str | Mapping[str, Any] | Sequence[Any], puzzle: Puzzle | None = None) -> "Solution":
        """From what `to_json` gives. With a `puzzle`, or from a line of a pack, it must be a right answer.

        Otherwise it is only checked for overlaps, and its `puzzle` is a board with no clues.
        """
        value = load(as_text(data), 1)
        if isinstance(value, dict):
            puzzle, value = puzzle or Puzzle.from_json(value), value.get("solution")
        rectangles = rectangles_from_json(value)
        if puzzle is None:
            return _solution_with_no_puzzle(rectangles)
        require_puzzle(puzzle)
        return right_answer(puzzle, Answer(rectangles))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        # One that was read without its puzzle still equals the one that was written.
        both_have_puzzles = self.puzzle.clues and other.puzzle.clues
        return self.rectangles == other.rectangles and (self.puzzle == other.puzzle or not both_have_puzzles)

    def __hash__(self) -> int:
        return hash(self.rectangles)

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self.puzzle, [self])


def checked_solution(puzzle: Puzzle, rectangles: Iterable[Rectangle]) -> Solution:
    """For a solver's answer, whose `rectangles` are in clue order. Raises WrongAnswerError."""
    return Solution(puzzle, checked_tiling(puzzle, rectangles))


def checked_tiling(puzzle: Puzzle, rectangles: Iterable[Rectangle]) -> tuple[Rectangle, ...]:
    """For a job whose answers become Solutions later, in another process."""
    ordered = tuple(rectangles)
    if not solves(puzzle, ordered):
        try:
            violation = first_violation(puzzle, Answer(list(ordered)))
            why = violation.message if violation else "its rectangles are not in clue order"
        except (TypeError, ValueError, AttributeError):
            why = "it is not made of rectangles of four whole numbers"
        raise WrongAnswerError(f"a solver's answer breaks the rules: {why}")
    return ordered


def _has_its_shapes(puzzle: Puzzle, rectangles: Sequence[Rectangle]) -> bool:
    return all(shape_of(*rectangles[clue_at(puzzle)[cell]][2:]) is shape for cell, shape in puzzle.shapes.items())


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
    # A right answer in the order of the clues needs no look at its cells.
    is_a_solution = solves(puzzle, tuple(answer.rectangles))
    for rectangle in () if is_a_solution else answer.rectangles:
        if violation := placement_violation(puzzle, rectangle, covered):
            return violation
    if not is_a_solution and len(covered) < cell_count(puzzle):
        cell = next(filterfalse(covered.__contains__, open_cells(puzzle)))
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
        if len(covered) % _CELLS_BETWEEN_INTERRUPTS == 0:
            let_ctrl_c_in()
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


def right_answer(puzzle: Puzzle, answer: Answer) -> Solution:
    """For someone's answer, whose rectangles come in any order. Raises InputError if it is wrong."""
    if fault := first_violation(puzzle, answer):
        raise InputError(answer.warning or f"the answer is wrong: {fault.message}")
    return checked_solution(puzzle, sorted(answer.rectangles, key=lambda rectangle: clue_in(puzzle, rectangle)))


def clue_in(puzzle: Puzzle, rectangle: Rectangle) -> int:
    """The index of the clue in a rectangle that has just one."""
    indices = clue_at(puzzle)
    return next(indices[cell] for cell in rectangle.cells() if cell in indices)


def clue_sum_problem(puzzle: Puzzle) -> str | None:
    """Why the clues cannot add up to the board, if they cannot."""
    total, unknown = total_and_unknowns(puzzle)
    cells = puzzle.rows * puzzle.cols - len(puzzle.holes)
    # Each ? takes at least one cell.
    can_add_up = total + unknown <= cells if unknown else total == cells
    if can_add_up:
        return None
    extra = f", with at least {unknown} more for the ? clues," if unknown else ""
    return f"the clues add up to {total}{extra} but the board has {cells} {'cell' if cells == 1 else 'cells'}"


def _solution_with_no_puzzle(rectangles: Sequence[Rectangle]) -> Solution:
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
