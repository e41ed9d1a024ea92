"""JSON: our own versioned form, and the clue lists, matrices and links of others, wherever they are nested."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from shikaku_sat.errors import InputError
from shikaku_sat.formats import synonyms
from shikaku_sat.formats.cells import PuzzleOrError, Row, attempt, check_puzzle_count, raised
from shikaku_sat.formats.grid.board import Size
from shikaku_sat.formats.grid.text import read_grids
from shikaku_sat.formats.json.clue_lists import from_clue_list, is_by_index
from shikaku_sat.formats.layouts import Layout
from shikaku_sat.formats.links.reader import decode_link, is_link
from shikaku_sat.formats.lists import puzzle_from_matrix, puzzle_from_triples
from shikaku_sat.puzzle.model import Puzzle, Rectangle, check_format_version, check_size, relabelled
from shikaku_sat.runtime.json_text import fields, load, shown, whole

Object = dict[str, Any]
Objects = tuple[Object, ...]
Found = list[PuzzleOrError]

_LABELS = {"title": synonyms.TITLE, "author": synonyms.AUTHOR, "id": synonyms.ID}
# What a list's puzzles take from the objects around it. A pack's title and id are its own.
_FROM_A_PACK = (*synonyms.ROWS, *synonyms.COLS, *synonyms.SIDE, *synonyms.AUTHOR, "format_version")
# A line with two cells or more, which tells a grid from a setting or a sentence.
_ROW_OF_CELLS = re.compile(r"^[-0-9.?_*#xswtXSWT,;| \t]{3,}+\r?$", re.MULTILINE)
_SHORT_ROW = re.compile(r"[-0-9.?_*#xswtXSWT,;| \t]{2,}+")
_NO_PUZZLE = 'this JSON should hold exactly one matrix of cells, or "rows", "cols" and "clues"'


def write_json(puzzles: Sequence[Puzzle]) -> str:
    return "".join(json.dumps(puzzle.to_json()) + "\n" for puzzle in puzzles)


def rectangles_in(items: Any) -> list[Rectangle]:
    first = synonyms.in_our_case(items[0]) if isinstance(items, list) and items and isinstance(items[0], dict) else {}
    place = next((keys for keys in (("top", "left"), ("y", "x"), ("row", "col")) if keys[0] in first), ("top", "left"))
    return [Rectangle(*each) for each in fields(items, "rectangles", *place, "height", "width")]


def read_json(text: str, layout: Layout | None) -> Iterator[PuzzleOrError]:
    for where, value in json_values(text):
        yield from [value] if isinstance(value, InputError) else _puzzles_in(value, where, layout)


def _puzzles_in(value: Any, where: str, layout: Layout | None) -> Found:
    # A setting such as "grid": "5 5" looks like a grid as text, so those count only if there is no other puzzle.
    return _find(value, where, (), layout) or _find_texts(value, where, ()) or [attempt(_refuse, value, where=where)]


def _find(value: Any, where: str, around: Objects, layout: Layout | None, is_expected: bool = True) -> Found:
    """`around` are the objects that enclose the value, innermost first.

    Where a puzzle `is_expected`, any lone matrix is taken for one. Elsewhere it must have a known key.
    """
    if isinstance(value, str):
        return _one(where, around, decode_link, value.strip()) if is_expected and is_link(value) else []
    if isinstance(value, dict):
        return _find_in_object(synonyms.in_our_case(value), where, around, layout, is_expected)
    if not isinstance(value, list):
        return []
    if is_matrix(value) and not any(is_matrix(row) or any(isinstance(each, dict) for each in row) for row in value):
        return _one(where, (), _from_matrix, value, (), "", layout) if is_expected else []
    if is_expected and is_by_index(value):
        return _one(where, around, _from_list, "clues", ({"clues": value}, *around))
    check_puzzle_count(len(value) if is_expected else 0)
    return _find_in_list(value, where, around, partial(_find, layout=layout, is_expected=is_expected))


def _find_in_list(value: list[Any], where: str, around: Objects, find: Callable[..., Found]) -> Found:
    if not any(isinstance(item, dict | list | str) for item in value):
        return []
    check_puzzle_count(len(value))
    pack = tuple({key: each[key] for key in _FROM_A_PACK if key in each} for each in around)
    places = [f"{where}, item {index}" for index in range(1, len(value) + 1)]
    found = [find(item, place, pack) for item, place in zip(value, places, strict=True)]
    # Among puzzles, an item that is none must not go missing in silence.
    listed = zip(found, places, value, strict=True) if any(found) else ()
    return [each for own, place, item in listed for each in own or [attempt(_refuse, item, where=place)]]


def _find_in_object(value: Object, where: str, around: Objects, layout: Layout | None, is_expected: bool) -> Found:
    if "status" in value and "solutions" in value and "puzzle" not in value:
        return []
    within = (value, *around)
    flat = [key for key, each in value.items() if is_matrix(each) and not is_matrix(each[0])]
    matrices = [key for key in flat if key not in synonyms.ANSWERS]
    lists = [key for key in synonyms.CLUE_LISTS if isinstance(value.get(key), list) and not is_matrix(value[key])]
    # Beside a matrix, "numbers" may be a mere list of those that it uses.
    lists = [
        key
        for key in lists
        if any(isinstance(each, dict) for each in value[key]) or not (matrices or _as_grid_text(value[key]))
    ]
    # "givens" can be other things, such as a player's first moves, so it counts only if nothing else is found.
    if lists and lists[0] != "givens":
        return _one(where, within, _from_list, lists[0], within)
    if known := [key for key in matrices if key in (*synonyms.MATRICES, *synonyms.CLUE_LISTS) and key != "givens"]:
        return _one(where, within, _from_matrices, known, within, layout)
    passed_over = {*synonyms.ANSWERS, *synonyms.ID, *matrices}
    others = (key for key in value if key not in passed_over)
    is_expected = is_expected or bool(synonyms.near_miss(dict.fromkeys(matrices), [synonyms.MATRICES[2:]]))
    nested = [each for key in others for each in _find(value[key], where, within, layout, key in synonyms.HOLDERS)]
    if nested or (is_expected and len(matrices) == 1):
        return nested or _one(where, within, _from_matrices, matrices, within, layout)
    return _one(where, within, _from_list, lists[0], within) if lists else []


def _find_texts(value: Any, where: str, around: Objects, own_key: str | None = None) -> Found:
    """The objects that have a grid as text. In a collection, the key that each stands under is its id."""
    if isinstance(value, list):
        rows = None if around else _as_grid_text(value)
        return _one(where, (), _from_text, rows, ()) if rows else _find_in_list(value, where, around, _find_texts)
    if not isinstance(value, dict):
        return []
    value = synonyms.in_our_case(value)
    within = (value, *around)
    grid = next(filter(None, (_as_grid_text(value.get(key)) for key in (*synonyms.MATRICES, "rows"))), None)
    if grid is None:
        others = (key for key in value if key not in synonyms.ANSWERS)
        return [each for key in others for each in _find_texts(value[key], where, within, key)]
    if own_key is not None and own_key not in synonyms.HOLDERS:
        where, within = f"{where}, under {json.dumps(own_key[:40])}", (value, {"id": own_key}, *around)
    return _one(where, within, _from_text, grid, within)


def _one(where: str, within: Objects, make: Callable[..., Puzzle], *arguments: object) -> Found:
    """The puzzle, with the labels of the objects around it."""

    def labelled() -> Puzzle:
        _check_keys(within[0] if within else {})
        labels = {}
        for label, keys in _LABELS.items():
            given = (each[key] for each in within for key in keys if type(each.get(key)) in (str, int))
            if (first := next(given, None)) is not None:
                labels[label] = first if label == "id" else str(first)
        return relabelled(make(*arguments), **labels)

    return [attempt(labelled, where=where)]


def _as_grid_text(value: Any) -> str | None:
    """From one text, or from a list with a text for each row."""
    if isinstance(value, list) and all(isinstance(row, str) and "\n" not in row for row in value):
        return "\n".join(value) if any(map(_SHORT_ROW.fullmatch, value)) else None
    return value if isinstance(value, str) and _ROW_OF_CELLS.search(value) else None


def _refuse(value: Any) -> Puzzle:
    if isinstance(value, str):
        return decode_link(value)
    if not isinstance(value, dict):
        raise InputError("this JSON is neither a matrix of cells nor an object that holds a puzzle")
    if "status" in value and "solutions" in value:
        raise InputError("this is a result of `solve`, which holds answers but no clues")
    _check_keys(synonyms.in_our_case(value))
    raise InputError(_NO_PUZZLE)


def _check_keys(value: Object) -> None:
    check_format_version(value)
    if miss := synonyms.near_miss(value, synonyms.OF_A_PUZZLE):
        raise InputError(f"it {miss}")
    if value.get("shapes") and isinstance(value["shapes"], list | dict):
        raise InputError('"shapes" is no key that is read; give each clue its "shape", or write its cell as 4s')


def _size_in(value: Object) -> Size | None:
    keys = [next((key for key in names if key in value), None) for names in (synonyms.ROWS, synonyms.COLS)]
    if keys[0] and keys[1]:
        return _side(value[keys[0]], keys[0]), _side(value[keys[1]], keys[1])
    for key in filter(value.__contains__, synonyms.SIDE):
        size = value[key]
        if isinstance(size, dict):
            return _size_in(size)
        if isinstance(size, list) and len(size) == 2 and (key == synonyms.COLS_AND_ROWS or size[0] == size[1]):
            return _side(size[1], key), _side(size[0], key)
        return _side(size, key), _side(size, key)
    return None


def _side(value: Any, key: str) -> int:
    if (side := whole(value)) is None:
        raise InputError(f'"{key}" should be a whole number, not {shown(value)}')
    return side


def _size_around(within: Objects) -> Size | None:
    return next(filter(None, map(_size_in, within)), None)


def _from_list(key: str, within: Objects) -> Puzzle:
    return _of_size(within, from_clue_list(within[0][key], key, _size_around(within), within[0].get("holes", [])))


def _from_text(grid: str, within: Objects) -> Puzzle:
    found, *others = read_grids(grid.replace("\r\n", "\n")) or [InputError("its text holds no grid")]
    if others:
        raise InputError(f"its text should hold one grid, not {len(others) + 1}")
    return _beside(within, raised(found))


def _from_matrices(keys: list[str], within: Objects, layout: Layout | None) -> Puzzle:
    found = {attempt(_from_matrix, within[0][key], within, key, layout) for key in keys}
    # A player's empty grid is no rival.
    filled = [each for each in found if isinstance(each, InputError) or each.clues] or list(found)
    if len(filled) > 1:
        raise InputError(f"{_NO_PUZZLE}; it has " + " and ".join(f'"{key}"' for key in keys))
    return raised(filled[0])


def _from_matrix(matrix: list[list[Any]], within: Objects, key: str, layout: Layout | None) -> Puzzle:
    """Arrays of three numbers are clues if a layout says so, or if their key does and the board has another shape."""
    if len(matrix[0]) != 3:
        check_size(len(matrix), len(matrix[0]))
    rows = [
        Row(f"row {n}", ["" if each is None else str(each).strip() for each in row]) for n, row in enumerate(matrix, 1)
    ]
    if (key in synonyms.CLUE_LISTS or (layout and key not in ("grid", "board"))) and 3 in map(len, matrix):
        size = _size_around(within)
        if (layout or size != (len(rows), 3)) and (puzzle := puzzle_from_triples(rows, size, layout)):
            return _beside(within, puzzle)
    return _beside(within, puzzle_from_matrix(rows, "null"))


def _beside(within: Objects, puzzle: Puzzle) -> Puzzle:
    """The puzzle, unless the other keys of its object say that there is more to it."""
    for key, value in within[0].items() if within else ():
        if value and (key == "holes" or ("shape" in key.lower() and is_matrix(value))):
            raise InputError(f'"{key[:30]}" cannot be read beside a matrix; write them in its cells, as # or 4s')
    return _of_size(within, puzzle)


def _of_size(within: Objects, puzzle: Puzzle) -> Puzzle:
    """A lone "size", or a size further out, may be anything. It counts if it fits one side and not the other."""
    sides = Counter((puzzle.rows, puzzle.cols))
    for value in within:
        own = _first_number(synonyms.ROWS, value) + _first_number(synonyms.COLS, value)
        stated = Counter(own or _first_number(synonyms.SIDE, value) * 2)
        if stated - sides and (stated & sides or (own and value is within[0])):
            said = "x".join(map(str, stated.elements()))
            raise InputError(f"the size says {said}, but the board is {puzzle.rows}x{puzzle.cols}; give rows and cols")
        if stated == sides:
            break
    return puzzle


def _first_number(keys: Sequence[str], value: Object) -> list[int]:
    return [number for key in keys if key in value and (number := whole(value[key])) is not None][:1]


def is_json(text: str) -> bool:
    return bool(re.match(r'(?:\s*+//[^\n]*+)*+\s*+(?:\{|\[\s*+(?:[\[{"\d\]]|null|//))', text))


def json_values(text: str) -> Iterator[tuple[str, Any]]:
    """Each top-level value, or an InputError, with its place. In JSON Lines a bad line costs only itself."""
    lines = text.strip().split("\n")
    may_be_json_lines = len(lines) > 1 and 2 * sum(map(_is_bracketed, lines)) >= len(lines)
    as_one_value = attempt(load, text, 1)
    if not (may_be_json_lines and isinstance(as_one_value, InputError)):
        yield "line 1", as_one_value
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield f"line {number}", attempt(load, line, number)


def _is_bracketed(line: str) -> bool:
    return line[:1] + line.rstrip()[-1:] in ("{}", "[]")


def is_matrix(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, list) for row in value)
