import gzip
import json
import random
import subprocess
import warnings
from itertools import product

import pytest
from samples import GRID, LAYOUTS, MATRIX, NOTED, PUZZLE, REFUSALS, fuzzed
from support import exhaustive, program, quick_only, random_puzzle, run

import shikaku_sat as s
from shikaku_sat import Puzzle
from shikaku_sat.conformance.cases import with_random_shapes
from shikaku_sat.drawing import box
from shikaku_sat.drawing.colours import backgrounds
from shikaku_sat.formats import cells, lines, reading, registry
from shikaku_sat.formats.answers.reader import read_answers
from shikaku_sat.formats.grid import text as reader
from shikaku_sat.formats.reading import ReadOptions, read_text
from shikaku_sat.formats.registry import READERS, WRITERS
from shikaku_sat.puzzle.model import MAX_CELLS
from shikaku_sat.runtime import json_text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        assert s.parse(LAYOUTS[layout]) == PUZZLE
    assert len(warned) == (layout in NOTED)


@pytest.mark.parametrize("text", REFUSALS, ids=lambda text: repr(text[:30]))
def test_refusals_name_the_cause(text):
    with pytest.raises(s.InputError, match=REFUSALS[text]):
        s.parse(text)


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
@pytest.mark.parametrize(
    ("text", "puzzle"),
    [
        ("2 2\n. .\n", Puzzle(2, 2, [(0, 0, 2), (0, 1, 2)])),
        ("2 2\n2 .\n. 2\n", Puzzle(2, 2, [(0, 0, 2), (1, 1, 2)])),
        ("1\n2\n.\n", Puzzle(3, 1, [(0, 0, 1), (1, 0, 2)])),
        ("\t\n3\t2\n", Puzzle(2, 2, [(1, 0, 3), (1, 1, 2)])),
        ("1 1", Puzzle(1, 2, [(0, 0, 1), (0, 1, 1)])),
        ("2 x 2\nx x 2\n", Puzzle(2, 3, [(0, 0, 2), (0, 2, 2), (1, 2, 2)])),
        ("# a note\n# ? .\n2 . #\n", Puzzle(2, 3, [(0, 1, None), (1, 0, 2)], [(0, 0), (1, 2)])),
        ("# 2 .\n# . 2\n", Puzzle(2, 3, [(0, 1, 2), (1, 2, 2)], [(0, 0), (1, 0)])),
        ("3 .\n. 2\n", Puzzle(2, 2, [(0, 0, 3), (1, 1, 2)])),
        ("2.\n.2\n", Puzzle(2, 2, [(0, 0, 2), (1, 1, 2)])),
        ("2:2b2", Puzzle(2, 2, [(0, 0, 2), (1, 1, 2)])),
        ("https://example.org/js/rect.html#2:2b2", Puzzle(2, 2, [(0, 0, 2), (1, 1, 2)])),
        ("2b2\n", Puzzle(2, 2, [(0, 0, 2), (1, 1, 2)])),
        ("2 4\n0 0 4\n1 3 3", Puzzle(2, 4, [(0, 0, 4), (1, 3, 3)])),
        ("2 3\n0 0 3\n0 1 2", Puzzle(2, 3, [(0, 2, 3), (1, 1, 1), (1, 2, 2)])),
        ("2 0 -\n0 4 0\n", Puzzle(2, 3, [(0, 0, 2), (1, 1, 4)])),
        ("##\n* 12* * * * 2\n* * * * * * *\n##\n", Puzzle(2, 7, [(0, 1, 12), (0, 6, 2)])),
        (". 1010.\n" + ". . . .\n" * 4, Puzzle(5, 4, [(0, 1, 10), (0, 2, 10)])),
        (" .12 . . . . 2\n . . . . . . .\n", Puzzle(2, 7, [(0, 1, 12), (0, 6, 2)])),
    ],
)
def test_texts_that_look_like_something_else(text, puzzle):
    assert s.parse(text) == puzzle


def test_the_way_out_of_a_doubt_works():
    assert len(s.parse("0 1 6\n0 3 3\n2 0 3\n", format="grid").clues) == 6
    assert s.parse("2 2\n? .\n. ?\n", format="grid") == s.parse("3x2\n2 2\n? .\n. ?\n")


@pytest.mark.parametrize(
    ("body", "area"),
    [("-10", 16), ("+100", 256), ("=001", 4097), ("@001", 8193), ("%001", 8193), ("*0100", 12496), ("$00001", 77777)],
)
def test_wide_clues_in_links(body, area):
    puzzle = s.parse(f"shikaku/2/1/{body}g")
    assert puzzle.clues == ((0, 0, area),) and s.parse(s.convert(puzzle, "puzzlink")) == puzzle


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.exhaustive
def test_short_texts_are_not_taken_for_another_encoding(tmp_path, encoding, pack):
    for puzzle, empty in product(s.generate(3, 4, count=20, seed=1), ".·–"):
        text = "3×4\n" * (empty == "–") + s.convert(puzzle, "csv").replace(".", empty)
        (path := tmp_path / ("p" if pack is bytes else "p.gz")).write_bytes(pack(text.encode(encoding)))
        assert s.load(path) == [puzzle]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_encodings(tmp_path, encoding):
    (tmp_path / "p").write_text(f"Café puzzle\r\n{GRID}", encoding=encoding)
    assert s.load(tmp_path / "p") == [PUZZLE]


