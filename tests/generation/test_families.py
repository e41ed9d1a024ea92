from itertools import product

import pytest
from support import brute_force, run

import shikaku_sat as s
from shikaku_sat.puzzle.rules import clue_sum_problem
from shikaku_sat.search.presolve import presolve


@pytest.mark.parametrize(("solvable", "variation"), list(product([True, False], [0, 1])))
@pytest.mark.parametrize(
    ("family", "sizes"), [("trominoes", (range(3, 9), range(4, 10))), ("bottleneck", ((5, 6), (12, 13, 15)))]
)
def test_the_verdict_is_the_one_asked_for(family, sizes, solvable, variation):
    for rows, cols in product(*sizes):
        for puzzle in s.generate(rows, cols, family=family, solvable=solvable, variation=variation, seed=1, count=2):
            assert clue_sum_problem(puzzle) is None
            assert bool(s.solve(puzzle, backend="cadical", max_solutions=1).solutions) == solvable, puzzle.name


def test_plain_trominoes():
    (six,), (fourteen,) = (s.generate(side, side, family="trominoes", seed=1) for side in (6, 14))
    # The number of ways to tile a 6x6 with straight trominoes.
    assert len(brute_force(six)) == 64
    assert [clue.area for clue in fourteen.clues].count(1) == 1 and s.solve(fourteen).status == "unsolvable"


@pytest.mark.parametrize(
    ("family", "rows", "cols"), [("trominoes", 14, 14), ("trominoes", 12, 15), ("bottleneck", 8, 18)]
)
def test_variations_differ_and_deduction_does_not_refute_them(family, rows, cols):
    puzzles = set(s.generate(rows, cols, family=family, solvable=False, variation=4, seed=1, count=30))
    assert len(puzzles) == 30 and all(map(presolve, puzzles))


def test_other_options_give_other_files(tmp_path):
    made = [["--family", "equal-area", "--area", area] for area in (2, 3)] + [["--difficulty", "easy"], []]
    for options in made:
        run("generate", "6x6", *options, "--seed", 1, "-o", f"{tmp_path}/")
    names = sorted(path.name for path in tmp_path.iterdir())
    assert len(names) == 4 and names[::3] == ["equal-area-6x6-area2-seed1-1.txt", "puzzle-6x6-seed1-1.txt"]
