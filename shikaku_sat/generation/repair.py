"""Making a puzzle unique by moving as few clues as can be found."""

from dataclasses import dataclass, field, replace
from itertools import combinations, permutations
from math import comb, perm
from typing import Any, NamedTuple

from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.formats.json_form import puzzle_json
from shikaku_sat.generation.clue_moves import with_clues_moved
from shikaku_sat.puzzle.model import Clue, Puzzle, clue_at, open_cells, plural, require_puzzle, with_clues
from shikaku_sat.puzzle.rules import clue_sum_problem
from shikaku_sat.runtime.jobs import call
from shikaku_sat.runtime.limits import checked_limits
from shikaku_sat.solving.result import Status
from shikaku_sat.solving.solve import is_unique, solve_or_raise

# Every way to move k clues anywhere is tried, if those trials have no more cells than this between them.
_EXHAUSTIVE_CELLS = 2_000_000
_CELLS_PER_TRIAL_AT_LEAST = 50


class Move(NamedTuple):
    before: Clue
    after: Clue


@dataclass(frozen=True, kw_only=True)
class Repair:
    """`puzzle` is the repaired one, or None with a `reason`. `status` is the original's."""

    name: str
    status: Status
    puzzle: Puzzle | None = field(default=None, repr=False)
    moves: list[Move] = field(default_factory=list)
    # Whether it is proven that no fewer clues, moved anywhere, would do.
    minimal: bool = False
    cause: Cause | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "status": self.status.value,
            "puzzle": self.puzzle and puzzle_json(self.puzzle),
            "moves": [{"before": before._asdict(), "after": after._asdict()} for before, after in self.moves],
            "minimal": self.minimal,
            "cause": self.cause and self.cause.value,
            "reason": self.reason,
        }


def repair(puzzle: Puzzle, *, timeout: float | None = None, memory: int | None = None) -> Repair:
    """Move as few clues as can be found until the puzzle has one solution."""
    require_puzzle(puzzle)
    try:
        return call(_repair, puzzle, limits=checked_limits(timeout, memory))
    except CutShortError as error:
        return Repair(name=puzzle.name, status=Status.UNKNOWN, cause=error.cause, reason=str(error))


def _repair(original: Puzzle) -> Repair:
    result = solve_or_raise(original)
    outcome = Repair(name=original.name, status=result.status)
    if problem := clue_sum_problem(original):
        return replace(outcome, reason=f"no moving of clues can help: {problem}")
    best = with_clues_moved(original, result.solutions[0]) if result.solutions else None
    to_beat = len(original.clues) + 1 if best is None else len(_moves(original, best))
    # No repair moves fewer clues than this.
    least = 1
    while least < to_beat and _is_affordable(original, least):
        if found := _moved_anywhere(original, least):
            best, to_beat = found, least
        else:
            least += 1
    if best is not None:
        moves = _moves(original, best)
        return replace(outcome, puzzle=with_clues(original, best), moves=moves, minimal=len(moves) <= least)
    if least == to_beat:
        return replace(outcome, reason="no placement of these clues has exactly one solution")
    tried = f", and moving up to {plural(least - 1, 'clue')} does not help" if least > 1 else ""
    if not result.solutions:
        return replace(outcome, reason=f"it has no solution to keep{tried}: {result.reason}")
    return replace(outcome, cause=Cause.TIMEOUT, reason=f"the search ran out of trials{tried}")


def _moves(original: Puzzle, clues: list[Clue]) -> list[Move]:
    return [Move(old, new) for old, new in zip(original.clues, clues, strict=True) if old != new]


def _is_affordable(puzzle: Puzzle, moved: int) -> bool:
    cells, clues = puzzle.rows * puzzle.cols - len(puzzle.holes), len(puzzle.clues)
    trials = comb(clues, moved) * perm(cells - clues + moved, moved)
    return trials * max(cells, _CELLS_PER_TRIAL_AT_LEAST) <= _EXHAUSTIVE_CELLS


def _moved_anywhere(puzzle: Puzzle, moved: int) -> list[Clue] | None:
    empty = [cell for cell in open_cells(puzzle) if cell not in clue_at(puzzle)]
    for chosen in combinations(range(len(puzzle.clues)), moved):
        for cells in permutations(empty + [puzzle.clues[index][:2] for index in chosen], moved):
            clues = list(puzzle.clues)
            for index, cell in zip(chosen, cells, strict=True):
                clues[index] = Clue(*cell, clues[index].area)
            if is_unique(with_clues(puzzle, clues)):
                return clues
    return None
