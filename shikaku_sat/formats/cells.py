"""What the readers share: the spellings of a cell, and rows of cells as a puzzle."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from shikaku_sat.errors import InputError
from shikaku_sat.formats.scanning import filled_columns
from shikaku_sat.puzzle.model import MAX_CELLS, Puzzle, check_size
from shikaku_sat.puzzle.rules import clue_sum_problem

T = TypeVar("T")

# One bad puzzle in a file does not cost the others, so readers yield their errors.
PuzzleOrError = Puzzle | InputError

EMPTY, UNKNOWN, HOLE = 0, -1, -2
EMPTY_SPELLINGS = frozenset(["", ".", "-", "--", "_", "__", "0", "*", "x", "X", "·", "・", "–", "—", "−", "×"])
_NUMBER = re.compile(r"0*([0-9]{1,7})(?:\.0+)?")


class Row(NamedTuple):
    # For messages, such as "line 3".
    where: str
    tokens: Sequence[str]


@lru_cache(maxsize=4096)
def cell_value(token: str) -> int | None:
    """An area, EMPTY, UNKNOWN or HOLE; None if the token is no cell."""
    if token in EMPTY_SPELLINGS:
        return EMPTY
    if token in ("?", "#"):
        return UNKNOWN if token == "?" else HOLE
    match = _NUMBER.fullmatch(token) if len(token) < 24 else None
    return int(match[1]) if match and int(match[1]) <= MAX_CELLS else None


def cell_texts(puzzle: Puzzle, empty: str = ".", unknown: str = "?") -> list[list[str]]:
    grid = [[empty] * puzzle.cols for _ in range(puzzle.rows)]
    for row, col, area in puzzle.clues:
        grid[row][col] = str(area or unknown)
    for row, col in puzzle.holes:
        grid[row][col] = "#"
    return grid


def puzzle_from_rows(rows: Sequence[Row]) -> Puzzle:
    cols = len(rows[0].tokens) if rows else 0
    check_size(len(rows), cols)
    clues, holes = [], []
    for row, (where, tokens) in enumerate(rows):
        for col in filled_columns(tokens, EMPTY_SPELLINGS):
            token = tokens[col]
            value = cell_value(token)
            if value is None:
                raise InputError(
                    f"{where}: {token[:20]!r} in column {col + 1} is not a cell; write a number up to "
                    f"{MAX_CELLS:,}, . for an empty cell, ? for an unknown area or # for a hole"
                )
            if value == HOLE:
                holes.append((row, col))
            elif value:
                clues.append((row, col, value if value > 0 else None))
        if len(tokens) != cols:
            raise _ragged(rows)
    return Puzzle(len(rows), cols, clues, holes)


def _ragged(rows: Sequence[Row]) -> InputError:
    from statistics import mode

    usual = mode(len(row.tokens) for row in rows)
    odd = next(row for row in rows if len(row.tokens) != usual)
    model = next(row for row in rows if len(row.tokens) == usual)
    count = len(odd.tokens)
    return InputError(
        f"{odd.where}: ragged row: it has {count} cell{'s' * (count != 1)}, but {model.where} has {usual}"
    )


def adds_up(puzzle: Puzzle) -> bool:
    """The evidence that tells two readings apart: a wrong one almost never has the right clue sum."""
    return clue_sum_problem(puzzle) is None


def refuse_lookalike(rows: Sequence[Row], puzzle: Puzzle, way_out: str, *, sized: bool = False) -> None:
    """Tables that are no grid would otherwise read as one, and be called unsolvable.

    `sized` says that a header vouches for the grid, so only strong evidence counts against it.
    """
    suspect = not sized and not adds_up(puzzle)
    if puzzle.cols == 3 and all(token.isdecimal() for row in rows for token in row.tokens):
        numbers = [[int(token) for token in row.tokens] for row in rows]
        for triples in (numbers, [[y, x, area] for area, y, x in numbers]):
            if _could_be_clues(triples) and (
                suspect or (_fill_their_board(triples) and not (sized and adds_up(puzzle)))
            ):
                raise InputError(
                    f"{rows[0].where}: this looks like a list of row, column and area triples, which is not a "
                    f"layout that can be read safely; write the puzzle as a grid. But {way_out}"
                )
    if not suspect:
        return
    for edge in (rows[0].tokens, [row.tokens[0] for row in rows]):
        if (edge[0].isdecimal() and _counts_up(edge)) or (edge[1:2] and edge[1].isdecimal() and _counts_up(edge[1:])):
            raise InputError(
                f"{rows[0].where}: the first row or column looks like labels (1, 2, 3, ...), not clues; "
                f"remove them. But {way_out}"
            )


def _counts_up(tokens: Sequence[str]) -> bool:
    values = list(map(cell_value, tokens))
    return len(values) >= 3 and any(values == list(range(first, first + len(values))) for first in (0, 1))


def _could_be_clues(triples: list[list[int]]) -> bool:
    return all(area for _, _, area in triples) and len({(y, x) for y, x, _ in triples}) == len(triples)


def _fill_their_board(triples: list[list[int]]) -> bool:
    ys, xs, areas = zip(*triples, strict=True)
    from_zero, from_one = (max(ys) + 1) * (max(xs) + 1), max(ys) * max(xs) * (min(*ys, *xs) > 0)
    return len(triples) > 1 and sum(areas) in (from_zero, from_one)


def attempt(read: Callable[..., T], *arguments: object, where: str = "") -> T | InputError:
    try:
        return read(*arguments)
    except InputError as error:
        return InputError(f"{where}: {error}") if where else error


def raised(result: T | InputError) -> T:
    if isinstance(result, InputError):
        raise result
    return result


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate((match[0] for match in re.finditer(r"^.*$", text, re.MULTILINE)), 1)


def require_plain(puzzles: Iterable[Puzzle], form: str, *, unknown_allowed: bool) -> None:
    for puzzle in puzzles:
        unknown = not unknown_allowed and any(clue.area is None for clue in puzzle.clues)
        if puzzle.holes or unknown:
            what = "a hole" if puzzle.holes else "a ? clue"
            raise InputError(f"{puzzle.name}: the {form} format cannot hold {what}; use grid, csv, box or json")
