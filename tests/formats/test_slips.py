"""Lines that look like a title, a comment or a size, and that must not be dropped or obeyed in silence."""

import pytest
from support import no_warning

import shikaku_sat as s

GRID = ". 4 . 3\n. . 2 .\n3 . . .\n"
CLUES = "0,1,4\n0,3,3\n1,2,2\n2,0,3\n"
FOUR_SQUARES = "[[0,0,4],[0,2,4],[2,0,4],[2,2,4]]"
DOMINOES = "2 .\n. 2"

REFUSED = {
    # A row that starts with a hole, and has a slip in it.
    "#,3,\n,4,,\n#,#,2,": "line 1",
    "#,3,,,\n,4,,\n#,#,2,": "line 1",
    "# 3 . .\n. 4 . .\n# # 2": "line 3",
    "# 3 . ,\n. 4 . .\n# # 2 .": "line 1",
    "# 3..\n.4..\n##2.": "line 1",
    "% . . . .\n. . . . 5": "line 1",
    # A mistyped clue in a list.
    "row,col,area\n0,0,4\nl0,2,5": "line 3",
    "2 2\n0 0 2\n1 0 2\n0 1 5\nO1 1 5": "line 5",
    "3,4\n" + CLUES + "n/a,0,6": "line 6",
    "3,4\n" + CLUES + "about 0,0,6": "line 6",
    "3,4\n" + CLUES + "#DIV/0!,0,6": "line 6",
    "3,4\n" + CLUES + "1,1,NaN": "line 6",
    "3,4\n" + CLUES + "1,1,?": "line 6",
    "id,row,col,area\n1,0,0,2\n1,0,2": "line 3",
    "row,col,area\n0,0,4,1,0,2": "line 2",
    "row,col,area\n0,0,2\n2,0,2": "line 3",
    # A size that is given only in part, or further out.
    f'{{"rows": 5, "clues": {FOUR_SQUARES}}}': "the size says 5, but the board is 4x4",
    '{"size": 4, "grid": [[4,0,0,0], [0,4,0,0], [0,0,4,0]]}': "the size says 4x4, but the board is 3x4",
    '{"rows": 3, "grid": [[2,0], [0,2]]}': "the size says 3",
    '{"rows": 3, "cols": 2, "puzzle": {"grid": [[2,0], [0,2]]}}': "the size says 3x2",
    # A mistake in the puzzle is no reason to take another matrix.
    '{"puzzle": [[2,0], [0,2,0]], "board": [[2,2], [0,0]]}': "exactly one matrix",
    '{"a": {"grid": [[1]]}, "b": {"grd": [[1]]}}': "holds 2 puzzles",
}
READ = {
    "Size: 2x8\nrow,col,area\n0,0,8\n1,3,8": "8 . . . . . . .\n. . . 8 . . . .",
    "width,height\n4,2\n0,1,4\n1,1,4": ". 4 . .\n. 4 . .",
    "3x4\n| row | col | area |\n|---|---|---|\n|0|1|4|\n|0|3|3|\n|1|2|2|\n|2|0|3|": GRID,
    "Shikaku 3 x 4\n" + GRID: GRID,
    "# row and column headers removed\n" + DOMINOES: DOMINOES,
    "Row by col puzzle\n" + DOMINOES: DOMINOES,
    "# 2024-05-01\n# -----\n# 12\n" + GRID: GRID,
    "2W .\n?W .": "2w .\n?w .",
    '{"puzzle": [[2, 0]], "board": [[0, 0]]}': "2 .",
    '{"width": 800, "height": 600, "puzzle": {"grid": [[2, 0]]}}': "2 .",
}
ROWS = "0,0,1,2\n1,0,1,2"


@pytest.mark.parametrize("text", REFUSED)
def test_a_puzzle_with_a_slip_is_refused_at_its_place(text):
    with pytest.raises(s.InputError, match=REFUSED[text]):
        s.parse(text)


@pytest.mark.parametrize("text", READ)
def test_what_only_looks_like_a_slip_is_read(text):
    with no_warning():
        assert s.parse(text) == s.parse(READ[text])


def test_a_layout_makes_a_list_of_lines_with_a_slip_but_not_of_a_matrix_called_grid():
    with pytest.raises(s.InputError, match="line 4"):
        s.parse("3 3\n0 0 3\n1 0 3\n2 0 ?", layout="row,col,area")
    assert s.parse({"grid": [[3, 0, 0], [3, 0, 0], [0, 0, 3]]}, layout="x,y,area") == s.parse("3 . .\n3 . .\n. . 3")


def test_a_short_file_in_utf_8_is_not_taken_for_another_encoding(tmp_path):
    (tmp_path / "a.txt").write_text("3\N{MULTIPLICATION SIGN}4\n" + GRID, encoding="utf-8")
    assert s.load(tmp_path / "a.txt") == [s.parse(GRID)]


@pytest.mark.parametrize("first", ["0,0", "O,O,l,2"])
def test_a_broken_rectangle_above_a_table_is_not_dropped(first):
    with pytest.raises(s.InputError, match="line 1"):
        s.check(s.parse(DOMINOES), f"{first}\n{ROWS}")


def test_labels_after_a_table_with_a_heading_are_judged_too():
    assert not s.check(s.parse(DOMINOES), f"top,left,height,width\n{ROWS}\n\nAB\nBA")


@pytest.mark.parametrize(
    ("answer", "layout"),
    [
        ("2 2\n2\n" + ROWS, None),
        ("(0, 0, 1, 2)\n(1, 0, 1, 2)", None),
        ('["AA", "BB"]', None),
        ("a,0,0,1,2\nb,1,0,1,2", "name,top,left,height,width"),
        ("top,left,bottom,right exclusive\n0,0,1,2\n1,0,2,2", "from 0"),
    ],
)
def test_a_right_answer_is_right_however_it_is_dressed(answer, layout):
    assert s.check(s.parse(DOMINOES), answer, answer_layout=layout)


def test_a_layout_makes_a_table_of_numbers_that_have_the_shape_of_the_board():
    verdict = s.check(s.parse(GRID), "0,0,2,2\n0,2,2,1\n0,3,3,1", answer_layout="top,left,height,width")
    assert "row 3" in str(verdict)


def test_numbered_rows_get_a_warning_with_their_layout():
    with pytest.warns(s.InputWarning, match="name,top,left,height,width"):
        assert not s.check(s.parse(DOMINOES), "1,0,0,1,2\n2,1,0,1,2")
