import json
import pickle
from dataclasses import replace

import pytest
from support import PLUGINS, ROOT, TESTS, as_sets, brute_force, doc_blocks, random_puzzle

import shikaku_sat as s
from shikaku_sat.conformance.cases import with_random_shapes
from shikaku_sat.puzzle.identity import content_hash
from shikaku_sat.puzzle.model import shape_of

SHAPED = s.parse(". 4w . .\n. . 4w .\n?w . . .\n. . . 2t")
PLAIN = replace(SHAPED, shapes={})
PUZZLES = [with_random_shapes(random_puzzle(seed, 5), seed) for seed in range(250)]


def test_shapes_are_part_of_a_puzzle():
    assert SHAPED.shapes[2, 0] is s.Shape.WIDE and SHAPED.clues[2] == (2, 0, None)
    assert (
        SHAPED != PLAIN and pickle.loads(pickle.dumps(SHAPED)) == SHAPED and content_hash(SHAPED) != content_hash(PLAIN)
    )
    assert [s.solve(each).status for each in (SHAPED, PLAIN)] == ["unique", "multiple"]
    assert [json.loads(s.convert(each, "json"))["format_version"] for each in (SHAPED, PLAIN)] == [2, 1]
    assert s.load(TESTS / "frozen" / "puzzle-2.json") == [SHAPED]
    for shapes, why in (({(0, 0): "wide"}, "no clue there"), ({(0, 1): "round"}, "square, wide or tall")):
        with pytest.raises(s.InputError, match=why):
            replace(PLAIN, shapes=shapes)


@pytest.mark.parametrize("backend", ["auto", "glucose"])
@pytest.mark.parametrize("unknown", ["?", "?s"])
def test_a_clue_of_any_area_may_take_a_single_cell(unknown, backend):
    result = s.solve(s.parse(f"{unknown} 2 .\n3 . ."), backend=backend)
    assert result.status == "unique" and result.solutions[0][0] == (0, 0, 1, 1)


def test_the_checker_names_a_wrong_shape():
    rules = [s.check(SHAPED, each).rule for each in s.iter_solutions(PLAIN)]
    assert rules.count(None) == 1 and set(rules) == {None, "wrong_shape"}


@pytest.mark.parametrize("encoding", [None, "area", "placement"])
def test_auto_and_counts_against_the_brute_force(encoding):
    assert sum(brute_force(each) != brute_force(replace(each, shapes={})) for each in PUZZLES) > 40
    for puzzle in PUZZLES:
        solutions = brute_force(puzzle)
        assert as_sets(s.iter_solutions(puzzle, encoding=encoding)) == solutions
        assert s.count(puzzle).count == len(solutions)


def test_explanations_hints_and_repairs():
    for puzzle in PUZZLES:
        told = s.explain(puzzle)
        if told.status == "unique":
            assert {step.placed for step in told.steps} - {None} == set(told.solutions[0])
            assert s.hint(puzzle, told.solutions[0][:1]).mistake is None
        elif told.status == "multiple" and (repaired := s.repair(puzzle).puzzle):
            assert len(brute_force(repaired)) == 1 and sorted(repaired.shapes.values()) == sorted(
                puzzle.shapes.values()
            )
    assert "the square 2 at row 1, column 1 has no room" in s.explain(s.parse("2s .")).reason


@pytest.mark.parametrize("method", ["drat", "weights"])
def test_certificates_are_about_the_shapes(method, tmp_path):
    assert s.prove(SHAPED, tmp_path, method=method).verified and s.verify(tmp_path, puzzle=SHAPED).verified
    assert not s.verify(tmp_path, puzzle=PLAIN).verified
    if method == "weights":
        exec(doc_blocks(ROOT / "docs" / "certificates.md", "python")[-1], manual := {})
        assert manual["holds"](json.loads((tmp_path / "certificate.json").read_text()))
    for path in tmp_path.iterdir():
        path.write_text(path.read_text().replace('"wide"', "null").replace('"tall"', "null"))
    assert not s.verify(tmp_path).verified


def test_what_cannot_hold_shapes_says_so():
    for form in ("puzzlink", "penpa", "pzprv3", "tatham"):
        with pytest.raises(s.InputError, match="cannot hold shapes"):
            s.convert(SHAPED, form)
    for backend in ("auto", "glucose"):
        with pytest.raises(s.InputError, match="cannot hold shapes"):
            s.solve(SHAPED, backend=backend, encoding=f"{PLUGINS}/my_plugins.py:CONFLICTS")


def test_generated_shapes_are_the_solution_s():
    for puzzle in s.generate(7, 9, shapes=True, count=10, seed=1):
        (solution,) = s.solve(puzzle).solutions
        assert list(puzzle.shapes.values()) == [shape_of(*each[2:]) for each in solution]


def test_pictures_show_them():
    assert len({s.parse(f"?{letter}")._repr_svg_() for letter in ("", "s", "w", "t")}) == 4
