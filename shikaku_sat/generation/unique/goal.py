"""What a unique puzzle should be like for a player, and bringing a draft there by small changes and hidden numbers.

A change is kept if the puzzle stays unique and is no further from the goal. Left to chance, a hard puzzle is an easy
one with a snag near its end. So for `hard` and `expert` the walk goes on until the puzzle is hard from its first move,
as published ones are.
"""

from collections.abc import Callable, Collection
from math import inf
from random import Random
from typing import NamedTuple, Protocol, Self

from shikaku_sat.errors import CutShortError
from shikaku_sat.explaining.ladder import SEARCH
from shikaku_sat.explaining.rating import Grade, first_moves, grade_from, rounds, score_from
from shikaku_sat.generation.draft import DraftError
from shikaku_sat.generation.request import Request
from shikaku_sat.generation.unique.mending import Budget
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, with_clues
from shikaku_sat.solving.auto.engine import is_unique

# A round that needs more than `cover` does as much for a puzzle as two fewer rectangles in its opening.
_WORTH_OF_A_HALT = 2
_RANKS = {grade: rank for rank, grade in enumerate(Grade)}

# Which numbers can be hidden depends on the order in which they are tried, so several orders are tried.
# One order costs about the number of clues times the number of cells, and all together may cost this much.
_WORK = 50_000
_MOST_TRIES = 8

# The share of rectangles that may fall before the first harder step. In published hard puzzles the median is 0 on
# a 10x10, and 9% on boards of up to 400 cells.
_HARD_OPENING = 0.05
# A draft that is not there after this many changes seldom gets there, and a fresh one is the better bet.
_CHANGES_PER_CLUE = 30
# When fresh drafts fail too, the walk *roams*: it is longer, and it also keeps a change that makes the draft a little
# worse. How many points worse is drawn at random each time, with this mean.
_ROAMING_CHANGES_PER_CLUE, _MEAN_STEP_BACK = 100, 1.5
# Judging a change looks at every cell. Once the changes have looked at this many, which takes a few seconds, the
# right grade is enough and the opening may stay easy.
_CELLS_FOR_THE_OPENING = 1_500_000
# How often a change is aimed at one of the first moves, and how often it is to what is hidden.
_FIRST_MOVE_CHANCE, _HIDING_CHANCE = 0.7, 0.3
# Small clues are the easier to keep unique, so unchecked the walk would cut the board into dominoes.
_MOST_GROWTH = 1.1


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
        return max(0, self.hidden_counts(puzzle).start - hidden_count(puzzle)) if self.hides else 0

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


def with_hidden(puzzle: Puzzle, indices: Collection[int]) -> Puzzle:
    clues = list(puzzle.clues)
    for index in indices:
        clues[index] = clues[index]._replace(area=None)
    return with_clues(puzzle, clues) if indices else puzzle


def hideable(puzzle: Puzzle, goal: Goal) -> list[int]:
    return [index for index, clue in enumerate(puzzle.clues) if clue.area and clue[:2] not in goal.shown]


