"""A text has one plain reading. Another is taken only with a note, and never because it hides a mistake."""

import json
import re

import pytest
from samples import GRID, PUZZLE
from support import no_warning, run

import shikaku_sat as s
from shikaku_sat.formats.reading import ReadOptions, read_text

FORGOTTEN_CLUE = ",,,\n2,,2,\n4,,,\n"
# Each is a board that cannot be right, with the words that name its other reading, and the puzzle as it stands.
TWO_READINGS = {
    FORGOTTEN_CLUE: ("as 2x4", ". . . .\n2 . 2 .\n4 . . ."),
    "2,,\n2,,\n": ("as 2x2", "2 . .\n2 . ."),
    "2 . -\n2 . -\n": ("each - as a hole", "2 . .\n2 . ."),
    "2 3\n2 0 -\n0 3 0\n": ("each - as a hole", "2 . .\n. 3 ."),
    "2,.,\n3,.,.\n1,,\n": ("each empty field as a hole", "2 . .\n3 . .\n1 . ."),
    "2 2\n. .\n2 .\n": ("a size or a row", "# 3x2\n2 2\n. .\n2 ."),
    "2,\n,2\n2,\n": ("a size or a row", "# 3x2\n2 .\n. 2\n2 ."),
    "3 3\n0 0 3\n1 1 3\n2 2 3\n": ("list of triples", "3 3\n0 0 3\n1 1 3\n2 2 3\n"),
}
# Each is no board as it stands, with the one puzzle that it can be, and words of the note.
NOTED = {
    "2 4\n4 0 0\n4 1 3\n": ("4 . . .\n. . . 4", 'as area,row,col; to say so, set the layout to "area,row,col"'),
    "2 4\n1 4 4\n2 1 4\n": (". . . 4\n4 . . .", "as row,col,area from 1"),
    "2 4\n2 0 4\n3 1 4\n": (". . 4 .\n. . . 4", "as col,row,area"),
    "* 12* * * * 2\n* * * * * * *\n": (". 12 . . . . 2\n. . . . . . .", "two characters for each cell"),
    "2x2\n2,,\n,2,\n": ("2 .\n. 2", "as 2x2"),
    "shikaku/1/256/%2B100zzzzzzzzzzzzu": ("256\n" + ".\n" * 255, "% signs as escapes"),
    '{"size": 1, "clues": [{"r": 0, "c": 0, "v": 1, "rule": "odd"}]}': ("1", '"rule" on its clues is passed over'),
}


@pytest.mark.parametrize("text", TWO_READINGS)
def test_the_clue_sum_refuses_but_never_chooses(text):
    other, as_it_stands = TWO_READINGS[text]
    with pytest.raises(s.InputError, match=other):
        s.parse(text)
    with no_warning():
        assert s.parse(text, format="grid") == s.parse(as_it_stands, format="grid")


@pytest.mark.parametrize("text", NOTED, ids=lambda text: repr(text[:30]))
def test_the_only_board_is_taken_with_a_note_that_strict_reading_refuses(text):
    grid, note = NOTED[text]
    with pytest.warns(s.InputWarning, match=re.escape(note)) as warned:
        assert s.parse(text) == s.parse(grid, format="grid", strict=True)
    assert len(warned) == 1
    with pytest.raises(s.InputError, match=f"strict reading refuses.*{re.escape(note)}"):
        s.parse(text, strict=True)


@pytest.mark.parametrize("between", ["\n", "# the middle\n", "// the middle\n"])
def test_a_gap_starts_a_new_puzzle_unless_a_size_says_otherwise(between):
    assert list(read_text(GRID + between + GRID, ReadOptions(strict=True))) == [PUZZLE] * 2
    text = f". 6 . 3\n{between}. . . .\n3 . . .\n"
    with pytest.raises(s.InputError, match=r"lines 1 to 4.*before line 3.*put 3x4 above it"):
        s.parse(text)
    assert s.parse(f"3x4\n{text}", strict=True) == PUZZLE
    assert [each.rows for each in read_text(text, ReadOptions("grid"))] == [1, 2]


