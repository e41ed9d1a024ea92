"""Penpa+ links: the puzzle in one, the answer that is drawn on it, and links that tell a solver when they are right."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote

from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.cells import answer_from_borders, attempt, require_able
from shikaku_sat.formats.links import puzzlink
from shikaku_sat.puzzle.checker import Answer
from shikaku_sat.puzzle.model import Cell, Puzzle, Tiling, check_size, name_cell, open_cells
from shikaku_sat.runtime.json_text import load, shown, whole

LINK = re.compile(r"(?:^|[#?\s\"'(<])m=(?:edit|solve)&(?:\w=[^&\s]{0,40}&){0,3}p=")
# Room for a 1000x1000 board with its answer. A link of 20 kB can inflate to this.
MAX_INFLATED_BYTES = 16 << 20
# Our links' rules start with this and the size. It tells a row of holes at the edge from a margin.
_SIZE_NOTE = "Shikaku {rows}x{cols}."

_KEYS = (
    "qa:9 pu_q:Q pu_a:A grid:G edit_mode:M surface:S line:L lineE:E wall:W cage:C number:N symbol:Y special:P board:B "
    "command_redo:R command_undo:U command_replay:8 numberS:1 freeline:F freelineE:2 thermo:T arrows:3 direction:D "
    "squareframe:0 polygon:5 deletelineE:4 killercages:6 nobulbthermo:7 __a:_"
)
# In the order in which they are applied.
_ABBREVIATIONS = [
    ("z", "zZ"),
    *((f'"{key}"', f"z{code}") for key, code in (pair.split(":") for pair in _KEYS.split())),
    ("null", "zO"),
]

T = TypeVar("T")

# Lines of the link's text, and fields of its first line.
_PROBLEM, _ANSWER, _CELLS, _GENRES = 3, 4, 5, 17
_TITLE, _AUTHOR, _RULES = 15, 16, 18
# The ways of writing a number that are only font sizes. The others are arrows, Tapa clues and pencil marks.
_PLAIN_SUBMODES = ("1", "5", "6", "10")
# Two far cells must not make millions of holes from a short link.
_MAX_HOLES_PER_CELL = 100

_PAGE = "https://swaroopg92.github.io/penpa-edit/"
_CELL_PIXELS = 38
# Penpa+ opens no larger board.
_MAX_SIDE = 100
_RULES_IN_WORDS = (
    "Cut the board into rectangles so that each holds exactly one number%2C equal to its area. A ? is any area."
)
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


def parameters(link: str) -> dict[str, str]:
    """By hand, because a query parser would turn base64's + into a space."""
    start = LINK.search(link)
    if not start:
        raise InputError("this is no Penpa+ link, which has m=edit&p= or m=solve&p= in it")
    pairs = (each.partition("=") for each in link[start.start() :].lstrip("#?\"'(< \t").split("&"))
    return {name: unquote(value) for name, _, value in pairs}


def unpacked(payload: str, *, abbreviated: bool) -> str:
    # A full stop may trail a link in a sentence, and Penpa+ drops the padding.
    payload = payload.rstrip(".!=")
    inflater = zlib.decompressobj(wbits=-15)
    try:
        data = inflater.decompress(
            b64decode(payload + "=" * (-len(payload) % 4), validate=True), MAX_INFLATED_BYTES + 1
        )
    except (ValueError, zlib.error):
        raise InputError("this Penpa+ link is cut short or damaged") from None
    if len(data) > MAX_INFLATED_BYTES:
        raise InputError(f"this Penpa+ link inflates to over the limit of {MAX_INFLATED_BYTES >> 20} MiB")
    if not inflater.eof:
        raise InputError("this Penpa+ link is cut short")
    text = data.decode(errors="replace")
    for long, short in reversed(_ABBREVIATIONS) if abbreviated else ():
        text = text.replace(short, long)
    return text


def packed(text: str, *, abbreviated: bool) -> str:
    for long, short in _ABBREVIATIONS if abbreviated else ():
        text = text.replace(long, short)
    data = text.encode(errors="replace")
    if len(data) > MAX_INFLATED_BYTES:
        raise InputError(f"the penpa format cannot hold so large a board: it is over {MAX_INFLATED_BYTES >> 20} MiB")
    return b64encode(zlib.compress(data, level=9, wbits=-15)).decode()


