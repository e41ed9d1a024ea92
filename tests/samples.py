"""One puzzle in every layout that is read, and texts that must be refused."""

import json
from random import Random
from urllib.parse import quote

from shikaku_sat import Puzzle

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
    "comments": "# by me, 2024\n#\n# 1 2\n. 6 . 3\n. . . .\n3 . . .\n\n# the end\n",
    "link in a comment": f"# https://puzz.link/p?shikaku/2/1/2g\n{GRID}",
    "one line": "0 6 0 3 | 0 0 0 0 | 3 0 0 0",
    "one line unseparated": ".6.3|....|3...",
    "zero-padded": "-- 06 -- 03\n\t -- -- -- --\n\t 03 -- -- --",
    "quoted": '"","6","","3"\n"","","",""\n"3","","",""\n',
    "spreadsheet exponents": ",6E+00,,3.00E+00\n,,,\n3,,,\n",
    "spreadsheet floats": ",6.0,,3.0\n,,,\n3.0,,,\n",
    "spreadsheet title and size": "Monday,,,\n3,4,,\n,6,,3\n,,,\n3,,,\n",
    "trailing separators": ".,6,.,3,\n.,.,.,.,\n3,.,.,.,\n",
    "markdown": "|   | 6 |   | 3 |\n|---|---|---|---|\n|   |   |   |   |\n| 3 |   |   |   |\n",
    "short markdown": "| |6| |3|\n|-|-|-|-|\n| | | | |\n|3| | | |\n",
    "fenced and dated": f"2024-01-05\n```\n{GRID}```\n",
    "full-width": GRID.replace("6", "６").replace("3", "３").replace(" ", "\u3000"),
    "CRLF": GRID.replace("\n", "\r\n"),
    "CR": GRID.replace("\n", "\r"),
    "doubled line ends": GRID.replace("\n", "\r\r\n"),
    "double-spaced under a size": f"3 4\n{GRID}".replace("\n", "\n\n"),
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
    "Prolog facts": "% mine\nproblem(q(1,2), 4, 3, [(2,1,6), (4,1,3),\n (1,3,3)]).",
    "MiniZinc": "% mine\nsize_x = 3; size_y = 4;\ngiven = [|\n1, 2, 6|\n1, 4, 3|\n3, 1, 3|];",
    "MiniZinc cells": "rows = 3; cols = 4; board = [| 0,6,0,3 | 0,0,0,0 | 3,0,0,0 |];",
    "Python lists": "[\n  [' ', '6', ' ', '3'],\n  [' ', ' ', ' ', ' '],  # none\n  ['3', '', '', ''],\n]",
    "Python tuples": "BOARD = ((0, 6, 0, 3), (0, 0, 0, 0), (3, 0, 0, 0))",
    "Python None": "[[None, 6, None, 3], [None, None, None, None], [3, None, None, None]]",
    "Python trailing comma": "[[0, 6, 0, 3], [0, 0, 0, 0], [3, 0, 0, 0],]",
    "NumPy": "[[0 6 0 3]\n [0 0 0 0]\n [3 0 0 0]]",
    "NumPy floats": "array([[0., 6., 0., 3.], [0., 0., 0., 0.], [3., 0., 0., 0.]])",
    "player link": "https://puzz.link/p?type=player&" + quote("pzprv3/shikaku/3/4/" + GRID.replace("\n", " /"), ""),
    "link with a flag": "https://puzz.link/p?shikaku/c/4/3/g6g3j3i",
    "clues by r, c, v": json.dumps(
        {"width": 4, "height": 3, "clues": [dict(zip("rcv", c, strict=True)) for c in PUZZLE.clues]}
    ),
    "nested clues": json.dumps(
        {
            "a": {
                "grid_size": [4, 3],
                "b": {"numbers": [{"y": r, "x": c, "number": a, "id": 1} for r, c, a in PUZZLE.clues]},
            }
        }
    ),
    "numbers as texts": json.dumps(
        {"rows": "3", "cols": 4.0, "clues": [{"row": str(r), "col": c, "area": a + 0.0} for r, c, a in PUZZLE.clues]}
    ),
    "dataset row": json.dumps({"id": "4x3:a6a3d3c", "edges": [[0, 1]], "numbers": MATRIX, "solution_regions": MATRIX}),
    "array of links": '["https://puzz.link/p?shikaku/4/3/g6g3j3i"]',
    "fenced JSON": f"Here is the puzzle:\n\n```json\n{json.dumps(MATRIX)}\n```\nGood luck with it!\n",
    "fenced link": "## Today\n~~~\n4x3:a6a3d3c\n~~~",
    "fenced Python": f"```python\ngrid = {MATRIX}\n```",
    "prose after": f"{GRID}That was fun to make.\nTell me how it went!\n",
    "prose after a gap": f"{GRID}\nWith thanks to everyone\n",
    "header and prose": f"3 4\n{GRID}and so on\n",
    "numbered": f"1.\n{GRID}",
    "numbered, apart": f"12.\n\n{GRID}",
    "numbered, unseparated": "1.\n" + GRID.replace(" ", ""),
    "share link": "http://127.0.0.1:8000/#p=3x4:A6A3D3C&r=0.0.2.3",
    "share link below a title": "Try this one:\nhttp://127.0.0.1:8000/#p=3x4:A6A3D3C",
    "bare share link": "#p=3x4%3AA6A3D3C",
    "givens": json.dumps({"rows": 3, "cols": 4, "givens": [each._asdict() for each in PUZZLE.clues]}),
    "positions": json.dumps(
        {
            "numberOfRows": 3,
            "numberOfCols": 4,
            "clues": [{"position": {"x": c, "y": r}, "size": a} for r, c, a in PUZZLE.clues],
        }
    ),
    "grid in JSON": json.dumps({"data": {"a": {"problem": "3 4\r\n" + GRID.replace(".", "-"), "solution": "1 1"}}}),
    "triples": "3 4\n0 1 6\n0 3 3\n2 0 3\n",
    "triples from 1": "3 4\n1 2 6\n1 4 3\n3 1 3\n",
    "triples, counted": "Monday\n3 x 4\n3\n0 1 : 6\n0 3 : 3\n2 0 : 3\n",
    "triples, area first": "3 4\n6 0 1\n3 0 3\n3 2 0\n",
    "triples from a spreadsheet": '3;4;\r\nrow;col;area\r\n"0";"1";"6"\r\n0;3;3.0\r\n;;\r\n2;0;3\r\n',
    "triples, spaced out": "  3\t4 \n\n0   1\t6\n\n# the next\n0, 3, 3\n\n(2, 0, 3)",
    "triples, padded by a spreadsheet": "3,4,\r\n0,1,6\r\n0,3,3\r\n2,0,3\r\n",
    "clue arrays": json.dumps({"rows": 3, "cols": 4, "clues": PUZZLE.clues}),
    "rows as texts": json.dumps({"puzzle_type": "Shikaku", "grid": GRID.replace(" ", "").split()}),
    "bare rows as texts": json.dumps(GRID.splitlines()),
    "margins around dots": ",,,,,\n,.,6,.,3,\n,.,.,.,.,\n,3,.,.,.,\n,,,,,\n",
    "dashes under a padded size": "3,4,,\n,,,\n" + GRID.replace(".", "-").replace(" ", ","),
    "a size in a comment": f"# 3 x 4\n{GRID}",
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
    f"{GRID}oops . 3 .\n": "line 4: 'oops'",
    ". 6 . 3\n. . . .\noops . .\n": "line 3",
    f"Puzzle 1\n{GRID}Puzzle 2\n": "line 5",
    f"Puzzle 1\n{GRID}\nPuzzle 2\n": "line 6",
    "4 . 2 .\n. . 2 .\n# 3 .\n2 . 2 .\n": "line 3: ragged",
    "4 . 2 .\n. . 2 .\n# 3 .\n": "line 3: ragged",
    "4 . 2 .\n# 3 . . .\n. . 2 .\n": "line 2: ragged",
    "4.2.\n#3.\n..2.\n": "line 2: ragged",
    "3\n0 3\n0 3 0\n0 0 3\n": "line 2: ragged",
    "3 4\n. 6 .\n. . . .\n3 . . .\n": "line 2: ragged",
    "? 0 -\n0 2 0\n": "hole or an empty cell",
    "1 1 2 3 1 2 6\n1 4 3 4 1 4 3\n3 1 3 3 3 1 3\n----------\n": "looks like an answer",
    "[[0, 0, 2, 1], [3, 0, 3, 2], [0, 2, 2, 2]]": "looks like an answer",
    "[[0 0 0 1]\n [0 0 0 1]\n [2 2 2 1]]": "looks like an answer",
    "1 1 1 2\n1 1 1 2\n3 3 3 2\n": "looks like an answer",
    "a6a3d3c": "12 cells are no square",
    "a6a4e": "do not add up",
    "problem(a, 4, 3, [(2,1,6), (4,": "cut short",
    "size_x = 3; size_y = 4; given = [| 1, 2, 6| 1, 4|];": "row 2 of the array",
    '["4x3:a6a3d3c", "hello"]': "item 2: 'hello' is neither",
    '{"format_version": "1", "rows": 1, "cols": 1, "clues": []}': 'not the text "1"',
    '{"size": 1, "clues": [{"r": 0, "c": 0, "v": 1, "shape": "L"}]}': '"L" under "shape"',
    '{"size": 1, "clues": [{"r": 0, "c": 0, "amount": 1}]}': 'its "amount"',
    '{"size": 2, "clues": [{"r": 0, "c": 0, "v": 4, "size": 2}]}': "different numbers",
    '{"grid": [[2, 0]], "shapes": [["wide", null]]}': '"shapes" is no key',
    "https://example.org/#m=edit&p=AAAA": "cut short",
    f"4 4\n{GRID}": "cut short",
    f"4\n4\n{GRID}": "cut short",
    f"2x4\n{GRID}": "says 2x4, but this grid is 3x4",
    "5 2\n2 .\n. 2\n": "size or a row",
    "10 10\n": "size or a row",
    "0 1 6\n0 3 3\n2 0 3\n": "triples",
    "2 4\n0 0 4\n5 5 4\n": "the clue in line 3 is off the board of 2 rows and 4 columns",
    "[\n // mine\n [2, 0]\n]": "line 2, column 2: .*no comments",
    '[\n // mine\n {"grid": [[2, 0]]}\n]': "line 2, column 2: .*no comments",
    "4 x 6\n3\n0 3 : 12\n1 5 : 6\n": "says 3 clues, but 2 follow",
    "3\n0,0,2;1,1,2\n0,0,2;1,1,2\n": "says 3 puzzles, but there are 2",
    "0,0,2;2,2,3\n": "a square, but the clues add up to 5",
    '[{"index": 0, "number": 3}]': "add up to 3",
    '{"rows": 1, // mine\n"cols": 1}': "line 1, column 13: .*no comments",
    '// mine\n{"rows": 1}': "line 1, column 1: .*no comments",
    '{"data": {"a7": {"problem": "2 -\\n2 - -\\n- 2"}}}': 'under "a7": line 2: ragged',
    "http://127.0.0.1:8000/#p=3x4:A6A3D3": "gives 9 of 12",
    "#p=1x2:2x": "damaged at character 2",
    "0 0 2\n1 1 2\n": "triples",
    "oo 4\n? .\n. .\n": "line 1: 'oo'",
    "shikaku/2/2/2g2g,shikaku/2/2/2h2": "2 puzzles",
    ",n/a,,3\n2,,2,\n2,,2,\n": "line 1: 'n/a'",
    "2,,2,\n#N/A,,,4\n": "line 2: #N/A is a spreadsheet",
    "NA,6,,3\n,,,\n3,,,\n": "line 1: 'NA'",
    "Size: 3x4\n. 6 . 3\n. . . .\n": "cut short",
    "1 6 . . 3\n2 . . . .\n3 3 . . .\n": "labels",
    "12..\n....\n....\n": "longer numbers",
    "┌─┬─┐\n│2│.│\n├─┼─┤\n": "cut short",
    "row,col,area\n1,2,6\n1,4,3\n3,1,3\n": "give its size",
    "[[0, 1, 6], [0, 3, 3], [2, 0, 3]]": "triples",
    ",0,1,2,3\n0,,6,,3\n1,,,,\n2,3,,,\n": "labels",
    ",,,\n,4,,\n,,,\n": "empty rows or columns",
    "2 2\n? .\n. ?\n": "size or a row",
    "100000 100000\n. . .\n": "over the limit",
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
    '{"format_version": 3, "rows": 1, "cols": 1, "clues": []}': "format_version",
    '{"rows": 1, "cols": 2, "clues": [{"row": 0, "col": 0, "area": 2.5}]}': "whole number",
    "[[2, 0], [0,": "line 1, column",
    "[[x,2],[2,x": "cut short",
    "┌─┬─┐\n│2│.│\n": "cut short",
    "pzprv3\nshikaku\n3\n4\n. 6 . 3\n": "cut short",
    "3 4 3\n1 0 6\n3 0 3\n0 2 3\n": 'layout to "col,row,area"',
    "1O,,,\n,,,\n2,,,\n": "line 1: '1O'",
    "4\t\t\n\t\n\t\t5\n": "line 2: ragged",
    "X 6 X 3\nX X²\n3 X X X\n": "line 2",
    ",6,,3\ntwo,,,\n3,,,\n": "line 2: 'two'",
    "-6-3\n---\n3---": "line 2: ragged",
    "3 4\n0 1 6\n03 3\n2 0 3\n": "line 3: a clue should be three numbers",
    "3 4\n0 1 6\n0 3 3\n(2, 0, z)\n": "line 4",
    "row,col,area,shape\n0,0,1,wide\n": "shape column",
    "? . x\n. 2 .\n": "hole or an empty cell",
    '{"puzzle": [[2, 2]], "board": [[2, 0]]}': 'it has "puzzle" and "board"',
    "A . . .\n. . . 2\n. . . .\n": "line 1: 'A' in column 1 is a letter",
    "name: One\ngrid:\n  - 0 6 0 3\n  - 0 0 0 0\n  - 3 0 0 0\n": "line 2: this looks like YAML",
    "size: 2\nclues:\n  - {x: 0, y: 0, value: 4}\n": "YAML",
    "const level = [{ x: 0, y: 0, value: 4 }];": "source code",
    "int[,] board = new int[,] { { 2, 0 }, { 0, 2 } };": "source code",
}
# These are no board as they stand.
NOTED = {"triples from 1", "triples, area first"}


def fuzzed(samples, trials):
    """Damaged texts, each with the random numbers that made it."""
    pieces = [*"swt'=_ab", "```", *'0123456789.-+#?x|,;\t\n "[]{}():/%&²٣\0', "\n\n", "9" * 5000, "null", "1e999"]
    pieces += ["\ud800", "┌", "─"]
    for rng in map(Random, range(trials)):
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 4)):
            at = rng.randint(0, len(text))
            piece = rng.choice([*rng.choices(pieces, k=6), "", "", rng.choice(samples)])
            text = text[:at] + piece + text[at + rng.choice([0, 1, 5]) :]
        yield rng, text
