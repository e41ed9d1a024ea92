"""A reading that the clue sum or the answer chose is named, and strict reading never takes one."""

import json
from itertools import product
from random import Random

import pytest
from samples import GRID, PUZZLE
from support import no_warning, run

import shikaku_sat as s
from shikaku_sat.formats.reading import read_text

# Each with the puzzle that it is read as, and words of its warning.
GUESSES = {
    "2,,\n2,,\n": ("2 .\n2 .", "as 2x2, without the empty rows or columns"),
    "2 . -\n2 . -\n": ("2 . #\n2 . #", "each - as a hole"),
    '[[2, 0, "-"], [2, 0, "-"]]': ("2 . #\n2 . #", "each - as a hole"),
    "2 2\n2 .\n. 2\n": ("2 .\n. 2", "line 1 as its size"),
    "2 2\n. .\n2 .\n": ("# 3x2\n2 2\n. .\n2 .", "as it stands, rather than with line 1 as its size"),
    "4 . . .\n4 . . .\nfour . .\n": ("4 . . .\n4 . . .", "line 3 as words"),
    "four . . .\n4 . . .\n": ("4 . . .", "line 1 as words"),
    "# 2 .\n": ("# 1x3\n# 2 .", "line 1 as a row"),
    "+-------+---+\n| 4     | 2 |\n|       |   |\n+-------+---+": ("4 . 2\n. . .", "as 2x3"),
    "4 .\n\n. .\n": ("4 .\n. .", "lines 1 to 3 as one grid"),
    '{"puzzle": [[2, 2]], "board": [[2, 0]]}': ("2 .", 'from its "board"'),
    "2 4\n4 0 0\n4 1 3\n": ("4 . . .\n. . . 4", r"triples of \(area, row, column\) from 0"),
}
TWO_TALL, FLAT = "2 2\n. .", [[0, 0, 1, 2], [1, 0, 1, 2]]


@pytest.mark.parametrize("text", GUESSES)
def test_a_guess_is_named_and_strict_reading_refuses_it(text):
    grid, how = GUESSES[text]
    with pytest.warns(s.InputWarning, match=f"{how}.*--strict") as warned:
        assert s.parse(text) == s.parse(grid, strict=True)
    assert len(warned) == 1
    with pytest.raises(s.InputError, match=f"{how}.*strict"):
        s.parse(text, strict=True)


def test_grids_parted_only_by_comments_are_a_guess():
    text = f"# easy\n{GRID}# hard\n{GRID}"
    assert list(read_text(text)) == [PUZZLE] * 2
    assert all("below each comment" in str(each) for each in read_text(text, strict=True))


def test_an_answer_is_turned_only_with_a_warning(tmp_path):
    puzzle = s.parse(TWO_TALL)
    for job in (s.check, s.hint, lambda *given, **how: s.export(given[0], block=given[1], **how)):
        with pytest.warns(s.InputWarning, match=r"\[left, top, width, height\].*--strict") as warned:
            assert job(puzzle, FLAT)
        assert len(warned) == 1
    with no_warning():
        assert s.check(puzzle, FLAT, strict=True).rule == s.check(puzzle, "0 0 1 2\n1 0 1 2", strict=True).rule
        assert s.check(puzzle, FLAT, strict=True).rule == "two_clues" and s.hint(puzzle, FLAT, strict=True).mistakes
    with pytest.raises(s.InputError, match="wrong"):
        s.export(puzzle, block=FLAT, strict=True)
    (tmp_path / "p").write_text(TWO_TALL)
    guessed, strict = (run("check", tmp_path / "p", "-", *flag, stdin=str(FLAT)) for flag in ([], ["--strict"]))
    assert (guessed.returncode, guessed.stderr.count("--strict")) == (0, 1)
    assert (strict.returncode, strict.stderr) == (1, "")


def test_numbers_in_the_shape_of_the_board_are_rectangles_if_there_is_a_row_for_each_clue():
    puzzle, labels = s.parse("4 . . .\n4 . . ."), "[[1, 1, 1, 1], [2, 2, 2, 2]]"
    with no_warning():
        assert s.check(puzzle, "[[0, 0, 1, 4], [1, 0, 1, 4]]") and not s.check(puzzle, labels, strict=True)
    with pytest.warns(s.InputWarning, match="as labels"):
        assert s.check(puzzle, labels)


