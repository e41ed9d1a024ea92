"""Drafts are made, mended and changed until one has just one solution, or just as many as were asked for."""

from math import log
from random import Random

from shikaku_sat.errors import Cause, CutShortError, ImpossibleError, InternalError, UsageError
from shikaku_sat.generation.draft import DraftError, random_draft
from shikaku_sat.generation.request import QUARTER_TURN, Request
from shikaku_sat.generation.sizes import allowed_sizes, unusual_sizes
from shikaku_sat.generation.unique.goal import Changeable, Goal, brought_to_goal, with_more_hidden
from shikaku_sat.generation.unique.impossible import all_that_meet, refuse_if_impossible
from shikaku_sat.generation.unique.mending import Budget, mend
from shikaku_sat.generation.unique.patterns import filled_pattern, quarter_turn_draft
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.search.presolve import open_regions
from shikaku_sat.solving.auto.engine import is_unique
from shikaku_sat.solving.count import rising_bounds
from shikaku_sat.solving.solve import iter_solutions

# A few seconds on a small board. A shape leaves a clue so few candidates that hard puzzles with shapes are rare.
_ROUNDS, _ROUNDS_FOR_HARD_SHAPES = 20_000, 100_000
# What these cost against a round of mending.
_ROUNDS_PER_FAILED_DRAFT, _ROUNDS_PER_FILLING = 100, 10
# Easy and medium puzzles mostly come by chance, which favours none of them. So this many drafts are taken as they are.
_DRAFTS_LEFT_TO_CHANCE = 30

# Each doubling of the count gets this many changes before a fresh draft is tried.
_CHANGES_PER_DOUBLING = 500
# How often a change is made where the puzzle is already ambiguous, and how often it is a new tiling there.
_AMBIGUOUS_PLACE_CHANCE, _RETILE_CHANCE = 0.7, 0.3
# A count such as 7 is reached only past worse ones. So a worse draft is kept this often, up to this many times N.
_DETOUR_CHANCE, _LONGEST_DETOUR = 0.1, 3
# A draft is counted thousands of times, so a count may keep only this many states.
_SWEEP_STATES = 100_000


def make_puzzle(request: Request, rng: Random) -> Puzzle:
    goal = Goal(request)
    budget = Budget(_ROUNDS_FOR_HARD_SHAPES if request.shapes and goal.is_hard else _ROUNDS)
    refuse_if_impossible(request, goal)
    has_one_solution = request.has_one_solution
    # A small board has so few puzzles that all can be tried. That is done at most once, when drafts keep failing.
    may_list = has_one_solution
    problem = "every draft kept a second solution"
    for attempt in budget.up_to(budget.rounds):
        if may_list and budget.is_in_trouble:
            may_list = False
            if puzzle := _from_the_full_list(request, goal, rng):
                return _checked(puzzle)
        try:
            if has_one_solution:
                puzzle = _unique_puzzle(request, goal, attempt, budget, rng)
            else:
                puzzle = with_solutions(request, budget, rng)
        except DraftError as error:
            problem = str(error)
            budget.left -= _ROUNDS_PER_FAILED_DRAFT
            continue
        if puzzle:
            return puzzle
        problem = f"no draft came out {goal}" if has_one_solution else f"no draft had {request.solutions} solutions"
    raise CutShortError(f"gave up after {budget.rounds:,} rounds: {problem}", Cause.TIMEOUT)


def _unique_puzzle(request: Request, goal: Goal, attempt: int, budget: Budget, rng: Random) -> Puzzle | None:
    draft = _unique_draft(request, goal, budget, rng)
    if draft is None:
        return None
    comes_by_chance = goal.grade and not (goal.is_hard or goal.has_band or goal.hides)
    if comes_by_chance and attempt < _DRAFTS_LEFT_TO_CHANCE and not goal.is_met(goal.profile(draft.puzzle()[0])):
        return None
    puzzle = brought_to_goal(draft, goal, budget)
    return _checked(puzzle) if puzzle else None


def _checked(puzzle: Puzzle) -> Puzzle:
    if not is_unique(puzzle):
        raise InternalError("a generated puzzle is not unique")
    return puzzle


def _unique_draft(request: Request, goal: Goal, budget: Budget, rng: Random) -> Changeable | None:
    if request.pattern:
        budget.left -= _ROUNDS_PER_FILLING
        return filled_pattern(request.pattern, request, rng)
    sizes = allowed_sizes(request)
    if budget.is_in_trouble and goal.asks_for_effort and not request.bounds_clues:
        sizes = unusual_sizes(sizes, rng, may_shrink=goal.has_band)
    if request.symmetry == QUARTER_TURN:
        budget.left -= _ROUNDS_PER_FILLING
        return quarter_turn_draft(request, sizes, rng)
    draft = random_draft(request, sizes, rng)
    return draft if mend(draft, request.difficulty, budget) else None


def _from_the_full_list(request: Request, goal: Goal, rng: Random) -> Puzzle | None:
    """None if there are too many to list."""
    puzzles = all_that_meet(request, goal)
    if puzzles is None:
        return None
    if puzzles:
        return with_more_hidden(rng.choice(puzzles), goal, goal.is_met, rng)
    if request.pattern:
        raise ImpossibleError(f"no filling exists that is {goal}: all were tried")
    raise UsageError(
        f"no {request.rows}x{request.cols} puzzle with these options is {goal}: all were tried; {request.advice()}"
    )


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
