"""The task strings of puzzle-shikaku.com: a Tatham game ID without its size, one on a line."""

import re
from collections.abc import Iterator
from math import isqrt

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, adds_up, attempt, numbered_lines
from shikaku_sat.formats.scanning import game_id_clues
from shikaku_sat.puzzle.model import Puzzle, check_size

_TASKS = re.compile(r"(?:\s*+(?:#[^\n]*+|(?=[a-z_]*+[0-9])[a-z0-9_]++[ \t]*+(?:\n|\Z)))++\s*+")
# A letter that is no empty cell of a grid, and no shape of a clue that stands alone.
_TELLING_LETTER = re.compile(r"^(?!\s*\d+[swt]\s*$)[ \t]*+[0-9x_]*+[a-wyz]", re.MULTILINE)
# The site's two boards that are not square, by their cells.
_OBLONGS = {1200: (40, 30), 2000: (50, 40)}


def detect(text: str) -> bool:
    if not _TASKS.fullmatch(text):
        return False
    # A title such as level1 may stand above a grid with no separators.
    lines = [line for _, line in numbered_lines(text[:100_000]) if line.strip() and not line.lstrip().startswith("#")]
    return 2 * sum(bool(_TELLING_LETTER.match(line)) for line in lines) > len(lines)


def read(text: str) -> Iterator[PuzzleOrError]:
    for number, line in numbered_lines(text):
        if line.strip() and not line.lstrip().startswith("#"):
            yield attempt(_decode, line.strip(), where=f"line {number}")


def _decode(task: str) -> Puzzle:
    cells = len(re.findall(r"[0-9]+", task)) + sum(ord(letter) - ord("a") + 1 for letter in re.findall("[a-z]", task))
    rows, cols = _OBLONGS.get(cells, (isqrt(cells), isqrt(cells)))
    advice = "if it is one, put its size before it, as in 5x4: for 5 columns and 4 rows"
    if not cells or rows * cols != cells:
        raise InputError(f"{task[:20]!r} is no grid, and as a task string its {cells} cells are no square; {advice}")
    check_size(rows, cols)
    puzzle = Puzzle(rows, cols, game_id_clues(task, rows, cols))
    # Any word might count to a square, so the size needs the clue sum to vouch for it.
    if not adds_up(puzzle):
        raise InputError(f"{task[:20]!r} is no grid, and as a task string its clues do not add up; {advice}")
    return puzzle
