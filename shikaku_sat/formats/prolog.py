"""Prolog matrices: [[x,8,...],...] and ECLiPSe's []([](x,8,...),...)."""

import re
from collections.abc import Iterator

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, Row, attempt, puzzle_from_rows, refuse_lookalike
from shikaku_sat.puzzle.model import MAX_SIDE, Puzzle

_COMMENT = re.compile(r"%[^\n]*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?")
_LIST_ROW, _ARRAY_ROW = r"\[([^\[\]()]*+)\]", r"\[\]\(([^\[\]()]*+)\)"
_MATRIX = re.compile(
    rf"\[\]\(((?:\s*+{_ARRAY_ROW}\s*+,?)++)\s*+\)|\[(?P<lists>(?:\s*+{_LIST_ROW}\s*+,?)++)\s*+\]|[\[\]]"
)


def detect(text: str) -> bool:
    """JSON matrices look the same, but start the text and have no bare x or _ in them."""
    if not re.search(r"\[\s*+\[|\[\]\(\s*+\[\]\(", text) or re.match(r"\s*+(?:\{|\[\s*+\{)", text):
        return False
    if re.match(r"\s*+\[\s*+\[", text):
        return bool(re.search(r"[\[,]\s*+[xX_'.?-]|\]\s*+\.", text)) and '"' not in text
    return bool(re.search(r"^[^#\n][^\n]{0,200}?\[|^\[", text, re.MULTILINE))


def read(text: str) -> Iterator[PuzzleOrError]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    line, counted = 1, 0
    for match in _MATRIX.finditer(text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        if len(match[0]) == 1:
            yield InputError(f"line {line}: this is not a whole matrix of rows; is it cut short?")
            return
        rows = re.findall(_LIST_ROW, match["lists"]) if match["lists"] else re.findall(_ARRAY_ROW, match[1])
        yield attempt(_puzzle, rows, where=f"line {line}")


def _puzzle(texts: list[str]) -> Puzzle:
    rows = [
        Row(f"row {number}", [token.strip().strip("'") or "nothing" for token in text.split(",", MAX_SIDE + 1)])
        for number, text in enumerate(texts, 1)
    ]
    puzzle = puzzle_from_rows(rows)
    refuse_lookalike(rows, puzzle, "if it is a grid as it stands, write x for its empty cells")
    return puzzle
