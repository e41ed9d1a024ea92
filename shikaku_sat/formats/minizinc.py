"""MiniZinc data: size_x = ROWS; size_y = COLS; given = [| row, col, area | ... |]; from 1. Or one array of cells."""

import re
from collections.abc import Iterator

from shikaku_sat.errors import InputError
from shikaku_sat.formats import synonyms
from shikaku_sat.formats.cells import PuzzleOrError, Row, attempt, numbered_matches, raised
from shikaku_sat.formats.matrices import puzzle_from_matrix
from shikaku_sat.puzzle.model import Puzzle

_ARRAY = re.compile(r"=\s*+\[\|([^\[\]]*+)(\]?)")
_NUMBER = re.compile(r"\b(\w{1,60}+)\s*+=\s*+(\d{1,30})\s*+;")
_ROWS, _COLS = ("size_x", *synonyms.ROWS), ("size_y", *synonyms.COLS)


def detect(text: str) -> bool:
    return "[|" in text and bool(_ARRAY.search(text))


def read(text: str) -> Iterator[PuzzleOrError]:
    text = re.sub(r"%[^\n]*", "", text)
    arrays = list(numbered_matches(_ARRAY, text))
    if len(arrays) != 1:
        raise InputError(f"this MiniZinc data should have one array, of clues or of cells, and has {len(arrays)}")
    ((where, array),) = arrays
    yield attempt(_puzzle, array, {name: int(value) for name, value in _NUMBER.findall(text)}, where=where)


def _puzzle(array: re.Match[str], numbers: dict[str, int]) -> Puzzle:
    if not array[2]:
        raise InputError("the array is cut short")
    lines = filter(None, (line.strip().removesuffix(",") for line in array[1].split("|")))
    table = [
        Row(f"row {n} of the array", [word.strip() for word in line.split(",")]) for n, line in enumerate(lines, 1)
    ]
    rows, cols = (next((numbers[name] for name in names if name in numbers), None) for names in (_ROWS, _COLS))
    as_grid = attempt(puzzle_from_matrix, table, "_", "; for a list of clues, give size_x and size_y")
    if rows is None or cols is None:
        return raised(as_grid)
    is_board_sized = bool(table) and (len(table), len(table[0].tokens)) == (rows, cols)
    as_clues = attempt(_from_triples, table, rows, cols)
    return raised(as_grid if is_board_sized and isinstance(as_clues, InputError) else as_clues)


def _from_triples(table: list[Row], rows: int, cols: int) -> Puzzle:
    clues = []
    for where, tokens in table:
        if len(tokens) != 3 or not all(re.fullmatch(r"[0-9]{1,9}", token) for token in tokens):
            raise InputError(f"{where} should be a row, a column and an area")
        row, col, area = map(int, tokens)
        clues.append((row - 1, col - 1, area))
    return Puzzle(rows, cols, clues)
