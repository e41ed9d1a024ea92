from collections import Counter
from contextlib import suppress

from support import brute_force, random_puzzle

import shikaku_sat as s
from shikaku_sat.explaining.ladder import LEVELS, Ladder
from shikaku_sat.explaining.state import ContradictionError
from shikaku_sat.search.candidates import find_candidates


def test_no_rule_removes_a_rectangle_that_a_solution_uses():
    uses, with_unknowns = Counter(), Counter()
    puzzles = [random_puzzle(seed, 7) for seed in range(700)]
    for puzzle in s.generate(6, 8, family="equal-area", area=4, count=40, seed=3):
        row, col, _ = puzzle.clues[3]
        puzzles += puzzle, s.Puzzle(6, 8, [*puzzle.clues[:3], (row, col, None), *puzzle.clues[4:]])
    for puzzle in puzzles:
        in_use = set().union(*brute_force(puzzle))
        ladder = Ladder(puzzle, find_candidates(puzzle))
        with suppress(*([] if in_use else [ContradictionError])):
            for rule, deduction in ladder.steps():
                assert in_use.isdisjoint(ladder.state.rectangles[each] for each in deduction.removed), rule
                assert deduction.sentence().endswith(".")
        uses += ladder.uses
        with_unknowns += ladder.uses if any(clue.area is None for clue in puzzle.clues) else Counter()
    assert set(uses) == set(with_unknowns) == set(LEVELS)
