"""Is this answer right, and if not, which rule breaks where?"""

from dataclasses import dataclass
from typing import Any

from shikaku_sat.errors import InputError
from shikaku_sat.formats.answers import AnswerLike, as_answers
from shikaku_sat.puzzle.model import Cell, Puzzle, Solution, cells_json, require_puzzle
from shikaku_sat.puzzle.rules import Answer, BrokenRule, first_violation, in_clue_order


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """True if the answer is right. Otherwise `rule`, `cell` and `reason` give the first fault."""

    name: str
    rule: BrokenRule | None = None
    cell: Cell | None = None
    reason: str | None = None
    # What rectangles that came as bare numbers were taken to mean.
    reading: str | None = None

    @property
    def valid(self) -> bool:
        return self.rule is None

    def __bool__(self) -> bool:
        return self.valid

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "valid": self.valid,
            "rule": self.rule and self.rule.value,
            "cell": self.cell and cells_json([self.cell])[0],
            "reason": self.reason,
            "reading": self.reading,
        }


def check(puzzle: Puzzle, answer: AnswerLike) -> Verdict:
    """Judge an answer, given as text or as rectangles. If the text holds several, all must be right."""
    require_puzzle(puzzle)
    reading = None
    for each in as_answers(puzzle, answer):
        if fault := first_violation(puzzle, each):
            reason = with_reading(fault.message, each)
            return Verdict(name=puzzle.name, rule=fault.rule, cell=fault.cell, reason=reason, reading=each.reading)
        reading = reading or each.reading
    return Verdict(name=puzzle.name, reading=reading)


def with_reading(fault: str, answer: Answer) -> str:
    return f"{fault}, reading each rectangle as {answer.reading}" if answer.reading else fault


def right_answers(puzzle: Puzzle, answer: AnswerLike) -> list[Solution]:
    """The different solutions in `answer`, which must all be right."""
    solutions = []
    for each in as_answers(puzzle, answer):
        if fault := first_violation(puzzle, each):
            raise InputError(f"the answer is wrong: {with_reading(fault.message, each)}")
        solutions.append(in_clue_order(puzzle, each.rectangles))
    return list(dict.fromkeys(solutions))
