"""Anyone's JSON as values, with a clear message for what is wrong with it."""

import json
import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from shikaku_sat.errors import InputError

MAX_NESTING = 32
# A value takes up to 30 times its text in memory. With a clue in each cell, the largest board has 6,250,000 objects.
# Its solution has as many, each with four commas.
MAX_BRACKETS = 7_000_000
MAX_COMMAS = 4 * MAX_BRACKETS

_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
_WHOLE = re.compile(r"\s*(-?[0-9]{1,18})(?:\.0*)?\s*")


def check_value_size(text: str) -> None:
    """For one JSON value or a text of source code, before its parts are made."""
    if len(text) > MAX_BRACKETS and (sum(map(text.count, "[{(")) > MAX_BRACKETS or text.count(",") > MAX_COMMAS):
        limit = f"{MAX_BRACKETS:,} opening brackets and {MAX_COMMAS:,} commas"
        raise InputError(f"it is over the limit of {limit}; save many puzzles as JSON Lines, one on each line")


def _check_nesting(text: str) -> None:
    brackets = re.sub(r"[^\[\]{}]+", "", _STRING.sub("", text))
    if max(accumulate(map(_DEPTH_CHANGE.__getitem__, brackets)), default=0) > MAX_NESTING:
        raise InputError(f"brackets nest deeper than the limit of {MAX_NESTING}")


def load(text: str, first_line: int) -> Any:
    try:
        check_value_size(text)
        _check_nesting(text)
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        is_comment = text.startswith(("//", "/*"), error.pos)
        why = "JSON has no comments, so remove this one" if is_comment else error.msg
        raise InputError(f"{where}: this is not valid JSON: {why}") from None
    except InputError as error:
        raise InputError(f"line {first_line}: {error}") from None
    except ValueError:
        raise InputError(f"line {first_line}: a number is far too long") from None


def as_text(value: object) -> str:
    """Text as it is, and anything else as JSON. NumPy's arrays and numbers become plain ones."""
    try:
        return value if isinstance(value, str) else json.dumps(value, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"this is neither text nor JSON: {error}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if not hasattr(value, "tolist"):
        raise TypeError(f"it holds a {type(value).__name__}")
    return value.tolist()


def whole(value: Any) -> int | None:
    """4 for 4, 4.0 and "4", as spreadsheets and scrapers write it."""
    if type(value) is int:
        return value
    match = _WHOLE.fullmatch(str(value)) if isinstance(value, float | str) else None
    return int(match[1]) if match else None


def shown(value: Any) -> str:
    """For a message, so that the text "1" does not look like the number."""
    return ("the text " if isinstance(value, str) else "") + json.dumps(value)[:40]


def fields(items: Any, name: str, *keys: str) -> list[tuple[Any, ...]]:
    """For each object in the list, the tuple of its whole numbers under `keys`, in any letter case."""
    if not isinstance(items, list):
        raise InputError(f'"{name}" should be a list')
    found = []
    for index, item in enumerate(items, 1):
        given = {key.lower(): value for key, value in item.items()} | item if isinstance(item, dict) else {}
        numbers = tuple(whole(given.get(key)) for key in keys)
        if None in numbers:
            raise InputError(f'item {index} of "{name}" needs a whole number under "{keys[numbers.index(None)]}"')
        found.append(numbers)
    return found
