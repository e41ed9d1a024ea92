"""Making a unique draft hard from its first move, as published hard puzzles are.

Left to chance, a hard puzzle is an easy one with a snag near its end. Here clues move, one at a time, for as long as
that keeps the puzzle unique and makes it no easier for `cover` alone, above all at the start.
"""

from collections import Counter
from typing import NamedTuple

from shikaku_sat.explaining import effort
from shikaku_sat.explaining.effort import Grade
from shikaku_sat.generation.draft import Draft, DraftError
from shikaku_sat.generation.rounds import Rounds
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.solving.searching import is_unique

# The share of rectangles that may fall before the first harder step. In published hard puzzles the median is 0 on
# a 10x10, and 9% on boards of up to 400 cells.
HARD_OPENING = 0.05
# A draft that is not there after this many changes seldom gets there, and a fresh one is the better bet.
_CHANGES_PER_CLUE = 30
# Each change looks at the whole board, so a large one settles for its grade after this many cells; about ten seconds.
_CELLS_FOR_THE_OPENING = 1_500_000
_RETILE_CHANCE, _FIRST_MOVE_CHANCE = 0.25, 0.7
_WORTH_OF_A_HALT = 2
# Small clues are the easier to keep unique, so unchecked the walk would cut the board into dominoes.
_MOST_GROWTH = 1.1


class _Profile(NamedTuple):
    grade: Grade
    # The rectangles that `cover` alone places at the start, and those of them that it can place at once.
    opening: int
    first_moves: int
    # The rounds that need more than `cover`.
    halts: int

    @property
    def ease(self) -> int:
        # The opening may not shrink until its last first move goes, and on a ragged board never. The others guide.
        return self.opening + self.first_moves - _WORTH_OF_A_HALT * self.halts


def hardened(draft: Draft, grade: Grade, rounds: Rounds) -> Puzzle | None:
    """None if it did not come to have that grade."""
    puzzle, planted = draft.puzzle()
    profile, most_clues = _profile_of(puzzle), _MOST_GROWTH * len(planted)
    affordable = _CELLS_FOR_THE_OPENING // (puzzle.rows * puzzle.cols)
    first_moves = _first_moves(puzzle)
    for changes, _ in enumerate(rounds.up_to(_CHANGES_PER_CLUE * len(planted))):
        if profile.grade is grade and (profile.opening <= HARD_OPENING * len(planted) or changes > affordable):
            break
        # A first move goes when its own clue gets more room, or when another comes to reach its cell.
        targets = first_moves if first_moves and draft.rng.random() < _FIRST_MOVE_CHANCE else planted
        try:
            trial = draft.changed_near(draft.rng.choice(targets), _RETILE_CHANCE)
        except DraftError:
            continue
        changed, changed_planted = trial.puzzle()
        if changed == puzzle or len(changed_planted) > most_clues or not is_unique(changed):
            continue
        new = _profile_of(changed)
        further = _distance(new.grade, grade) - _distance(profile.grade, grade)
        if further < 0 or (further == 0 and new.ease <= profile.ease):
            draft, puzzle, planted, profile, first_moves = trial, changed, changed_planted, new, _first_moves(changed)
    return puzzle if profile.grade is grade else None


def _distance(grade: Grade, wanted: Grade) -> int:
    return abs(list(Grade).index(grade) - list(Grade).index(wanted))


def opening(puzzle: Puzzle) -> float:
    """The share of its rectangles that `cover` alone places."""
    return _profile_of(puzzle).opening / len(puzzle.clues)


def _profile_of(puzzle: Puzzle) -> _Profile:
    played, clues = list(effort.rounds(puzzle, trials=0)), len(puzzle.clues)
    halts = [each for each in played if each.rule != "cover"]
    first_moves = played[0].moves if played[0].rule == "cover" else 0
    return _Profile(
        effort.grade_from(played, clues), clues - halts[0].unplaced if halts else clues, first_moves, len(halts)
    )


def _first_moves(puzzle: Puzzle) -> list[Rectangle]:
    """The candidates that are alone on some cell."""
    candidates = [rectangle for own in find_candidates(puzzle) for rectangle in own]
    covering = Counter(cell for rectangle in candidates for cell in rectangle.cells())
    return [rectangle for rectangle in candidates if any(covering[cell] == 1 for cell in rectangle.cells())]
