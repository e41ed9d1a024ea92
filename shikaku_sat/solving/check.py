"""Is this answer right, and if not, which rule breaks where?"""

from dataclasses import dataclass, replace

from shikaku_sat.formats.answers.reader import AnswerLike, AnswerOptions, as_answers, with_warnings_told
from shikaku_sat.puzzle.checker import BrokenRule, Solution, first_violation, solves
from shikaku_sat.puzzle.model import Cell, Position, Puzzle, require_puzzle
from shikaku_sat.runtime.schema import REASON, Field, Outcome
from shikaku_sat.solving.result import ID, NAME


@dataclass(frozen=True, kw_only=True)
class Verdict(Outcome):
    """True if the answer is right. Otherwise `rule`, `cell` and `reason` give the first fault."""

    name: str
    id: str | int | None = None
    rule: BrokenRule | None = None
    cell: Cell | None = None
    reason: str | None = None
    reading: str | None = None

    @property
    def valid(self) -> bool:
        return self.rule is None

    def __bool__(self) -> bool:
        return self.valid

    _schema = (
        NAME._replace(get=None),
        ID._replace(get=None),
        Field("valid", bool, "Whether the answer is right."),
        Field("rule", BrokenRule | None, "The first rule that the answer breaks."),
        Field(
            "cell",
            Position | None,
            "The cell where that rule is broken.",
            lambda verdict: verdict.cell and Position(*verdict.cell),
        ),
        REASON,
        Field("reading", str | None, "The layout in which bare numbers were read, such as `top,left,height,width`."),
    )


def check(puzzle: Puzzle, answer: AnswerLike, *, answer_layout: str | None = None, strict: bool = False) -> Verdict:
    """Judge an answer, given as text or as rectangles. If the text holds several, all must be right.

    Four bare numbers are top, left, height and width, unless `answer_layout` says otherwise. If they are wrong, but
    would be right in another layout, an InputWarning names it. With `strict` no other layout is looked at.
    """
    require_puzzle(puzzle)
    verdict = Verdict(name=puzzle.name, id=puzzle.id)
    if isinstance(answer, Solution) and answer_layout is None and solves(puzzle, tuple(answer.rectangles)):
        return verdict
    answers = with_warnings_told(as_answers(puzzle, answer, AnswerOptions.of(answer_layout, strict)))
    for number, each in enumerate(answers, 1):
        if fault := first_violation(puzzle, each):
            reason = f"in answer {number} of {len(answers)}, {fault.message}" if len(answers) > 1 else fault.message
            return replace(verdict, rule=fault.rule, cell=fault.cell, reason=reason, reading=each.reading)
        verdict = replace(verdict, reading=verdict.reading or each.reading)
    return verdict
