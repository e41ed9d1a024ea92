"""Symmetries of the clues' positions."""

from collections.abc import Callable, Collection

from shikaku_sat.puzzle.model import Cell, Puzzle, clue_at

# The one that pairs no cells, but makes fours of them, and needs a square board.
QUARTER_TURN = "quarter-turn"

# Where a symmetry takes (row, col) on a board of (rows, cols).
SYMMETRIES: dict[str, Callable[[int, int, int, int], Cell]] = {
    "half-turn": lambda row, col, rows, cols: (rows - 1 - row, cols - 1 - col),
    "mirror": lambda row, col, rows, cols: (row, cols - 1 - col),
    "mirror-top-bottom": lambda row, col, rows, cols: (rows - 1 - row, col),
    QUARTER_TURN: lambda row, col, rows, cols: (col, rows - 1 - row),
}


def symmetries_of(puzzle: Puzzle) -> list[str]:
    places = clue_at(puzzle)
    return [
        name
        for name, image in SYMMETRIES.items()
        if places
        and (name != QUARTER_TURN or puzzle.rows == puzzle.cols)
        and all(image(*cell, puzzle.rows, puzzle.cols) in places for cell in places)
    ]


def orbit(cell: Cell, names: Collection[str], rows: int, cols: int) -> list[Cell]:
    """The cells that these symmetries tie together, this one first."""
    cells = [cell]
    for each in cells:
        images = dict.fromkeys(SYMMETRIES[name](*each, rows, cols) for name in names)
        cells += [image for image in images if image not in cells]
    return cells
