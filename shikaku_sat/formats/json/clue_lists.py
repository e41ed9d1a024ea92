"""A puzzle from a JSON list of clues, whatever its keys are called."""

from collections.abc import Sequence
from typing import Any

from shikaku_sat.errors import InputError
from shikaku_sat.formats import synonyms
from shikaku_sat.formats.cells import with_note
from shikaku_sat.formats.lists import square_of
from shikaku_sat.puzzle.model import Cell, Puzzle, Shape, check_size
from shikaku_sat.runtime.json_text import fields, shown, whole

Item = dict[str, Any]

_OURS = {"row", "col", "area"}
_PLACES, _CELL, _AREA = {*synonyms.CLUE_ROW, *synonyms.CLUE_COL}, set(synonyms.CLUE_CELL), set(synonyms.CLUE_AREA)
_KNOWN = {*_PLACES, *_CELL, *_AREA, *synonyms.CLUE_SHAPE}


def from_clue_list(items: list[Any], name: str, size: tuple[int, int] | None, holes: Any) -> Puzzle:
    """`name` is the list's key."""
    items = [synonyms.in_our_case(item) if isinstance(item, dict) and item.keys() != _OURS else item for item in items]
    size = size or _square_of_the_sum(items, name)
    check_size(*size)
    clues, shapes = [], {}
    unknown_keys: dict[str, None] = {}
    for index, item in enumerate(items, 1):
        # Our own files can have a million clues, and need none of the looking below.
        if isinstance(item, dict) and item.keys() == _OURS and set(map(type, item.values())) == {int}:
            clues.append((item["row"], item["col"], item["area"]))
            continue
        try:
            if not isinstance(item, dict):
                raise InputError(f"should be an object, not {shown(item)}")
            item = _with_its_place(item)
            strange = [key for key in item if key not in _KNOWN and not synonyms.HARMLESS.fullmatch(key[:60])]
            if strange and (miss := synonyms.near_miss(item, synonyms.OF_A_CLUE)):
                raise InputError(miss)
            cell, area, shape = _cell(item, size[1]), _area(item, strange), _shape(item)
        except InputError as error:
            raise InputError(f'item {index} of "{name}" {error}') from None
        clues.append((*cell, area))
        unknown_keys |= dict.fromkeys(strange)
        if shape:
            shapes[cell] = shape
    if items and not any(key in item for item in items for key in (*synonyms.CLUE_AREA, *synonyms.CLUE_SHAPE)):
        raise InputError(f'no item of "{name}" has an area; give it under "area", or null for any')
    puzzle = Puzzle(*size, clues, fields(holes, "holes", "row", "col"), shapes=shapes)
    if unknown_keys:
        named = ", ".join(f'"{key[:30]}"' for key in list(unknown_keys)[:5])
        return with_note(
            puzzle, f"{named} on its clues is passed over; if that is a rule, the verdict does not heed it"
        )
    return puzzle


def is_by_index(items: list[Any]) -> bool:
    """Whether each has only the number of its cell and an area. Such lists come with no size."""
    return bool(items) and all(
        isinstance(item, dict)
        and _PLACES.isdisjoint(item)
        and not _CELL.isdisjoint(item)
        and not _AREA.isdisjoint(item)
        for item in items
    )


def _square_of_the_sum(items: list[Any], name: str) -> tuple[int, int]:
    if not is_by_index(items):
        raise InputError(f"a list of {name} needs the board's rows and cols beside it")
    return square_of(sum(_number(item, synonyms.CLUE_AREA) or 0 for item in items))


def _with_its_place(item: Item) -> Item:
    place = item.get(synonyms.CLUE_PLACE)
    if not isinstance(place, dict) or not (_PLACES.isdisjoint(item) and _CELL.isdisjoint(item)):
        return item
    return synonyms.in_our_case(place) | {key: value for key, value in item.items() if key != synonyms.CLUE_PLACE}


def _number(item: Item, keys: Sequence[str]) -> int | None:
    """Under whichever of these keys it has."""
    numbers = {}
    for key in keys:
        value = item.get(key)
        if value is None or (value == "?" and key in synonyms.CLUE_AREA):
            continue
        if whole(value) is None:
            raise InputError(f'needs a whole number under "{key}", not {shown(value)}')
        numbers[key] = whole(value)
    if len(set(numbers.values())) > 1:
        raise InputError("has different numbers under " + " and ".join(f'"{key}"' for key in numbers))
    return next(iter(numbers.values()), None)


def _cell(item: Item, cols: int) -> Cell:
    # Beside "row" and "col", an "x" and a "y" are likely to be pixels.
    is_ours = "row" in item and "col" in item
    row, col = (_number(item, keys[:1] if is_ours else keys) for keys in (synonyms.CLUE_ROW, synonyms.CLUE_COL))
    if row is not None and col is not None:
        return row, col
    # Beside half of a place, an "index" is more likely the clue's own number.
    keys = synonyms.CLUE_CELL if _PLACES.isdisjoint(item) and "cellIdx" not in item else ["cellIdx"]
    if (cell := _number(item, keys)) is not None:
        return divmod(cell, cols)
    raise InputError(f'needs a whole number under "{"row" if row is None else "col"}"')


def _area(item: Item, strange_keys: list[str]) -> int | None:
    area = _number(item, ["area"] if "area" in item else synonyms.CLUE_AREA)
    if area == 0 and synonyms.ZERO_MEANS_ANY in item:
        return None
    if not any(key in item for key in synonyms.CLUE_AREA):
        for key in strange_keys:
            if whole(item[key]) is not None:
                raise InputError(f'has no "area"; if that is its "{key[:30]}", rename it, or else give it null')
    return area


def _shape(item: Item) -> Shape | None:
    shapes = set()
    for key in synonyms.CLUE_SHAPE:
        if (value := item.get(key)) is None:
            continue
        if str(value).lower() not in synonyms.SHAPES:
            raise InputError(f'has {shown(value)} under "{key}", and the known shapes are square, wide, tall and any')
        shapes.add(synonyms.SHAPES[str(value).lower()])
    if len(shapes) > 1:
        raise InputError("has two different shapes")
    return shapes.pop() if shapes else None
