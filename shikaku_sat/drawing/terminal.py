"""Colours for a board drawn in box characters."""

from collections.abc import Collection, Sequence

from shikaku_sat.drawing.colours import colouring
from shikaku_sat.formats.box import NO_OWNER, owner_grid
from shikaku_sat.puzzle.candidates import reached_cells
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle

# Among the terminal's 256.
_SOFT_COLOURS = (153, 194, 230, 189, 223, 159)
_HIGHLIGHT = 210


def backgrounds(puzzle: Puzzle, rectangles: Sequence[Rectangle], marked: Collection[Cell]) -> list[list[int]]:
    """Each cell's colour, or 0 for none."""
    colour_of = [_SOFT_COLOURS[colour] for colour in colouring(puzzle, rectangles)]
    cells = [[0 if owner == NO_OWNER else colour_of[owner] for owner in row] for row in owner_grid(puzzle, rectangles)]
    for row, col in marked:
        cells[row][col] = _HIGHLIGHT
    return cells


def differing_cells(rectangles: Sequence[Rectangle], other: Sequence[Rectangle]) -> set[Cell]:
    """The cells of the rectangles that two solutions do not share."""
    return reached_cells(ours for ours, theirs in zip(rectangles, other, strict=True) if ours != theirs)
