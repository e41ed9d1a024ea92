"""An answer is judged in one layout alone."""

import json
import re

import pytest
from samples import PUZZLE
from support import no_warning, run

import shikaku_sat as s

TABLE = "0,0,2,3\n0,3,3,1\n2,0,1,3\n"
PLAINLY_RIGHT = [
    json.dumps([dict(zip(("y", "x", "Height", "Width"), each, strict=True)) for each in s.solve(PUZZLE).solutions[0]]),
    json.dumps({"data": {"a": {"problem": "", "solution": "3 4\n1 1 1 2\n1 1 1 2\n3 3 3 2"}}}),
    "http://127.0.0.1:8000/#p=3x4:A6A3D3C&r=0.0.2.3_0.3.3.1_2.0.1.3",
    "https://puzz.link/p?type=player&pzprv3/shikaku/3/4/._6_._3/._._._./3_._._./0_0_1/0_0_1/0_0_1/0_0_0_0/1_1_1_0/",
    "[[0, 0, 2, 3], [0, 3, 3, 1], [2, 0, 1, 3]]",
    TABLE,
    f"My answer\n\n{TABLE}Thank you\n",
    TABLE.replace("\n", ",\r\r\n"),
    TABLE.replace("\n", "\n\n"),
    "top,left,height,width\n\n" + TABLE.replace("\n", "\n,,,\n"),
    "Answer;;;;\r\nX;Y;Width;Height;Area\r\n0;0;3;2;6\r\n3;0;1;3;3\r\n0;2;3;1;3\r\n",
    ",top,left,height,width\n0,0,0,2,3\n1,0,3,3,1\n2,2,0,1,3\n",
    '"name","top","left","height","width"\n"A",0,0,2,3\n"B",0,3,3,1\n"C",2.0,0,1,3\n',
    "# x y width height\n0 0 3 2\n3 0 1 3\n0 2 3 1\n",
    "A 0 0 2 3\nB 0 3 3 1\nC 2 0 1 3\n",
    # Labels, although there is a row of four numbers for each clue.
    "[[0 0 0 1]\n [0 0 0 1]\n [2 2 2 1]]",
    "```\n0 0 0 1\n0 0 0 1\n2 2 2 1\n```",
    ",,,,\n,a,a,a,b\n,a,a,a,b\n,c,c,c,b\n",
    "Solution\n3 4\nx x x y\nx x x y\nr r r y\n",
]
IN_ANOTHER_LAYOUT = {
    "[[0, 0, 2, 1], [3, 0, 3, 2], [0, 2, 2, 2]]": "left,top,right,bottom",
    "[(0, 0, 3, 2), (3, 0, 1, 3), (0, 2, 3, 1)]": "left,top,width,height",
    "0,0,2,3\n0,3,3,4\n2,0,3,3": "top,left,bottom,right exclusive",
    "1 1 2 3 1 2 6\n1 4 3 4 1 4 3\n3 1 3 3 3 1 3\n----------\n==========\n": "top,left,bottom,right from 1",
    "top,left,height,width\n1,1,2,3\n1,4,3,1\n3,1,1,3": "top,left,height,width from 1",
}
TWO_TALL, MIRRORED = s.parse("2 2\n. ."), [[0, 0, 1, 2], [1, 0, 1, 2]]


@pytest.mark.parametrize("answer", PLAINLY_RIGHT, ids=lambda text: repr(text[:40]))
def test_a_right_answer_as_people_save_it(answer):
    with no_warning():
        assert s.check(PUZZLE, answer)


@pytest.mark.parametrize(("answer", "layout"), IN_ANOTHER_LAYOUT.items())
def test_an_answer_in_another_layout_is_wrong_until_that_is_named(answer, layout):
    with pytest.warns(s.InputWarning, match=f'set the answer layout to "{layout}"'):
        verdict = s.check(PUZZLE, answer)
    assert not verdict and not re.search("layout|top,left", verdict.reason)
    with no_warning():
        assert not s.check(PUZZLE, answer, strict=True)
        verdict = s.check(PUZZLE, answer, answer_layout=layout)
    assert (verdict.valid, verdict.reading) == (True, layout)


def test_every_function_that_reads_an_answer_has_the_layout():
    with pytest.warns(s.InputWarning, match="left,top,width,height"):
        mistakes = s.hint(TWO_TALL, MIRRORED).mistakes
    assert mistakes and not any("layout" in each.reason or "top,left" in each.reason for each in mistakes)
    assert "complete and right" in s.hint(TWO_TALL, MIRRORED, answer_layout="x,y,w,h").reason
    for block in (
        lambda **how: s.export(TWO_TALL, block=MIRRORED, **how),
        lambda **how: s.encode(TWO_TALL).block(MIRRORED, **how),
    ):
        with pytest.raises(s.InputError, match="would be right as left,top,width,height"):
            block()
        assert block(answer_layout="x,y,w,h")


