"""Bringing a unique draft to its goal by small changes.

A change is kept if the puzzle stays unique and is no further from the goal. Left to chance, a hard puzzle is an easy
one with a snag near its end. So for `hard` and `expert` the walk goes on until the puzzle is hard from its first move,
as published ones are.
"""

from math import inf
from random import Random
from typing import NamedTuple, Protocol, Self

from shikaku_sat.errors import CutShortError
from shikaku_sat.explaining.effort import first_moves
from shikaku_sat.generation.budget import Budget
from shikaku_sat.generation.draft import DraftError
from shikaku_sat.generation.goal import Goal
from shikaku_sat.generation.hiding import hideable, with_hidden, with_more_hidden
from shikaku_sat.puzzle.model import Puzzle, Rectangle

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