def test_a_lone_clue_in_the_first_row_is_no_size():
    puzzle = s.parse("4,,,\n,,,\n,7,,\n")
    assert puzzle.rows == 3 and re.search("add up to 11 .* 12 cells", s.solve(puzzle).reason)


@pytest.mark.parametrize("text", ["3 3 3\n0 0 3\n2 1 2\n1 2 4\n", "3 3\n0 0 3\n2 1 2\n1 2 3\n1 1 1\n"])
def test_triples_on_a_square_get_the_plain_reading_however_they_are_sorted(text):
    assert (2, 1, 2) in s.parse(text, strict=True).clues and (1, 2, 2) in s.parse(text, layout="x,y,area").clues


def test_a_list_that_is_one_slip_from_a_board_is_not_read_in_another_order():
    with pytest.raises(s.InputError, match=r'line 3 is off the board of 4 rows.*set the layout to "col,row,area"'):
        s.parse("4 5\n0 0 4\n4 1 12\n3 3 4\n")


def test_a_list_that_only_another_layout_can_solve_is_refused():
    text = "4 4\n1 1 4\n2 1 4\n3 1 8\n"
    with pytest.raises(s.InputError, match=r'no solution.*"row,col,area from 1".*"row,col,area"'):
        s.parse(text)
    assert s.solve(s.parse(text, layout="row,col,area")).status == "unsolvable"
    assert s.solve(s.parse(text, layout="from 1")).solutions


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("3 4\n1 0 6\n3 0 3\n0 2 3\n", "X, Y, Area"),
        ("3 4\n6 1 2\n3 1 4\n3 3 1\n", "area row col from 1"),
        ("3,4\ny,x,value\n1,2,6\n1,4,3\n3,1,3\n", "from 1"),
        ("3,4\nx,y,area\n1,0,6\n3,0,3\n0,2,3\n", "row,col,area"),
        ("3,4,,,\nName,Area,Row,Column,\nA,6,0,1,\nB,3,0,3,\nC,3,2,0,\n", None),
        ("3 4\n# x y area from 1\n2 1 6\n4 1 3\n1 3 3\n", None),
        ('{"rows": 3, "cols": 4, "clues": [[1, 0, 6], [3, 0, 3], [0, 2, 3]]}', "x,y,area"),
        (GRID, "x,y,area"),
        (s.convert(PUZZLE, "json"), "x,y,area from 1"),
    ],
)
def test_a_heading_or_the_layout_says_what_the_numbers_are(text, layout):
    assert s.parse(text, layout=layout, strict=True) == PUZZLE


@pytest.mark.parametrize(
    "text", ["0 0 2\n1 1 2", "[[0, 0, 2], [1, 1, 2]]", "clues = [(0, 0, 2), (1, 1, 2)]", "0,0,2;1,1,2"]
)
def test_a_list_with_no_size_is_a_square(text):
    assert s.parse(text, layout="row,col,area") == s.parse("2 .\n. 2")


@pytest.mark.parametrize(
    ("layout", "why"), [("row,colum,area", "did you mean column"), ("row,area", "name col once"), ("x,x,area", "row")]
)
def test_a_wrong_layout_is_refused_whatever_the_text(layout, why):
    with pytest.raises(s.UsageError, match=why):
        s.parse(GRID, layout=layout)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("hole", "holes"), ("hoels", "holes"), ("clue", "clues"), ("row", "rows"), ("shap", "shape"), ("aera", "area")],
)
def test_a_near_miss_of_a_key_is_refused(typed, meant):
    text = s.convert(s.parse("2w . #"), "json")
    with pytest.raises(s.InputError, match=f'"{typed}".*did you mean "{meant}"'):
        s.parse(text.replace(f'"{meant}"', f'"{typed}"'))


