from itertools import product

import pytest
from support import CORPUS, PLUGINS, brute_force, needs_corpus, run

import shikaku_sat as s
from shikaku_sat.puzzle.checker import clue_sum_problem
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


@pytest.mark.exhaustive
def test_other_options_give_other_files(tmp_path):
    made = [["--family", "equal-area", "--area", area] for area in (2, 3)] + [["--difficulty", "easy"], []]
    for options in made:
        run("generate", "6x6", *options, "--seed", 1, "-o", f"{tmp_path}/")
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names[:2] == ["equal-area-6x6-area2-seed1-1.txt", "equal-area-6x6-area3-seed1-1.txt"]
    assert [name.rpartition("-")[0] for name in names[2:]] == ["puzzle-6x6-1", "puzzle-6x6-easy-1"]


def ones_by_colour(puzzle):
    ones = [(row, col) for row, col, area in puzzle.clues if area == 1]
    return [[sum((row + sign * col) % 3 == colour for row, col in ones) for colour in range(3)] for sign in (1, -1)]


def is_punched(puzzle):
    threes = {(row, col) for row in range(puzzle.rows) for col in range(puzzle.cols) if (row + col) % 3 == 0}
    numbers = {(row, col): area for row, col, area in puzzle.clues}
    on_stripes = all(numbers.pop(cell) in (1, 3) for cell in threes) and set(numbers.values()) <= {1}
    return on_stripes and len({count for counts in ones_by_colour(puzzle) for count in counts}) == 1


@pytest.mark.parametrize(("share", "triples"), [(0, 0), (0.03, 2), (0.5, 36), (1, 72)])
def test_punched_boards_keep_both_colourings_in_balance(share, triples):
    for puzzle in s.generate(12, 18, family="punched", share=share, count=5, seed=1):
        assert is_punched(puzzle) and ones_by_colour(puzzle)[0][0] == triples


def test_their_verdict_depends_on_the_share():
    def solvable(share):
        puzzles = s.generate(15, 18, family="punched", share=share, count=12, seed=1)
        return sum(bool(s.solve(each, max_solutions=1).solutions) for each in puzzles)

    assert solvable(0) == 12 > solvable(0.02) > solvable(0.12) == 0


@needs_corpus
def test_the_corpus_has_boards_of_the_same_kind():
    boards = s.load(CORPUS / "punched")
    assert len(boards) == 18 and all(map(is_punched, boards))


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"rows": 10}, "multiples of 3"),
        ({"share": 3}, "from 0 to 1"),
        ({"share": float("nan")}, "from 0 to 1"),
        ({"family": "mixed", "share": 0.1}, "does not go with the mixed"),
        ({"parameters": {"share": 0.1}}, "does not go with the punched"),
        ({"family": f"{PLUGINS}/my_plugins.py:STRIPS", "parameters": {"lenght": 2}}, "did you mean length"),
        ({"family": f"{PLUGINS}/my_plugins.py:STRIPS", "parameters": {"length": "2"}}, "a value such as 3"),
    ],
)
def test_wrong_options_for_a_family(options, why):
    with pytest.raises(s.UsageError, match=why):
        list(s.generate(**{"rows": 9, "cols": 9, "family": "punched"} | options))


def test_a_family_of_your_own_in_the_command():
    family = "--family", f"{PLUGINS}/my_plugins.py:STRIPS", "--parameter", "length=4", "--parameter", "upright=true"
    puzzle = s.parse(run("generate", "2x8", *family, "--seed", 1).stdout)
    assert (puzzle.rows, puzzle.cols, [clue.area for clue in puzzle.clues]) == (8, 2, [4] * 4)
