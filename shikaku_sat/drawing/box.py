"""Drawing a puzzle or a solution in box characters."""

from array import array
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import itemgetter

from shikaku_sat.drawing.colours import owner_grid
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, cell_texts

# Indexed by the lines that meet there: 1 up, 2 down, 4 left, 8 right.
_UNICODE = " │││─┘┐┤─└┌├─┴┬┼"
_ASCII = " |||-+++-+++-+++"
_OUTSIDE = -2


def write(puzzles: Sequence[Puzzle], ascii_only: bool = False) -> str:
    return "\n".join(draw(puzzle, ascii_only=ascii_only) + "\n" for puzzle in puzzles)


def line_width(puzzle: Puzzle) -> int:
    return (_cell_width(puzzle) + 1) * puzzle.cols + 1


def _cell_width(puzzle: Puzzle) -> int:
    return max(3, len(str(max((area or 0 for _, _, area in puzzle.clues), default=0))) + bool(puzzle.shapes))


def draw(
    puzzle: Puzzle,
    rectangles: Sequence[Rectangle] | None = None,
    *,
    marked: Collection[Cell] = (),
    regions: Sequence[Collection[Cell]] = (),
    backgrounds: Sequence[Sequence[int]] | None = None,
    ascii_only: bool = False,
) -> str:
    """With no `rectangles`, every cell gets a border.

    Each of the `regions` gets a border of its own. A marked empty cell shows `*`, which still reads back as
    empty. `backgrounds` gives each cell one of the terminal's 256 colours, or 0 for none.
    """
    lines, width = _ASCII if ascii_only else _UNICODE, _cell_width(puzzle)
    empty = ("." if ascii_only else "·").center(width)
    texts = cell_texts(puzzle, empty)
    for row, col in marked:
        if texts[row][col] == empty:
            texts[row][col] = "*"
    if rectangles is None:
        owners = [list(range(row * puzzle.cols, (row + 1) * puzzle.cols)) for row in range(puzzle.rows)]
    else:
        owners = owner_grid(puzzle, rectangles)
        for number, cells in enumerate(regions, len(rectangles)):
            for row, col in cells:
                owners[row][col] = number
    # With the outside all round, every line of the drawing lies between two owners.
    outside = [_OUTSIDE] * puzzle.cols
    framed = [array("i", [_OUTSIDE, *row, _OUTSIDE]) for row in (outside, *owners, outside)]
    corners, across, upright = list(lines), lines[4 + 8] * width, lines[1 + 2]
    drawn = []
    for row in range(puzzle.rows + 1):
        shades = backgrounds[row] if backgrounds and row < puzzle.rows else None
        edge = _edge_pieces(framed[row], framed[row + 1], corners, across, " " * width)
        drawn.append(_joined(edge, shades, lines))
        if row < puzzle.rows:
            drawn.append(_joined(_body_pieces(framed[row + 1], texts[row], upright, width), shades, lines))
    return "\n".join(drawn)


def _edge_pieces(above: Sequence[int], here: Sequence[int], corners: list[str], across: str, blank: str) -> list[str]:
    """The line between two rows: a corner and the top of a cell in turn, and a last corner."""
    pieces, cols = [], len(here) - 2
    for col in range(cols + 1):
        up, down = above[col] != above[col + 1], here[col] != here[col + 1]
        left, right = above[col] != here[col], above[col + 1] != here[col + 1]
        meeting = up + 2 * down + 4 * left + 8 * right
        pieces.append(corners[meeting])
        if col < cols:
            pieces.append(across if right else blank)
    return pieces


def _body_pieces(here: Sequence[int], texts: list[str], upright: str, width: int) -> list[str]:
    """A row: the side of a cell and its text in turn, and a last side."""
    pieces = []
    for col in range(len(texts)):
        pieces.append(upright if here[col] != here[col + 1] else " ")
        text = texts[col]
        pieces.append(text if len(text) == width else text.center(width))
    pieces.append(upright)
    return pieces


def _joined(pieces: list[str], shades: Sequence[int] | None, lines: str) -> str:
    """What is not a line takes the colour of its cell, or of the one after it."""
    if shades is None:
        return "".join(pieces)
    by_piece = [shade for shade in shades for _ in range(2)] + [0]
    strokes = lines.strip()
    shaded = [(0 if piece[0] in strokes else shade, piece) for shade, piece in zip(by_piece, pieces, strict=True)]
    runs = [(shade, "".join(map(itemgetter(1), run))) for shade, run in groupby(shaded, itemgetter(0))]
    return "".join([f"\x1b[38;5;16;48;5;{shade}m{text}\x1b[0m" if shade else text for shade, text in runs])
