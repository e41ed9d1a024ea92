import json

import pytest
from support import AMBIGUOUS, SMALL, json_lines, run

import shikaku_sat as s

PUZZLE = s.parse("4 . 2\n. . .\n")
RIGHT = [{"top": 0, "left": 0, "height": 2, "width": 2}, {"top": 0, "left": 2, "height": 2, "width": 1}]


@pytest.mark.parametrize(
    "answer",
    [
        "a a b\na a b",
        "2 3\n0,0,1\n0,0,1",
        "AAB\nAAB",
        "[[0, 0, 2, 2], [0, 2, 2, 1]]",
        "[[1, 1, 2], [1, 1, 2]]",
        json.dumps(RIGHT[::-1]),
        json.dumps(s.solve(PUZZLE).to_json()),
        "+--+--+--+\n| 4   | 2|\n+  +  +  +\n|     |  |\n+--+--+--+",
        "pzprv3/shikaku/2/3/4 . 2 /. . . /-1 1 /0 1 /0 0 0 /",
    ],
)
def test_right_answers(answer):
    assert s.check(PUZZLE, answer).valid


@pytest.mark.parametrize(
    ("answer", "rule", "cell"),
    [
        ("a a b\na b b", "not_a_rectangle", (0, 0)),
        ([(1, 0, 1, 3)], "no_clue", (1, 0)),
        ("a a a\na a a", "two_clues", (0, 2)),
        ("a b b\na b b", "wrong_area", (0, 0)),
        ("a a .\na a .", "gap", (0, 2)),
        ([(0, 0, 2, 2), (0, 1, 1, 2)], "overlap", (0, 1)),
        ([(0, 2, 1, 2)], "outside", (0, 2)),
        ("pzprv3/shikaku/2/3/4 . 2 /. . . /1 1 /0 1 /0 0 0 /", "stray_border", (0, 0)),
    ],
)
def test_wrong_answers_get_the_rule_and_the_place(answer, rule, cell):
    verdict = s.check(PUZZLE, answer)
    assert (bool(verdict), verdict.rule, verdict.cell) == (False, rule, cell) and "row" in verdict.reason


def test_holes_in_answers():
    puzzle = s.parse("2 . #\n? . .\n")
    assert s.check(puzzle, "a a #\nb b b") and s.check(puzzle, "a a z\nb b b")
    assert s.check(puzzle, "a a a\nb b b").rule == "hole"


@pytest.mark.exhaustive
def test_the_check_command(tmp_path):
    for path in (SMALL, AMBIGUOUS):
        for flags in ([], ["--json"]):
            assert run("check", path, "-", stdin=run("solve", path, *flags).stdout).returncode == 0
        assert s.parse(run("solve", path).stdout) == s.load(path)[0]
    wrong = run("check", AMBIGUOUS, "-", "--json", stdin="a a\na a\n")
    assert wrong.returncode == 1 and json_lines(wrong.stdout)[0]["rule"] == "two_clues"
    misfit = run("check", SMALL, "-", stdin="a a\nb b\n")
    assert misfit.returncode == 2 and "2x2, but the puzzle is 5x5" in misfit.stderr
