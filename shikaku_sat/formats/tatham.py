"""Simon Tatham's Rectangles: game IDs, their web links, and save files."""

import re
from collections.abc import Iterator, Sequence

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, attempt, require_able
from shikaku_sat.formats.puzzlink import skip_letters
from shikaku_sat.formats.scanning import game_id_clues
from shikaku_sat.puzzle.model import Puzzle, check_size

GAME_ID = re.compile(
    r"(?:^|(?<=[#\s,;\"]))(\d{1,30})x(\d{1,30})(?:e[\d.]{1,12})?a?(?:(?::|%3[Aa])(\S+)|(?:#|%23)\S)", re.MULTILINE
)
# 7:a4b for 7x7:a4b. Since that also looks like a time of day, it must be a whole line or follow its page.
SQUARE_ID = re.compile(r"(?:^\s*+|(?<=rect\.html#))(\d{1,30})((?:e[\d.]{1,12})?a?(?::|%3[Aa]|#|%23)[0-9a-z_]+)\s*$")
# As the game itself writes it.
PLAIN_ID = re.compile(r"([0-9]{1,30})x([0-9]{1,30}):([0-9a-z_]+)")
_PAGE = re.compile(r"/(\w{1,30})\.html#")


def decode(link: str) -> Puzzle:
    link = SQUARE_ID.sub(r"\1x\1\2", link)
    match, page = GAME_ID.search(link), _PAGE.search(link)
    if page and page[1] != "rect":
        raise InputError(f"this is a link to {page[1]}, not to Rectangles")
    if not match:
        raise InputError("this is no game ID, which looks like 2x2:2b2")
    if match[3] is None:
        raise InputError(
            "this is a random seed, which holds no puzzle; open it in the game and copy its game ID instead"
        )
    return from_match(match)


def from_match(match: re.Match[str]) -> Puzzle:
    """Its groups are the width, the height and the body."""
    cols, rows = int(match[1]), int(match[2])
    check_size(rows, cols)
    return Puzzle(rows, cols, game_id_clues(match[3], rows, cols))


def is_save_file(text: str) -> bool:
    return text.lstrip().startswith("SAVEFILE:")


def read_save_file(text: str) -> Iterator[PuzzleOrError]:
    fields = dict(re.findall(r"^(GAME|CPARAMS|DESC) *:\d+:(.*)$", text, re.MULTILINE))
    if fields.get("GAME", "").strip() != "Rectangles":
        yield InputError("this save file is not from the game Rectangles")
    elif "CPARAMS" not in fields or "DESC" not in fields:
        yield InputError("this save file is cut short: it has no CPARAMS or no DESC line")
    else:
        yield attempt(decode, f"{fields['CPARAMS'].strip()}:{fields['DESC']}", where="the DESC line")


def write(puzzles: Sequence[Puzzle]) -> str:
    require_able(puzzles, "tatham")
    return "".join(f"{puzzle.cols}x{puzzle.rows}:{_body(puzzle)}\n" for puzzle in puzzles)


def _body(puzzle: Puzzle) -> str:
    parts: list[str] = []
    cell = 0
    for row, col, area in puzzle.clues:
        parts += skip_letters(row * puzzle.cols + col - cell, "a") or ("_" if cell else ""), str(area)
        cell = row * puzzle.cols + col + 1
    return "".join(parts) + skip_letters(puzzle.rows * puzzle.cols - cell, "a")
