"""What a pack or a book says of each puzzle."""

from dataclasses import dataclass, field

from shikaku_sat.errors import CauseName, CutShortError
from shikaku_sat.explaining.effort import GRADE, SCORE, GradeName, grade_and_score
from shikaku_sat.puzzle.identity import content_hash
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Solution, require_puzzle
from shikaku_sat.runtime.jobs import call
from shikaku_sat.runtime.limits import checked_limits
from shikaku_sat.runtime.schema import Field, Outcome
from shikaku_sat.solving.result import Status, StatusName
from shikaku_sat.solving.searching import solve_or_raise

# Among a million puzzles, two share so many hex digits of their hashes about once in 40 million packs.
_ID_DIGITS = 16


@dataclass(frozen=True, kw_only=True)
class Rating(Outcome):
    """Only a puzzle with one solution has a grade and a score. `solution` is the first found."""

    puzzle: Puzzle = field(repr=False)
    status: StatusName = Status.UNKNOWN
    grade: GradeName | None
    score: float | None = None
    solution: Solution | None = field(default=None, repr=False)
    cause: CauseName | None = None
    reason: str | None = None

    @property
    def id(self) -> str | int:
        """The puzzle's own, or else one that follows from its content."""
        return content_hash(self.puzzle)[:_ID_DIGITS] if self.puzzle.id is None else self.puzzle.id

    _schema = (
        Field("id", str | int, "The puzzle's own id, or else one that follows from its content."),
        GRADE,
        SCORE,
        Field("solution", list[Rectangle] | None, "The first solution that was found."),
    )


def rate(puzzle: Puzzle, *, timeout: float | None = None, memory: int | None = None) -> Rating:
    """The grade, the score of effort and the solution, without the steps that `explain` would also word."""
    require_puzzle(puzzle)
    try:
        return call(_rate, puzzle, limits=checked_limits(timeout, memory))
    except CutShortError as error:
        return Rating(puzzle=puzzle, grade=None, cause=error.cause, reason=str(error))


def _rate(puzzle: Puzzle) -> Rating:
    result = solve_or_raise(puzzle)
    grade, score = grade_and_score(puzzle) if result.status is Status.UNIQUE else (None, None)
    first = result.solutions[0] if result.solutions else None
    return Rating(puzzle=puzzle, status=result.status, grade=grade, score=score, solution=first, reason=result.reason)
