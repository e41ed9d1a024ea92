"""Drawing a puzzle or a solution in box characters."""

from collections.abc import Collection, Sequence
from itertools import groupby
from operator import itemgetter

from shikaku_sat.formats.cells import cell_texts
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle

# Indexed by the lines that meet there: 1 up, 2 down, 4 left, 8 right.
_UNICODE = " │││─┘┐┤─└┌├─┴┬┼"
_ASCII = " |||-+++-+++-+++"
_OUTSIDE = -2
NO_OWNER = -1


def write(puzzles: Sequence[Puzzle]) -> str:
    return "\n".join(draw(puzzle) + "\n" for puzzle in puzzles)


def line_width(puzzle: Puzzle) -> int:
    return (_cell_width(puzzle) + 1) * puzzle.cols + 1


def _cell_width(puzzle: Puzzle) -> int:
    return max(3, len(str(max((area or 0 for _, _, area in puzzle.clues), default=0))))


def owner_grid(puzzle: Puzzle, rectangles: Sequence[Rectangle]) -> list[list[int]]:
    owners = [[NO_OWNER] * puzzle.cols for _ in range(puzzle.rows)]
    for index, (top, left, height, width) in enumerate(rectangles):
        for row in owners[top : top + height]:
            row[left : left + width] = [index] * width
    return owners


def draw(
    puzzle: Puzzle,
    rectangles: Sequence[Rectangle] | None = None,
    *,
    marked: Collection[Cell] = (),
    backgrounds: Sequence[Sequence[int]] | None = None,
    ascii_only: bool = False,
) -> str:
    """With no `rectangles`, every cell gets a border.

    A marked empty cell shows `*`, which still reads back as empty. `backgrounds` gives each
    cell one of the terminal's 256 colours, or 0 for none.
    """
    lines, width = _ASCII if ascii_only else _UNICODE, _cell_width(puzzle)
    texts = cell_texts(puzzle, "." if ascii_only else "·")
    for row, col in marked:
        if texts[row][col] in ".·":
            texts[row][col] = "*"
    if rectangles is None:
        owners = [list(range(row * puzzle.cols, (row + 1) * puzzle.cols)) for row in range(puzzle.rows)]
    else:
        owners = owner_grid(puzzle, rectangles)
    blank = [0] * (puzzle.cols + 1)
    shades = [*([*row, 0] for row in backgrounds), blank] if backgrounds else [blank] * (puzzle.rows + 1)
    # A last row and column stand for the outside, on the far side and, as index -1, on the near side.
    owners = [[*row, _OUTSIDE] for row in owners] + [[_OUTSIDE] * (puzzle.cols + 1)]
    drawn = []
    for row, here in enumerate(owners):
        above, shade = owners[row - 1], shades[row]
        edge, body = [], []
        for col, owner in enumerate(here):
            up, down = above[col - 1] != above[col], here[col - 1] != owner
            left, right = above[col - 1] != here[col - 1], above[col] != owner
            meeting = up + 2 * down + 4 * left + 8 * right
            edge.append((lines[meeting], 0 if meeting else shade[col]))
            body.append((lines[3 * down], 0 if down else shade[col]))
            if col < puzzle.cols:
                edge.append((lines[12 * right] * width, 0 if right else shade[col]))
                if row < puzzle.rows:
                    body.append((texts[row][col].center(width), shade[col]))
        drawn.append(_joined(edge))
        if row < puzzle.rows:
            drawn.append(_joined(body))
    return "\n".join(drawn)


def _joined(pieces: list[tuple[str, int]]) -> str:
    runs = ((shade, "".join(map(itemgetter(0), run))) for shade, run in groupby(pieces, itemgetter(1)))
    return "".join(f"\x1b[38;5;16;48;5;{shade}m{text}\x1b[0m" if shade else text for shade, text in runs)
