"""pzprv3 files: a puzzle and the borders drawn on it, on many lines or joined by / on one."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import (
    PuzzleOrError,
    Row,
    answer_from_borders,
    attempt,
    numbered_matches,
    puzzle_from_rows,
    require_able,
)
from shikaku_sat.formats.links.puzzlink import variant_error
from shikaku_sat.puzzle.checker import Answer
from shikaku_sat.puzzle.model import MAX_SIDE, Cell, Puzzle, cell_texts, check_size

# A line of v: and perhaps a name, ahead of all else, marks a variant.
_START = re.compile(r"^[ \t]*+(?:(v:[^/\n]{0,60}+)[/\n]\s*+)?pzprv3(?:\.\d)?[ \t]*[/\n]", re.MULTILINE)
LINK = re.compile(r"(?:\bv(?::|%3A)[\w-]{0,60}?(?:/|%2F))?pzprv3(?:\.\d)?(?:/|%2F)", re.IGNORECASE)


def from_link(link: str) -> str:
    """The file in a link such as puzz.link/p?type=player&pzprv3%2Fshikaku%2F..."""
    start = LINK.search(link)
    assert start
    return unquote(link[start.start() :].partition("&")[0].replace("+", " ")).replace("_", " ")


def detect(text: str) -> bool:
    return bool(_START.search(text))


def read(text: str) -> Iterator[PuzzleOrError]:
    return (attempt(_puzzle, parts, where=where) for where, parts in _records(text))


def read_answers(text: str) -> Iterator[tuple[Puzzle, Answer] | InputError]:
    return (attempt(_answer, parts, where=where) for where, parts in _records(text))


def _records(text: str) -> Iterator[tuple[str, list[str]]]:
    starts = list(numbered_matches(_START, text))
    for index, (where, start) in enumerate(starts):
        end = starts[index + 1][1].start() if index + 1 < len(starts) else len(text)
        parts = re.split(r"[/\n]", text[start.end() : end], maxsplit=4 * MAX_SIDE)
        yield where, [part.strip() for part in (start[1] or "", *parts) if part.strip()]


def _puzzle(parts: list[str]) -> Puzzle:
    if parts and parts[0].startswith("v:"):
        raise variant_error(parts[0])
    if parts and parts[0] != "shikaku":
        raise InputError(f"this pzprv3 file holds a {parts[0][:20]!r} puzzle, not a Shikaku")
    if len(parts) < 3 or not all(re.fullmatch(r"[0-9]{1,30}", part) for part in parts[1:3]):
        raise InputError("this pzprv3 file does not give its rows and columns")
    rows, cols = int(parts[1]), int(parts[2])
    check_size(rows, cols)
    grid = []
    for number, part in enumerate(parts[3 : 3 + rows], 1):
        tokens = ["?" if token == "-" else token for token in part.split(None, cols)]
        if len(tokens) != cols or "0" in tokens:
            raise InputError(f"row {number} should have {cols} cells, each a positive number, . or -")
        grid.append(Row(f"row {number}", tokens))
    if len(grid) < rows:
        raise InputError(f"this pzprv3 file is cut short: it has {len(grid)} of {rows} rows")
    return puzzle_from_rows(grid)


def _answer(parts: list[str]) -> tuple[Puzzle, Answer]:
    puzzle = _puzzle(parts)
    rows, cols = puzzle.rows, puzzle.cols
    uprights = rows * (cols - 1)
    total = uprights + (rows - 1) * cols
    marks = " ".join(parts[3 + rows :]).split(None, total)[:total]
    if len(marks) < total or not set(marks) <= {"0", "1", "2", "-1"}:
        raise InputError("the borders in this pzprv3 file are cut short or damaged")

    def parted(cell: Cell, other: Cell) -> bool:
        row, col = cell
        # -1 is a player's note that there is no border, and 2 a border with such a note.
        return marks[row * (cols - 1) + col if other[0] == row else uprights + row * cols + col] in ("1", "2")

    return puzzle, answer_from_borders(rows, cols, (), parted)


def write(puzzles: Sequence[Puzzle]) -> str:
    require_able(puzzles, "pzprv3", unknown=True)
    lines: list[str] = []
    for puzzle in puzzles:
        lines += "pzprv3", "shikaku", str(puzzle.rows), str(puzzle.cols)
        lines += [" ".join(row) + " " for row in cell_texts(puzzle, unknown="-")]
        lines += ["0 " * (puzzle.cols - 1)] * puzzle.rows + ["0 " * puzzle.cols] * (puzzle.rows - 1)
    return "".join(line + "\n" for line in lines)
