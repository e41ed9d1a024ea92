"""Simon Tatham's Rectangles: game IDs, their links, save files, and puzzle-shikaku.com's IDs that have no size."""

import re
from collections.abc import Iterator, Sequence
from math import isqrt

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, adds_up, attempt, numbered_lines, require_able
from shikaku_sat.formats.links.puzzlink import clues_and_runs
from shikaku_sat.formats.scanning import from_game_id, game_id_puzzle
from shikaku_sat.puzzle.model import Puzzle, check_size

GAME_ID = re.compile(
    r"(?:^|(?<=[#\s,;\"]))(\d{1,30})x(\d{1,30})(?:e[\d.]{1,12})?a?(?:(?::|%3[Aa])(\S+)|(?:#|%23)\S)", re.MULTILINE
)
# 7:a4b for 7x7:a4b. Since that also looks like a time of day, it must be a whole line or follow its page.
SQUARE_ID = re.compile(r"(?:^\s*+|(?<=rect\.html#))(\d{1,30})((?:e[\d.]{1,12})?a?(?::|%3[Aa]|#|%23)[0-9a-z_]+)\s*$")
_PAGE = re.compile(r"/(\w{1,30})\.html#")
_TASKS = re.compile(r"(?:\s*+(?:#[^\n]*+|(?=[a-z_]*+[0-9])[a-z0-9_]++[ \t]*+(?:\n|\Z)))++\s*+")
# A letter that is no empty cell of a grid, and no shape of a clue that stands alone.
_TELLING_LETTER = re.compile(r"^(?!\s*\d+[swt]\s*$)[ \t]*+[0-9x_]*+[a-wyz]", re.MULTILINE)
# The site's two boards that are not square, by their cells.
_OBLONGS = {1200: (40, 30), 2000: (50, 40)}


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
    return from_game_id(match)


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
    return clues_and_runs(puzzle, str, "a", separator="_")


def has_tasks(text: str) -> bool:
    if not _TASKS.fullmatch(text):
        return False
    # A title such as level1 may stand above a grid with no separators.
    lines = [line for _, line in numbered_lines(text[:100_000]) if line.strip() and not line.lstrip().startswith("#")]
    return 2 * sum(bool(_TELLING_LETTER.match(line)) for line in lines) > len(lines)


def read_tasks(text: str) -> Iterator[PuzzleOrError]:
    for number, line in numbered_lines(text):
        if line.strip() and not line.lstrip().startswith("#"):
            yield attempt(_from_task, line.strip(), where=f"line {number}")


def _from_task(task: str) -> Puzzle:
    cells = len(re.findall(r"[0-9]+", task)) + sum(ord(letter) - ord("a") + 1 for letter in re.findall("[a-z]", task))
    rows, cols = _OBLONGS.get(cells, (isqrt(cells), isqrt(cells)))
    advice = "if it is one, put its size before it, as in 5x4: for 5 columns and 4 rows"
    if not cells or rows * cols != cells:
        raise InputError(f"{task[:20]!r} is no grid, and as a task string its {cells} cells are no square; {advice}")
    check_size(rows, cols)
    puzzle = game_id_puzzle(task, rows, cols)
    # Any word might count to a square, so the size needs the clue sum to vouch for it.
    if not adds_up(puzzle):
        raise InputError(f"{task[:20]!r} is no grid, and as a task string its clues do not add up; {advice}")
    return puzzle
