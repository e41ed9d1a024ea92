"""Making a puzzle unique: by undoing one mistake, or else by moving or renumbering as few clues as can be found."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import combinations, islice, permutations
from math import comb, perm
from typing import NamedTuple

from shikaku_sat.errors import Cause, CauseName, CutShortError, InternalError, UsageError
from shikaku_sat.formula.cardinality.methods import unary_counter
from shikaku_sat.generation.numbering import Numbering, open_candidates
from shikaku_sat.generation.repair.mistakes import Move, mended
from shikaku_sat.generation.repair.moves import with_clues_moved, with_orbits_moved
from shikaku_sat.generation.request import symmetries_of
from shikaku_sat.puzzle.checker import clue_sum_problem
from shikaku_sat.puzzle.model import (
    Cell,
    Clue,
    Puzzle,
    as_cells,
    cell_count,
    clue_at,
    name_cell,
    open_cells,
    plural,
    require_puzzle,
    with_clues,
)
from shikaku_sat.runtime.limits import checked_limits, whole_number
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, Outcome
from shikaku_sat.runtime.workers.pool import call
from shikaku_sat.solving.auto.engine import is_unique, solve_or_raise
from shikaku_sat.solving.result import NAME, STATUS, Result, Status, StatusName

# Every way to move k clues anywhere is tried, if those trials have no more cells than this between them.
_EXHAUSTIVE_CELLS = 2_000_000
# A small board's trial costs as much as this many cells.
_CELLS_PER_TRIAL_AT_LEAST = 50

# For one question to the solver; about a second. Those on published puzzles take a hundredth of it.
_CONFLICTS = 30_000


class Choice(NamedTuple):
    puzzle: Puzzle
    moves: list[Move]


@dataclass(frozen=True, kw_only=True)
class Repair(Outcome):
    """`puzzle` is the repaired one, or None with a `reason`. `status` is the original's."""

    name: str
    status: StatusName
    puzzle: Puzzle | None = field(default=None, repr=False)
    moves: list[Move] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list, repr=False)
    minimal: bool = False
    symmetry_kept: list[str] = field(default_factory=list)
    symmetry_broken: list[str] = field(default_factory=list)
    cause: CauseName | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.puzzle is not None

    _schema = (
        NAME._replace(get=None),
        STATUS,
        Field("puzzle", Puzzle | None, "The repaired puzzle, as puzzle JSON."),
        Field(
            "moves",
            list[Move],
            "Each clue that changed. `before` is null if it is new, and `after` if it went.",
            blank=[],
        ),
        Field("choices", list[Choice], "This repair, and then less likely ones. A unique puzzle has none.", blank=[]),
        Field("minimal", bool, "Whether it is proven that fewer changes of the same kind would not do.", blank=False),
        Field("symmetry_kept", list[str], "The symmetries of the clues that the repair keeps.", blank=[]),
        Field("symmetry_broken", list[str], "The symmetries of the clues that the repair breaks.", blank=[]),
        CAUSE,
        REASON,
    )


def repair(
    puzzle: Puzzle,
    *,
    choices: int = 1,
    renumber: bool = False,
    pinned: Iterable[Cell] = (),
    keep_symmetry: bool = True,
    timeout: float | None = None,
    memory: int | None = None,
) -> Repair:
    """Undo the likeliest mistake, or move as few clues as can be found, so that the puzzle has one solution.

    The result lists up to `choices` repairs. With `renumber`, only numbers change. The clues in the cells `pinned` stay
    as they are. A symmetry of the clues' positions is kept if a way is found.
    """
    require_puzzle(puzzle)
    arguments = puzzle, _checked_pins(puzzle, pinned), whole_number("choices", choices, 1), renumber, keep_symmetry
    try:
        return call(_repair, *arguments, limits=checked_limits(timeout, memory))
    except CutShortError as error:
        return Repair(name=puzzle.name, status=Status.UNKNOWN, cause=error.cause, reason=str(error))


