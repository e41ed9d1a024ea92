"""From a text in any format to its puzzles.

The readers are imported only for a text that is not plain, since that takes longer than solving most puzzles.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from shikaku_sat.errors import InputError, unknown_name
from shikaku_sat.formats.cells import MAX_PUZZLES, PuzzleOrError, adds_up, attempt, check_puzzle_count, unless_noted
from shikaku_sat.formats.rule import AS_A_GRID, Reading, other_language
from shikaku_sat.formats.scanning import PLAIN_ID, plain_game_ids, plain_grids
from shikaku_sat.formats.spreadsheets import SheetText, unless_lacking_edges
from shikaku_sat.puzzle.model import Puzzle

if TYPE_CHECKING:
    from shikaku_sat.formats.layouts import Layout

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | dict.fromkeys((0xA0, 0x2007, 0x202F, 0x3000), 0x20) | dict.fromkeys((0x200B, 0xFEFF))
# Python on Windows doubles the \r, if a CSV file is opened without newline="".
_LINE_END = re.compile(r"\r(?:\r?\n)?")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,30}m")
# Every other format needs a letter, a bracket or some other mark.
_PLAIN_GRID = re.compile(r"[-0-9.?*,;| \t\n]*+")
_TRIPLE = re.compile(r"^[ \t]*+\d++(?:\.0++)?(?:[,;| \t]++\d++(?:\.0++)?){2}(?:[,;| \t]*+$|[ \t]*+;)", re.MULTILINE)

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

_FENCE = re.compile(r"[ \t]{0,8}(?:```++|~~~++)[\w+-]{0,30}[ \t]*+")
# Two words, or one with a colon or a full stop.
_SENTENCE = re.compile(r"[^\W\d_xX]{2,30}(?:[:.!]|[ ,']{1,3}[^\W\d_xX])")


@dataclass(frozen=True)
class ReadOptions:
    """What a user may say about how puzzles are to be read. Each option is checked here."""

    format: str | None = None
    layout: str | None = None
    strict: bool = False
    clue_layout: Layout | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if self.format is not None:
            from shikaku_sat.formats.registry import READERS

            if self.format not in READERS:
                raise unknown_name("format", self.format, READERS)
        if self.layout is not None:
            from shikaku_sat.formats.layouts import CLUES

            object.__setattr__(self, "clue_layout", CLUES.from_option(self.layout))


PLAINLY = ReadOptions()


def normalised(text: str) -> str:
    """With one kind of line end, plain digits and spaces, and no terminal colours or Markdown fences."""
    text = _COLOUR_CODE.sub("", _LINE_END.sub("\n", text)).rstrip("\x1a")
    return unfenced(text if text.isascii() else text.translate(_PLAIN))


def read_text(text: str, options: ReadOptions = PLAINLY) -> Iterator[PuzzleOrError]:
    """Each puzzle in the text, or what is wrong with it. There is always at least one."""
    text, is_a_sheet = normalised(text), isinstance(text, SheetText)
    if not text.strip():
        yield InputError("it is empty")
        return
    if not is_a_sheet and (plain := _plain_puzzles(text, options)):
        yield from plain
        return
    name = options.format or _detected(text, options)
    found = 0
    try:
        _refuse_too_many(text, name)
        for found, reading in enumerate(_read_as(name, text, options, is_a_sheet), 1):
            check_puzzle_count(found)
            yield unless_noted(reading) if options.strict else reading
    except InputError as error:
        yield error
    else:
        if not found:
            yield InputError(f"it holds no puzzle{f' in the {options.format} format' if options.format else ''}")


def _plain_puzzles(text: str, options: ReadOptions) -> list[Puzzle] | None:
    """The two commonest kinds of text need no detection, and are read ten times as fast."""
    if options.layout is not None:
        return None
    # Too many puzzles are left to the full reader, which refuses them unread.
    if options.format in (None, "tatham") and PLAIN_ID.match(text):
        return plain_game_ids(text) if text.count("\n") < MAX_PUZZLES else None
    return plain_grids(text) if options.format in (None, "grid", "csv") and text.count("\n\n") < MAX_PUZZLES else None


def _detected(text: str, options: ReadOptions) -> str | None:
    if _PLAIN_GRID.fullmatch(text) and not _TRIPLE.search(text):
        return None
    from shikaku_sat.formats.registry import detected

    return detected(text, has_layout=options.layout is not None)


def _read_as(name: str | None, text: str, options: ReadOptions, is_a_sheet: bool) -> Iterable[PuzzleOrError]:
    from shikaku_sat.formats.grid.text import read_grids

    if name in (None, "grid", "csv"):
        grids = _unless_in_another_language(read_grids(text, name is not None), text)
        return map(unless_lacking_edges, grids) if is_a_sheet and name is None else grids
    from shikaku_sat.formats import lists, registry

    if name == "triples" and not options.format:
        return lists.read(text, options.clue_layout, _as_a_grid(text))
    found = registry.READERS[name](text, options.clue_layout)
    return _unless_in_another_language(list(found), text) if name in ("python", "prolog") else found


def _as_a_grid(text: str) -> Iterator[Reading]:
    from shikaku_sat.formats.grid.text import read_grids

    grids = attempt(read_grids, text, True)
    if isinstance(grids, list) and len(grids) == 1:
        yield Reading(grids[0], "as a grid", AS_A_GRID)


def _unless_in_another_language(found: list[PuzzleOrError], text: str) -> list[PuzzleOrError]:
    is_read = any(isinstance(each, Puzzle) and adds_up(each) for each in found)
    return [InputError(cause)] if not is_read and (cause := other_language(text)) else found


def about_how_many(text: str, options: ReadOptions) -> int:
    """Puzzles, judged at once from the start of the text. It may be a few times too high."""
    sample = normalised(text[:_SAMPLE_LENGTH])
    name = options.format or _detected(sample, options)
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


def unfenced(text: str) -> str:
    """Markdown's code fences and the prose outside them become blank lines, so that messages keep their line numbers.

    Anything else outside them stays, since it may be a size or another puzzle.
    """
    if "```" not in text and "~~~" not in text:
        return text
    lines, inside = text.split("\n"), False
    if not any(map(_FENCE.fullmatch, lines)):
        return text
    for index, line in enumerate(lines):
        if _FENCE.fullmatch(line):
            lines[index], inside = "", not inside
        elif not inside and _is_prose(line):
            lines[index] = ""
    return "\n".join(lines)


def _is_prose(line: str) -> bool:
    from shikaku_sat.formats.links.reader import is_link

    is_code = line.lstrip().startswith(("{", "[[", "pzprv3")) or is_link(line)
    return not is_code and bool(_SENTENCE.search(line) or re.match(r"#+ [^\W\d_xX]", line))
