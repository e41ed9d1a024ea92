import ast
import json
from collections import Counter
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from support import ROOT, SMALL, brute_force, doc_blocks, random_puzzle, run, trominoes

import shikaku_sat as s
from shikaku_sat.exchange.certificates import weights_check


@pytest.fixture(scope="module")
def manuals_checker():
    names = {}
    exec(doc_blocks(ROOT / "docs" / "certificates.md", "python")[0], names)
    return names["holds"]


def test_weights_are_found_and_both_checkers_agree_on_them(manuals_checker, tmp_path):
    proved, kept, path = Counter(), Counter(), tmp_path / "certificate.json"
    for seed in range(250):
        puzzle, rng = random_puzzle(seed, 5), Random(seed)
        made = s.prove(puzzle, tmp_path, method="weights")
        assert made.status == ["unsolvable", "unique", "multiple"][min(2, len(brute_force(puzzle)))]
        if made.verified:
            proved[made.status, bool(puzzle.holes), any(clue.area is None for clue in puzzle.clues)] += 1
            stored = json.loads(path.read_text())
            assert manuals_checker(stored) and s.verify(tmp_path).weights == stored["weights"] == made.weights
            for row in stored["weights"]:
                row[rng.randrange(puzzle.cols)] += rng.randint(-3, 3)
            path.write_text(json.dumps(stored))
            kept[still := manuals_checker(stored)] += 1
            assert s.verify(tmp_path).verified == still
    assert len(proved) == 8 and proved.total() > 150 and min(kept[True], kept[False]) > 20


def test_the_checker_refuses_a_solution_that_is_none():
    clues, weights = [(0, 0, 2), (1, 1, 2)], [[0, 0], [0, 0]]
    assert "each cell once" in weights_check.fault_in_weights(clues, {}, (), weights, [(0, 0, 1, 2), (0, 1, 2, 1)])
    assert "may take" in weights_check.fault_in_weights(clues, {}, (), weights, [(0, 0, 2, 2)])
    assert "strictly" in weights_check.fault_in_weights(clues, {}, (), weights, [(0, 0, 1, 2), (1, 0, 1, 2)])


def test_the_checker_imports_nothing_of_ours():
    tree = ast.parse(Path(weights_check.__file__).read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {node.module for node in imports} == {"collections.abc", "itertools"}


@pytest.mark.parametrize(("text", "weight"), [("3 . .\n. 2 #", None), ("3 . .\n. 2 .", 1), ("4 . ?\n. 2 .", -1)])
def test_a_wrong_sum_needs_only_one_weight(text, weight, tmp_path):
    made = s.prove(s.parse(text), tmp_path, method="weights")
    assert made.verified and (made.weights == [[weight] * 3] * 2) == (weight is not None)


@pytest.mark.exhaustive
def test_a_colouring_argument_looks_like_one(tmp_path):
    picture = tmp_path / "weights.svg"
    done = run(
        "prove", "-", "-o", tmp_path, "--method", "weights", "--picture", picture, stdin=s.convert(trominoes(14))
    )
    assert done.returncode == 0
    weights = s.verify(tmp_path).weights
    on_diagonals = {
        ((row - col) % 3, weights[row][col]) for row in range(14) for col in range(14) if (row, col) != (6, 7)
    }
    assert len(on_diagonals) == 3 and {weight for _, weight in on_diagonals} == {-1, 0, 1}
    fills = Counter(path.get("fill") for path in ElementTree.parse(picture).findall("{*}path") if path.get("fill"))
    assert sorted(fills.values()) == [64, 66]


def test_a_question_mark_in_an_open_space_needs_few_of_its_rivals(tmp_path, monkeypatch):
    # All of them would be some 10,000,000 terms.
    monkeypatch.setattr("shikaku_sat.formula.terms.MAX_FORMULA_SIZE", 300_000)
    made = s.prove(s.Puzzle(24, 22, [(12, 10, None)]), tmp_path, method="weights")
    assert made.verified and sum(abs(weight) for row in made.weights for weight in row) <= 4


@pytest.mark.exhaustive
def test_no_weights_is_no_verdict(tmp_path):
    drafts = s.generate(9, 9, difficulty="expert", count=30, seed=1)
    puzzle = next(each for each in drafts if not s.prove(each, tmp_path / "tries", method="weights").verified)
    done = run("prove", "-", "-o", tmp_path / "out", "--method", "weights", stdin=s.convert(puzzle))
    assert done.returncode == 3 and "no weights" in done.stdout and "--method drat" in done.stdout
    assert not (tmp_path / "out").exists() and s.prove(puzzle, tmp_path / "out").verified


@pytest.mark.parametrize("weights", [None, [[0] * 5] * 4, [[0.5] * 5] * 5, [[True] * 5] * 5, [["1"] * 5] * 5])
def test_weights_must_be_a_grid_of_integers(weights, tmp_path):
    s.prove(*s.load(SMALL), tmp_path, method="weights")
    path = tmp_path / "certificate.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"weights": weights}))
    with pytest.raises(s.InputError, match='"weights"'):
        s.verify(tmp_path)


def test_weights_replace_an_earlier_certificate_whole(tmp_path):
    s.prove(s.parse("3 ."), tmp_path)
    s.prove(*s.load(SMALL), tmp_path, method="weights")
    assert [path.name for path in tmp_path.iterdir()] == ["certificate.json"]
