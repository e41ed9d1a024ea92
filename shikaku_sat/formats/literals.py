"""Puzzles as source code.

Matrices may be Prolog's `[[x,8],...]`, ECLiPSe's `[]([](x,8),...)`, Python's, or what NumPy prints.
Prolog also has facts such as `problem(Name, Width, Height, [(X,Y,Area), ...])`, which count from 1.
MiniZinc has `size_x = ROWS; size_y = COLS; given = [| row, col, area | ... |];`, from 1, or one array of cells.
"""

import re
from collections.abc import Iterator

from shikaku_sat.errors import InputError
from shikaku_sat.formats import synonyms
from shikaku_sat.formats.cells import PuzzleOrError, Row, attempt, numbered_matches
from shikaku_sat.formats.layouts import Layout
from shikaku_sat.formats.lists import puzzle_from_matrix, puzzle_from_triples
from shikaku_sat.puzzle.model import MAX_CELLS, MAX_SIDE, Puzzle
from shikaku_sat.runtime.json_text import check_value_size

# A # that stands alone between commas or quotes is a hole.
_COMMENT = re.compile(r"""%[^\n]*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|(?<!['"])#(?![ \t]*+[,\])])[^\n]*""")
_ROW = r"(?:\[\]\(|[\[(])([^\[\]()]*+)[\])]"
_ROWS = rf"((?:\s*+{_ROW}\s*+,?)++)\s*+"
_MATRIX = re.compile(rf"(?:\[\]\(|[\[(]){_ROWS}[\])]|[\[\]]")
# What JSON cannot have in a matrix.
_NOT_JSON = re.compile(r"[\[,]\s*+(?:[xX_'.?(#]|-(?!\d)|None)|\]\s*+[.\[#]|,\s*+\]|\d[swtSWT]|\[\s*+\d++\.?[ \t]++\d")
_ARRAY = re.compile(r"=\s*+\[\|([^\[\]]*+)(\]?)")
_NUMBER = re.compile(r"\b(\w{1,60}+)\s*+=\s*+(\d{1,30})\s*+;")
_HEIGHT, _WIDTH = ("size_x", *synonyms.ROWS), ("size_y", *synonyms.COLS)
_HEAD = re.compile(r"^[ \t]*+[a-z]\w{0,60}+\(", re.MULTILINE)
# The name may hold commas and brackets, as in q(1,2).
_FACT = re.compile(r"([^\[\]]{1,200}),\s*+(\d{1,30})\s*+,\s*+(\d{1,30})\s*+,\s*+\[(?=\s*+[(\]])")
_TRIPLE = re.compile(r"\s*+\(\s*+(\d{1,9})\s*+,\s*+(\d{1,9})\s*+,\s*+(\d{1,9})\s*+\)\s*+,?")
_END = re.compile(r"\s*+\]\s*+\)")
# The largest board takes about three characters a cell. To search a longer text to its end takes many seconds.
_LONGEST_MATRIX = 4 * MAX_CELLS


def detect(text: str) -> bool:
    """JSON matrices look the same, but start the text."""
    text = text[:_LONGEST_MATRIX]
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
    check_value_size(text)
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


def read(text: str, layout: Layout | None) -> Iterator[PuzzleOrError]:
    return (attempt(_puzzle, rows, layout, where=where) for where, rows in matrices(text))


def _puzzle(tokens: list[list[str]], layout: Layout | None) -> Puzzle:
    rows = [Row(f"row {number}", row) for number, row in enumerate(tokens, 1)]
    return (layout and puzzle_from_triples(rows, None, layout)) or puzzle_from_matrix(rows, "x")


def is_minizinc(text: str) -> bool:
    return "[|" in text and bool(_ARRAY.search(text))


def read_minizinc(text: str) -> Iterator[PuzzleOrError]:
    text = re.sub(r"%[^\n]*", "", text)
    arrays = list(numbered_matches(_ARRAY, text))
    if len(arrays) != 1:
        raise InputError(f"this MiniZinc data should have one array, of clues or of cells, and has {len(arrays)}")
    ((where, array),) = arrays
    yield attempt(_from_array, array, {name: int(value) for name, value in _NUMBER.findall(text)}, where=where)


def _from_array(array: re.Match[str], numbers: dict[str, int]) -> Puzzle:
    if not array[2]:
        raise InputError("the array is cut short")
    lines = filter(None, (line.strip().removesuffix(",") for line in array[1].split("|")))
    table = [
        Row(f"row {n} of the array", [word.strip() for word in line.split(",")]) for n, line in enumerate(lines, 1)
    ]
    rows, cols = (next((numbers[name] for name in names if name in numbers), None) for names in (_HEIGHT, _WIDTH))
    if rows and cols and (puzzle := puzzle_from_triples(table, (rows, cols), Layout(("row", "col", "area"), 1))):
        return puzzle
    return puzzle_from_matrix(table, "_", "; for a list of clues, give size_x and size_y")


def has_facts(text: str) -> bool:
    return any(_FACT.match(text, head.end()) for head in _HEAD.finditer(text[:100_000]))


def read_prolog(text: str, layout: Layout | None) -> Iterator[PuzzleOrError]:
    if not has_facts(text):
        yield from read(text, layout)
        return
    text, predicate = without_comments(text), None
    for where, head in numbered_matches(_HEAD, text):
        if fact := _FACT.match(text, head.end()):
            predicate = head[0].strip()
            yield attempt(_from_fact, text, fact, where=where)
        elif head[0].strip() == predicate:
            yield InputError(f"{where}: this fact should give a name, a width, a height and a list of (X,Y,Area)")


def _from_fact(text: str, fact: re.Match[str]) -> Puzzle:
    clues, position = [], fact.end()
    while triple := _TRIPLE.match(text, position):
        x, y, area = map(int, triple.groups())
        clues.append((y - 1, x - 1, area))
        position = triple.end()
    if not _END.match(text, position):
        raise InputError(f"after clue {len(clues)} there is neither (X,Y,Area) nor the fact's end; is it cut short?")
    return Puzzle(int(fact[3]), int(fact[2]), clues, id=fact[1].strip().strip("'"))
