"""JSON: our own versioned form, bare or wrapped matrices, PyCSP3's rooms, and JSON Lines of these."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, Row, attempt, puzzle_from_rows, refuse_lookalike
from shikaku_sat.puzzle.model import Puzzle, Rectangle, cells_json

FORMAT_VERSION = 1
MAX_NESTING = 32

_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_PUZZLE_KEYS = ("puzzle", "problem", "grid", "board", "clues")
_ANSWER_KEYS = ("solution", "solutions", "answer")
_SIZE_KEYS = (("rows", "nRows", "height"), ("cols", "nCols", "columns", "width"))


def puzzle_json(puzzle: Puzzle) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "rows": puzzle.rows,
        "cols": puzzle.cols,
        "clues": [{"row": row, "col": col, "area": area} for row, col, area in puzzle.clues],
        "holes": cells_json(sorted(puzzle.holes)),
    }


def write(puzzles: Sequence[Puzzle]) -> str:
    return "".join(json.dumps(puzzle_json(puzzle)) + "\n" for puzzle in puzzles)


def detect(text: str) -> bool:
    return bool(re.match(r'\s*+(?:\{|\[\s*+(?:[\[{"\d\]]|null))', text))


def check_nesting(text: str) -> None:
    brackets = re.sub(r"[^\[\]{}]+", "", _STRING.sub("", text))
    if any(depth > MAX_NESTING for depth in accumulate(1 if mark in "[{" else -1 for mark in brackets)):
        raise InputError(f"brackets nest deeper than the limit of {MAX_NESTING}")


def values(text: str) -> Iterator[tuple[str, Any]]:
    """Each top-level value, or an InputError, with its place. In JSON Lines a bad line costs only itself."""
    lines = text.strip().split("\n")
    if len(lines) > 1 and sum(line[:1] + line.rstrip()[-1:] in ("{}", "[]") for line in lines) * 2 >= len(lines):
        whole = attempt(_load, text, 1)
        if isinstance(whole, InputError):
            for number, line in enumerate(text.split("\n"), 1):
                if line.strip():
                    yield f"line {number}", attempt(_load, line, number)
            return
    yield "line 1", attempt(_load, text, 1)


def _load(text: str, first_line: int) -> Any:
    try:
        check_nesting(text)
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{where}: this is not valid JSON: {error.msg}") from None
    except InputError as error:
        raise InputError(f"line {first_line}: {error}") from None
    except ValueError:
        raise InputError(f"line {first_line}: a number is far too long") from None


def read(text: str) -> Iterator[PuzzleOrError]:
    for where, value in values(text):
        if isinstance(value, InputError):
            yield value
            continue
        if isinstance(value, dict) and isinstance(value.get("puzzles"), list):
            value = value["puzzles"]
        many = isinstance(value, list) and value and all(isinstance(v, dict) or is_matrix(v) for v in value)
        for index, each in enumerate(value if many else [value], 1):
            yield attempt(from_value, each, where=f"{where}, item {index}" if many else where)


def is_matrix(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, list) for row in value)


def from_value(value: Any) -> Puzzle:
    if is_matrix(value):
        return _from_matrix(value, None)
    if not isinstance(value, dict):
        raise InputError("this JSON is neither a matrix of cells nor an object that holds a puzzle")
    if "status" in value and "solutions" in value:
        raise InputError("this is a result of `solve`, which holds answers but no clues")
    version = value.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise InputError(f"this release reads puzzle format_version {FORMAT_VERSION}, not {str(version)[:20]}")
    rows, cols = (next((value[key] for key in keys if key in value), None) for keys in _SIZE_KEYS)
    for key, area_key in (("clues", "area"), ("rooms", "value")):
        if isinstance(value.get(key), list) and not is_matrix(value[key]):
            if rows is None or cols is None:
                raise InputError(f"a list of {key} needs the board's rows and cols beside it")
            clues = fields(value[key], key, "row", "col", area_key)
            return Puzzle(rows, cols, clues, fields(value.get("holes", []), "holes", "row", "col"))
    keys = [key for key, each in value.items() if is_matrix(each) and key not in _ANSWER_KEYS]
    if "holes" in value or (len(keys) != 1 and len(keys := [k for k in keys if k in _PUZZLE_KEYS]) != 1):
        if isinstance(value.get("puzzle"), dict):
            return from_value(value["puzzle"])
        raise InputError('this JSON should hold exactly one matrix of cells, or "rows", "cols" and "clues"')
    return _from_matrix(value[keys[0]], (rows, cols) if type(rows) is type(cols) is int else None)


def fields(items: Any, name: str, *keys: str) -> list[Any]:
    """For each object in the list, the tuple of its whole numbers under `keys`. Only an area may be null."""
    if not isinstance(items, list):
        raise InputError(f'"{name}" should be a list')
    for index, item in enumerate(items, 1):
        for key in keys:
            found = item.get(key, "") if isinstance(item, dict) else ""
            if type(found) is not int and not (found is None and key == "area"):
                raise InputError(f'item {index} of "{name}" needs a whole number under "{key}"')
    return [tuple(item[key] for key in keys) for item in items]


def rectangles(items: Any) -> list[Rectangle]:
    return [Rectangle(*each) for each in fields(items, "rectangles", *Rectangle._fields)]


def _from_matrix(matrix: list[list[Any]], size: tuple[Any, Any] | None) -> Puzzle:
    rows = [
        Row(f"row {number}", ["" if cell is None else str(cell).strip() for cell in row])
        for number, row in enumerate(matrix, 1)
    ]
    puzzle = puzzle_from_rows(rows)
    if size and sorted(size) != sorted((puzzle.rows, puzzle.cols)):
        raise InputError(f"the size says {size[0]}x{size[1]}, but the matrix is {puzzle.rows}x{puzzle.cols}")
    refuse_lookalike(rows, puzzle, "if it is a grid as it stands, write null for its empty cells")
    return puzzle
