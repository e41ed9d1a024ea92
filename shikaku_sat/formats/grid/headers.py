"""The lines above a text grid: titles, and the size."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from shikaku_sat.formats.cells import adds_up, cell_value
from shikaku_sat.formats.grid.lines import LETTER, Line
from shikaku_sat.puzzle.model import Puzzle

_CROSSED = re.compile(r"([0-9]{1,30})(\s*)[xX×]\s*([0-9]{1,30})[,;]*")
_NUMBERING = re.compile(r"\d{1,6}[):]|\d{4}-\d\d-\d\d")
_LABEL = re.compile(r"(?:(title|author|id):|by\b)\s*+(.+)", re.IGNORECASE)


class Header(NamedTuple):
    """`rows` and `cols` are as written; files have them in either order."""

    rows: int
    cols: int
    lines: int
    # Whether it cannot be a row of cells.
    certain: bool


def find_header(lines: Sequence[Line]) -> Header | None:
    """The size that the first line or two may be giving."""
    if not lines:
        return None
    if (match := _CROSSED.fullmatch(lines[0].text)) and int(match[1]) and int(match[3]):
        # `2 x 2` and `2x2` could be rows of three cells, but only where x means an empty cell.
        as_row = len(lines) > 1 and _is_row_of_three(lines[0]) and _is_row_of_three(lines[1])
        uses_x = len(lines) == 1 and bool(match[2])
        return Header(int(match[1]), int(match[3]), 1, not (as_row or uses_x) or _spells_empty_otherwise(lines))
    first = _numbers(lines[0])
    if len(first) == 2:
        return Header(first[0], first[1], 1, False)
    if len(first) == 1:
        second = _numbers(lines[1]) if len(lines) > 1 else []
        return Header(first[0], second[0], 2, False) if len(second) == 1 else Header(first[0], first[0], 1, False)
    return None


def _is_row_of_three(line: Line) -> bool:
    return len(line.fields) == 3 or (len(line.fields) == 1 and len(line.text) == 3)


def _spells_empty_otherwise(lines: Sequence[Line]) -> bool:
    first, *rest = lines[:2]
    return any(len(line.fields) != len(first.fields) or re.search(r"[._*-]", line.text) for line in rest)


def _numbers(line: Line) -> list[int]:
    """The line's one or two positive numbers. Spreadsheets pad it with empty fields."""
    words = [word for field in line.fields[:2] for word in field.split()]
    if any(line.fields[2:]) or not line.fields[0]:
        return []
    words = [word.removesuffix(".0") for word in words]
    return list(map(int, words)) if all(re.fullmatch(r"[1-9][0-9]{0,30}|0[1-9]", w) for w in words) else []


def with_numbers_as_titles(lines: list[Line]) -> list[Line]:
    """A line such as `1.` is a row of two cells, unless the rows below it are wider. Then it becomes `1)`."""
    marked = list(lines)
    for index, line in enumerate(lines):
        if len(line.fields) == 1 and re.fullmatch(r"\d{1,6}\.", line.text):
            below = lines[index + 1 : index + 3]
            lengths = {len(each.text) for each in below}
            are_longer = len(below) == 2 and len(lengths) == 1 and min(lengths) > len(line.text)
            if below and (are_longer or len(below[0].fields) > 1):
                marked[index] = line._replace(text=f"{line.text[:-1]})")
    return marked


def labels_in(titles: Sequence[Line]) -> dict[str, str]:
    """The title, author and id that the lines above a grid give."""
    labels: dict[str, str] = {}
    for line in filter(is_title, titles):
        # A spreadsheet pads a title with empty fields.
        text = line.text.rstrip(",;| \t")
        if quoted := re.fullmatch(r'"((?:[^"]|"")*+)"', text):
            text = quoted[1].replace('""', '"')
        if match := _LABEL.fullmatch(text):
            labels.setdefault((match[1] or "author").lower(), match[2])
        else:
            labels.setdefault("title", text.removesuffix(")") if _NUMBERING.fullmatch(text) else text)
    return labels


def has_cells(line: Line, share: float = 0) -> bool:
    """Whether some of its fields, and at least this share of them, are cells that are spelled out."""
    cells = sum(bool(token) and cell_value(token) is not None for token in line.fields)
    return cells > 0 and cells >= share * len(line.fields)


def is_afterword(line: Line, last: Puzzle) -> bool:
    """Whether words below the last grid are only prose.

    They may be its last row, mistyped, if it does not add up; or its title with the next number, in a file cut short.
    """
    title = labels_in([line]).get("title")
    is_next_title = title and last.title and re.sub(r"\d+", "", title) == re.sub(r"\d+", "", last.title)
    return line.has_letters and not is_next_title and (adds_up(last) or not has_cells(line))


def is_title(line: Line) -> bool:
    """Whether the line is words, as opposed to a row with a mistyped cell."""
    if line.text.startswith("#") or not line.has_letters:
        return bool(_NUMBERING.fullmatch(line.text))
    # In a spreadsheet a title stands in the first field, with no cell beside it.
    if "" in line.fields and (not line.fields[0] or any(f and cell_value(f) is not None for f in line.fields[1:])):
        return False
    words = [word for field in line.fields for word in field.split()]
    lettered = [word for word in words if cell_value(word) is None and LETTER.search(word)]
    if len(words) == 1 and 2 * len(LETTER.findall(line.text)) < len(line.text) and not line.text[:3].isalpha():
        return False
    long_first = bool(lettered) and lettered[0] == words[0] and len(LETTER.findall(words[0])) >= 2
    return long_first or (2 * len(lettered) >= len(words) and any(len(word) > 1 for word in lettered))
