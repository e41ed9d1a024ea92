"""Puzzles whose clues stand where an author or a quarter turn puts them, so that only their numbers may change."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from shikaku_sat.errors import Cause, CutShortError, ImpossibleError
from shikaku_sat.generation.draft import DraftError, random_draft
from shikaku_sat.generation.numbering import Numbering, Outcome, numbered, open_candidates, unknown_clues
from shikaku_sat.generation.request import QUARTER_TURN, Request, orbit
from shikaku_sat.generation.sizes import DEFAULT_MAX_AREA, LARGEST_TO_MEAN
from shikaku_sat.generation.tiler import Sizes
from shikaku_sat.puzzle.checker import clue_sum_problem
from shikaku_sat.puzzle.model import Puzzle, Rectangle, name_cell, name_clue, open_cells
from shikaku_sat.search.region import Region
from shikaku_sat.search.table import Candidates, reached_cells
from shikaku_sat.solving.auto.engine import AUTO_ENGINE, solve_or_raise

# How far from the chosen cell a change reaches. Fewer rectangles than these seldom have a second tiling.
_REACHES = (1, 2, 2, 3)

Allows = Callable[[Rectangle], bool]

# For an attempt that has something to fall back on; a fraction of a second. Most fillings take under a tenth of it.
_CONFLICTS = 10_000
# For the last word on a pattern; a minute or so.
_CONFLICTS_AT_LAST = 2_000_000
# For keeping one wish. A wish that takes more is not worth it.
_CONFLICTS_FOR_A_WISH = 300


@dataclass
class FixedDraft:
    # Each ? of the pattern has the area of its planted rectangle, and its shape too if the draft is `shaped`.
    pattern: Puzzle
    planted: list[Rectangle]
    allows: Allows
    shaped: bool
    rng: Random

    def puzzle(self) -> tuple[Puzzle, list[Rectangle]]:
        return numbered(self.pattern, unknown_clues(self.pattern), self.planted, shaped=self.shaped), self.planted

    def changed_near(self, rectangle: Rectangle) -> Self:
        """A copy in which the clues close to this rectangle share out their cells in another way."""
        row, col = self.rng.choice(list(rectangle.cells()))
        reach = self.rng.choice(_REACHES)
        nearby = {index: [each] for index, each in enumerate(self.planted) if _distance(each, row, col) <= reach}
        part = Region.of(self.pattern.clues, self.pattern.shapes, nearby)
        candidates = open_candidates(part.puzzle, unknown_clues(part.puzzle), self.allows)
        choices = {
            index: part.on_board(self.rng.sample(own, len(own)))
            for index, own in zip(part.indices, candidates, strict=True)
        }
        region = Region.of(self.pattern.clues, self.pattern.shapes, choices)
        for tiling in AUTO_ENGINE.region_tilings(region):
            if region.differences(tiling, self.planted):
                planted = self.planted.copy()
                region.lay(tiling, planted)
                return replace(self, planted=planted)
        raise DraftError("these clues can be numbered in no other way")


def _distance(rectangle: Rectangle, row: int, col: int) -> int:
    """In a king's moves."""
    top, left, height, width = rectangle
    return max(top - row, row - (top + height - 1), left - col, col - (left + width - 1), 0)


def filled_pattern(pattern: Puzzle, request: Request, rng: Random) -> FixedDraft:
    """Raises ImpossibleError if no numbers within the request's limits make it unique."""
    if problem := clue_sum_problem(pattern):
        raise ImpossibleError(f"no filling exists: {problem}")
    *preferred, widest = _limits(pattern, request)
    for allows in preferred:
        if puzzle := _filled(pattern, request, allows, rng, _CONFLICTS).puzzle:
            return _as_draft(puzzle, pattern, allows, request, rng)
    puzzle, core = _filled(pattern, request, widest, rng, _CONFLICTS_AT_LAST)
    if puzzle:
        return _as_draft(puzzle, pattern, widest, request, rng)
    if core is None:
        raise CutShortError("the solver found no filling, though one may exist", Cause.TIMEOUT)
    has_limits = request.min_area or request.max_area or request.max_side or request.areas
    limited = " within these limits" if has_limits else ""
    why = _plain_obstacle(pattern, open_candidates(pattern, unknown_clues(pattern), widest))
    raise ImpossibleError(f"no filling exists{limited}: {why or 'any numbers leave no solution, or several'}")


