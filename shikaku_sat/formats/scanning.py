"""The loops that look at every cell of a text, which are most of the time that reading takes."""

import re
from collections.abc import Sequence

from shikaku_sat.errors import InputError
from shikaku_sat.puzzle.model import MAX_CELLS, MAX_SIDE, Puzzle, check_size, plain_puzzle
from shikaku_sat.runtime.interrupts import let_ctrl_c_in

# A game ID as the game itself writes it.
PLAIN_ID = re.compile(r"([0-9]{1,30})x([0-9]{1,30}):([0-9a-z_]+)")
# No area has more.
_MAX_DIGITS = 9
_SPACE, _COMMA, _DOT, _DASH, _ZERO, _LINE_END = b" ,.-0\n"


def filled_columns(tokens: Sequence[str], empty: frozenset[str]) -> list[int]:
    return [col for col, token in enumerate(tokens) if token not in empty]


def game_id_puzzle(body: str, rows: int, cols: int) -> Puzzle:
    """In a Tatham game ID a number is a clue, a letter is a run of empty cells, and _ parts two numbers."""
    numbers: list[int] = []
    cell = index = 0
    while index < len(body):
        start, area = index, 0
        while index < len(body) and "0" <= body[index] <= "9" and index - start < _MAX_DIGITS:
            area = 10 * area + ord(body[index]) - ord("0")
            index += 1
        if index > start and not (index < len(body) and "0" <= body[index] <= "9"):
            numbers.extend((cell // cols, cell % cols, area))
            cell += 1
        elif "a" <= body[index] <= "z":
            cell += ord(body[index]) - ord("a") + 1
            index += 1
        elif body[index] == "_":
            index += 1
        else:
            raise InputError(f"the game ID is damaged at character {start + 1} of its body")
        if cell > rows * cols:
            raise InputError(f"the game ID gives more than the {rows * cols} cells of its board")
    if cell < rows * cols:
        raise InputError(f"the game ID is cut short: it gives {cell} of {rows * cols} cells")
    return plain_puzzle(rows, cols, numbers)


def plain_game_ids(text: str) -> list[Puzzle] | None:
    """For a text that has one on each line, as the game writes them. None if it needs the full reader."""
    puzzles = []
    for line in text.rstrip("\n").split("\n"):
        if (match := PLAIN_ID.fullmatch(line)) is None:
            return None
        try:
            puzzles.append(from_game_id(match))
        except InputError:
            return None
        if len(puzzles) % 1024 == 0:
            let_ctrl_c_in()
    return puzzles


def from_game_id(match: re.Match[str]) -> Puzzle:
    """Its groups are the width, the height and the body."""
    cols, rows = int(match[1]), int(match[2])
    check_size(rows, cols)
    return game_id_puzzle(match[3], rows, cols)


def plain_grids(text: str) -> list[Puzzle] | None:
    """For the commonest kind of text. None if it needs the full reader, which would read these in the same way.

    Blank lines part the grids, and each may have its size above it. The cells are numbers, dots or dashes, with spaces
    or with commas between them. Each grid's clues add up, and it is too wide to be a size or a list of clues.
    """
    if not text.isascii():
        return None
    scanner, puzzles = _GridScanner(text.encode()), []
    while scanner.skip_blank_lines():
        if (puzzle := scanner.grid()) is None:
            return None
        puzzles.append(puzzle)
        if len(puzzles) % 1024 == 0:
            let_ctrl_c_in()
    return puzzles or None


class _GridScanner:
    def __init__(self, data: bytes) -> None:
        # Every loop below stops at the end of a line.
        self.data, self.at = data + b"\n\n", 0
        self.separator = _COMMA if b"," in data else _SPACE

    def skip_blank_lines(self) -> bool:
        """False at the end of the text."""
        while self.at < len(self.data) and self.data[self.at] == _LINE_END:
            self.at += 1
        return self.at < len(self.data)

    def grid(self) -> Puzzle | None:
        numbers: list[int] = []
        self.total, size = 0, None
        rows, cols = 1, self._row(0, numbers)
        if cols == 2:
            size, numbers, self.total = sorted(numbers[2::3]), [], 0
            cols = self._row(0, numbers)
        while self.at < len(self.data) and self.data[self.at] != _LINE_END:
            if self._row(rows, numbers) != cols or rows >= MAX_SIDE or rows * cols >= MAX_CELLS:
                return None
            rows += 1
        is_plain = rows > 1 and cols > 3 and self.total == rows * cols <= MAX_CELLS
        return plain_puzzle(rows, cols, numbers) if is_plain and size in (None, sorted((rows, cols))) else None

    def _row(self, row: int, numbers: list[int]) -> int:
        """Add the clues of the next line, and give its number of cells. That is -1 if it is not plain."""
        data, at, col = self.data, self.at, 0
        while col < MAX_SIDE:
            while data[at] == _SPACE:
                at += 1
            start, area = at, 0
            while _ZERO <= data[at] <= _ZERO + 9 and at - start < _MAX_DIGITS:
                area = 10 * area + data[at] - _ZERO
                at += 1
            if at == start and data[at] not in (_DOT, _DASH):
                break
            at += at == start
            if area:
                numbers.extend((row, col, area))
                self.total += area
            col += 1
            end = at
            while data[at] == _SPACE:
                at += 1
            if data[at] == _LINE_END:
                self.at = at + 1
                return col
            if (at == end) if self.separator == _SPACE else (data[at] != _COMMA):
                break
            at += self.separator == _COMMA
        self.at = len(data)
        return -1
