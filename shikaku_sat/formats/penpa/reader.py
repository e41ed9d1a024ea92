"""The puzzle in a Penpa+ link, and the answer that is drawn on it."""

from itertools import accumulate, product
from typing import Any, TypeVar

from shikaku_sat.errors import InputError
from shikaku_sat.formats import puzzlink
from shikaku_sat.formats.borders import answer_from_borders
from shikaku_sat.formats.json_text import load, shown, whole
from shikaku_sat.formats.penpa.envelope import SIZE_NOTE, Frame, parameters, unpacked
from shikaku_sat.puzzle.model import Cell, Puzzle, check_size, name_cell
from shikaku_sat.puzzle.rules import Answer

T = TypeVar("T")

# Lines of the link's text, and fields of its first line.
_PROBLEM, _ANSWER, _CELLS, _GENRES = 3, 4, 5, 17
_TITLE, _AUTHOR, _RULES = 15, 16, 18
# The ways of writing a number that are only font sizes. The others are arrows, Tapa clues and pencil marks.
_PLAIN_SUBMODES = ("1", "5", "6", "10")
# Two far cells must not make millions of holes from a short link.
_MAX_HOLES_PER_CELL = 100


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


def _json(text: str, kind: type[T], what: str) -> T:
    try:
        value = load(text, 1)
    except InputError:
        value = None
    if not isinstance(value, kind):
        raise InputError(f"this Penpa+ link's {what} is damaged")
    return value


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
        self.frame = Frame(rows, cols)
        self.cells = self._cells_in_play()
        self.top, self.left, self.rows, self.cols = 0, 0, rows, cols
        if not self.header.get(_RULES, "").startswith(SIZE_NOTE.format(rows=rows, cols=cols)):
            self._crop()

    def _line(self, number: int, kind: type[T], what: str) -> T:
        return _json(self.lines.get(number, ""), kind, what)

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