@pytest.mark.parametrize(
    ("command", "code"), [("check p -", 1), ("explain p --hint --answer -", 1), ("export p --block -", 2)]
)
def test_every_command_that_reads_an_answer_has_the_layout(command, code, tmp_path):
    (tmp_path / "p").write_text(s.convert(TWO_TALL))
    plain = run(*command.split(), stdin=str(MIRRORED), cwd=tmp_path)
    assert (plain.returncode, plain.stderr.count("--answer-layout left,top,width,height")) == (code, 1)
    named = run(*command.split(), "--answer-layout", "x,y,width,height", stdin=str(MIRRORED), cwd=tmp_path)
    assert (named.returncode, named.stderr) == (0, "")


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (f"top,left,height,width\nzero,0,2,2\n{TABLE}", "line 2: its top should be a whole number, not 'zero'"),
        (f"zero,0,2,2\n{TABLE}", "line 1: its top"),
        (f"{TABLE}0,0,two,2\n", "line 4: its height"),
        ("0,0,2,3\n0,3,31\n2,0,1,3\n", "line 2: it has 3 fields"),
        (f"x,y,widht,height\n{TABLE}", "line 1: this heading should name width or right"),
        (f"x1,y1,x2,y2\n{TABLE}", "line 1: this heading does not say"),
        ("1 1 1\n1 1 1 2\n1 1 1 2\n3 3 3 2\n", "cells|fields"),
    ],
)
def test_no_line_of_a_table_is_dropped(answer, why):
    with pytest.raises(s.InputError, match=why):
        s.check(PUZZLE, answer)


def test_two_whole_tables_are_two_answers(tmp_path):
    (tmp_path / "p").write_text(s.convert(PUZZLE))
    done = run("check", tmp_path / "p", "-", stdin=f"top,left,height,width\n{TABLE}\n{TABLE.replace('1,3', '1,2')}")
    assert (done.returncode, re.findall(r": (right|wrong)", done.stdout)) == (1, ["right", "wrong"])


def test_a_table_in_the_shape_of_the_board_is_no_grid_of_labels():
    puzzle = s.parse("4 . . .\n4 . . .")
    with no_warning():
        assert s.check(puzzle, "[[0, 0, 1, 4], [1, 0, 1, 4]]") and s.check(puzzle, "[[1, 1, 1, 1], [2, 2, 2, 2]]")


def test_rectangles_with_names_have_one_reading():
    transposed = [s.Rectangle(0, 0, 3, 2), s.Rectangle(3, 0, 1, 3), s.Rectangle(0, 2, 3, 1)]
    for answer in (transposed, json.dumps([each._asdict() for each in transposed])):
        assert not s.check(PUZZLE, answer, answer_layout="x,y,width,height")


def test_a_solution_with_no_puzzle_may_not_overlap():
    rectangles = s.solve(PUZZLE).solutions[0].to_json()
    assert len(s.Solution.from_json(rectangles)) == 3
    with pytest.raises(s.InputError, match="row 2, columns 3-4 overlaps"):
        s.Solution.from_json([*rectangles, {"top": 1, "left": 2, "height": 1, "width": 2}])


def test_rectangles_on_a_board_that_is_four_wide_are_not_taken_for_labels():
    squares = s.parse("4 . 4 .\n. . . .")
    for answer in ("[[0,0,2,2],[0,2,2,2]]", "0 0 2 2\n0 2 2 2", [(0, 0, 2, 2), (0, 2, 2, 2)], "1 1 2 2\n1 1 2 2"):
        assert s.check(squares, answer)
    begun = [[1, 3, 2, 1], [1, 0, 2, 1], [1, 1, 1, 2]]
    assert not s.hint(s.parse("4 . . .\n2 2 . 2\n. 1 1 ."), begun).mistakes


def test_numbers_that_are_right_only_as_labels_but_could_be_rectangles_are_refused():
    strip = s.parse("2 . 1 1")
    with pytest.raises(s.InputError, match="may be rectangles or a grid of labels"):
        s.check(strip, "[[0,0,1,2]]")
    assert s.check(strip, "a a b c") and s.check(strip, [[5, 5, 6, 7]])
    assert not s.check(strip, [(0, 0, 1, 2)]) and not s.check(strip, [(5, 5, 6, 7)])


@pytest.mark.parametrize("kept", [slice(None), slice(4)])
def test_a_wrong_or_unfinished_answer_that_counts_from_1_gets_that_advice(kept):
    (puzzle,) = s.generate(7, 9, seed=1)
    *right, (top, left, height, width) = s.solve(puzzle).solutions[0]
    rectangles = [*right, (top, left, height + 1, width)][kept]
    with no_warning():
        assert not s.check(puzzle, "\n".join(f"{y},{x},{h},{w}" for y, x, h, w in rectangles))
    with pytest.warns(s.InputWarning, match="but would as top,left,height,width from 1"):
        assert not s.check(puzzle, "\n".join(f"{y + 1},{x + 1},{h},{w}" for y, x, h, w in rectangles))


def test_a_heading_does_not_say_whether_the_far_corner_is_inside():
    with pytest.warns(s.InputWarning, match="would be right as top,left,bottom,right exclusive"):
        assert not s.check(PUZZLE, "top,left,bottom,right\n0,0,2,3\n0,3,3,4\n2,0,3,3\n")


def test_several_answers_in_one_text_are_told_apart():
    with pytest.warns(s.InputWarning, match="6 rectangles for 3 clues; if it holds several answers"):
        assert not s.check(PUZZLE, TABLE + TABLE)
    assert s.check(PUZZLE, f"{TABLE}\n{TABLE.replace('1,3', '1,2')}").reason.startswith("in answer 2 of 2, ")
