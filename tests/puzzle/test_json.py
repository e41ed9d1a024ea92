"""The library takes what it gives, as a game that is built on a pack needs."""

import json
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT, json_lines, random_puzzle, run

import shikaku_sat as s


@pytest.fixture(scope="module")
def pack():
    return run("generate", "6x7", "--count", 3, "--seed", 4, "--shapes", "--json").stdout


def test_a_line_of_a_pack_goes_back_in(pack):
    for line, row in zip(pack.splitlines(), json_lines(pack), strict=True):
        puzzle = s.parse(row)
        assert puzzle == s.parse(line) == s.Puzzle.from_json(row) == s.Puzzle.from_json(line)
        assert puzzle.id == row["id"] and puzzle.shapes
        assert s.check(puzzle, row["solution"]) and s.check(puzzle, row)
        assert s.check(puzzle, row["solution"][1:]).rule == "gap"
        assert s.hint(puzzle, row["solution"][1:]).steps[-1].placed == s.Rectangle(**row["solution"][0])
        solution = s.solve(puzzle).solutions[0]
        assert s.Solution.from_json(row) == s.Solution.from_json(row["solution"], puzzle) == solution


@pytest.mark.parametrize("command", ["solve", "count", "explain"])
@pytest.mark.exhaustive
def test_results_keep_each_puzzle_s_id(command, pack):
    results = json_lines(run(command, "-", "--json", stdin=pack).stdout)
    assert [each["id"] for each in results] == [row["id"] for row in json_lines(pack)]


def test_puzzles_and_solutions_survive_json():
    solved = 0
    for puzzle in map(random_puzzle, range(60)):
        assert s.Puzzle.from_json(json.loads(json.dumps(puzzle.to_json()))) == puzzle
        for solution in s.solve(puzzle).solutions:
            stored = json.loads(json.dumps(solution.to_json()))
            assert s.Solution.from_json(stored) == solution == s.Solution.from_json(stored, puzzle)
            assert s.check(puzzle, s.Solution.from_json(stored))
            solved += 1
    assert solved > 20


def test_a_wrong_solution_is_not_read_as_one_of_its_puzzle():
    flat = [{"top": row, "left": 0, "height": 1, "width": 2} for row in (0, 1)]
    with pytest.raises(s.InputError, match="two clues"):
        s.Solution.from_json(flat, s.parse("2 2\n. ."))
    with pytest.raises(s.InputError, match='under "width"'):
        s.Solution.from_json([{"top": 0, "left": 0, "height": 1}])


OURS = {"rows": 1, "cols": 3, "clues": [{"row": 0, "col": 0, "area": 2}]}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (OURS | {"hole": [{"row": 0, "col": 2}]}, '"hole".*`parse`'),
        (OURS | {"clues": [{"row": 0, "col": 1, "value": 3}]}, 'row 1, column 2 .*"value"'),
        (OURS | {"clues": [{"row": 0, "col": 1, "area": "three"}]}, "row 1, column 2 .*whole number"),
        (OURS | {"clues": [{"row": 0, "col": 1, "area": 3, "shape": ["wide"]}]}, "shape at row 1, column 2"),
        (OURS | {"clues": [[0, 0, 2]]}, 'item 1 of "clues"'),
        (OURS | {"title": 3}, '"title" should be text'),
        (OURS | {"id": [1]}, '"id" should be text'),
        (OURS | {"rows": "1"}, "whole numbers"),
        (OURS | {"format_version": 3}, "format_version"),
        ([[2, 0], [0, 2]], "`parse`"),
        ('{"rows": 1,\n"cols"', "line 2"),
    ],
)
def test_from_json_refuses_what_is_not_our_own_form(given, cause):
    with pytest.raises(s.InputError, match=cause):
        s.Puzzle.from_json(given)


def test_from_json_and_parse_agree_on_our_own_form():
    labelled = OURS | {"title": "T", "author": "A", "id": 7}
    for given in (OURS, labelled, *(random_puzzle(seed).to_json() | {"grade": "easy"} for seed in range(60))):
        assert s.Puzzle.from_json(given).to_json() == s.parse(given).to_json()


@pytest.mark.parametrize("clues", [[(0, 0)], [(0, 0, 2, 2)], [7], 7, None, [(0, 0, "2")], [(0.5, 0, 2)], "2 ."])
def test_bad_clues_get_an_error_of_ours(clues):
    with pytest.raises(s.InputError):
        s.Puzzle(1, 2, clues)


@pytest.mark.parametrize("holes", [7, [7], [(0,)], [(0, 1, 2)], [("0", 1)]])
def test_bad_holes_get_an_error_of_ours(holes):
    with pytest.raises(s.InputError):
        s.Puzzle(1, 2, [(0, 0, 1)], holes)


def test_no_holes_may_be_none():
    assert s.Puzzle(1, 2, [(0, 0, 2)], holes=None) == s.parse("2 .")


def test_numpy_integers_are_integers():
    puzzle = s.Puzzle(np.int64(1), np.uint8(3), np.array([[0, 0, 2]]), np.array([[0, 2]]), id=np.int32(5))
    assert puzzle == s.parse("2 . #") and json.loads(json.dumps(puzzle.to_json()))["id"] == 5
    assert s.parse(np.array([[2, 0], [2, 0]])) == s.parse("2 .\n2 .")
    assert s.check(puzzle, np.array([[0, 0, 1, 2]]))
    assert s.solve(puzzle, max_solutions=np.int64(1), memory=np.int64(500)).status == "solved"
    assert next(s.generate(np.int64(4), np.int64(5), seed=np.int64(1))) == next(s.generate(4, 5, seed=1))


@pytest.mark.exhaustive
def test_a_type_checker_finds_a_misspelt_status_grade_or_cause(tmp_path):
    tests = [
        ("result.status", "unique", "uniqe", "s.Status.UNIQUE"),
        ("result.cause", "timeout", "timeot", "s.Cause.TIMEOUT"),
        ("rating.grade", "hard", "hrad", "s.Grade.HARD"),
        ("s.explain(result.puzzle).grade", "easy", "eazy", "s.Grade.EASY"),
    ]
    lines = ["import shikaku_sat as s", 'result, rating = s.solve(s.parse("1")), s.rate(s.parse("1"))']
    lines += [f"print({what} == {right!r}, {what} is {member})" for what, right, _, member in tests]
    lines += [f"print({what} == {wrong!r})" for what, _, wrong, _ in tests]
    (program := tmp_path / "game.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", tmp_path / "cache", program]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert [int(line.split(":")[1]) for line in said.splitlines() if ": error:" in line] == [7, 8, 9, 10], said
