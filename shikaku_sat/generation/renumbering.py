"""Making a puzzle unique by changing few of its numbers, with every clue where it is."""

from collections.abc import Collection, Sequence
from contextlib import closing
from typing import NamedTuple

from shikaku_sat.formula.methods import unary_counter
from shikaku_sat.generation.numbering import Numbering, open_candidates
from shikaku_sat.puzzle.model import Clue, Puzzle, cell_count, with_clues
from shikaku_sat.puzzle.rules import clue_sum_problem
from shikaku_sat.solving.searching import is_unique

# For one question to the solver; about a second. Those on published puzzles take a hundredth of it.
_CONFLICTS = 30_000


class Renumbered(NamedTuple):
    # In their first order; None if none were found.
    clues: Sequence[Clue] | None
    # Whether it is proven that no fewer changes would do, or with no clues, that none would.
    is_final: bool


def renumbered(puzzle: Puzzle, changeable: Collection[int]) -> Renumbered:
    """Of a puzzle that is not unique."""
    if clue_sum_problem(puzzle) and (clues := _with_one_number_mended(puzzle, changeable)):
        return Renumbered(clues, True)
    candidates = open_candidates(puzzle, changeable, lambda _: True)
    with closing(Numbering(puzzle, changeable, candidates, seed=0)) as numbering:
        # Each is true if its clue keeps its number.
        keeps = {clue: numbering.new_variable() for clue in sorted(changeable)}
        for clue, variable in keeps.items():
            same = [each for box, each in numbering.variable_of[clue].items() if box.area == puzzle.clues[clue].area]
            numbering.add_clauses([[-variable, *same]])
        found = _by_giving_up_cores(numbering, list(keeps.values()))
        return found if found.clues is None else _with_fewer_changes(numbering, keeps, puzzle, found.clues)


def _with_one_number_mended(puzzle: Puzzle, changeable: Collection[int]) -> list[Clue] | None:
    """The sum says by how much. A solver would meet a pigeonhole problem in finding that out."""
    missing = cell_count(puzzle) - sum(clue.area or 1 for clue in puzzle.clues)
    for index in sorted(changeable):
        clues = list(puzzle.clues)
        area = (clues[index].area or 0) + missing
        if area > 0:
            clues[index] = clues[index]._replace(area=area)
            if is_unique(with_clues(puzzle, clues)):
                return clues
    return None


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