@pytest.mark.parametrize(
    "data",
    [GRID.encode("utf-16-le"), gzip.compress(GRID.encode()), bytes(range(256))],
    ids=["no byte order mark", "gzip", "binary"],  # gzip's bytes hold the time, and every worker needs the same ids
)
def test_bytes_that_are_no_text_are_refused(data, tmp_path):
    (tmp_path / "p").write_bytes(data)
    with pytest.raises(s.InputError, match=r"save it as UTF-8.*\.gz"):
        s.load(tmp_path / "p")


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
@pytest.mark.parametrize(
    "text",
    [
        LAYOUTS["triples"] * 2,
        "2\n" + LAYOUTS["triples"] + "\n" + LAYOUTS["triples, area first"],
        f"{GRID}\n{GRID}",
        f"3 4\n{GRID}3 4\n{GRID}",
        f"{GRID}---\n{GRID}",
        f"{GRID}\n---\n\n{GRID}",
        f"# first\n{GRID}# second\n{GRID}",
        f"#1\n{GRID}#2\n{GRID}",
        f"Puzzle 1\n{GRID}Puzzle 2\n{GRID}",
        s.convert(PUZZLE, "box") * 2,
        f"{MATRIX}\n{MATRIX}\n",
        f"##\n{GRID}##\n{GRID}##\n",
        f"1.\n{GRID}\n2.\n{GRID}",
        f"{GRID},,,\n{GRID}".replace(" ", ","),
        f"First one:\n```\n{GRID}```\nAnd the other:\n```\n{GRID}```\n",
        '["4x3:a6a3d3c", "shikaku/4/3/g6g3j3i"]',
        json.dumps({"puzzles": [{"cells": MATRIX}, {"url": "4x3:a6a3d3c"}]}),
        f"{[MATRIX] * 2}",
    ],
)
def test_several_puzzles_in_a_file(tmp_path, text):
    (path := tmp_path / "p").write_text(text)
    assert [(puzzle, puzzle.name) for puzzle in s.load(path)] == [(PUZZLE, str(path)), (PUZZLE, f"{path}#2")]


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
@pytest.mark.parametrize("form", quick_only(WRITERS, ("grid",)))
def test_what_is_written_reads_back(form):
    written = []
    for seed in range(1200):
        puzzle = (
            with_random_shapes(random_puzzle(seed, 4), seed) if seed % 5 == 0 else random_puzzle(seed, 3 + seed % 9)
        )
        try:
            text = s.convert(puzzle, form)
        except s.InputError as error:
            assert "cannot hold" in str(error) and (
                puzzle.holes or puzzle.shapes or any(c.area is None for c in puzzle.clues)
            )
            continue
        assert s.parse(text, strict=True) == s.parse(text, format=form, strict=True) == puzzle, text
        written.append(puzzle)
    assert len(written) > 400
    for start in range(0, 300, 3):
        assert (
            list(read_text(s.convert(written[start : start + 3], form), ReadOptions(strict=True)))
            == written[start : start + 3]
        )


@pytest.mark.parametrize("style", ["plain", "ascii", "colour"])
@pytest.mark.exhaustive
def test_a_drawn_solution_reads_back_as_puzzle_and_answer(style, tmp_path):
    for puzzle in (random_puzzle(seed, 8) for seed in range(300)):
        for solution in s.solve(puzzle).solutions:
            colours = backgrounds(puzzle, solution, [(0, 0)]) if style == "colour" else None
            text = box.draw(puzzle, solution, marked=[(0, 0)], backgrounds=colours, ascii_only=style == "ascii")
            (tmp_path / "p").write_text(text, encoding="utf-8")
            assert s.load(tmp_path / "p") == [puzzle], text
            assert sorted(read_answers(text, [puzzle])[0].rectangles) == sorted(solution)


def test_many_headed_grids_in_one_block_are_each_looked_at_only_a_few_times(monkeypatch):
    looks, tokens_of = [], reader.tokens_of
    monkeypatch.setattr(reader, "tokens_of", lambda *arguments: looks.append(1) or tokens_of(*arguments))
    assert list(read_text("1 1\n1\n" * 500)) == [s.parse("1")] * 500
    assert len(looks) < 10_000


@pytest.mark.parametrize("form", ["grid", "json", "tatham", "puzzlink", "pzprv3", "box"])
def test_too_many_puzzles_are_refused_unread(form, monkeypatch):
    monkeypatch.setattr(cells, "MAX_PUZZLES", 50)
    monkeypatch.setattr(reading, "MAX_PUZZLES", 50)
    assert list(read_text(s.convert([PUZZLE] * 50, form))) == [PUZZLE] * 50
    monkeypatch.setattr(Puzzle, "__init__", None)
    for text in (s.convert([PUZZLE] * 51, form), json.dumps([MATRIX] * 51), "1\n\n" * 51, "2b2\n" * 51):
        assert ["limit of 50 puzzles" in str(each) for each in read_text(text)] == [True]


