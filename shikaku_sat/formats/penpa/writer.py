"""Penpa+ links for solving, which tell the solver when the answer is right."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise

from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.cells import require_able
from shikaku_sat.formats.penpa.envelope import SIZE_NOTE, Frame, packed
from shikaku_sat.puzzle.model import Puzzle, Tiling, open_cells

_PAGE = "https://swaroopg92.github.io/penpa-edit/"
_CELL_PIXELS = 38
# Penpa+ opens no larger board.
_MAX_SIDE = 100
_RULES = "Cut the board into rectangles so that each holds exactly one number%2C equal to its area. A ? is any area."
_OBJECTS = ("surface", "numberS", "symbol", "freeline", "freelineE", "line", "lineE", "wall", "cage", "deletelineE")
_LISTS = ("thermo", "arrows", "direction", "squareframe", "polygon", "killercages", "nobulbthermo")
_EMPTY_LAYER: dict[str, object] = {
    **{key: {"__a": []} for key in ("command_redo", "command_undo", "command_replay")},
    **{key: {} for key in _OBJECTS},
    **{key: [] for key in _LISTS},
}
# The drawing tools, each with its mode and its style for the setter and for the solver. These are Penpa+'s defaults.
_TOOLS = {
    "surface": ("", 1, 1),
    "multicolor": ("", 1, 1),
    "line": ("1", 2, 3),
    "lineE": ("1", 2, 3),
    "wall": ("", 2, 3),
    "cage": ("1", 10, 10),
    "number": ("1", 1, 2),
    "symbol": ("circle_L", 1, 1),
    "special": ("thermo", "", ""),
    "board": ("", "", ""),
    "move": ("1", "", ""),
    "combi": ("edgesub", "", ""),
    "sudoku": ("1", 1, 9),
}
_TOOL_SETTINGS = {
    "qa": "pu_a",
    "grid": ["2", "2", "1"],
    "pu_q": {"edit_mode": "surface"} | {tool: [mode, style] for tool, (mode, style, _) in _TOOLS.items()},
    "pu_a": {"edit_mode": "combi"} | {tool: [mode, style] for tool, (mode, _, style) in _TOOLS.items()},
}


def require_writable(puzzle: Puzzle) -> None:
    require_able([puzzle], "penpa", holes=True, unknown=True)
    if max(puzzle.rows, puzzle.cols) > _MAX_SIDE:
        size = f"{puzzle.rows}x{puzzle.cols}"
        raise InputError(f"{puzzle.name}: Penpa+ opens no board with a side over {_MAX_SIDE}, and this is {size}")


def write(puzzles: Sequence[Puzzle]) -> str:
    """With no answer check."""
    return "".join(link(puzzle, None) for puzzle in puzzles)


def link(puzzle: Puzzle, solution: Tiling | None) -> str:
    """As a line."""
    require_writable(puzzle)
    frame = Frame(puzzle.rows, puzzle.cols)
    with located(puzzle.name):
        address = f"{_PAGE}#m=solve&p={packed(_problem(puzzle, frame), abbreviated=True)}"
        if solution is not None:
            # Penpa+ compares this as text, so the order is that of strings.
            edges = sorted(f"{border},1" for border in _inner_borders(puzzle, solution, frame))
            address += f"&a={packed(_compact([[], [], edges, [], [], []]), abbreviated=False)}"
    return address + "\n"


def _problem(puzzle: Puzzle, frame: Frame) -> str:
    numbers = {frame.number(row, col): [str(area or "?"), 1, "1"] for row, col, area in puzzle.clues}
    cells = [frame.number(*cell) for cell in open_cells(puzzle)]
    lines = [
        _header(puzzle, frame),
        "[0,0,0,0]",
        # Dashed inner lines, and the tool that draws borders.
        '["2","2","1"]~"combi"~["edgesub",""]',
        _compact(_EMPTY_LAYER | {"number": numbers}),
        "",
        _compact([later - earlier for earlier, later in pairwise([0, *cells])]),
        "[]",
        '{"sol_loopedge":true}',
        '"x"',
        '"x"',
        "[3,2,3]",
        _compact(_TOOL_SETTINGS),
        # No theme, no colours of our own, and no other way of checking the answer.
        '"x"',
        "0",
        _compact(_EMPTY_LAYER | {"number": {}}),
        "x",
        "{}",
        # With no genre, Penpa+ guesses one from the title, and some titles then stop it.
        '["shikaku"]',
    ]
    return "\n".join(lines)


def _header(puzzle: Puzzle, frame: Frame) -> str:
    rows, cols = frame
    # The point in the middle: of a cell, a corner, a bottom side or a right side.
    kind = {(1, 1): 0, (0, 0): 1, (0, 1): 2, (1, 0): 3}[rows % 2, cols % 2]
    middle = kind * frame.size + frame.number((rows - 1) // 2, (cols - 1) // 2)
    canvas = f"{_CELL_PIXELS * (cols + 1)},{_CELL_PIXELS * (rows + 1)}"
    labels = f"Title: {_as_field(puzzle.title)},Author: {_as_field(puzzle.author)}"
    rules = f"{SIZE_NOTE.format(rows=rows, cols=cols)} {_RULES}"
    return f"square,{cols},{rows},{_CELL_PIXELS},0,1,1,{canvas},{middle},{middle},0,0,0,0,{labels},,{rules},OFF,false"


def _as_field(text: str | None) -> str:
    return " ".join((text or "").splitlines()).replace(",", "%2C")


def _inner_borders(puzzle: Puzzle, solution: Tiling, frame: Frame) -> Iterator[str]:
    """Those along a hole or the edge are the outline, which nobody draws."""
    for top, left, height, width in solution:
        bottom, right = top + height - 1, left + width - 1
        pairs = [((bottom, col), (bottom + 1, col)) for col in range(left, right + 1)]
        pairs += [((row, right), (row, right + 1)) for row in range(top, bottom + 1)]
        for cell, other in pairs:
            if other[0] < puzzle.rows and other[1] < puzzle.cols and other not in puzzle.holes:
                yield frame.border(cell, other)


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