class _Frame(NamedTuple):
    """Penpa+ numbers the cells of a frame with two spare ones on each side, and then their bottom right corners."""

    rows: int
    cols: int

    @property
    def width(self) -> int:
        return self.cols + 4

    @property
    def size(self) -> int:
        return self.width * (self.rows + 4)

    def number(self, row: int, col: int) -> int:
        return (row + 2) * self.width + col + 2

    def cell(self, number: int) -> Cell:
        row, col = divmod(number, self.width)
        return row - 2, col - 2

    def border(self, cell: Cell, other: Cell) -> str:
        """Between a cell and its neighbour to the right or below, as the two corners that it joins."""
        corner = self.size + self.number(*cell)
        return f"{corner - (self.width if other[0] == cell[0] else 1)},{corner}"


def decode(link: str) -> Puzzle:
    given = parameters(link)
    return puzzlink.decode(given["p"]) if given["p"].startswith("http") else _Board(given["p"]).puzzle()


def decode_answer(link: str) -> tuple[Puzzle, Answer]:
    given = parameters(link)
    if given["p"].startswith("http"):
        raise InputError("this Penpa+ link holds a puzzle, but no answer")
    board = _Board(given["p"])
    puzzle, borders = board.puzzle(), board.drawn_borders()

    def parted(cell: Cell, other: Cell) -> bool:
        return board.frame.border(board.uncropped(cell), board.uncropped(other)) in borders

    return puzzle, answer_from_borders(puzzle.rows, puzzle.cols, puzzle.holes, parted)


