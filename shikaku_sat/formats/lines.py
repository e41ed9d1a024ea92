"""Cutting a grid or a table into blocks of lines, and a line into fields."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import numbered_lines
from shikaku_sat.puzzle.model import MAX_CELLS, MAX_SIDE

# Any but x, which is an empty cell.
LETTER = re.compile(r"[^\W\d_xX]")
_SHAPE_SUFFIX = re.compile(r"(?<=[0-9?])[swtSWT]\b")
_TABLE_RULE = re.compile(r"\|(?: ?:?-++:? ?\|)++")
# It would pass for a comment, and the grid would lose the row.
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!)(?=[,;\t]|$)")
# Before nothing but cells, a % is a 5 with the shift key down.
_COMMENT = re.compile(r"//|%(?![0-9#, ]*+\.[0-9#., ]*+$)")
_INNER_SPACE = re.compile(r"\S +\S")
# Room for titles, headers and comments beside the largest board.
_SPARE = 1_000
# Far more than any board has, and still read in a few seconds.
_MAX_LINES = MAX_CELLS // 10


class Line(NamedTuple):
    number: int
    text: str
    fields: list[str]
    # Asked several times of every line, and slow to tell on a long one.
    has_letters: bool

    @property
    def where(self) -> str:
        return f"line {self.number}"

    @property
    def is_comment(self) -> bool:
        """Unless it proves to be a row that starts with a hole."""
        return self.text.startswith("#")


def _line(number: int, text: str) -> Line:
    has_letters = any(map(LETTER.match, set(text))) and bool(LETTER.search(_SHAPE_SUFFIX.sub("", text)))
    return Line(number, text.strip(), split_fields(text), has_letters)


def _delimiter_of(text: str) -> str | None:
    has_only_tabs = "\t" in text and not _INNER_SPACE.search(text.replace("\t", "\n"))
    return next((mark for mark in ",;|" if mark in text), "\t" if has_only_tabs else None)


def split_fields(text: str) -> list[str]:
    """At commas, semicolons, bars or tabs, where a field may be empty; otherwise at spaces."""
    delimiter = _delimiter_of(text)
    if delimiter and '"' in text and text.count(delimiter) <= MAX_SIDE:
        try:
            return [field.strip() for field in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]
        except csv.Error:
            pass
    fields = text.split(delimiter, MAX_SIDE + 1)
    if delimiter or '"' in text:
        return [field.strip().strip('"') for field in fields]
    return fields


def blocks(text: str) -> Iterator[list[Line]]:
    """The runs of lines between blank ones or comments that cannot be rows. Rows joined on one line come apart here."""
    # A line of tabs alone is a row of empty cells, if tabs separate the cells of other rows.
    lines = text.split("\n") if "\t" in text else ()
    has_tabbed_rows = any(line.strip() and _delimiter_of(line) == "\t" for line in lines)
    block: list[Line] = []
    cells = 0
    for number, line in numbered_lines(text):
        stripped = line.strip()
        if error := SPREADSHEET_ERROR.match(stripped):
            raise InputError(f"line {number}: {error[0]} is a spreadsheet's error value, not a cell")
        if _COMMENT.match(stripped) or not (stripped or (has_tabbed_rows and "\t" in line)):
            if block:
                yield block
            block, cells = [], 0
        elif rows := _joined_rows(stripped):
            yield [*block, *(_line(number, row) for row in rows)]
            block, cells = [], 0
        elif not _is_table_rule(stripped, block) and not stripped.startswith(("sep=", "```")):
            block.append(_line(number, line))
            # With no separator, each character may be a cell.
            cells += len(block[-1].fields) if len(block[-1].fields) > 1 else len(stripped)
            if len(block) > _MAX_LINES:
                raise InputError(f"line {number}: it is over the limit of {_MAX_LINES:,} lines with no blank one")
            if cells > MAX_CELLS + _SPARE:
                raise InputError(f"line {number}: the grid is over the limit of {MAX_CELLS:,} cells")
    if block:
        yield block


def between_blank_rows(block: list[Line]) -> list[list[Line]]:
    """A spreadsheet writes a blank line as empty fields."""
    return [list(part) for is_filled, part in groupby(block, lambda line: any(line.fields)) if is_filled]


def _is_table_rule(line: str, above: list[Line]) -> bool:
    """Markdown's rule may have single dashes, which are also empty cells unless those are blank here."""
    blanks_above = len(above) == 1 and "" in above[0].fields[1:-1]
    return bool(_TABLE_RULE.fullmatch(line)) and (blanks_above or "---" in line)


def _joined_rows(line: str) -> list[str] | None:
    if "|" not in line or re.search(r"[A-WYZa-wyz]", _SHAPE_SUFFIX.sub("", line)):
        return None
    rows = [row.strip() for row in line.strip("|").split("|", MAX_SIDE + 1)]
    if len(rows) < 2 or not all(rows):
        return None
    if any(re.search(r"[\s,;]", row) for row in rows):
        return rows
    # Unseparated rows such as 2.|.2, as opposed to one row of cells such as 2|.|12.
    same_length = len({len(row) for row in rows}) == 1
    return rows if same_length and any(re.search(r"[0-9?][._*-]|[._*-][0-9?]", row) for row in rows) else None
