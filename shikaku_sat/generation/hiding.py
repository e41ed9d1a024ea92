"""Hiding numbers behind ?."""

from collections.abc import Collection
from random import Random

from shikaku_sat.errors import CutShortError
from shikaku_sat.explaining.effort import grade_of
from shikaku_sat.puzzle.model import Cell, Puzzle, with_clues
from shikaku_sat.solving.searching import is_unique

# What can be hidden depends on the order, so several are tried. A try takes about clues times cells of this.
_WORK = 50_000
_MOST_TRIES = 8


def with_numbers_hidden(puzzle: Puzzle, kept: Collection[Cell], grade: str | None, rng: Random) -> Puzzle:
    """As many as were found to go together. It stays unique, and of the `grade` if there is one."""
    hideable = [index for index, clue in enumerate(puzzle.clues) if clue[:2] not in kept]
    tries = max(1, min(_MOST_TRIES, _WORK // (1 + len(hideable) * puzzle.rows * puzzle.cols)))
    results = [_hidden_in_order(puzzle, rng.sample(hideable, len(hideable)), grade) for _ in range(tries)]
    return max(results, key=lambda each: sum(clue.area is None for clue in each.clues))


def _hidden_in_order(puzzle: Puzzle, order: list[int], grade: str | None) -> Puzzle:
    """Hiding only adds solutions, so a number that had to stay at its turn has to stay at the end."""
    for index in order:
        clues = list(puzzle.clues)
        clues[index] = clues[index]._replace(area=None)
        trial = with_clues(puzzle, clues)
        try:
            if is_unique(trial) and (grade is None or grade_of(trial) == grade):
                puzzle = trial
        except CutShortError:
            break  # With any more, it would be over the limit on candidates.
    return puzzle
