"""How hard a puzzle with one solution is: a grade and a score, as packs and books give them.

The ladder takes one step at a time, so what it counts depends on where it starts. Here each *round* takes all the
moves that the easiest rule has open, at once. Nothing then depends on an order, or on how the board is turned.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from math import fsum, log2
from typing import Literal, NamedTuple

from shikaku_sat.errors import CauseName, CutShortError
from shikaku_sat.explaining.ladder import SEARCH
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.identity import content_hash
from shikaku_sat.puzzle.model import Puzzle, Rectangle, require_puzzle
from shikaku_sat.runtime.limits import checked_limits
from shikaku_sat.runtime.schema import Field, Outcome
from shikaku_sat.runtime.workers.pool import call
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.rounds import RoundPlayer
from shikaku_sat.solving.auto.engine import solve_or_raise
from shikaku_sat.solving.result import Status, StatusName

# Each kind of reasoning counts twice the one before. `flow` and `subset` are one kind, as they are for the grade.
_WEIGHTS = {"cover": 1, "room": 2, "flow": 4, "subset": 4, "lookahead": 8, SEARCH: 16}
# A puzzle is hard if `cover` comes to a halt this often, and once for this many clues. That is one in nine of the
# published puzzles that need nothing beyond `room`.
_HALTS_FOR_HARD, _CLUES_PER_HALT = 3, 10
# Trials of a candidate; about a second. What is still open after them counts as search.
_TRIALS = 200_000

# Among a million puzzles, two share so many hex digits of their hashes about once in 40 million packs.
_ID_DIGITS = 16


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


# As with `CauseName`, this lets a type checker find a misspelt text. mypy does so only for a field with no default.
GradeName = Literal[Grade.EASY, Grade.MEDIUM, Grade.HARD, Grade.EXPERT] | Literal["easy", "medium", "hard", "expert"]
GRADE = Field("grade", Grade | None, "Only a puzzle with one solution has a grade.")
SCORE = Field("score", float | None, "How much work a player has, on a finer scale than the grade.")


class Round(NamedTuple):
    rule: str
    # The different moves that were open, and the clues that were not yet placed.
    moves: int
    unplaced: int


def grade_and_score(puzzle: Puzzle) -> tuple[Grade, float]:
    played = rounds(puzzle, looks_ahead=True)
    return grade_from(played, len(puzzle.clues)), score_from(played, len(puzzle.clues))


def grade_of(puzzle: Puzzle) -> Grade:
    return grade_from(rounds(puzzle, looks_ahead=False), len(puzzle.clues))


def score_from(played: list[Round], clues: int) -> float:
    """Each rectangle costs 1 to draw. Each round costs its rule's weight, times the bits it takes to find a move."""
    finding = fsum(_WEIGHTS[each.rule] * _bits(each) for each in played)
    return round(clues + finding, 1)


def _bits(played: Round) -> float:
    return played.unplaced if played.rule == SEARCH else log2(1 + played.unplaced / played.moves)


def grade_from(played: list[Round], clues: int) -> Grade:
    rules = [each.rule for each in played]
    if "lookahead" in rules or SEARCH in rules:
        return Grade.EXPERT
    halts = rules.count("room")
    if "flow" in rules or "subset" in rules or halts >= max(_HALTS_FOR_HARD, clues / _CLUES_PER_HALT):
        return Grade.HARD
    return Grade.MEDIUM if halts else Grade.EASY


def rounds(puzzle: Puzzle, *, looks_ahead: bool) -> list[Round]:
    """The last is a search if the rules do not finish the puzzle. A grade needs no lookahead, but a score does."""
    player = RoundPlayer(candidate_table(puzzle))
    rules = {"cover": player.cover, "room": player.room, "flow": player.flow, "subset": player.subset}
    played, trials_left = [], _TRIALS if looks_ahead else 0
    while unplaced := len(puzzle.clues) - len(player.placed):
        for name, play in rules.items():
            if moves := play():
                played.append(Round(name, moves, unplaced))
                break
        else:
            trials_left -= player.open_count()
            if trials_left < 0 or not (moves := player.lookahead()):
                return [*played, Round(SEARCH, 0, unplaced)]
            played.append(Round("lookahead", moves, unplaced))
    return played


def first_moves(puzzle: Puzzle) -> list[Rectangle]:
    """The rectangles that the first round of `cover` places."""
    player = RoundPlayer(candidate_table(puzzle))
    player.cover()
    return [player.table.rectangle(candidate) for candidate in sorted(player.placed)]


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
    """The grade, the score and the solution, without the steps that `explain` would also word."""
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
