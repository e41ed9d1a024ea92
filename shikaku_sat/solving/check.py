"""Is this answer right, and if not, which rule breaks where?"""

from dataclasses import dataclass, replace

from shikaku_sat.formats.answers import AnswerLike, as_answers, with_reading
from shikaku_sat.formats.choice import with_guesses_told
from shikaku_sat.puzzle.model import Cell, Position, Puzzle, require_puzzle
from shikaku_sat.puzzle.rules import BrokenRule, first_violation
from shikaku_sat.runtime.schema import REASON, Field, HasSchema
from shikaku_sat.solving.result import ID, NAME


@dataclass(frozen=True, kw_only=True)
class Verdict(HasSchema):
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
        Field("reading", str | None, "What rectangles that came as bare numbers were taken to mean."),
    )


def check(puzzle: Puzzle, answer: AnswerLike, *, strict: bool = False) -> Verdict:
    """Judge an answer, given as text or as rectangles. If the text holds several, all must be right.

    Four bare numbers are also tried in other orders, with an InputWarning if one of those is taken. With `strict` they
    are always top, left, height and width.
    """
    require_puzzle(puzzle)
    verdict = Verdict(name=puzzle.name, id=puzzle.id)
    for each in with_guesses_told(as_answers(puzzle, answer, strict)):
        if fault := first_violation(puzzle, each):
            reason = with_reading(fault.message, each)
            return replace(verdict, rule=fault.rule, cell=fault.cell, reason=reason, reading=each.reading)
        verdict = replace(verdict, reading=verdict.reading or each.reading)
    return verdict
