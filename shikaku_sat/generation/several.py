"""A puzzle with exactly N solutions."""

from math import log
from random import Random

from shikaku_sat.generation.budget import Budget
from shikaku_sat.generation.drafting import random_draft
from shikaku_sat.generation.flaws import open_regions
from shikaku_sat.generation.mending import mend
from shikaku_sat.generation.request import Request
from shikaku_sat.generation.sizes import allowed_sizes
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.solving.count import rising_bounds
from shikaku_sat.solving.solve import iter_solutions

# Each doubling of the count gets this many changes before a fresh draft is tried.
_CHANGES_PER_DOUBLING = 500
# How often a change is made where the puzzle is already ambiguous, and how often it is a new tiling there.
_AMBIGUOUS_PLACE_CHANCE, _RETILE_CHANCE = 0.7, 0.3
# A count such as 7 is reached only past worse ones. So a worse draft is kept this often, up to this many times N.
_DETOUR_CHANCE, _LONGEST_DETOUR = 0.1, 3
# A draft is counted thousands of times, so a count may keep only this many states.
_SWEEP_STATES = 100_000


def with_solutions(request: Request, budget: Budget, rng: Random) -> Puzzle | None:
    """From a unique draft, climb towards the count by small changes. None if this draft did not get there."""
    wanted = request.solutions
    assert wanted
    draft = random_draft(request, allowed_sizes(request), rng)
    if not mend(draft, None, budget):
        return None
    distance, most = log(wanted), _LONGEST_DETOUR * wanted
    puzzle, planted = draft.puzzle()
    for _ in budget.up_to(_CHANGES_PER_DOUBLING * wanted.bit_length()):
        loose = [planted[clue] for region in open_regions(puzzle) for clue in region.indices]
        rectangle = rng.choice(loose if loose and rng.random() < _AMBIGUOUS_PLACE_CHANCE else planted)
        trial = draft.changed_near(rectangle, _RETILE_CHANCE)
        changed, changed_planted = trial.puzzle()
        found = _count_up_to(most, changed)
        if request.max_side and found <= most and _longest_side(changed) > request.max_side:
            continue
        if found == wanted:
            return changed
        new_distance = abs(log(found) - log(wanted))
        if new_distance <= distance or (found <= most and rng.random() < _DETOUR_CHANCE):
            draft, puzzle, planted, distance = trial, changed, changed_planted, new_distance
    return None


def _count_up_to(most: int, puzzle: Puzzle) -> int:
    """The number of its solutions, or a lower bound on it that is above `most`."""
    for found in rising_bounds(puzzle, _SWEEP_STATES):
        if found > most:
            break
    return found


def _longest_side(puzzle: Puzzle) -> int:
    return max(max(rectangle[2:]) for solution in iter_solutions(puzzle) for rectangle in solution)
