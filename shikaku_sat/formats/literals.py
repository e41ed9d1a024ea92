"""Matrices as source code: Prolog's [[x,8],...], ECLiPSe's []([](x,8),...), Python's, and NumPy's print."""

import re
from collections.abc import Iterator

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, Row, attempt, numbered_matches
from shikaku_sat.formats.matrices import puzzle_from_matrix
from shikaku_sat.puzzle.model import MAX_SIDE, Puzzle

# A # that stands alone between commas or quotes is a hole.
_COMMENT = re.compile(r"""%[^\n]*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|(?<!['"])#(?![ \t]*+[,\])])[^\n]*""")
_ROW = r"(?:\[\]\(|[\[(])([^\[\]()]*+)[\])]"
_ROWS = rf"((?:\s*+{_ROW}\s*+,?)++)\s*+"
_MATRIX = re.compile(rf"(?:\[\]\(|[\[(]){_ROWS}[\])]|[\[\]]")
# What JSON cannot have in a matrix.
_NOT_JSON = re.compile(r"[\[,]\s*+(?:[xX_'.?(#]|-(?!\d)|None)|\]\s*+[.\[#]|,\s*+\]|\d[swt]|\[\s*+\d++\.?[ \t]++\d")


def detect(text: str) -> bool:
    """JSON matrices look the same, but start the text."""
    if not re.search(r"[\[(]\s*+[\[(]|\[\]\(\s*+\[\]\(", text) or re.match(r"\s*+(?:\{|\[(?:\s*+//.*+)*+\s*+\{)", text):
        return False
    if re.match(r"\s*+\[\s*+\[", text):
        # On lines of their own, several matrices are JSON Lines.
        return bool(_NOT_JSON.search(re.sub(r'"[^"\n]*+"|\]\]\s*+\[\[', "0", text))) and "{" not in text
    starts = r"^[^#\n][^\n]{0,200}?\[|^\[|^(?:\w{1,60} ?= ?)?\(\s*+\("
    return bool(re.search(starts, text, re.MULTILINE))


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def matrices(text: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each with its place."""
    for where, match in numbered_matches(_MATRIX, without_comments(text)):
        if len(match[0]) == 1:
            raise InputError(f"{where}: this is not a whole matrix of rows; is it cut short?")
        yield where, list(map(_tokens, re.findall(_ROW, match[1])))


def _tokens(row: str) -> list[str]:
    if "," in row:
        words = [word.strip() for word in row.rstrip().removesuffix(",").split(",", MAX_SIDE + 1)]
    else:
        words = re.findall(r"""'[^']*+'|"[^"]*+"|\S++""", row)
    return list(map(_token, words))


def _token(word: str) -> str:
    if word == "None":
        return ""
    if not word:
        # A gap between two commas is a mistake. This word is no cell, so the message will name it.
        return "nothing"
    # NumPy writes 4.0 as "4.".
    return word.removesuffix(".") if word[0].isdigit() else word.strip("'\" ")


def read(text: str) -> Iterator[PuzzleOrError]:
    return (attempt(_puzzle, rows, where=where) for where, rows in matrices(text))


def _puzzle(tokens: list[list[str]]) -> Puzzle:
    rows = [Row(f"row {number}", row) for number, row in enumerate(tokens, 1)]
    return puzzle_from_matrix(rows, "x")
