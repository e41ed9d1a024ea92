from collections import Counter
from contextlib import suppress

import pytest
from support import brute_force, random_puzzle

import shikaku_sat as s
from shikaku_sat.explaining.ladder import LEVELS, Ladder
from shikaku_sat.explaining.state import ContradictionError
from shikaku_sat.search.candidates import find_candidates


@pytest.mark.exhaustive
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
            for deduction in ladder.steps():
                rule = deduction.rule
                uses[rule] += 1
                with_unknowns[rule] += any(clue.area is None for clue in puzzle.clues)
                assert in_use.isdisjoint(ladder.state.rectangles[each] for each in deduction.removed), rule
                assert deduction.argument().sentence(deduction.removed).endswith(".")
    assert set(uses) == set(+with_unknowns) == set(LEVELS)


def test_the_probe_spares_lookahead_the_trials_that_show_nothing(monkeypatch):
    def climb(puzzle):
        ladder = Ladder(puzzle, find_candidates(puzzle))
        ladder.rules[-1].tiers.pop()
        return [(each.rule, sorted(each.removed)) for each in ladder.steps()], ladder.state.work

    (puzzle,) = s.generate(12, 12, family="equal-area", area=6, seed=2)
    steps, work = climb(puzzle)
    monkeypatch.setattr("shikaku_sat.explaining.rules.lookahead.Lookahead.fails_on_the_probe", lambda *_: True)
    plain_steps, plain_work = climb(puzzle)
    assert steps == plain_steps and "lookahead" in dict(steps) and 2 * work < plain_work


def test_the_budget_bounds_the_ladder_and_changes_no_grade(monkeypatch):
    unique = [*s.generate(10, 10, difficulty="expert", seed=1), *s.generate(10, 10, difficulty="hard", count=5, seed=1)]
    monkeypatch.setattr("shikaku_sat.explaining.ladder._BUDGET", 0)
    told = list(map(s.explain, unique))
    assert [each.grade for each in told] == ["expert"] + ["hard"] * 5
    assert all(s.check(each.puzzle, [step.placed for step in each.steps if step.placed]) for each in told)
    monkeypatch.setattr("shikaku_sat.explaining.ladder._BUDGET", 50_000)
    (loose,) = s.generate(24, 24, family="equal-area", area=12, seed=1)
    ladder = Ladder(loose, find_candidates(loose), graded=False)
    ladder.run()
    assert 50_000 < ladder.state.work < 200_000
