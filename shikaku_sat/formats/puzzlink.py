"""puzz.link URLs. They are decoded, never fetched."""

import re
from collections.abc import Sequence

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import adds_up, attempt, require_able, unquoted, with_warning
from shikaku_sat.formats.choice import Reading, choose
from shikaku_sat.puzzle.model import Puzzle, check_size, has_unknowns, name_cell

_SLASH = r"(?:/|%(?:25)?2F)"
# Before the size may come v:, which marks a variant, and letters for options of the display.
_FLAGS = rf"(?:v(?::|%3A)\w{{0,30}}{_SLASH})?(?:[a-z]{{1,5}}{_SLASH})?"
LINK = re.compile(rf"shikaku(?:_edit|_play)?{_SLASH}{_FLAGS}\d{{1,30}}{_SLASH}\d", re.IGNORECASE)
_PARTS = re.compile(rf"(?i:shikaku(?:_edit|_play)?)/{_FLAGS}" r"(\d{1,30})/(\d{1,30})/?([^\s&#/\"'<>()\[\],;]*)")
# A prefix, the hex digits that follow it, and what is added to them.
_WIDE = {"-": (2, 0), "+": (3, 0), "=": (3, 4096), "@": (3, 8192), "%": (3, 8192), "*": (4, 12240), "$": (5, 77776)}


def decode(link: str) -> Puzzle:
    # % is both a prefix of the body and the escape of a link that was put inside another, once or twice.
    once = unquoted(link)
    spellings = dict.fromkeys([link, once, unquoted(once)])
    readings = [Reading([attempt(_decode, each)]) for each in spellings if _PARTS.search(each)]
    if not readings:
        raise InputError("this link is damaged: it should hold shikaku/COLS/ROWS/BODY")
    for reading in readings:
        reading.likely = reading.is_readable
        reading.how = None if reading is readings[0] else "with its % signs as escapes"
    return choose(readings).only_puzzle()


def _decode(link: str) -> Puzzle:
    match = _PARTS.search(link)
    assert match
    cols, rows, body = int(match[1]), int(match[2]), match[3]
    check_size(rows, cols)
    clues: list[tuple[int, int, int | None]] = []
    cell = index = 0
    while cell < rows * cols and index < len(body):
        mark = body[index]
        index += 1
        if "g" <= mark <= "z":
            cell += ord(mark) - ord("f")
            continue
        length, offset = _WIDE.get(mark, (0, 0))
        digits = body[index : index + length] if length else mark
        index += length
        if mark != "." and not re.fullmatch(f"[0-9a-f]{{{length or 1}}}", digits):
            raise InputError(f"the link is damaged at character {index - length} of its body, {mark!r}")
        area = None if mark == "." else int(digits, 16) + offset
        if area == 0:
            raise InputError(f"the link has a clue of 0 at {name_cell(*divmod(cell, cols))}")
        clues.append((*divmod(cell, cols), area))
        cell += 1
    puzzle = Puzzle(rows, cols, clues)
    # Some writers leave out the last run of empty cells. The clue sum vouches for that, unless there is a ?.
    if cell < rows * cols and (has_unknowns(puzzle) or not adds_up(puzzle)):
        raise InputError(f"the link is cut short: it gives {cell} of {rows * cols} cells")
    # Punctuation may trail a link in a sentence, and a last run of empty cells may overshoot.
    if body[index:].strip(".!?*=") or ((cell > rows * cols or index < len(body)) and not adds_up(puzzle)):
        raise InputError(f"the link gives more than the {rows * cols} cells of a {rows}x{cols} board")
    if "/v:" in match[0]:
        return with_warning(puzzle, "the link is marked as a variant; the verdict is by the plain rules")
    return puzzle


def write(puzzles: Sequence[Puzzle]) -> str:
    require_able(puzzles, "puzzlink", unknown=True)
    return "".join(f"https://puzz.link/p?shikaku/{p.cols}/{p.rows}/{_body(p)}\n" for p in puzzles)


def _body(puzzle: Puzzle) -> str:
    parts: list[str] = []
    cell = 0
    for row, col, area in puzzle.clues:
        parts += skip_letters(row * puzzle.cols + col - cell, "g"), _number(area, puzzle.name)
        cell = row * puzzle.cols + col + 1
    return "".join(parts) + skip_letters(puzzle.rows * puzzle.cols - cell, "g")


def skip_letters(cells: int, one: str) -> str:
    """A run of empty cells in letters from `one`, which skips one, up to z."""
    whole, rest = divmod(cells, ord("z") - ord(one) + 1)
    return "z" * whole + (chr(ord(one) + rest - 1) if rest else "")


def _number(area: int | None, name: str) -> str:
    if area is None or area < 16:
        return "." if area is None else f"{area:x}"
    for prefix, (length, offset) in _WIDE.items():
        if area - offset < 16**length:
            return f"{prefix}{area - offset:0{length}x}"
    raise InputError(f"{name}: the puzzlink format cannot hold a clue as large as {area}")
