"""Puzzles whose clues stand where an author put them, or where a quarter turn takes them."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import itemgetter
from random import Random

from shikaku_sat.errors import Cause, CutShortError, ImpossibleError
from shikaku_sat.explaining.effort import Grade, grade_of
from shikaku_sat.generation.draft import DraftError
from shikaku_sat.generation.hardening import HARD_OPENING, opening
from shikaku_sat.generation.numbering import Numbering, Outcome, open_candidates
from shikaku_sat.generation.request import DEFAULT_MAX_AREA, Request
from shikaku_sat.generation.rounds import MAX_ROUNDS, Rounds
from shikaku_sat.generation.symmetry import orbit
from shikaku_sat.puzzle.candidates import Candidates, reached_cells
from shikaku_sat.puzzle.model import Puzzle, Rectangle, name_cell, name_clue, open_cells
from shikaku_sat.puzzle.rules import clue_sum_problem

Allows = Callable[[Rectangle], bool]

# For an attempt that has something to fall back on; a fraction of a second. Most fillings take under a tenth of it.
_CONFLICTS = 10_000
# For the last word on a pattern; a minute or so.
_CONFLICTS_AT_LAST = 2_000_000
# For keeping one wish. A wish that takes more is not worth it.
_CONFLICTS_FOR_A_WISH = 300
_ROUNDS_PER_FILLING = 10
# Once a filling has its grade, one that starts harder is sought among fillings of this many cells; a few seconds.
_CELLS_FOR_THE_OPENING = 10_000


def fill_pattern(request: Request, rng: Random) -> Puzzle:
    """Raises ImpossibleError if no numbers within the request's limits make it unique."""
    assert request.pattern
    return _best_of(partial(_filled_somehow, request.pattern, request, rng), request)


def _best_of(fill: Callable[[], Puzzle | None], request: Request) -> Puzzle:
    """The first filling of the grade asked for; or for a hard one, the one of a few that starts hardest."""
    rounds, problem = Rounds(), "no symmetric placing of the clues could be numbered"
    graded: list[tuple[float, Puzzle]] = []
    for _ in rounds.up_to(MAX_ROUNDS):
        rounds.left -= _ROUNDS_PER_FILLING
        if (puzzle := fill()) is None:
            continue
        problem = f"no filling came out {request.difficulty}"
        if request.difficulty is None or grade_of(puzzle) == request.difficulty:
            if request.difficulty not in (Grade.HARD, Grade.EXPERT) or (share := opening(puzzle)) <= HARD_OPENING:
                return puzzle
            if not graded:
                rounds.left = min(rounds.left, _ROUNDS_PER_FILLING * _CELLS_FOR_THE_OPENING // request.cells)
            graded.append((share, puzzle))
    if not graded:
        raise rounds.given_up(problem)
    return min(graded, key=itemgetter(0))[1]


def _filled_somehow(pattern: Puzzle, request: Request, rng: Random) -> Puzzle:
    if problem := clue_sum_problem(pattern):
        raise ImpossibleError(f"no filling exists: {problem}")
    *preferred, widest = _limits(pattern, request)
    for allows in preferred:
        if puzzle := _filled(pattern, request, allows, rng, _CONFLICTS).puzzle:
            return puzzle
    puzzle, core = _filled(pattern, request, widest, rng, _CONFLICTS_AT_LAST)
    if puzzle:
        return puzzle
    if core is None:
        raise CutShortError("the solver found no filling, though one may exist", Cause.TIMEOUT)
    has_limits = request.min_area or request.max_area or request.max_side or request.areas
    limited = " within these limits" if has_limits else ""
    why = _plain_obstacle(pattern, open_candidates(pattern, _unknowns(pattern), widest))
    raise ImpossibleError(f"no filling exists{limited}: {why or 'any numbers leave no solution, or several'}")


def _limits(pattern: Puzzle, request: Request) -> list[Allows]:
    """The usual areas first. The last has only the limits that were given, so that its "no" is final."""
    usual_most = max(DEFAULT_MAX_AREA, 3 * request.cells // max(1, len(pattern.clues)))

    def up_to(most: int) -> Allows:
        return lambda each: 2 <= each.area <= most and request.allows(each)

    return [up_to(usual_most), up_to(request.cells), request.allows]


def _unknowns(pattern: Puzzle) -> set[int]:
    return {index for index, clue in enumerate(pattern.clues) if clue.area is None}


def _filled(pattern: Puzzle, request: Request, allows: Allows, rng: Random, conflicts: int) -> Outcome:
    free = _unknowns(pattern)
    candidates = open_candidates(pattern, free, allows)
    if _plain_obstacle(pattern, candidates):
        return Outcome(core=[])
    numbering = Numbering(pattern, free, candidates, rng.getrandbits(30) + 1, shaped=bool(request.shapes))
    with closing(numbering):
        outcome = numbering.attempt((), conflicts)
        return Outcome(_improved(numbering, outcome.puzzle, free, rng)) if outcome.puzzle else outcome


def _improved(numbering: Numbering, puzzle: Puzzle, free: set[int], rng: Random) -> Puzzle:
    """A solver's first tiling is mostly thin strips, and much the same for every seed. So wish for plumper ones."""
    granted: list[int] = []
    for clue in rng.sample(sorted(free), len(free)):
        own = numbering.variable_of[clue]
        (wish,) = rng.choices(list(own), [(min(each[2:]) / max(each[2:])) ** 2 for each in own])
        if better := numbering.attempt([*granted, own[wish]], _CONFLICTS_FOR_A_WISH).puzzle:
            puzzle = better
            granted.append(own[wish])
    return puzzle


def _plain_obstacle(pattern: Puzzle, candidates: Candidates) -> str | None:
    for clue, own in zip(pattern.clues, candidates, strict=True):
        if not own:
            return f"{name_clue(clue)} has no room"
    reached = reached_cells(rectangle for own in candidates for rectangle in own)
    if cell := next((cell for cell in open_cells(pattern) if cell not in reached), None):
        return f"no clue can reach {name_cell(*cell)}"
    # These are pigeonhole problems, on which a solver would not finish.
    least, most = (sum(pick(each.area for each in own) for own in candidates) for pick in (min, max))
    if not least <= len(reached) <= most:
        return f"the clues can cover from {least} to {most} cells, and the board has {len(reached)}"
    return None


def make_quarter_turn(request: Request, rng: Random) -> Puzzle:
    """Four rectangles would have to agree on each clue of a draft, and they seldom do. So the clues come first."""

    def fill() -> Puzzle | None:
        try:
            pattern = _symmetric_pattern(request, rng)
        except DraftError:
            return None
        return _filled(pattern, request, lambda each: each[2:] in request.sizes, rng, _CONFLICTS).puzzle

    return _best_of(fill, request)


def _symmetric_pattern(request: Request, rng: Random) -> Puzzle:
    """The clues in one quarter of an ordinary draft, which are well spread, and their images."""
    assert request.symmetry
    rows, cols = request.rows, request.cols
    draft, _ = replace(request, symmetry=None).draft(rng).puzzle()
    cells = set()
    for row, col, _ in draft.clues:
        images = orbit((row, col), [request.symmetry], rows, cols)
        if (row, col) == min(images) and request.holes.isdisjoint(images):
            cells.update(images)
    return Puzzle(rows, cols, [(*cell, None) for cell in cells], request.holes)
