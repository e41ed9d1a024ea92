"""The names under which other programs keep a puzzle's parts, in JSON or in a table. Ours comes first in each."""

import re
from collections.abc import Collection

from shikaku_sat.puzzle.shapes import Shape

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

# In the order of a Rectangle's fields.
RECTANGLE_COLUMNS = (("top", *CLUE_ROW), ("left", *CLUE_COL), ("height", "h"), ("width", "w"))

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


def columns_named(heading: str, *wanted: Collection[str]) -> list[int] | None:
    """The column of each wanted thing, if the heading names every one just once."""
    words = re.findall(r"\w+", heading.lower())
    places = [[at for at, word in enumerate(words) if word in names] for names in wanted]
    return [own[0] for own in places] if all(len(own) == 1 for own in places) else None
