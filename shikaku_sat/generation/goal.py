"""What a puzzle with one solution should be like for a player, and how far a draft is from that."""

from math import inf
from typing import NamedTuple

from shikaku_sat.explaining.effort import Grade, grade_from, rounds, score_from
from shikaku_sat.explaining.steps import SEARCH
from shikaku_sat.generation.request import Request
from shikaku_sat.puzzle.model import Cell, Puzzle
from shikaku_sat.solving.searching import is_unique

# A round that needs more than `cover` does as much for a puzzle as two fewer rectangles in its opening.
_WORTH_OF_A_HALT = 2
_RANKS = {grade: rank for rank, grade in enumerate(Grade)}


class Profile(NamedTuple):
    """How solving a puzzle goes. The puzzle has a solution, and may have several."""

    puzzle: Puzzle
    grade: Grade
    # It is right only if the goal has a band of scores, since it takes time to find.
    score: float
    # The rectangles that `cover` alone places at the start, and those of them that it can place at once.
    opening: int
    first_moves: int
    # The rounds that need more than `cover`.
    halts: int
    needs_search: bool

    @property
    def ease(self) -> int:
        """The higher it is, the further `cover` alone gets."""
        # The opening by itself is a poor guide. It may not shrink until its last first move is gone, and on a board
        # with many holes it may never shrink. The other two terms show progress in the meantime.
        return self.opening + self.first_moves - _WORTH_OF_A_HALT * self.halts

    def is_unique(self) -> bool:
        """The rules make no guess, so a puzzle that they finish has one solution."""
        return not self.needs_search or is_unique(self.puzzle)


def profile_of(puzzle: Puzzle, *, scored: bool = False) -> Profile:
    played, clues = rounds(puzzle, looks_ahead=scored), len(puzzle.clues)
    halts = [each for each in played if each.rule != "cover"]
    return Profile(
        puzzle,
        grade_from(played, clues),
        score_from(played, clues) if scored else 0,
        opening=clues - halts[0].unplaced if halts else clues,
        first_moves=played[0].moves if played[0].rule == "cover" else 0,
        halts=len(halts),
        needs_search=played[-1].rule == SEARCH,
    )


class Distance(NamedTuple):
    """Of two drafts, the one with the lower distance is the better to go on from. The first field counts most."""

    numbers_to_hide: int
    grades: int
    # While the grade is wrong, this is the ease. Once it is right, it is how far the score lies outside its band.
    points: float
    # For a hard goal, it breaks ties in favour of the harder opening.
    ease: int


class Goal:
    def __init__(self, request: Request) -> None:
        self.grade = Grade(request.difficulty) if request.difficulty else None
        self.is_hard = request.is_hard
        self.has_band = request.score is not None
        lowest, highest = request.score or (None, None)
        self.lowest, self.highest = lowest or 0, inf if highest is None else highest
        self.hides = bool(request.hide_numbers)
        self._share = None if request.hide_numbers is True else request.hide_numbers
        # A pattern's own numbers are never hidden.
        self.shown: set[Cell] = {clue[:2] for clue in request.pattern.clues if clue.area} if request.pattern else set()

    def profile(self, puzzle: Puzzle) -> Profile:
        return profile_of(puzzle, scored=self.has_band)

    def hidden_counts(self, puzzle: Puzzle) -> range:
        """The counts of hidden numbers that meet the goal: one count for a share, and otherwise any from 1 up."""
        hideable = len(puzzle.clues) - len(self.shown) if self.hides else 0
        at_least_one = min(1, hideable)
        if self._share is None:
            return range(at_least_one, hideable + 1)
        exactly = max(at_least_one, round(self._share * hideable))
        return range(exactly, exactly + 1)

    def numbers_to_hide(self, puzzle: Puzzle) -> int:
        """How many more it must hide."""
        return max(0, self.hidden_counts(puzzle).start - hidden_count(puzzle))

    def distance(self, profile: Profile) -> Distance:
        to_hide, grades_to_rise = self.numbers_to_hide(profile.puzzle), self._grades_to_rise(profile)
        if grades_to_rise:
            # Between drafts of one grade, the ease shows which is nearer to the next.
            points = profile.ease if grades_to_rise > 0 or self.is_hard else -profile.ease
            return Distance(to_hide, abs(grades_to_rise), points, 0)
        return Distance(to_hide, 0, self._points_off(profile), profile.ease if self.is_hard else 0)

    def is_met(self, profile: Profile) -> bool:
        return not (self.numbers_to_hide(profile.puzzle) or self._grades_to_rise(profile) or self._points_off(profile))

    def is_exceeded(self, profile: Profile) -> bool:
        """Whether the puzzle is harder than was asked for."""
        return self._grades_to_rise(profile) < 0 or profile.score > self.highest

    @property
    def asks_for_effort(self) -> bool:
        return self.grade is not None or self.has_band

    def _grades_to_rise(self, profile: Profile) -> int:
        return 0 if self.grade is None else _RANKS[self.grade] - _RANKS[profile.grade]

    def _points_off(self, profile: Profile) -> float:
        return max(0, self.lowest - profile.score, profile.score - self.highest)

    def __str__(self) -> str:
        """It completes a sentence such as "no draft came out ..."."""
        wishes = []
        if self.has_band:
            ends = f"{self.lowest:g} or more" if self.highest == inf else f"{self.lowest:g} to {self.highest:g}"
            wishes.append(f"a score of {ends}")
        if self.hides:
            wishes.append(f"{self._share:.0%} of its numbers hidden" if self._share else "numbers hidden")
        kind = str(self.grade or "unique")
        return f"{kind} with {' and '.join(wishes)}" if wishes else kind


def hidden_count(puzzle: Puzzle) -> int:
    return sum(clue.area is None for clue in puzzle.clues)
