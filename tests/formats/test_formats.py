import json
import subprocess
from random import Random

import pytest
from support import program, random_puzzle

import shikaku_sat as s
from shikaku_sat import Puzzle
from shikaku_sat.drawing.terminal import backgrounds
from shikaku_sat.formats import box
from shikaku_sat.formats.answers import read_answers
from shikaku_sat.formats.grid import block
from shikaku_sat.formats.registry import READERS, WRITERS, read_text

PUZZLE = Puzzle(3, 4, [(0, 1, 6), (0, 3, 3), (2, 0, 3)])
GRID = ". 6 . 3\n. . . .\n3 . . .\n"
MATRIX = [[0, 6, 0, 3], [0, 0, 0, 0], [3, 0, 0, 0]]
LAYOUTS = {
    **{f"empty as {mark}": GRID.replace(".", mark) for mark in ["-", "--", "_", "0", "*", "x", "X", "00"]},
    **{f"separated by {mark!r}": GRID.replace(" ", mark) for mark in ["\t", ",", ";", "|", ", ", " | ", "   ", ""]},
    **{f"blank fields by {mark!r}": GRID.replace(" ", mark).replace(".", "") for mark in ",;\t|"},
    **{
        f"header {size!r}": f"{size}\n{GRID}" for size in ["3 4", "4 3", "3\n4", "4\n3", "3x4", "4 x 3", "3,4", "3 4\n"]
    },
    **{
        f"title {title!r}": f"{title}\n{GRID}"
        for title in ["Puzzle 12", "My best one yet", "Level 3 - 5 x 5", "数字\n"]
    },
    "title and header": f"Sunday's puzzle\n\n3 4\n{GRID}",
    "header on unseparated": "3 4\n" + GRID.replace(" ", ""),
    "unseparated zeros": "0603\n0000\n3000",
    "unseparated dashes": "-6-3\n----\n3---",
    "underlined title": f"Shikaku\n-------\n{GRID}",
    "comments": "# by me, 2024\n#\n. 6 . 3\n# 1 2\n. . . .\n3 . . .\n\n# the end\n",
    "link in a comment": f"# https://puzz.link/p?shikaku/2/1/2g\n{GRID}",
    "one line": "0 6 0 3 | 0 0 0 0 | 3 0 0 0",
    "one line unseparated": ".6.3|....|3...",
    "zero-padded": "-- 06 -- 03\n\t -- -- -- --\n\t 03 -- -- --",
    "quoted": '"","6","","3"\n"","","",""\n"3","","",""\n',
    "spreadsheet floats": ",6.0,,3.0\n,,,\n3.0,,,\n",
    "spreadsheet title and size": "Monday,,,\n3,4,,\n,6,,3\n,,,\n3,,,\n",
    "trailing separators": ".,6,.,3,\n.,.,.,.,\n3,.,.,.,\n",
    "markdown": "|   | 6 |   | 3 |\n|---|---|---|---|\n|   |   |   |   |\n| 3 |   |   |   |\n",
    "short markdown": "| |6| |3|\n|-|-|-|-|\n| | | | |\n|3| | | |\n",
    "fenced and dated": f"2024-01-05\n```\n{GRID}```\n",
    "full-width": GRID.replace("6", "６").replace("3", "３").replace(" ", "\u3000"),
    "CRLF": GRID.replace("\n", "\r\n"),
    "CR": GRID.replace("\n", "\r"),
    "double-spaced": GRID.replace("\n", "\n\n"),
    "drawn, blank cells": "+--+--+--+--+\n|  | 6|  | 3|\n+--+--+--+--+\n|  |  |  |  |\n"
    "+--+--+--+--+\n| 3|  |  |  |\n+--+--+--+--+",
    "drawn, compact": "┌─────┬─┐\n│. 6 .│3│\n│     │ │\n│. . .│.│\n├─────┤ │\n│3 . .│.│\n└─────┴─┘",
    "drawn, no rules": "+---+----+---+---+\n| . |  6 | . | 3 |\n| . |  . | . | . |\n"
    "| 3 |  . | . | . |\n+---+----+---+---+",
    "puzz.link": "https://puzz.link/p?shikaku/4/3/g6g3j3i",
    "other host": "http://pzv.jp/p.html?shikaku/4/3/g6g3j3i&id=77",
    "no host": "shikaku/4/3/g6g3j3i",
    "nested link": "https://example.org/?url=https%3A%2F%2Fpuzz.link%2Fp%3Fshikaku%2F4%2F3%2Fg6g3j3i&x=1",
    "pzprv3": "pzprv3\nshikaku\n3\n4\n" + GRID,
    "pzprv3 on a line": "pzprv3/shikaku/3/4/" + GRID.replace("\n", " /"),
    "game ID": "4x3:a6a3d3c",
    "game link": "https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/rect.html#4x3:a6a3d3c",
    "save file": "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nGAME    :10:Rectangles\n"
    "CPARAMS :3:4x3\nDESC    :7:a6a3d3c\n",
    "bare matrix": json.dumps(MATRIX),
    "indented matrix": json.dumps(MATRIX, indent=1),
    "matrix of nulls": json.dumps([[cell or None for cell in row] for row in MATRIX]),
    "wrapped matrix": json.dumps({"title": "mine", "cells": MATRIX}),
    "PyCSP3": json.dumps(
        {"nRows": 3, "nCols": 4, "rooms": [{"row": r, "col": c, "value": a} for r, c, a in PUZZLE.clues]}
    ),
    "Prolog": "% a comment\nproblem(1, [[x,6,x,3],\n [x,x,x,x],\n [3,x,x,x]]).",
    "bare Prolog": "[[_,6,_,3],[_,_,_,_],[3,_,_,_]]",
    "ECLiPSe": "[]([](x,6,x,3),\n[](x,x,x,x),\n[](3,x,x,x))",
}
REFUSALS = {
    "": "empty",
    "2 . 2\n. 2\n. . 2\n": "line 2: ragged",
    "2 .\n. 2 . .\n. . 4 .\n": "line 1: ragged",
    "2020\n202\n2020": "line 2: ragged",
    "2 . 2\n. 2x .\n": "line 2: '2x' in column 2",
    "oops 6 . 3\n. . . .\n3 . . .\n": "line 1: 'oops'",
    "2 -2\n. .\n": "'-2'",
    "2.5 .\n. 2\n": "'2.5'",
    f"{GRID}and so on\n": "line 4",
    f"4 4\n{GRID}": "cut short",
    f"4\n4\n{GRID}": "cut short",
    f"2x4\n{GRID}": "header says 2x4",
    "5 2\n2 .\n. 2\n": "cut short",
    "10 10\n": "cut short",
    "0 1 6\n0 3 3\n2 0 3\n": "triples",
    "3 4\n0 1 6\n0 3 3\n2 0 3\n": "triples",
    "3 3\n0 1 3\n1 2 3\n2 0 3\n1 1 4\n": "cut short",
    "0 0 2\n1 1 2\n": "triples",
    "3x3\n0 0 3\n1 1 3\n2 2 3\n": "triples",
    "oo 4\n? .\n. .\n": "line 1: 'oo'",
    "shikaku/2/2/2g2g,shikaku/2/2/2h2": "2 puzzles",
    ",n/a,,3\n2,,2,\n2,,2,\n": "line 1: 'n/a'",
    "2,,2,\n#N/A,,,4\n": "line 2: #N/A is a spreadsheet",
    "NA,6,,3\n,,,\n3,,,\n": "line 1: 'NA'",
    f"# 3 x 4\n{GRID}": "or a comment",
    "Size: 3x4\n. 6 . 3\n. . . .\n": "cut short",
    "1 6 . . 3\n2 . . . .\n3 3 . . .\n": "labels",
    "12..\n....\n....\n": "longer numbers",
    "┌─┬─┐\n│2│.│\n├─┼─┤\n": "cut short",
    "row,col,area\n1,2,6\n1,4,3\n3,1,3\n": "triples",
    "[[0, 1, 6], [0, 3, 3], [2, 0, 3]]": "triples",
    ",0,1,2,3\n0,,6,,3\n1,,,,\n2,3,,,\n": "labels",
    ",6,,3,\n,,,,\n3,,,,\n": "empty rows or columns",
    "2 2\n? .\n. ?\n": "size or a row",
    "100000 100000\n. .\n": "over the limit",
    "shikaku/100000/100000/z": "over the limit",
    "99999x99999:z": "over the limit",
    '{"rows": 1000000, "cols": 1000000, "clues": []}': "over the limit",
    "shikaku/4/3/g6g3": "cut short",
    "shikaku/4/3/g6g3j3i44": "more than",
    "https://puzz.link/p?nurikabe/4/3/g6g3j3i": "nurikabe",
    "https://example.org/puzzle.txt": "never fetched",
    "4x3:a6a3": "cut short",
    "7x7#123456": "random seed",
    "https://example.org/js/rect.html#7x7%23123456": "random seed",
    "https://example.org/js/bridges.html#4x3:a6a3d3c": "bridges",
    "[" * 5000: "nest",
    '{"a": [[2, 0]], "b": [[0, 2]]}': "exactly one matrix",
    '{"format_version": 2, "rows": 1, "cols": 1, "clues": []}': "format_version",
    '{"rows": 1, "cols": 2, "clues": [{"row": 0, "col": 0, "area": 2.5}]}': "whole number",
    "[[2, 0], [0,": "line 1, column",
    "[[x,2],[2,x": "cut short",
    "┌─┬─┐\n│2│.│\n": "cut short",
    "pzprv3\nshikaku\n3\n4\n. 6 . 3\n": "cut short",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    assert s.parse(LAYOUTS[layout]) == PUZZLE


@pytest.mark.parametrize("text", REFUSALS, ids=lambda text: repr(text[:30]))
def test_refusals_name_the_cause(text):
    with pytest.raises(s.InputError, match=REFUSALS[text]):
        s.parse(text)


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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_encodings(tmp_path, encoding):
    (tmp_path / "p").write_text(f"Café puzzle\r\n{GRID}", encoding=encoding)
    assert s.load(tmp_path / "p") == [PUZZLE]


@pytest.mark.parametrize(
    "text",
    [
        f"{GRID}\n{GRID}",
        f"3 4\n{GRID}3 4\n{GRID}",
        f"{GRID}---\n{GRID}",
        f"{GRID}\n---\n\n{GRID}",
        f"# first\n{GRID}# second\n{GRID}",
        f"#1\n{GRID}#2\n{GRID}",
        f"Puzzle 1\n{GRID}Puzzle 2\n{GRID}",
        s.convert(PUZZLE, "box") * 2,
        f"{MATRIX}\n{MATRIX}\n",
        f"{[MATRIX] * 2}",
    ],
)
def test_several_puzzles_in_a_file(tmp_path, text):
    (path := tmp_path / "p").write_text(text)
    assert [(puzzle, puzzle.name) for puzzle in s.load(path)] == [(PUZZLE, str(path)), (PUZZLE, f"{path}#2")]


@pytest.mark.parametrize("form", WRITERS)
def test_what_is_written_reads_back(form):
    written = []
    for puzzle in (random_puzzle(seed, 3 + seed % 9) for seed in range(1500)):
        try:
            text = s.convert(puzzle, form)
        except s.InputError as error:
            assert "cannot hold" in str(error) and (puzzle.holes or any(c.area is None for c in puzzle.clues))
            continue
        assert s.parse(text) == s.parse(text, format=form) == puzzle, text
        written.append(puzzle)
    assert len(written) > 500
    for start in range(0, 300, 3):
        assert list(read_text(s.convert(written[start : start + 3], form))) == written[start : start + 3]


@pytest.mark.parametrize("style", ["plain", "ascii", "colour"])
def test_a_drawn_solution_reads_back_as_puzzle_and_answer(style):
    for puzzle in (random_puzzle(seed, 8) for seed in range(300)):
        for solution in s.solve(puzzle).solutions:
            colours = backgrounds(puzzle, solution, [(0, 0)]) if style == "colour" else None
            text = box.draw(puzzle, solution, marked=[(0, 0)], backgrounds=colours, ascii_only=style == "ascii")
            assert s.parse(text) == puzzle, text
            assert sorted(read_answers(text, [puzzle])[0].rectangles) == sorted(solution)


def test_many_headed_grids_in_one_block_are_each_looked_at_only_a_few_times(monkeypatch):
    looks, is_rule = [], block._Block._is_rule
    monkeypatch.setattr(block._Block, "_is_rule", lambda *arguments: looks.append(1) or is_rule(*arguments))
    assert list(read_text("1 1\n1\n" * 500)) == [s.parse("1")] * 500
    assert len(looks) < 10_000


def test_fuzzed_text_gives_only_puzzles_or_our_error():
    samples = [*LAYOUTS.values(), *REFUSALS, *(s.convert(PUZZLE, form) for form in WRITERS)]
    pieces = [*'0123456789.-+#?x|,;\t\n "[]{}():/%&²٣\0', "\n\n", "9" * 5000, "null", "1e999", "\ud800", "┌", "─"]
    read = 0
    for rng in map(Random, range(12_000)):
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 4)):
            at = rng.randint(0, len(text))
            text = (
                text[:at]
                + rng.choice([*rng.choices(pieces, k=6), "", "", rng.choice(samples)])
                + text[at + rng.choice([0, 1, 5]) :]
            )
        for form in (None, rng.choice(list(READERS))):
            readings = list(read_text(text, form))
            assert readings and all(isinstance(each, Puzzle | s.InputError) for each in readings)
            read += isinstance(readings[0], Puzzle)
        try:
            s.check(PUZZLE, text)
        except s.InputError as error:
            assert str(error)
    assert read > 500


@pytest.mark.parametrize("size", ["7x7", "5x12", "19x8"])
def test_puzzles_from_tathams_generator_are_unique(size):
    ids = subprocess.check_output([program("sgt-rect"), "--generate", "5", f"{size}#1"], text=True).split()
    for puzzle in map(s.parse, ids):
        assert f"{puzzle.cols}x{puzzle.rows}" == size and s.solve(puzzle).status == "unique"
    assert s.convert(map(s.parse, ids), "tatham").split() == ids