def _checked_pins(puzzle: Puzzle, pinned: Iterable[Cell]) -> frozenset[Cell]:
    cells = as_cells("pinned", pinned)
    for cell in cells:
        if cell not in clue_at(puzzle):
            raise UsageError(f"there is no clue to pin at {name_cell(*cell)}")
    return cells


def _repair(original: Puzzle, pinned: Collection[Cell], wanted: int, renumber: bool, keep_symmetry: bool) -> Repair:
    result = solve_or_raise(original)
    bare = Repair(name=original.name, status=result.status)
    if result.status is Status.UNIQUE:
        return replace(bare, puzzle=original, minimal=True, symmetry_kept=symmetries_of(original))
    free = [index for cell, index in clue_at(original).items() if cell not in pinned]
    found = mended(original, pinned, is_ambiguous=bool(result.solutions), only_numbers=renumber)
    singles = [Choice(puzzle, [move]) for move, puzzle in islice(found, wanted)]
    if singles:
        best = _chosen(bare, original, singles[0], minimal=True)
    else:
        best = _by_renumbering(bare, original, free) if renumber else _by_moving(bare, original, free, result)
    if keep_symmetry and not (renumber or clue_sum_problem(original)) and (best.symmetry_broken or not best):
        best = _symmetrically(bare, original, pinned, best)
    others = [each for each in singles if each.puzzle != best.puzzle]
    return replace(best, choices=[*best.choices, *others][:wanted])


def _chosen(bare: Repair, original: Puzzle, choice: Choice, *, minimal: bool) -> Repair:
    if not is_unique(choice.puzzle):
        raise InternalError("a repaired puzzle is not unique")
    had, has = symmetries_of(original), symmetries_of(choice.puzzle)
    return replace(
        bare,
        puzzle=choice.puzzle,
        moves=choice.moves,
        choices=[choice],
        minimal=minimal,
        symmetry_kept=[name for name in had if name in has],
        symmetry_broken=[name for name in had if name not in has],
    )


def _with_clues(bare: Repair, original: Puzzle, clues: Sequence[Clue], *, minimal: bool) -> Repair:
    return _chosen(bare, original, Choice(with_clues(original, clues), _moves(original, clues)), minimal=minimal)


def _by_renumbering(bare: Repair, original: Puzzle, free: list[int]) -> Repair:
    clues, is_final = renumbered(original, {index for index in free if original.clues[index].area})
    if clues is not None:
        return _with_clues(bare, original, clues, minimal=is_final)
    if is_final:
        return replace(bare, reason="no numbers in place of those that may change give exactly one solution")
    return replace(bare, cause=Cause.TIMEOUT, reason="the search for other numbers ran out of trials")


def _by_moving(bare: Repair, original: Puzzle, free: list[int], result: Result) -> Repair:
    if clue_sum_problem(original):
        advice = "it seems to have several mistakes, so mend one and repair it again, or let renumbering change any"
        return replace(bare, reason=f"no moving of clues can help: {result.reason}; {advice}")
    best = with_clues_moved(original, result.solutions[0], set(free)) if result.solutions else None
    to_beat = len(free) + 1 if best is None else len(_moves(original, best))
    # No repair moves fewer clues than this.
    least = 1
    while least < to_beat and _is_affordable(original, len(free), least):
        if found := _moved_anywhere(original, free, least):
            best, to_beat = found, least
        else:
            least += 1
    if best is not None:
        return _with_clues(bare, original, best, minimal=to_beat <= least)
    if least == to_beat:
        return replace(bare, reason="no placement of these clues has exactly one solution")
    tried = f", and moving up to {plural(least - 1, 'clue')} does not help" if least > 1 else ""
    if not result.solutions:
        return replace(bare, reason=f"it has no solution to keep{tried}: {result.reason}")
    return replace(bare, cause=Cause.TIMEOUT, reason=f"the search ran out of trials{tried}")


