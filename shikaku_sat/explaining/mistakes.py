"""Which rectangles of a partial answer are wrong."""

from bisect import bisect_left
from typing import NamedTuple

from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, name_rectangle
from shikaku_sat.puzzle.rules import Answer, BrokenRule, crooked_violation, placement_violation
from shikaku_sat.solving.result import Result, Status
from shikaku_sat.solving.searching import solve_or_raise


class Mistake(NamedTuple):
    rectangle: Rectangle
    reason: str


def sort_out(answer: Answer, solved: Result) -> tuple[list[Rectangle], list[Mistake]]:
    """The rectangles that one solution has all of, and the others."""
    puzzle = solved.puzzle
    # Borders enclose every cell, so there a crooked region or one with several clues is only unfinished.
    crooked = [] if answer.by_borders else answer.crooked
    mistakes = [Mistake(Rectangle(*cell, 1, 1), crooked_violation(cell).message) for cell in crooked]
    legal = []
    for rectangle in dict.fromkeys(answer.rectangles):
        fault = placement_violation(puzzle, rectangle, set())
        if not fault:
            legal.append(rectangle)
        elif not (answer.by_borders and fault.rule is BrokenRule.TWO_CLUES):
            mistakes.append(Mistake(rectangle, fault.message))
    if solved.status is Status.UNIQUE:
        solution = set(solved.solutions[0])
        right = [each for each in legal if each in solution]
        return right, mistakes + [_dead_end(each, alone=True) for each in legal if each not in solution]
    while completed(puzzle, legal) is None:
        index = bisect_left(range(len(legal)), True, key=lambda n: completed(puzzle, legal[: n + 1]) is None)
        wrong = legal.pop(index)
        mistakes.append(_dead_end(wrong, alone=completed(puzzle, [wrong]) is None))
    return legal, mistakes


def _dead_end(rectangle: Rectangle, *, alone: bool) -> Mistake:
    how = "no solution has it" if alone else "no solution has it together with the rectangles before it"
    return Mistake(rectangle, f"the rectangle at {name_rectangle(rectangle)} is wrong: {how}")


def completed(puzzle: Puzzle, drawn: list[Rectangle]) -> list[Rectangle] | None:
    """A solution that has these rectangles, each of which is legal alone. It is in clue order."""
    holding: dict[Cell, Rectangle] = {cell: rectangle for rectangle in drawn for cell in rectangle.cells()}
    if len(holding) < sum(each.area for each in drawn):
        return None
    rest = [clue for clue in puzzle.clues if clue[:2] not in holding]
    shapes = {cell: shape for cell, shape in puzzle.shapes.items() if cell not in holding}
    remainder = Puzzle(puzzle.rows, puzzle.cols, rest, puzzle.holes.union(holding), shapes=shapes)
    solutions = solve_or_raise(remainder, 1).solutions
    if not solutions:
        return None
    others = iter(solutions[0])
    return [holding.get((row, col)) or next(others) for row, col, _ in puzzle.clues]