def _limits(pattern: Puzzle, request: Request) -> list[Allows]:
    """The usual areas first. The last has only the limits that were given, so that its "no" is final."""
    usual_most = max(DEFAULT_MAX_AREA, LARGEST_TO_MEAN * request.cells // max(1, len(pattern.clues)))

    def up_to(most: int) -> Allows:
        return lambda each: 2 <= each.area <= most and request.allows(each)

    return [up_to(usual_most), up_to(request.cells), request.allows]


def _as_draft(filled: Puzzle, pattern: Puzzle, allows: Allows, request: Request, rng: Random) -> FixedDraft:
    (solution,) = solve_or_raise(filled).solutions
    return FixedDraft(pattern, list(solution), allows, bool(request.shapes), rng)


def _filled(pattern: Puzzle, request: Request, allows: Allows, rng: Random, conflicts: int) -> Outcome:
    free = unknown_clues(pattern)
    candidates = open_candidates(pattern, free, allows)
    if _plain_obstacle(pattern, candidates):
        return Outcome(core=[])
    numbering = Numbering(pattern, free, candidates, rng.getrandbits(30) + 1, shaped=bool(request.shapes))
    with closing(numbering):
        outcome = numbering.attempt((), conflicts)
        return Outcome(_improved(numbering, outcome.puzzle, free, rng)) if outcome.puzzle else outcome


def _improved(numbering: Numbering, puzzle: Puzzle, free: set[int], rng: Random) -> Puzzle:
    """A solver's first tiling is mostly thin strips, and much the same for every seed.

    So each clue in turn draws a *wish*: a candidate, likelier the nearer it is to a square. A wish is granted if some
    unique filling has it together with those granted before.
    """
    granted: list[int] = []
    for clue in rng.sample(sorted(free), len(free)):
        own = numbering.variable_of[clue]
        (wish,) = rng.choices(list(own), [_squareness(each) ** 2 for each in own])
        if better := numbering.attempt([*granted, own[wish]], _CONFLICTS_FOR_A_WISH).puzzle:
            puzzle = better
            granted.append(own[wish])
    return puzzle


def _squareness(rectangle: Rectangle) -> float:
    return min(rectangle.height, rectangle.width) / max(rectangle.height, rectangle.width)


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


def quarter_turn_draft(request: Request, sizes: Sizes, rng: Random) -> FixedDraft | None:
    """Four rectangles would have to agree on each clue of a draft, and they seldom do. So the clues come first."""

    def allows(rectangle: Rectangle) -> bool:
        return rectangle[2:] in sizes

    try:
        pattern = _symmetric_pattern(request, sizes, rng)
    except DraftError:
        return None
    if len(pattern.clues) not in request.clue_counts:
        return None
    filled = _filled(pattern, request, allows, rng, _CONFLICTS).puzzle
    return _as_draft(filled, pattern, allows, request, rng) if filled else None


def _symmetric_pattern(request: Request, sizes: Sizes, rng: Random) -> Puzzle:
    """The clues in one quarter of an ordinary draft, which are well spread, and their images."""
    rows, cols = request.rows, request.cols
    draft, _ = random_draft(replace(request, symmetry=None), sizes, rng).puzzle()
    cells = set()
    for row, col, _ in draft.clues:
        images = orbit((row, col), [QUARTER_TURN], rows, cols)
        if (row, col) == min(images) and request.holes.isdisjoint(images):
            cells.update(images)
    return Puzzle(rows, cols, [(*cell, None) for cell in cells], request.holes)
