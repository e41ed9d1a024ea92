"""The names under which other programs keep a puzzle's parts, in JSON or in a table. Ours comes first in each."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from shikaku_sat.puzzle.model import Shape

ROWS = ("rows", "nRows", "height", "gridRows", "numRows", "numberOfRows")
COLS = ("cols", "nCols", "columns", "width", "gridCols", "numCols", "numberOfCols")
SIDE = ("size", "gridSize", "grid_size")
# The one key under which a pair is known to be [cols, rows].
COLS_AND_ROWS = "grid_size"

CLUE_LISTS = ("clues", "rooms", "numbers", "clueCells", "givens")
MATRICES = ("puzzle", "problem", "grid", "board", "clues", "numbers")
# Whatever is under one of these should be a puzzle or a list of them, be it a link or an object with any one matrix.
HOLDERS = ("puzzle", "puzzles", "levels", "url", "urls", "link", "links")
ANSWERS = ("rectangles", "solution", "solutions", "answer", "solution_regions")

CLUE_ROW = ("row", "r", "y")
CLUE_COL = ("col", "c", "x", "column")
# Row times cols plus col.
CLUE_CELL = ("cellIdx", "index")
# An object that has the keys of the row and the column.
CLUE_PLACE = "position"
CLUE_AREA = ("area", "v", "value", "number", "size", "numberConstraint")
ZERO_MEANS_ANY = "numberConstraint"
CLUE_SHAPE = ("shape", "type", "shapeConstraint")
# Ids and colours, which cannot change a puzzle.
HARMLESS = re.compile(r"(?:.*_|uu)?id|.*[a-z](?:Id|ID)|ID|(?i:.*colou?r.*)")

TITLE = ("title", "name")
AUTHOR = ("author", "creator", "setter")
ID = ("id", "puzzle_id", "puzzleId")

# In lower case.
SHAPES: dict[str, Shape | None] = {
    **dict.fromkeys(("square", "patchesshapeconstraint_square"), Shape.SQUARE),
    **dict.fromkeys(("wide", "h_rect", "patchesshapeconstraint_horizontal_rect"), Shape.WIDE),
    **dict.fromkeys(("tall", "v_rect", "patchesshapeconstraint_vertical_rect"), Shape.TALL),
    **dict.fromkeys(("any", "free", "patchesshapeconstraint_unknown")),
}


# The things that a puzzle's object and a clue's object may have, each with its keys.
OF_A_PUZZLE = (ROWS + SIDE, COLS + SIDE, CLUE_LISTS + MATRICES, ["holes"], ["format_version"], TITLE[:1], AUTHOR[:1])
OF_A_CLUE = (CLUE_ROW, CLUE_COL, CLUE_AREA, CLUE_SHAPE)

_ALL = (*OF_A_PUZZLE, *OF_A_CLUE, HOLDERS, ANSWERS, CLUE_CELL, TITLE, AUTHOR, ID, ("top", "left", CLUE_PLACE))
_BY_LOWER_CASE = {key.lower(): key for keys in _ALL for key in keys}
# In a shorter key, one letter makes another word: "type" and "time", or "size" and "side".
_SHORTEST_TO_MISSPELL = 5


def in_our_case(value: Mapping[str, Any]) -> dict[str, Any]:
    """With "rows" for "Rows", unless it has both."""
    ours = {key: _BY_LOWER_CASE.get(key.lower(), key) for key in value}
    return {key if ours[key] in value else ours[key]: each for key, each in value.items()}


def near_miss(value: Mapping[str, Any], things: Sequence[Sequence[str]]) -> str | None:
    """To pass over "hole" for "holes" would give another puzzle. Keys that are like none of ours are not ours."""
    unknown = [key for key in value if not any(key in keys for keys in things)]
    for keys in things if unknown else ():
        if all(value.get(key) in (None, []) for key in keys):
            for meant in (keys[0], *(key for key in keys[1:] if len(key) >= _SHORTEST_TO_MISSPELL)):
                if miss := next((key for key in unknown if _is_one_slip_apart(key.lower(), meant.lower())), None):
                    return f'has "{miss}", which is no key that is read; did you mean "{meant}"?'
    return None


def _is_one_slip_apart(typed: str, meant: str) -> bool:
    """One letter is missing, added or changed, or two are swapped. Another first letter makes another word."""
    same = next(
        (at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant))
    )
    rest, wanted = typed[same:], meant[same:]
    is_swapped = rest[:2] == wanted[1::-1] and rest[2:] == wanted[2:]
    return rest[1:] == wanted or rest == wanted[1:] or is_swapped or (same > 0 and rest[1:] == wanted[1:])