def test_other_programs_keys_are_passed_over_and_letter_case_is_no_matter():
    theirs = {"game": "shikaku", "roles": [1], "time": 3, "row": 1, "level": 2, "colors": ["red"], "side": "left"}
    assert s.parse(PUZZLE.to_json() | theirs, strict=True) == PUZZLE
    shaped = s.parse("2w . #")
    assert s.parse(re.sub(r'"\w+":', lambda key: key[0].title(), s.convert(shaped, "json")), strict=True) == shaped


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("https://puzz.link/p?shikaku/v:/4/3/g6g3j3i", "v:/"),
        ("https://puzz.link/p?shikaku/v:no-corners/c/4/3/g6g3j3i", "v:no-corners/"),
        (f"v:\npzprv3\nshikaku\n3\n4\n{GRID}", "v:"),
        ("v:x/pzprv3/shikaku/3/4/" + GRID.replace("\n", "/"), "v:x/"),
        ("https://puzz.link/p?v%3A%2Fpzprv3%2Fshikaku%2F3%2F4%2F._6_._3%2F._._._.%2F3_._._.", "v%3A%2F"),
    ],
)
def test_a_variant_is_refused_with_the_way_to_remove_its_mark(text, mark):
    with pytest.raises(s.InputError, match=r"variant.*remove the 'v:"):
        s.parse(text)
    assert s.parse(text.replace(mark, "")) == PUZZLE


@pytest.mark.parametrize(
    "command",
    [
        "solve IN",
        *(
            pytest.param(each, marks=pytest.mark.exhaustive)
            for each in [
                "solve IN --timeout 60",
                "bench s.toml -o OUT",
                *(f"{name} IN" for name in ("count", "explain", "export", "convert", "repair", "survey")),
                "book IN -o OUT.pdf",
                "prove IN -o OUT",
                "bench IN -o OUT --backend dfs",
                "check IN IN",
                "verify OUT --puzzle IN",
                "generate --pattern IN",
                "generate --mask IN",
            ]
        ),
    ],
)
def test_every_command_that_reads_has_strict_and_layout(command, tmp_path):
    (tmp_path / "IN").write_text("2 4\n4 0 0\n4 1 3\n")
    (tmp_path / "s.toml").write_text('[[configuration]]\nbackend = "auto"\n[[instances]]\npaths = "IN"')
    refused = run(*command.split(), "--strict", cwd=tmp_path)
    assert refused.returncode == 2 and "give --layout area,row,col" in refused.stderr
    assert "strict" not in run(*command.split(), "--strict", "--layout", "area,row,col", cwd=tmp_path).stderr


@pytest.mark.parametrize("setting", [{"grid": "5x5"}, {"numbers": "1 1"}])
def test_a_setting_beside_a_puzzle_is_no_grid(setting):
    assert s.parse({"foo": [[2, 0]], "ui": setting}) == s.parse({"levels": [[[2, 0]]], "ui": setting}) == s.parse("2 .")


def test_a_collection_gives_each_puzzle_its_key_and_a_bare_list_its_square():
    collection = {"name": "Mine", "data": {key: {"problem": GRID} for key in ("a", "b")}}
    assert [(each, each.id) for each in read_text(json.dumps(collection))] == [(PUZZLE, "a"), (PUZZLE, "b")]
    assert s.parse([{"index": 0, "number": 2}, {"index": 3, "number": 2}]) == s.parse("2 .\n. 2")


def test_a_share_link_is_a_puzzle_unless_it_stands_below_a_grid():
    assert s.parse("#p=2x2:qwAh1") == s.parse("?w .\n# 1")
    assert next(read_text("2 .\nhttp://127.0.0.1:8000/#p=1x1:1")) == s.parse("2 .")


def test_a_no_break_space_in_a_study_is_named(tmp_path):
    (tmp_path / "s.toml").write_text("# a\u00a0comment\ntimeout\u00a0= 2\n", encoding="utf-8")
    with pytest.raises(s.InputError, match="line 2 has a no-break space"):
        s.run_study(tmp_path / "s.toml", tmp_path / "r")


def test_a_minizinc_array_that_may_be_triples_names_both_ways_out():
    with pytest.raises(s.InputError, match="write _ for its empty cells; for a list of clues, give size_x and size_y"):
        s.parse("given = [| 1, 1, 2 | 2, 2, 2 |];")
    assert s.parse("given = [| 2, _ | _, 2 |];") == s.parse("2 .\n. 2")


def test_a_column_of_two_1s_is_no_single_cell_under_its_size():
    assert s.parse("1\n1\n") == s.Puzzle(2, 1, [(0, 0, 1), (1, 0, 1)])