def _symmetrically(bare: Repair, original: Puzzle, pinned: Collection[Cell], plain: Repair) -> Repair:
    """With all its symmetries, or else one; or failing that, the `plain` outcome."""
    had = symmetries_of(original)
    singly = [[name] for name in had if len(had) > 1 and not plain.symmetry_kept]
    for symmetries in filter(None, [had, *singly]):
        if clues := with_orbits_moved(original, symmetries, pinned):
            is_minimal = plain.minimal and len(_moves(original, clues)) == len(plain.moves)
            return _with_clues(bare, original, clues, minimal=is_minimal)
    return plain


def _moves(original: Puzzle, clues: Sequence[Clue]) -> list[Move]:
    return [Move(old, new) for old, new in zip(original.clues, clues, strict=True) if old != new]


def _is_affordable(puzzle: Puzzle, movable: int, moved: int) -> bool:
    cells, clues = cell_count(puzzle), len(puzzle.clues)
    trials = comb(movable, moved) * perm(cells - clues + moved, moved)
    return trials * max(cells, _CELLS_PER_TRIAL_AT_LEAST) <= _EXHAUSTIVE_CELLS


def _moved_anywhere(puzzle: Puzzle, movable: list[int], moved: int) -> list[Clue] | None:
    empty = [cell for cell in open_cells(puzzle) if cell not in clue_at(puzzle)]
    for chosen in combinations(movable, moved):
        for cells in permutations(empty + [puzzle.clues[index][:2] for index in chosen], moved):
            clues = list(puzzle.clues)
            for index, cell in zip(chosen, cells, strict=True):
                clues[index] = Clue(*cell, clues[index].area)
            if is_unique(with_clues(puzzle, clues)):
                return clues
    return None


class Renumbered(NamedTuple):
    # In their first order; None if none were found.
    clues: Sequence[Clue] | None
    # Whether it is proven that no fewer changes would do, or with no clues, that none would.
    is_final: bool


def renumbered(puzzle: Puzzle, changeable: Collection[int]) -> Renumbered:
    """Of a puzzle that is not unique."""
    candidates = open_candidates(puzzle, changeable, lambda _: True)
    with closing(Numbering(puzzle, changeable, candidates, seed=0)) as numbering:
        # Each is true if its clue keeps its number.
        keeps = {clue: numbering.new_variable() for clue in sorted(changeable)}
        for clue, variable in keeps.items():
            same = [each for box, each in numbering.variable_of[clue].items() if box.area == puzzle.clues[clue].area]
            numbering.add_clauses([[-variable, *same]])
        found = _by_giving_up_cores(numbering, list(keeps.values()))
        return found if found.clues is None else _with_fewer_changes(numbering, keeps, puzzle, found.clues)


def _by_giving_up_cores(numbering: Numbering, kept: list[int]) -> Renumbered:
    while True:
        puzzle, core = numbering.attempt(kept, _CONFLICTS)
        if puzzle or not kept or core == []:
            return Renumbered(puzzle.clues if puzzle else None, core is not None)
        # With no core in time, half must go.
        given_up = set(core or kept[::2])
        kept = [each for each in kept if each not in given_up]


def _with_fewer_changes(
    numbering: Numbering, keeps: dict[int, int], original: Puzzle, best: Sequence[Clue]
) -> Renumbered:
    def changed() -> list[int]:
        return [clue for clue in keeps if best[clue] != original.clues[clue]]

    # Taking changes back one by one is quick, and leaves the count that follows little to do.
    for clue in changed():
        still_changed = set(changed()) - {clue}
        kept = [variable for other, variable in keeps.items() if other not in still_changed]
        if puzzle := numbering.attempt(kept, _CONFLICTS // 10).puzzle:
            best = puzzle.clues
    clauses, more_than = unary_counter([-each for each in keeps.values()], len(changed()), numbering.variables)
    numbering.add_clauses(clauses)
    while len(changed()) > 1:
        puzzle, core = numbering.attempt([-more_than[len(changed()) - 1]], _CONFLICTS)
        if puzzle is None:
            return Renumbered(best, core is not None)
        best = puzzle.clues
    return Renumbered(best, True)
