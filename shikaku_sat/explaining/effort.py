"""How hard a puzzle with one solution is: a grade, and a score of effort.

The ladder takes one step at a time, so what it counts depends on where it starts. Here each *round* takes all the
moves that the easiest rule has open, at once. Nothing then depends on an order, or on how the board is turned.
"""

from collections.abc import Iterator
from enum import StrEnum
from math import fsum, log2
from typing import Literal, NamedTuple

from shikaku_sat.explaining.ladder import Ladder, candidates_to_explain
from shikaku_sat.explaining.rules.base import Rule
from shikaku_sat.explaining.steps import SEARCH
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.schema import Field

# Each kind of reasoning counts twice the one before. `flow` and `subset` are one kind, as they are for the grade.
_WEIGHTS = {"cover": 1, "room": 2, "flow": 4, "subset": 4, "lookahead": 8, SEARCH: 16}
# A puzzle is hard if `cover` comes to a halt this often, and once for this many clues. That is one in nine of the
# published puzzles that need nothing beyond `room`.
_HALTS_FOR_HARD, _CLUES_PER_HALT = 3, 10
# Trials of a candidate; about a second. What is still open after them counts as search.
_TRIALS = 200_000


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


# As with `CauseName`, this lets a type checker find a misspelt text. mypy does so only for a field with no default.
GradeName = Literal[Grade.EASY, Grade.MEDIUM, Grade.HARD, Grade.EXPERT] | Literal["easy", "medium", "hard", "expert"]
GRADE = Field("grade", Grade | None, "Only a puzzle with one solution has a grade.")
SCORE = Field("score", float | None, "The effort that solving it takes a person.")


class Round(NamedTuple):
    rule: str
    # The different moves that were open, and the clues that were not yet placed.
    moves: int
    unplaced: int


def grade_and_score(puzzle: Puzzle) -> tuple[Grade, float]:
    """Each rectangle costs 1 to draw. Each round costs its rule's weight, times the bits it takes to find a move."""
    played = list(rounds(puzzle))
    finding = fsum(_WEIGHTS[each.rule] * _bits(each) for each in played)
    return grade_from(played, len(puzzle.clues)), round(len(puzzle.clues) + finding, 1)


def grade_of(puzzle: Puzzle) -> Grade:
    return grade_from(list(rounds(puzzle, trials=0)), len(puzzle.clues))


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


def rounds(puzzle: Puzzle, trials: int = _TRIALS) -> Iterator[Round]:
    ladder = Ladder(puzzle, candidates_to_explain(puzzle))
    state = ladder.state
    while unplaced := len(puzzle.clues) - len(state.placed):
        if easiest := next(filter(None, map(_all_moves, ladder.rules[:-1])), None):
            yield Round(easiest.rule, easiest.different, unplaced)
            state.placed.update({state.clue_of[each]: each for each in easiest.placed})
            state.remove(easiest.removed)
            continue
        undecided = [each for own in state.options if len(own) > 1 for each in own]
        trials -= len(undecided)
        failing = list(filter(ladder.lookahead.fails_on_the_probe, undecided)) if trials >= 0 else []
        yield Round("lookahead" if failing else SEARCH, len(failing), unplaced)
        if not failing:
            return
        state.remove(failing)


class _Moves(NamedTuple):
    rule: str
    different: int
    placed: set[int]
    removed: set[int]


def _all_moves(rule: Rule) -> _Moves | None:
    # A move is known by a hash, since those on a large clue can each remove thousands of candidates.
    known, placed, removed = set(), set(), set[int]()
    for deduction in rule.deductions():
        move = deduction.placed, len(deduction.removed), hash(frozenset(deduction.removed))
        if move not in known:
            known.add(move)
            removed.update(deduction.removed)
            if deduction.placed is not None:
                placed.add(deduction.placed)
    return _Moves(rule.name, len(known), placed, removed) if known else None
