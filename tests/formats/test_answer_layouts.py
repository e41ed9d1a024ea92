import json
import re

import pytest
from samples import PUZZLE
from support import no_warning, run

import shikaku_sat as s

RIGHT = {
    json.dumps(
        [dict(zip(("y", "x", "height", "width"), each, strict=True)) for each in s.solve(PUZZLE).solutions[0]]
    ): None,
    json.dumps({"data": {"a": {"problem": "", "solution": "3 4\n1 1 1 2\n1 1 1 2\n3 3 3 2"}}}): None,
    "http://127.0.0.1:8000/#p=3x4:A6A3D3C&r=0.0.2.3_0.3.3.1_2.0.1.3": None,
    "[[0, 0, 2, 3], [0, 3, 3, 1], [2, 0, 1, 3]]": "[top, left, height, width]",
    "[[0, 0, 2, 1], [3, 0, 3, 2], [0, 2, 2, 2]]": "[left, top, right, bottom]",
    "[(0, 0, 3, 2), (3, 0, 1, 3), (0, 2, 3, 1)]": "[left, top, width, height]",
    "0,0,2,3\n0,3,3,4\n2,0,3,3": "[top, left, bottom, right] with exclusive ends",
    "1 1 2 3 1 2 6\n1 4 3 4 1 4 3\n3 1 3 3 3 1 3\n----------\n==========\n": "[top, left, bottom, right] from 1",
    "https://puzz.link/p?type=player&pzprv3/shikaku/3/4/._6_._3/._._._./3_._._./"
    "0_0_1/0_0_1/0_0_1/0_0_0_0/1_1_1_0/": None,
}


@pytest.mark.parametrize("answer", RIGHT)
def test_a_right_answer_is_accepted_and_its_reading_named(answer):
    is_guess = RIGHT[answer] not in (None, "[top, left, height, width]")
    with pytest.warns(s.InputWarning, match=re.escape(RIGHT[answer]) + ".*--strict") if is_guess else no_warning():
        verdict = s.check(PUZZLE, answer)
    assert (verdict.valid, verdict.reading) == (True, RIGHT[answer])
    assert s.check(PUZZLE, answer, strict=True).valid is not is_guess


@pytest.mark.parametrize(
    "labels",
    ["[[0 0 0 1]\n [0 0 0 1]\n [2 2 2 1]]", "[[0,0,0,1], [0,0,0,1], [2,2,2,1]]", "```\n0 0 0 1\n0 0 0 1\n2 2 2 1\n```"],
)
def test_labels_that_could_be_a_rectangle_for_each_clue(labels):
    with pytest.warns(s.InputWarning, match="as labels"):
        assert s.check(PUZZLE, labels)


def test_a_wrong_answer_says_which_reading_was_judged(tmp_path):
    assert "[top, left, height, width]" in s.check(PUZZLE, "[[0, 0, 9, 9]]").reason
    (puzzle := tmp_path / "p").write_text(s.convert(PUZZLE))
    done = run("check", puzzle, "-", stdin="[[0, 0, 2, 1], [3, 0, 3, 2]]")
    assert done.returncode == 1 and "gap" in done.stdout and "as [left, top, right, bottom]" in done.stdout


def test_rectangles_with_names_have_one_reading():
    transposed = [s.Rectangle(0, 0, 3, 2), s.Rectangle(3, 0, 1, 3), s.Rectangle(0, 2, 3, 1)]
    assert not s.check(PUZZLE, transposed) and not s.check(PUZZLE, json.dumps([each._asdict() for each in transposed]))
    assert not s.check(PUZZLE, [transposed[0], *map(tuple, transposed[1:])])
