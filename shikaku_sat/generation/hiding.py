"""Hiding numbers behind ?."""

from collections.abc import Callable, Collection
from random import Random

from shikaku_sat.errors import CutShortError
from shikaku_sat.generation.goal import Goal, Profile, hidden_count
from shikaku_sat.puzzle.model import Puzzle, with_clues
from shikaku_sat.solving.searching import is_unique

# Which numbers can be hidden depends on the order in which they are tried, so several orders are tried.
# One order costs about the number of clues times the number of cells, and all together may cost this much.
_WORK = 50_000
_MOST_TRIES = 8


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