class _Board:
    def __init__(self, payload: str) -> None:
        text = unpacked(payload, abbreviated=True)
        if text[:1].isdigit():
            raise InputError("this Penpa link is in an old format; open it in Penpa+ and share it again")
        self.lines = dict(enumerate(text.split("\n", _GENRES + 1)))
        self.header = dict(enumerate(self.lines[0].split(",", _RULES + 1)))
        if self.header[0] != "square":
            raise InputError(f"this Penpa+ link has a grid of the type {self.header[0][:20]!r}, not of squares")
        cols, rows = whole(self.header.get(1)), whole(self.header.get(2))
        if rows is None or cols is None:
            raise InputError("this Penpa+ link's header is damaged")
        check_size(rows, cols)
        self.frame = _Frame(rows, cols)
        self.cells = self._cells_in_play()
        self.top, self.left, self.rows, self.cols = 0, 0, rows, cols
        if not self.header.get(_RULES, "").startswith(_SIZE_NOTE.format(rows=rows, cols=cols)):
            self._crop()

    def _line(self, number: int, kind: type[T], what: str) -> T:
        value = attempt(load, self.lines.get(number, ""), 1)
        if not isinstance(value, kind):
            raise InputError(f"this Penpa+ link's {what} is damaged")
        return value

    def _cells_in_play(self) -> set[Cell]:
        steps = self._line(_CELLS, list, "list of cells")
        if any(type(step) is not int for step in steps):
            raise InputError("this Penpa+ link's list of cells is damaged")
        cells = set(map(self.frame.cell, accumulate(steps)))
        # The frame's spare cells can be switched on too.
        if not all(-2 <= row < self.frame.rows + 2 for row, _ in cells):
            raise InputError("this Penpa+ link's list of cells is damaged")
        return cells

    def _crop(self) -> None:
        if not self.cells:
            raise InputError("this Penpa+ link's board has no cells")
        rows, cols = zip(*self.cells, strict=True)
        self.top, self.left = min(rows), min(cols)
        self.rows, self.cols = max(rows) - self.top + 1, max(cols) - self.left + 1

    def uncropped(self, cell: Cell) -> Cell:
        return cell[0] + self.top, cell[1] + self.left

    def puzzle(self) -> Puzzle:
        layer = self._line(_PROBLEM, dict, "problem layer")
        self._refuse_other_rules(layer)
        if self.rows * self.cols > _MAX_HOLES_PER_CELL * max(len(self.cells), _MAX_HOLES_PER_CELL):
            raise InputError("this Penpa+ link's board is almost all holes")
        numbers = layer.get("number", {})
        if not isinstance(numbers, dict):
            raise InputError("this Penpa+ link's problem layer is damaged")
        clues = list(filter(None, (self._clue(key, entry) for key, entry in numbers.items())))
        holes = [cell for cell in product(range(self.rows), range(self.cols)) if self.uncropped(cell) not in self.cells]
        title, author = self._label(_TITLE, "Title: "), self._label(_AUTHOR, "Author: ")
        return Puzzle(self.rows, self.cols, clues, holes, title=title, author=author)

    def _refuse_other_rules(self, layer: dict[str, Any]) -> None:
        """A link has no rule set, so whatever else is drawn in the problem may be part of the rules."""
        genres = self._line(_GENRES, list, "list of genres") if self.lines.get(_GENRES, "").startswith("[") else []
        if genres and "shikaku" not in (str(each).lower() for each in genres):
            raise InputError(f"this Penpa+ link is tagged {shown(genres)}, not shikaku")
        for key, drawn in layer.items():
            if drawn and key != "number" and not key.startswith("command_"):
                raise InputError(f"this Penpa+ link has {key[:20]!r} marks in its problem, which a Shikaku has not")

    def _clue(self, key: str, entry: Any) -> tuple[int, int, int | None] | None:
        number = whole(key)
        if number is None or not isinstance(entry, list) or len(entry) < 3:
            raise InputError("this Penpa+ link's problem layer is damaged")
        value, _, submode, *_ = entry
        if value == "":
            return None
        row, col = self.frame.cell(number)
        if (row, col) not in self.cells:
            raise InputError(f"this Penpa+ link has {shown(value)} off the board, which a Shikaku has not")
        row, col = row - self.top, col - self.left
        # Penpa+ imports puzz.link's ? as a space in a circle.
        is_unknown = value in ("?", " ")
        if str(submode) not in _PLAIN_SUBMODES or not (is_unknown or whole(value)):
            raise InputError(f"this Penpa+ link has {shown(value)} at {name_cell(row, col)}, which is no area")
        return row, col, None if is_unknown else whole(value)

    def _label(self, field: int, prefix: str) -> str | None:
        return self.header.get(field, "").removeprefix(prefix).replace("%2C", ",").strip() or None

    def drawn_borders(self) -> set[str]:
        if not self.lines.get(_ANSWER):
            return set()
        edges = self._line(_ANSWER, dict, "answer layer").get("lineE", {})
        if not isinstance(edges, dict):
            raise InputError("this Penpa+ link's answer layer is damaged")
        # A key with no comma is a cross, a player's note that there is no border.
        return {key for key in edges if "," in key}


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
    frame = _Frame(puzzle.rows, puzzle.cols)
    with located(puzzle.name):
        address = f"{_PAGE}#m=solve&p={packed(_problem(puzzle, frame), abbreviated=True)}"
        if solution is not None:
            # Penpa+ compares this as text, so the order is that of strings.
            edges = sorted(f"{border},1" for border in _inner_borders(puzzle, solution, frame))
            address += f"&a={packed(_compact([[], [], edges, [], [], []]), abbreviated=False)}"
    return address + "\n"


def _problem(puzzle: Puzzle, frame: _Frame) -> str:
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


def _header(puzzle: Puzzle, frame: _Frame) -> str:
    rows, cols = frame
    # The point in the middle: of a cell, a corner, a bottom side or a right side.
    kind = {(1, 1): 0, (0, 0): 1, (0, 1): 2, (1, 0): 3}[rows % 2, cols % 2]
    middle = kind * frame.size + frame.number((rows - 1) // 2, (cols - 1) // 2)
    canvas = f"{_CELL_PIXELS * (cols + 1)},{_CELL_PIXELS * (rows + 1)}"
    labels = f"Title: {_as_field(puzzle.title)},Author: {_as_field(puzzle.author)}"
    rules = f"{_SIZE_NOTE.format(rows=rows, cols=cols)} {_RULES_IN_WORDS}"
    return f"square,{cols},{rows},{_CELL_PIXELS},0,1,1,{canvas},{middle},{middle},0,0,0,0,{labels},,{rules},OFF,false"


def _as_field(text: str | None) -> str:
    return " ".join((text or "").splitlines()).replace(",", "%2C")


def _inner_borders(puzzle: Puzzle, solution: Tiling, frame: _Frame) -> Iterator[str]:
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
