"""JSON: our own versioned form, and the clue lists, matrices and links of others, wherever they are nested."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formats import links, synonyms
from shikaku_sat.formats.cells import PuzzleOrError, Row, attempt, check_puzzle_count, raised
from shikaku_sat.formats.choice import Reading, choose
from shikaku_sat.formats.clue_lists import from_clue_list, is_by_index
from shikaku_sat.formats.grid.reader import read_grids
from shikaku_sat.formats.json_text import fields, is_matrix, shown, values, whole
from shikaku_sat.formats.matrices import puzzle_from_matrix
from shikaku_sat.puzzle.model import PLAIN_VERSION, SHAPES_VERSION, Puzzle, Rectangle, relabelled

Object = dict[str, Any]
Size = tuple[int, int]

_LABELS = {"title": synonyms.TITLE, "author": synonyms.AUTHOR, "id": synonyms.ID}
# What a list's puzzles take from the objects around it. A pack's title and id are its own.
_FROM_A_PACK = (*synonyms.ROWS, *synonyms.COLS, *synonyms.SIDE, *synonyms.AUTHOR, "format_version")
# A line with two cells or more, which tells a grid from a setting or a sentence.
_ROW_OF_CELLS = re.compile(r"^[-0-9.?_*#xswt,;| \t]{3,}+\r?$", re.MULTILINE)
_NO_PUZZLE = 'this JSON should hold exactly one matrix of cells, or "rows", "cols" and "clues"'


def write(puzzles: Sequence[Puzzle]) -> str:
    return "".join(json.dumps(puzzle.to_json()) + "\n" for puzzle in puzzles)


def rectangles(items: Any) -> list[Rectangle]:
    first = items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}
    keys = ("y", "x", "height", "width") if "x" in first and "top" not in first else Rectangle._fields
    return [Rectangle(*each) for each in fields(items, "rectangles", *keys)]


def read(text: str) -> Iterator[PuzzleOrError]:
    for where, value in values(text):
        if isinstance(value, InputError):
            yield value
            continue
        for place, make in _all_sites(value, where) or [_Site(where, partial(_refuse, value))]:
            yield attempt(make, where=place)


def from_value(value: Any) -> Puzzle:
    sites = _all_sites(value, "")
    return sites[0].make() if len(sites) == 1 else _refuse(value)


class _Site(NamedTuple):
    """A place that should hold a puzzle."""

    where: str
    make: Callable[[], Puzzle]


def _all_sites(value: Any, where: str) -> list[_Site]:
    # A setting such as "grid": "5 5" looks like a grid as text, so those count only if there is no other puzzle.
    return _sites(value, where, ()) or _text_sites(value, where, ())


def _sites(value: Any, where: str, around: tuple[Object, ...], *, expected: bool = True) -> list[_Site]:
    """`around` are the objects that enclose the value, innermost first.

    Where a puzzle is `expected`, any lone matrix is taken for one. Elsewhere it must have a known key.
    """
    if isinstance(value, str):
        is_link = expected and links.is_link(value)
        return [_Site(where, partial(_labelled, partial(links.decode, value.strip()), around))] if is_link else []
    if isinstance(value, dict):
        return _sites_in_object(value, where, around, expected)
    if not isinstance(value, list):
        return []
    if is_matrix(value) and not any(is_matrix(row) or any(isinstance(each, dict) for each in row) for row in value):
        return [_Site(where, partial(_from_matrix, value, None))] if expected else []
    if expected and is_by_index(value):
        return [_Site(where, partial(_labelled, partial(_from_items, value, around), around))]
    check_puzzle_count(len(value) if expected else 0)
    return _sites_in_list(value, where, around, partial(_sites, expected=expected))


def _sites_in_list(
    value: list[Any], where: str, around: tuple[Object, ...], look: Callable[..., list[_Site]]
) -> list[_Site]:
    pack = tuple({key: each[key] for key in _FROM_A_PACK if key in each} for each in around)
    places = [f"{where}, item {index}" for index in range(1, len(value) + 1)]
    found = [look(item, place, pack) for item, place in zip(value, places, strict=True)]
    if not any(found):
        return []
    # Among puzzles, an item that is none must not go missing in silence.
    listed = zip(found, places, value, strict=True)
    return [site for sites, place, item in listed for site in sites or [_Site(place, partial(_refuse, item))]]


def _sites_in_object(value: Object, where: str, around: tuple[Object, ...], expected: bool) -> list[_Site]:
    within = (value, *around)

    def here(read: Callable[..., Puzzle], *arguments: object) -> list[_Site]:
        return [_Site(where, partial(_labelled, partial(read, *arguments, within), within))]

    if "status" in value and "solutions" in value and "puzzle" not in value:
        return []
    matrices = [key for key, each in value.items() if _is_flat_matrix(each) and key not in synonyms.ANSWERS]
    lists = [key for key in synonyms.CLUE_LISTS if isinstance(value.get(key), list) and not is_matrix(value[key])]
    # Beside a matrix, "numbers" may be a mere list of those that it uses.
    lists = [key for key in lists if not matrices or any(isinstance(each, dict) for each in value[key])]
    # "givens" can be other things, such as a player's first moves, so it counts only if nothing else is found.
    if lists and lists[0] != "givens":
        return here(_from_list, lists[0])
    if known := [key for key in matrices if key in synonyms.MATRICES]:
        return here(_from_matrices, known)
    nested = [
        site
        for key, each in value.items()
        if key not in (*synonyms.ANSWERS, *synonyms.ID, *matrices)
        for site in _sites(each, where, within, expected=key in synonyms.HOLDERS)
    ]
    if nested or (expected and len(matrices) == 1):
        return nested or here(_from_matrices, matrices)
    return here(_from_list, lists[0]) if lists else []


def _text_sites(value: Any, where: str, around: tuple[Object, ...], own_key: str | None = None) -> list[_Site]:
    """The objects that have a grid as one text. In a collection, the key that each stands under is its id."""
    if isinstance(value, list):
        return _sites_in_list(value, where, around, _text_sites)
    if not isinstance(value, dict):
        return []
    within = (value, *around)
    texts = map(value.get, synonyms.MATRICES)
    grid = next((each for each in texts if isinstance(each, str) and _ROW_OF_CELLS.search(each)), None)
    if grid is None:
        inner = ((key, each) for key, each in value.items() if key not in synonyms.ANSWERS)
        return [site for key, each in inner for site in _text_sites(each, where, within, key)]
    if own_key is not None and own_key not in synonyms.HOLDERS:
        where, within = f"{where}, under {json.dumps(own_key[:40])}", (value, {"id": own_key}, *around)
    return [_Site(where, partial(_labelled, partial(_from_text, grid), within))]


def _from_text(grid: str) -> Puzzle:
    found, *others = read_grids(grid.replace("\r\n", "\n")) or [InputError("its text holds no grid")]
    if others:
        raise InputError(f"its text should hold one grid, not {len(others) + 1}")
    return raised(found)


def _is_flat_matrix(value: Any) -> bool:
    return is_matrix(value) and not is_matrix(value[0])


def _refuse(value: Any) -> Puzzle:
    if isinstance(value, str):
        return links.decode(value)
    if not isinstance(value, dict):
        raise InputError("this JSON is neither a matrix of cells nor an object that holds a puzzle")
    _check_version(value)
    if "status" in value and "solutions" in value:
        raise InputError("this is a result of `solve`, which holds answers but no clues")
    raise InputError(_NO_PUZZLE)


def _check_version(value: Object) -> None:
    version = value.get("format_version", PLAIN_VERSION)
    if not isinstance(version, int | float):
        raise InputError(f"format_version should be a number, not {shown(version)}")
    if version not in (PLAIN_VERSION, SHAPES_VERSION):
        raise InputError(f"this release reads puzzle format_version 1 and 2, not {shown(version)}")


def _labelled(make: Callable[[], Puzzle], within: tuple[Object, ...]) -> Puzzle:
    if within:
        _check_version(within[0])
    labels = {}
    for label, keys in _LABELS.items():
        given = (each[key] for each in within for key in keys if type(each.get(key)) in (str, int))
        if (first := next(given, None)) is not None:
            labels[label] = first if label == "id" else str(first)
    return relabelled(make(), **labels) if labels else make()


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


def _from_list(key: str, within: tuple[Object, ...]) -> Puzzle:
    return from_clue_list(within[0][key], key, _size_around(within), within[0].get("holes", []))


def _from_items(items: list[Any], around: tuple[Object, ...]) -> Puzzle:
    return from_clue_list(items, "clues", _size_around(around), [])


def _size_around(within: tuple[Object, ...]) -> Size | None:
    return next(filter(None, map(_size_in, within)), None)


def _from_matrices(keys: list[str], within: tuple[Object, ...]) -> Puzzle:
    value = within[0]
    for key in value:
        if value[key] and (key == "holes" or ("shape" in key.lower() and is_matrix(value[key]))):
            raise InputError(f'"{key[:30]}" cannot be read beside a matrix; write them in its cells, as # or 4s')
    # Beside a matrix, a lone "size" may be anything, so only rows and cols are held against it.
    size = attempt(_size_in, {key: value[key] for key in (*synonyms.ROWS, *synonyms.COLS) if key in value})
    size = None if isinstance(size, InputError) else size
    readings = [Reading([attempt(_from_matrix, value[key], size)], how=f'from its "{key}"') for key in keys]
    if len(keys) > 1 and len({each.only_puzzle() for each in readings if each.adds_up}) != 1:
        raise InputError(f"{_NO_PUZZLE}; it has " + " and ".join(f'"{key}"' for key in keys))
    different = {puzzle for each in readings for puzzle in each.puzzles}
    return choose(readings, is_close=len(different) > 1).only_puzzle()


def _from_matrix(matrix: list[list[Any]], size: Size | None) -> Puzzle:
    rows = [
        Row(f"row {number}", ["" if cell is None else str(cell).strip() for cell in row])
        for number, row in enumerate(matrix, 1)
    ]
    puzzle = puzzle_from_matrix(rows, "null")
    if size and sorted(size) != sorted((puzzle.rows, puzzle.cols)):
        raise InputError(f"the size says {size[0]}x{size[1]}, but the matrix is {puzzle.rows}x{puzzle.cols}")
    return puzzle
