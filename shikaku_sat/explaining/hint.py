"""The next step from a partial answer, or the mistake in it."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.explaining.ladder import Ladder
from shikaku_sat.explaining.steps import Step, solving_path
from shikaku_sat.formats.answers import AnswerLike, partial_answer
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, clue_at, name_cell, name_rectangle, require_puzzle
from shikaku_sat.puzzle.rules import Answer, BrokenRule, placement_violation
from shikaku_sat.runtime.jobs import call
from shikaku_sat.runtime.limits import checked_limits
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.solving.result import Status
from shikaku_sat.solving.solve import solve_or_raise


@dataclass(frozen=True, kw_only=True)
class Hint:
    """Either the next `step`, or a `reason` why there is none, such as a `mistake`."""

    name: str
    status: Status
    step: Step | None = None
    # If the step only rules rectangles out: the first one that can be drawn afterwards.
    leads_to: Rectangle | None = None
    mistake: Rectangle | None = None
    reason: str | None = None
    cause: Cause | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "status": self.status.value,
            "steps": [self.step.to_json()] if self.step else [],
            "leads_to": self.leads_to and self.leads_to._asdict(),
            "mistake": self.mistake and self.mistake._asdict(),
            "reason": self.reason,
            "cause": self.cause and self.cause.value,
        }


def hint(puzzle: Puzzle, answer: AnswerLike = (), *, timeout: float | None = None, memory: int | None = None) -> Hint:
    """The next step after the rectangles of a partial `answer`, or a wrong rectangle in it."""
    require_puzzle(puzzle)
    try:
        return call(_hint, puzzle, answer, limits=checked_limits(timeout, memory))
    except CutShortError as error:
        return Hint(name=puzzle.name, status=Status.UNKNOWN, cause=error.cause, reason=str(error))


def _hint(puzzle: Puzzle, answer: AnswerLike) -> Hint:
    partial, result = partial_answer(puzzle, answer), solve_or_raise(puzzle)
    name, status = puzzle.name, result.status
    if not result.solutions:
        return Hint(name=name, status=status, reason=result.reason)
    drawn, mistake = _drawn_rectangles(puzzle, partial)
    completion = None if mistake else _completed(puzzle, drawn)
    if completion is None:
        rectangle, reason = mistake or _first_dead_end(puzzle, drawn)
        return Hint(name=name, status=status, mistake=rectangle, reason=reason)
    ladder = Ladder(puzzle, find_candidates(puzzle), set(completion))
    for clue in sorted(set(range(len(completion))).difference(_left_to_do(puzzle, drawn))):
        ladder.state.take_as_given(clue, completion[clue])
    path = solving_path(ladder, completion)
    if (step := next(path, None)) is None:
        return Hint(name=name, status=status, reason="the answer is complete and right")
    leads_to = None if step.placed else next(later.placed for later in path if later.placed)
    return Hint(name=name, status=status, step=step, leads_to=leads_to)


def _drawn_rectangles(puzzle: Puzzle, answer: Answer) -> tuple[list[Rectangle], tuple[Rectangle, str] | None]:
    """The finished rectangles, and the first that breaks a rule."""
    if answer.crooked and not answer.by_borders:
        cell = answer.crooked[0]
        return [], (Rectangle(*cell, 1, 1), f"the region at {name_cell(*cell)} is not a rectangle")
    drawn: list[Rectangle] = []
    covered: set[Cell] = set()
    for rectangle in answer.rectangles:
        fault = placement_violation(puzzle, rectangle, covered)
        if not fault:
            drawn.append(rectangle)
        elif not (answer.by_borders and fault.rule is BrokenRule.TWO_CLUES):
            return drawn, (rectangle, fault.message)
    return drawn, None


def _left_to_do(puzzle: Puzzle, drawn: list[Rectangle]) -> list[int]:
    covered = {cell for rectangle in drawn for cell in rectangle.cells()}
    return [index for cell, index in clue_at(puzzle).items() if cell not in covered]


def _completed(puzzle: Puzzle, drawn: list[Rectangle]) -> list[Rectangle] | None:
    """A solution that has these rectangles, in clue order."""
    holding = {cell: rectangle for rectangle in drawn for cell in rectangle.cells()}
    rest = [puzzle.clues[index] for index in _left_to_do(puzzle, drawn)]
    shapes = {cell: shape for cell, shape in puzzle.shapes.items() if cell not in holding}
    remainder = Puzzle(puzzle.rows, puzzle.cols, rest, puzzle.holes.union(holding), shapes=shapes)
    solutions = solve_or_raise(remainder, 1).solutions
    if not solutions:
        return None
    others = iter(solutions[0])
    return [holding.get((row, col)) or next(others) for row, col, _ in puzzle.clues]


def _first_dead_end(puzzle: Puzzle, drawn: list[Rectangle]) -> tuple[Rectangle, str]:
    index = bisect_left(range(len(drawn)), True, key=lambda n: _completed(puzzle, drawn[: n + 1]) is None)
    alone = _completed(puzzle, [drawn[index]]) is None
    how = "no solution has it" if alone else "no solution has it together with the rectangles before it"
    return drawn[index], f"the rectangle at {name_rectangle(drawn[index])} is wrong: {how}"