def with_more_hidden(puzzle: Puzzle, goal: Goal, suits: Callable[[Profile], bool], rng: Random) -> Puzzle:
    """Hide more numbers, up to as many as the goal wants. The puzzle stays unique, and `suits` accepts its profile."""

    def is_good(trial: Puzzle) -> bool:
        return is_unique(trial) and (not goal.asks_for_effort or suits(goal.profile(trial)))

    most, indices, best = goal.hidden_counts(puzzle)[-1], hideable(puzzle, goal), puzzle
    tries = max(1, min(_MOST_TRIES, _WORK // (1 + len(indices) * puzzle.rows * puzzle.cols)))
    for _ in range(tries):
        if hidden_count(best) == most:
            break
        result = _hidden_in_order(puzzle, rng.sample(indices, len(indices)), most, is_good)
        best = max(best, result, key=hidden_count)
    return best


def _hidden_in_order(puzzle: Puzzle, order: list[int], most: int, is_good: Callable[[Puzzle], bool]) -> Puzzle:
    """Hiding only adds solutions, so a number that had to stay at its turn has to stay at the end."""
    for index in order:
        if hidden_count(puzzle) == most:
            break
        trial = with_hidden(puzzle, [index])
        try:
            if is_good(trial):
                puzzle = trial
        except CutShortError:
            break  # With any more, it would be over the limit on candidates.
    return puzzle


class Changeable(Protocol):
    rng: Random

    def puzzle(self) -> tuple[Puzzle, list[Rectangle]]:
        """The puzzle with all its numbers, and its planted solution."""

    def changed_near(self, rectangle: Rectangle) -> Self:
        """A copy with one random change close to this rectangle. May raise DraftError."""


class _Position(NamedTuple):
    draft: Changeable
    planted: list[Rectangle]
    # As a player would get it, with the hidden numbers gone.
    puzzle: Puzzle

    def hidden(self) -> list[Rectangle]:
        return [rectangle for rectangle, clue in zip(self.planted, self.puzzle.clues, strict=True) if not clue.area]


def brought_to_goal(draft: Changeable, goal: Goal, budget: Budget) -> Puzzle | None:
    """None if it did not get there."""
    puzzle, planted = draft.puzzle()
    if goal.hides:
        # Hiding makes a puzzle harder. It comes first, since with all their numbers some boards are never hard.
        puzzle = with_more_hidden(puzzle, goal, lambda profile: not goal.is_exceeded(profile), draft.rng)
    if not goal.asks_for_effort and not goal.numbers_to_hide(puzzle):
        return puzzle
    reached = _walk(_Position(draft, planted, puzzle), goal, budget)
    if reached and goal.hides:
        return with_more_hidden(reached, goal, goal.is_met, draft.rng)
    return reached


def _walk(position: _Position, goal: Goal, budget: Budget) -> Puzzle | None:
    rng, clues = position.draft.rng, len(position.planted)
    # A high score may need more clues.
    most_clues = inf if goal.has_band else _MOST_GROWTH * clues
    affordable = _CELLS_FOR_THE_OPENING // (position.puzzle.rows * position.puzzle.cols)
    profile, easy_starts = goal.profile(position.puzzle), first_moves(position.puzzle)
    roams = budget.is_in_trouble
    for changes in budget.up_to((_ROAMING_CHANGES_PER_CLUE if roams else _CHANGES_PER_CLUE) * clues):
        opens_well = not goal.is_hard or profile.opening <= _HARD_OPENING * len(position.planted)
        if goal.is_met(profile) and (opens_well or changes > affordable):
            break
        # A first move goes when its own clue gets more room, or when another comes to reach its cell.
        targets = easy_starts if easy_starts and rng.random() < _FIRST_MOVE_CHANCE else position.planted
        try:
            trial = _changed(position, rng.choice(targets), goal)
            if trial.puzzle == position.puzzle or len(trial.planted) > most_clues:
                continue
            new = goal.profile(trial.puzzle)
            allowed = goal.distance(profile)
            if roams and not goal.is_met(profile):
                allowed = allowed._replace(points=allowed.points + rng.expovariate(1 / _MEAN_STEP_BACK))
            if goal.distance(new) <= allowed and new.is_unique():
                position, profile, easy_starts = trial, new, first_moves(trial.puzzle)
        except (DraftError, CutShortError):
            continue  # The change could not be made, or it gave a ? too many candidates.
    return position.puzzle if goal.is_met(profile) else None


def _changed(position: _Position, target: Rectangle, goal: Goal) -> _Position:
    draft, rng = position.draft, position.draft.rng
    if not goal.hides:
        draft = draft.changed_near(target)
        puzzle, planted = draft.puzzle()
        return _Position(draft, planted, puzzle)
    hidden = position.hidden()
    count = len(hidden)
    if rng.random() < _HIDING_CHANCE:
        # One comes back into view, and one or two go out of it.
        hidden = rng.sample(hidden, max(0, count - 1))
        count += rng.randrange(2)
    else:
        draft = draft.changed_near(target)
    puzzle, planted = draft.puzzle()
    # Those that were hidden stay so, and others make up the count.
    indices = hideable(puzzle, goal)
    rng.shuffle(indices)
    still_hidden = set(hidden)
    indices.sort(key=lambda index: planted[index] not in still_hidden)
    count = min(count, goal.hidden_counts(puzzle)[-1])
    return _Position(draft, planted, with_hidden(puzzle, indices[:count]))