@pytest.mark.parametrize(
    "command",
    [
        "solve IN",
        "solve IN --timeout 60",
        "bench STUDY -o OUT",
        *(
            pytest.param(each, marks=pytest.mark.exhaustive)
            for each in [
                *(f"{name} IN" for name in ("count", "explain", "export", "convert", "repair", "survey")),
                *(f"{name} IN -o OUT.pdf" for name in ("prove", "book", "bench", "export")),
                "check IN IN",
                "verify OUT --puzzle IN",
                "generate --pattern IN",
                "generate --mask IN",
            ]
        ),
    ],
)
@pytest.mark.exhaustive
def test_every_command_that_reads_has_strict(command, tmp_path):
    (tmp_path / "IN").write_text("2,,\n2,,\n")
    (tmp_path / "s.toml").write_text('[[configuration]]\nbackend = "auto"\n[[instances]]\npaths = "IN"')
    words = command.replace("STUDY", "s.toml").split()
    assert run(*words, cwd=tmp_path).stderr.count("--strict") == 1
    done = run(*words, "--strict", cwd=tmp_path)
    assert done.returncode == 2 and "does not guess" in done.stderr


def listed(puzzle, order, first, rng):
    places = [{"row": row + first, "col": col + first, "area": area} for row, col, area in puzzle.clues]
    rng.shuffle(places)
    gap, end = rng.choice([" ", "  ", ",", ", ", "\t", ";"]), rng.choice(["\n", "\r\n", "\r", " \n"])
    return end.join(
        [f"{puzzle.rows}{gap}{puzzle.cols}", *(gap.join(str(each[key]) for key in order) for each in places)]
    )


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
@pytest.mark.exhaustive
def test_triples_in_each_order_are_the_puzzle_or_are_refused():
    orders = ("row", "col", "area"), ("col", "row", "area"), ("area", "row", "col")
    rng, read = Random(1), []
    for size, order, first in product([(7, 12), (20, 9), (25, 40)], orders, (0, 1)):
        for puzzle in s.generate(*size, count=4, seed=1):
            (found,) = read_text(listed(puzzle, order, first, rng))
            assert found == puzzle or "may be read as" in str(found)
            read.append(found == puzzle)
    assert sum(read) > 0.95 * len(read)


def test_the_plain_order_of_triples_is_strict_and_a_grid_stays_a_grid():
    with no_warning():
        assert s.parse("2 4\n0 0 4\n1 3 4") == s.parse("4 . . .\n. . . 4")
        assert s.parse("2 4\n0 0 4\n1 3 3", format="triples") == s.parse("4 . . .\n. . . 3")
        assert s.parse("0 0 2\n1 1 2", format="triples", strict=True) == s.parse("2 .\n. 2")
        assert list(read_text("2\n0,0,2;1,1,2;\n0,0,1", strict=True)) == [s.parse("2 .\n. 2"), s.parse("1")]
        assert s.parse("2 3\n0 0 3\n0 1 2") == s.parse(". . 3\n. 1 2")


def test_the_names_of_columns_are_obeyed():
    puzzle = s.parse(TWO_TALL)
    with no_warning():
        assert s.parse("2,2\ncol,row,area\n0,0,2\n1,0,2") == puzzle
        for strict in (False, True):
            assert s.check(puzzle, "x,y,width,height\n0,0,1,2\n1,0,1,2", strict=strict)
            assert not s.check(puzzle, "x,y,width,height\n0,0,2,1\n0,1,2,1", strict=strict)
            assert not s.check(puzzle, "top,left,height,width\n0,0,1,2\n1,0,1,2", strict=strict)


def test_triples_that_a_spreadsheet_padded_into_a_grid_name_the_way_out():
    padded = "2,4,\r\n0,0,4\r\n1,3,4\r\n"
    with pytest.warns(s.InputWarning, match="--format triples"):
        assert s.parse(padded).cols == 3
    assert s.parse(padded, format="triples") == s.parse("4 . . .\n. . . 4")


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
