"""Puzzles with exactly one solution, or exactly N, made by mending a draft where it is flawed."""

from math import log
from random import Random

from shikaku_sat.errors import InternalError
from shikaku_sat.explaining.effort import Grade, grade_of
from shikaku_sat.generation.draft import Draft, DraftError
from shikaku_sat.generation.flaws import Flaw, find_flaws, open_regions
from shikaku_sat.generation.hardening import hardened
from shikaku_sat.generation.request import Request
from shikaku_sat.generation.rounds import MAX_ROUNDS, Rounds
from shikaku_sat.puzzle.model import Cell, Puzzle
from shikaku_sat.solving.count import rising_bounds
from shikaku_sat.solving.searching import is_unique
from shikaku_sat.solving.solve import iter_solutions

# A draft that cannot be finished uses up this many of the rounds.
_ROUNDS_PER_FAILED_DRAFT = 100
_ROUNDS_PER_DRAFT = 500
_ROUNDS_PER_BLOCK = 30
_BLOCK = 16
# How far around a flaw its mending is checked, in cells.
_REACH = 5
_RETILE_CHANCE = 0.1
_SWEEP_STATES = 100_000


def make_puzzle(request: Request, rng: Random) -> Puzzle:
    rounds, wanted = Rounds(), request.solutions or 1
    problem = "every draft kept a second solution"
    for _ in rounds.up_to(MAX_ROUNDS):
        try:
            draft = request.draft(rng)
            puzzle = _mended(draft, request.difficulty, rounds)
            if puzzle is None:
                continue
            if wanted > 1:
                problem = f"no draft reached exactly {wanted} solutions"
                if puzzle := _with_solutions(draft, wanted, request.max_side, rounds):
                    return puzzle
                continue
            if request.difficulty in (Grade.HARD, Grade.EXPERT):
                puzzle = hardened(draft, Grade(request.difficulty), rounds)
            if puzzle is None or (request.difficulty and grade_of(puzzle) != request.difficulty):
                problem = f"no draft came out {request.difficulty}"
            elif is_unique(puzzle):
                return puzzle
            else:
                raise InternalError("a generated puzzle is not unique")
        except DraftError as error:
            problem = str(error)
            rounds.left -= _ROUNDS_PER_FAILED_DRAFT
    raise rounds.given_up(problem)


def _mended(draft: Draft, grade: str | None, rounds: Rounds) -> Puzzle | None:
    for _ in rounds.up_to(_ROUNDS_PER_DRAFT):
        puzzle, planted = draft.puzzle()
        flaws = find_flaws(puzzle, planted, grade, draft.rng)
        if not flaws:
            return puzzle
        if puzzle.rows * puzzle.cols <= 4 * _BLOCK**2:
            _mend(draft, flaws)
            continue
        # Mending block by block needs only a few looks at the whole of a large board.
        blocks: dict[Cell, list[Flaw]] = {}
        for flaw in flaws:
            blocks.setdefault((flaw[0].top // _BLOCK, flaw[0].left // _BLOCK), []).append(flaw)
        for own in blocks.values():
            _mend_block(draft, own, grade)
    return None


def _mend_block(draft: Draft, flaws: list[Flaw], grade: str | None) -> None:
    window = list({cell: None for rectangle, _ in flaws for cell in draft.tiler.near(rectangle[:2], _REACH)})
    for _ in range(_ROUNDS_PER_BLOCK):
        _mend(draft, flaws)
        region = draft.region(window)
        planted = [rectangle for (rectangle,) in region.candidates]
        flaws = [region.on_board(flaw) for flaw in find_flaws(region.puzzle, planted, grade, draft.rng)]
        if not flaws:
            return


def _mend(draft: Draft, flaws: list[Flaw]) -> None:
    for rectangle, rival in flaws:
        # With its clue outside the rival, the rival is no longer a candidate.
        outside = [cell for cell in rectangle.cells() if not rival.contains(*cell)]
        if draft.rng.random() < _RETILE_CHANCE:
            draft.retile(draft.rng.choice(outside))
        else:
            draft.move_clue(rectangle, outside)


def _with_solutions(draft: Draft, wanted: int, max_side: int | None, rounds: Rounds) -> Puzzle | None:
    """Climb towards the count by small changes, most of them where the puzzle is already ambiguous."""
    rng, distance = draft.rng, log(wanted)
    puzzle, planted = draft.puzzle()
    for _ in rounds.up_to(_ROUNDS_PER_DRAFT * wanted.bit_length()):
        loose = [planted[clue] for region in open_regions(puzzle) for clue in region.indices]
        rectangle = rng.choice(loose if loose and rng.random() < 0.7 else planted)
        trial = draft.changed_near(rectangle, retile_chance=0.3)
        changed, changed_planted = trial.puzzle()
        for found in rising_bounds(changed, _SWEEP_STATES):
            if found > 3 * wanted:
                break
        if max_side and found <= 3 * wanted and _longest_side(changed) > max_side:
            continue
        if found == wanted:
            return changed
        if abs(log(found) - log(wanted)) <= distance or (found <= 3 * wanted and rng.random() < 0.1):
            draft, puzzle, planted, distance = trial, changed, changed_planted, abs(log(found) - log(wanted))
    return None


def _longest_side(puzzle: Puzzle) -> int:
    return max(max(rectangle[2:]) for solution in iter_solutions(puzzle) for rectangle in solution)
