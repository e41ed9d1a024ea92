from collections import Counter
from contextlib import suppress

import pytest
from support import brute_force, random_puzzle

import shikaku_sat as s
from shikaku_sat.explaining.ladder import LEVELS, Ladder
from shikaku_sat.explaining.state import ContradictionError
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.search.coverage import Coverage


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


class Counting:
    """Stands for a Coverage, and counts the cells and candidates that its answers hold or go through."""

    work = 0

    def __init__(self, table):
        self.coverage = Coverage(table)

    def __getattr__(self, name):
        def counted(*arguments, **options):
            answer = getattr(self.coverage, name)(*arguments, **options)
            Counting.work += len(answer) if isinstance(answer, list | set) else 1
            if name == "crowded":
                top, left, bottom, right = arguments[0]
                Counting.work += (bottom - top) * (right - left)
            if name == "overlapping":
                Counting.work += self.coverage.area(arguments[0])
            return answer

        return counted


@pytest.mark.parametrize("job", [s.explain, s.hint])
@pytest.mark.parametrize(
    "puzzle", [s.Puzzle(40, 50, [(7, 9, 2000)]), s.Puzzle(1, 2000, [(0, 500, 1000), (0, 1500, 1000)])]
)
def test_the_work_on_large_clues_grows_with_the_cells(job, puzzle, monkeypatch):
    monkeypatch.setattr("shikaku_sat.explaining.state.Coverage", Counting)
    monkeypatch.setattr(Counting, "work", 0)
    assert job(puzzle).steps[-1].placed and Counting.work < 40 * 2000


def test_an_explanation_that_would_take_minutes_is_refused_with_its_verdict():
    told = s.explain(s.Puzzle(50, 50, [(25, 25, None)]))
    assert (told.status, told.cause) == ("unique", "memory") and "60,000,000 cells" in told.reason
