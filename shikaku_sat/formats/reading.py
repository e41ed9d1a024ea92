"""From a text in any format to its puzzles.

The other formats are imported only when a text is not a plain grid, since that takes longer than solving most puzzles.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from shikaku_sat.errors import InputError, unknown_name
from shikaku_sat.formats.cells import MAX_PUZZLES, PuzzleOrError, adds_up, attempt, check_puzzle_count, with_warning
from shikaku_sat.formats.choice import without_guesses
from shikaku_sat.formats.fences import unfenced
from shikaku_sat.formats.grid.reader import read_grids
from shikaku_sat.puzzle.model import Puzzle

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | dict.fromkeys((0xA0, 0x2007, 0x202F, 0x3000), 0x20) | dict.fromkeys((0x200B, 0xFEFF))
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,30}m")
# Every other format needs a letter, a bracket or some other mark.
_PLAIN_GRID = re.compile(r"[-0-9.?*,;| \t\n]*+")

# What each puzzle has once, so that too many can be refused unread. Those that these miss are counted as they are read.
_ONE_A_LINE = r"^[ \t]*+[^\s#/][^\s]*+[ \t]*+$"
# A run of lines of cells, unless it is only a size.
_RUN_OF_ROWS = r"(?<![^\n])(?![2-9]\d*+(?:[ x,]\d++)?\n(?![^\n]))(?:[-\d.*?#_x,;| \t]++(?:\n|\Z))++"
_MATRIX_END = r"[\])]\s*+,?\s*+[\])]"
_ONE_FOR_EACH_PUZZLE = {
    **dict.fromkeys(("grid", "csv", None), _RUN_OF_ROWS),
    **dict.fromkeys(("puzzlink", "penpa", "tatham", "share", "task"), _ONE_A_LINE),
    "box": r"^[ \t]*+[┌┏╔╭]|(?:\A|\n\n)\+",
    "json": r"^(?:\{|\[\[)",
    "pzprv3": "pzprv3",
    "prolog": r"\]\s*+\)\s*+\.|\]\s*+\]",
    "python": r"(?<![\])])" + _MATRIX_END,
}
# What those miss: a grid's size line, the end of a list of clues or rows, and a link in a list.
_SIGNS_OF_A_PUZZLE = r"^\d++[ x,]\d++$|[\]}]\s*+\]|://"
# Enough for hundreds of large puzzles, and searched in some 20 ms.
_SAMPLE_LENGTH = 1 << 20


def normalised(text: str) -> str:
    """With one kind of line end, plain digits and spaces, and no terminal colours or Markdown fences."""
    text = _COLOUR_CODE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).rstrip("\x1a")
    return unfenced(text if text.isascii() else text.translate(_PLAIN))


def check_format(format: str | None) -> None:
    if format is not None:
        _reader_for(format)


def _reader_for(format: str | None) -> Callable[[str], Iterable[PuzzleOrError]]:
    if format is None:
        return _grids_or_else_triples
    from shikaku_sat.formats.registry import READERS

    if format not in READERS:
        raise unknown_name("format", format, READERS)
    return READERS[format]


def _grids_or_else_triples(text: str) -> list[PuzzleOrError]:
    grids = attempt(read_grids, text)
    found: list[PuzzleOrError] = grids if isinstance(grids, list) else [grids]
    puzzles = [each for each in found if isinstance(each, Puzzle)]
    # A spreadsheet pads the size above some triples to three fields, which makes a grid of them.
    is_suspect = len(found) == len(puzzles) == 1 and puzzles[0].cols == 3 and not adds_up(puzzles[0])
    if puzzles and not is_suspect:
        return found
    from shikaku_sat.formats.triples import instead_of_grids

    listed = instead_of_grids(text)
    if not puzzles:
        return listed or found
    if listed and isinstance(listed[0], Puzzle):
        advice = "it was read as a grid, but its clues add up only as a list of triples; for that, use --format triples"
        return [with_warning(puzzles[0], advice)]
    return found


def read_text(text: str, format: str | None = None, strict: bool = False) -> Iterator[PuzzleOrError]:
    """Each puzzle in the text, or what is wrong with it. There is always at least one."""
    check_format(format)
    text = normalised(text)
    if not text.strip():
        yield InputError("it is empty")
        return
    name = format or _detected(text)
    found = 0
    try:
        _refuse_too_many(text, name)
        for found, reading in enumerate(_reader_for(name)(text), 1):
            check_puzzle_count(found)
            yield without_guesses(reading) if strict else reading
    except InputError as error:
        yield error
    else:
        if not found:
            yield InputError(f"it holds no puzzle{f' in the {format} format' if format else ''}")


def _detected(text: str) -> str | None:
    if _PLAIN_GRID.fullmatch(text):
        return None
    from shikaku_sat.formats.registry import detected

    return detected(text)


def about_how_many(text: str, format: str | None) -> int:
    """Puzzles, judged at once from the start of the text. It may be a few times too high."""
    sample = normalised(text[:_SAMPLE_LENGTH])
    name = format or _detected(sample)
    patterns = [_SIGNS_OF_A_PUZZLE, *(pattern for key, pattern in _ONE_FOR_EACH_PUZZLE.items() if key == name)]
    marks = max(_count_marks(pattern, sample) for pattern in patterns)
    return 1 + max(0, marks - 1) * math.ceil(len(text) / _SAMPLE_LENGTH)


def _refuse_too_many(text: str, name: str | None) -> None:
    # The shortest puzzle takes two characters.
    if len(text) > 2 * MAX_PUZZLES and name in _ONE_FOR_EACH_PUZZLE:
        check_puzzle_count(_count_marks(_ONE_FOR_EACH_PUZZLE[name], text))


def _count_marks(pattern: str, text: str) -> int:
    """It stops once there are too many."""
    return sum(1 for _ in islice(re.finditer(pattern, text, re.MULTILINE), MAX_PUZZLES + 1))
