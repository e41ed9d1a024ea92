"""What the readers share: the spellings of a cell, and rows of cells as a puzzle."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeVar

from shikaku_sat.errors import InputError
from shikaku_sat.formats.scanning import filled_columns
from shikaku_sat.puzzle.checker import Answer, clue_sum_problem
from shikaku_sat.puzzle.model import (
    MAX_CELLS,
    SHAPE_BY_LETTER,
    Cell,
    Puzzle,
    Rectangle,
    bounding_box,
    check_size,
    has_unknowns,
    plural,
    relabelled,
)

T = TypeVar("T")

# One bad puzzle in a file does not cost the others, so readers yield their errors.
PuzzleOrError = Puzzle | InputError

MAX_PUZZLES = 1_000_000

EMPTY, UNKNOWN, HOLE = 0, -1, -2
EMPTY_SPELLINGS = frozenset(["", ".", "-", "--", "_", "__", "0", "*", "x", "X", "·", "・", "–", "—", "−", "×"])
EMPTY_MARKS = EMPTY_SPELLINGS - {""}
_NUMBER = re.compile(r"0*([0-9]{1,7})(?:\.0+)?")
# As a spreadsheet may show it.
_SCIENTIFIC = re.compile(r"[0-9](?:\.[0-9]{1,7})?[eE]\+0[0-6]")
_SHAPED = re.compile(r"(?:0*[1-9][0-9]{0,6}|\?)[swtSWT]")


class Row(NamedTuple):
    # For messages, such as "line 3".
    where: str
    tokens: Sequence[str]


@lru_cache(maxsize=4096)
def cell_value(token: str) -> int | None:
    """An area, EMPTY, UNKNOWN or HOLE; None if the token is no cell."""
    if token in EMPTY_SPELLINGS:
        return EMPTY
    if _SHAPED.fullmatch(token):
        return cell_value(token[:-1])
    if token in ("?", "#"):
        return UNKNOWN if token == "?" else HOLE
    if _SCIENTIFIC.fullmatch(token) and float(token).is_integer():
        token = str(int(float(token)))
    match = _NUMBER.fullmatch(token) if len(token) < 24 else None
    return int(match[1]) if match and int(match[1]) <= MAX_CELLS else None


def puzzle_from_rows(rows: Sequence[Row]) -> Puzzle:
    cols = len(rows[0].tokens) if rows else 0
    check_size(len(rows), cols)
    clues, holes, shapes = [], [], {}
    for row, (where, tokens) in enumerate(rows):
        for col in filled_columns(tokens, EMPTY_SPELLINGS):
            token = tokens[col]
            value = cell_value(token)
            if value is None:
                kind = "a letter, and letters are no clues" if len(token) == 1 and token.isalpha() else "not a cell"
                raise InputError(
                    f"{where}: {token[:20]!r} in column {col + 1} is {kind}; write a number up to "
                    f"{MAX_CELLS:,}, . for an empty cell, ? for an unknown area or # for a hole; "
                    "a shape is a suffix, as in 4s, 6w or ?t"
                )
            if value == HOLE:
                holes.append((row, col))
            elif value:
                clues.append((row, col, value if value > 0 else None))
                if token[-1].isalpha():
                    shapes[row, col] = SHAPE_BY_LETTER[token[-1].lower()]
        if len(tokens) != cols:
            raise _ragged(rows)
    return Puzzle(len(rows), cols, clues, holes, shapes=shapes)


def _ragged(rows: Sequence[Row]) -> InputError:
    from statistics import mode

    usual = mode(len(row.tokens) for row in rows)
    odd = next(row for row in rows if len(row.tokens) != usual)
    model = next(row for row in rows if len(row.tokens) == usual)
    cells = plural(len(odd.tokens), "cell")
    return InputError(f"{odd.where}: ragged row: it has {cells}, but {model.where} has {usual}")


# Whether a border lies between two neighbours, the upper or left one first.
Parted = Callable[[Cell, Cell], bool]


def answer_from_borders(rows: int, cols: int, outside: Collection[Cell], parted: Parted) -> Answer:
    """The regions that the borders enclose, leaving out the cells `outside`."""
    answer = Answer(by_borders=True)
    unvisited = set(product(range(rows), range(cols))).difference(outside)
    for first in product(range(rows), range(cols)):
        if first not in unvisited:
            continue
        unvisited.remove(first)
        region = [first]
        for cell in region:
            row, col = cell
            for other in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
                if other in unvisited and not parted(min(cell, other), max(cell, other)):
                    unvisited.remove(other)
                    region.append(other)
        box = bounding_box(Rectangle(row, col, 1, 1) for row, col in region)
        if box.area != len(region):
            answer.crooked.append(first)
            continue
        answer.rectangles.append(box)
        for row, col in box.cells():
            for other in ((row, col + 1), (row + 1, col)):
                if box.contains(*other) and parted((row, col), other):
                    answer.stray_borders.append(((row, col), other))
    return answer


def adds_up(puzzle: Puzzle) -> bool:
    return clue_sum_problem(puzzle) is None


def with_note(puzzle: Puzzle, note: str) -> Puzzle:
    """Whoever hands the puzzle to the user passes the note on, as a warning."""
    return relabelled(puzzle, _notes=(*puzzle._notes, note))


def notes_of(puzzle: Puzzle) -> tuple[str, ...]:
    return puzzle._notes


def unless_noted(found: PuzzleOrError) -> PuzzleOrError:
    """What strict reading makes of a puzzle."""
    if isinstance(found, Puzzle) and notes_of(found):
        return InputError(f"strict reading refuses it: {notes_of(found)[0]}")
    return found


def attempt(read: Callable[..., T], *arguments: object, where: str = "") -> T | InputError:
    try:
        return read(*arguments)
    except InputError as error:
        return InputError(f"{where}: {error}") if where else error


def raised(result: T | InputError) -> T:
    if isinstance(result, InputError):
        raise result
    return result


def check_puzzle_count(count: int) -> None:
    if count > MAX_PUZZLES:
        raise InputError(f"it is over the limit of {MAX_PUZZLES:,} puzzles")


def numbered_matches(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each match with its place, such as "line 3"."""
    line, counted = 1, 0
    for match in pattern.finditer(text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield f"line {line}", match


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate((match[0] for match in re.finditer(r"^.*$", text, re.MULTILINE)), 1)


def require_able(puzzles: Iterable[Puzzle], form: str, *, holes: bool = False, unknown: bool = False) -> None:
    """For a format that cannot hold shapes, and holds holes and ? clues only if it says so."""
    for puzzle in puzzles:
        lost = {
            "a hole": puzzle.holes and not holes,
            "shapes": puzzle.shapes,
            "a ? clue": not unknown and has_unknowns(puzzle),
        }
        if what := next(filter(lost.get, lost), None):
            raise InputError(f"{puzzle.name}: the {form} format cannot hold {what}; use grid, csv, box or json")