@pytest.mark.parametrize("text", [str([[]] * 101), str({"a": [0] * 402}).replace("'", '"'), str([["x"]] * 101)])
def test_too_large_a_value_is_refused_unread(text, monkeypatch):
    monkeypatch.setattr(json_text, "MAX_BRACKETS", 100)
    monkeypatch.setattr(json_text, "MAX_COMMAS", 400)
    assert list(read_text(s.convert([PUZZLE] * 101, "json"))) == [PUZZLE] * 101
    monkeypatch.setattr(json, "loads", None)
    assert ["limit of 100 opening brackets and 400 commas" in str(each) for each in read_text(text)] == [True]


def test_the_largest_board_and_its_solution_are_within_the_limit_of_a_value():
    puzzle = Puzzle(20, 30, [(row, col, 1) for row in range(20) for col in range(30)])
    shaped = Puzzle(20, 30, puzzle.clues, shapes={clue[:2]: "square" for clue in puzzle.clues})
    for text in map(json.dumps, (shaped.to_json(), s.solve(puzzle).to_json())):
        growth = MAX_CELLS / len(puzzle.clues)
        assert (text.count("{") + text.count("[")) * growth < json_text.MAX_BRACKETS
        assert text.count(",") * growth < json_text.MAX_COMMAS


@pytest.mark.parametrize("row", ["." * 100, ". " * 100, ".," * 99 + "."])
def test_a_grid_is_refused_at_the_line_that_passes_the_limit(row, monkeypatch):
    monkeypatch.setattr(lines, "MAX_CELLS", 1_000)
    (error,) = read_text("Too large\n\n" + (row + "\n") * 500)
    assert str(error) == "line 23: the grid is over the limit of 1,000 cells"


def test_what_may_be_a_rule_is_warned_of_once(tmp_path):
    clue = {"row": 0, "col": 0, "area": 1, "id": 3, "fillColor": "red", "rule": "no corners"}
    (path := tmp_path / "p").write_text((json.dumps({"size": 1, "clues": [clue]}) + "\n") * 2)
    done = run("solve", path)
    assert done.returncode == 0 and done.stderr.count("\n") == 1 and f'warning: {path}: "rule" on' in done.stderr


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
def test_titles_authors_and_ids_survive():
    def labels(puzzle):
        return puzzle.title, puzzle.author, puzzle.id

    first = s.parse(json.dumps({"title": 'A "null", lazy é', "author": "Zoë", "id": 7, "grid": MATRIX}))
    assert labels(s.parse(s.convert(first, "json"))) == ('A "null", lazy é', "Zoë", 7)
    assert labels(s.parse(s.convert(first, "penpa"))) == ('A "null", lazy é', "Zoë", None)
    assert s.convert(first) == GRID
    assert labels(s.parse(f"Sunday best\nby A. Setter\n{GRID}")) == ("Sunday best", "A. Setter", None)
    assert labels(s.parse(LAYOUTS["Prolog facts"])) == (None, None, "q(1,2)")
    pack = {"title": "The pack", "author": "Zoë", "puzzles": [{"id": "a", "grid": MATRIX}]}
    assert labels(s.parse(json.dumps(pack))) == (None, "Zoë", "a")


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
@pytest.mark.parametrize("trials", [1_000, *exhaustive(10_000)])
def test_fuzzed_text_gives_only_puzzles_or_our_error(trials):
    read = 0
    for rng, text in fuzzed([*LAYOUTS.values(), *REFUSALS, *(s.convert(PUZZLE, form) for form in WRITERS)], trials):
        for form in (None, rng.choice(list(READERS))):
            readings = list(read_text(text, ReadOptions(form)))
            assert readings and all(isinstance(each, Puzzle | s.InputError) for each in readings)
            read += isinstance(readings[0], Puzzle)
        try:
            s.check(PUZZLE, text)
        except s.InputError as error:
            assert str(error)
    assert read > trials / 24


@pytest.mark.parametrize("size", ["7x7", "5x12", "19x8"])
def test_puzzles_from_tathams_generator_are_unique(size):
    ids = subprocess.check_output([program("sgt-rect"), "--generate", "5", f"{size}#1"], text=True).split()
    for puzzle in map(s.parse, ids):
        assert f"{puzzle.cols}x{puzzle.rows}" == size and s.solve(puzzle).status == "unique"
    assert s.convert(map(s.parse, ids), "tatham").split() == ids


@pytest.mark.parametrize("line", ['The "Big One"', '"The ""Big One""",,'])
def test_a_title_keeps_its_quotes(line):
    assert s.parse(f"{line}\n4,.,2\n.,.,.").title == 'The "Big One"'


def test_the_short_cut_past_the_other_formats_changes_no_detection():
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices("-0129.?*,;| \t\n", k=rng.randint(1, 12)))
        assert reading._PLAIN_GRID.fullmatch(text) and registry.detected(text, False) in (None, "triples")
        assert reading._detected(text, ReadOptions()) == registry.detected(text, False), text
