"""puzz.link URLs. They are decoded, never fetched."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import adds_up, attempt, require_able
from shikaku_sat.formats.rule import Reading, by_the_rule
from shikaku_sat.puzzle.model import Puzzle, check_size, has_unknowns, name_cell

_SLASH = r"(?:/|%(?:25)?2F)"
# Before the size may come v:, which marks a variant, and letters for options of the display.
_FLAGS = rf"(?:v(?::|%(?:25)?3A)[\w-]{{0,60}}{_SLASH})?(?:[a-z]{{1,5}}{_SLASH})?"
LINK = re.compile(rf"shikaku(?:_edit|_play)?{_SLASH}{_FLAGS}\d{{1,30}}{_SLASH}\d", re.IGNORECASE)
_PARTS = re.compile(rf"(?i:shikaku(?:_edit|_play)?)/{_FLAGS}" r"(\d{1,30})/(\d{1,30})/?([^\s&#/\"'<>()\[\],;]*)")
# A prefix, the hex digits that follow it, and what is added to them.
_WIDE = {"-": (2, 0), "+": (3, 0), "=": (3, 4096), "@": (3, 8192), "%": (3, 8192), "*": (4, 12240), "$": (5, 77776)}


def decode(link: str) -> Puzzle:
    # % is both a prefix of the body and the escape of a link that was put inside another, once or twice.
    once = unquote(link)
    spellings = [each for each in dict.fromkeys([link, once, unquote(once)]) if _PARTS.search(each)]
    if not spellings:
        raise InputError("this link is damaged: it should hold shikaku/COLS/ROWS/BODY")
    plain, *others = (attempt(_decode, each) for each in spellings)
    unescaped = (Reading(each, "with its % signs as escapes", "undo the escapes") for each in others)
    return by_the_rule(plain, unescaped, "write @ for each %")


def _decode(link: str) -> Puzzle:
    match = _PARTS.search(link)
    assert match
    if variant := re.search(r"/(v[:%][^/]*/)", match[0]):
        raise variant_error(variant[1])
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
    return puzzle


def variant_error(mark: str) -> InputError:
    return InputError(
        "it is marked as a variant, so its rules are not those of plain Shikaku; "
        f"to have it judged by the plain rules, remove the {mark[:40]!r} from it"
    )


def write(puzzles: Sequence[Puzzle]) -> str:
    require_able(puzzles, "puzzlink", unknown=True)
    return "".join(f"https://puzz.link/p?shikaku/{p.cols}/{p.rows}/{_body(p)}\n" for p in puzzles)


def _body(puzzle: Puzzle) -> str:
    return clues_and_runs(puzzle, lambda area: _number(area, puzzle.name), "g")


def clues_and_runs(puzzle: Puzzle, spelt: Callable[[int | None], str], one: str, separator: str = "") -> str:
    """The cells in reading order. `separator` parts two clues that have no empty cell between them."""
    parts: list[str] = []
    cell = 0
    for row, col, area in puzzle.clues:
        parts += _skip_letters(row * puzzle.cols + col - cell, one) or (separator if cell else ""), spelt(area)
        cell = row * puzzle.cols + col + 1
    return "".join(parts) + _skip_letters(puzzle.rows * puzzle.cols - cell, one)


def _skip_letters(cells: int, one: str) -> str:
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
