"""The rule of reading: one mistake in a text never turns it into another puzzle.

A text's layout decides its plain reading. The clues may speak against a reading, but they never choose between two that
are both boards, since the reading that adds up may be the very one that hides a mistake. A text that only looks like a
grid of clues is refused too, since it would be called unsolvable.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shikaku_sat.errors import CutShortError, InputError
from shikaku_sat.formats.cells import PuzzleOrError, Row, adds_up, raised, with_note
from shikaku_sat.puzzle.checker import clue_sum_problem
from shikaku_sat.puzzle.model import Puzzle, Rectangle, bounding_box, has_unknowns

# On a larger board the presolve would take longer than the reading, and a sum is hardly ever right by chance.
_MOST_CELLS_TO_PRESOLVE = 100_000
_SETTING = re.compile(r'set the (format|layout|answer layout) to "([a-z0-9, ]+)"')

# The four numbers of a rectangle alone; with the area; and with the clue's row, column and area.
TABLE_WIDTHS = (4, 5, 7)

_OTHER_LANGUAGES = {
    "a formula": re.compile(r"^(?:p cnf \d|\* #variable=|\(set-logic )", re.MULTILINE),
    "YAML": re.compile(r"^[ \t]*+(?:- )?[a-z_]\w*+:[ \t]*+(?:\n[ \t]*+- |\n[ \t]++[a-z_]\w*+:|\[)", re.MULTILINE),
    "source code": re.compile(r"^[ \t]*+[A-Za-z_][^=\n]{0,200}+=\s*+(?:new\b|vec!|[\w.]{0,40}+[\[{(])", re.MULTILINE),
}


class Reading(NamedTuple):
    """Another thing that a text could mean."""

    found: PuzzleOrError
    # Words that can follow "it was read".
    how: str
    # What to type in order to get it.
    advice: str


def by_the_rule(plain: PuzzleOrError, others: Iterable[Reading], to_keep_plain: str, is_near: bool = False) -> Puzzle:
    """The plain reading, unless it cannot be right and another can. `to_keep_plain` says how to insist on it.

    If it is no board, the one other reading is taken, unless it `is_near` a board: one slip might be all that is wrong.
    """
    rivals: dict[PuzzleOrError, Reading] = {}
    for other in others:
        if other.found != plain and other.found not in rivals and is_sound(other.found):
            rivals[other.found] = other
    if not rivals or is_sound(plain):
        return raised(plain)
    first, *more = rivals.values()
    if isinstance(plain, Puzzle):
        raise InputError(
            f"as it stands, {clue_sum_problem(plain) or 'it has no solution'}; it would be right if it were read "
            f"{first.how}. If you meant that, {first.advice}. If not, a clue is missing or wrong; "
            f"to have it judged as it stands, {to_keep_plain}"
        )
    if more or is_near:
        ways = " ".join(f"It could also be read {each.how}; for that, {each.advice}." for each in (first, *more[:1]))
        raise InputError(f"{plain}. {ways[:-1]}")
    return with_note(
        raised(first.found), f"it is no board as it stands, but it is one {first.how}; to say so, {first.advice}"
    )


def is_sound(found: PuzzleOrError) -> bool:
    """Whether it is a board against which neither the clue sum nor easy deduction speaks."""
    if isinstance(found, InputError) or not adds_up(found):
        return False
    # A ? can have millions of candidates.
    if has_unknowns(found) or found.rows * found.cols > _MOST_CELLS_TO_PRESOLVE:
        return True
    from shikaku_sat.search.presolve import presolve

    try:
        return presolve(found) is not None
    except CutShortError:
        return True


def setting(option: str, value: object) -> str:
    """Advice in words that suit the library's arguments, the service's fields and the page's controls alike."""
    return f'set the {option} to "{value}"'


def with_flags(message: str) -> str:
    """The same advice for the command line."""

    def flag(match: re.Match[str]) -> str:
        value = f'"{match[2]}"' if " " in match[2] else match[2]
        return f"give --{match[1].replace(' ', '-')} {value}"

    return _SETTING.sub(flag, message)


AS_A_GRID = setting("format", "grid")


def other_language(text: str) -> str | None:
    """For a text that gave no puzzle whose clues add up."""
    for name, sign in _OTHER_LANGUAGES.items():
        if match := sign.search(text[:100_000]):
            line = text.count("\n", 0, match.start()) + 1
            return f"line {line}: this looks like {name}, which is not read; write the puzzle as a grid or as JSON"
    return None


def lookalike_problem(rows: Sequence[Row], puzzle: Puzzle, *, sized: bool = False) -> str | None:
    """`sized` says that a header vouches for the grid, so only strong evidence counts against it."""
    if puzzle.cols == 3 and all(token.isdecimal() for row in rows for token in row.tokens):
        triples = [[int(token) for token in row.tokens] for row in rows]
        # All but one, which may have a mistake.
        are_different = len(set(map(tuple, triples))) >= len(rows) - 1 > 0
        if could_be_clues(triples) and are_different and not (adds_up(puzzle) if sized else is_sound(puzzle)):
            advice = f"for that, {setting('layout', 'row,col,area')}, and give the board's size unless it is a square"
            return f"{rows[0].where}: this looks like a list of triples, each a clue's row, column and area; {advice}"
    if not adds_up(puzzle) and _is_answer(rows):
        return f"{rows[0].where}: this looks like an answer, not a puzzle; give it to `check` after its puzzle"
    if not sized and not adds_up(puzzle) and any(map(_are_labels, (rows[0].tokens, [row.tokens[0] for row in rows]))):
        return f"{rows[0].where}: the first row or column looks like labels (1, 2, 3, ...), not clues; remove them"
    return None


def _are_labels(edge: Sequence[str]) -> bool:
    """Whether they count up from 0 or 1, with or without the cell in the corner."""
    runs = (list(tokens) for tokens in (edge, edge[1:]) if len(tokens) >= 3)
    return any(run == [str(first + at) for at in range(len(run))] for run in runs for first in (0, 1))


def could_be_clues(triples: Sequence[Sequence[int]]) -> bool:
    """Whether the last number, or the first, is seldom 0. In a grid most numbers are, and no area is."""
    return any(2 * sum(not each[at] for each in triples) < len(triples) for at in (2, 0))


def _is_answer(rows: Sequence[Row]) -> bool:
    if not all(token.isdecimal() for row in rows for token in row.tokens):
        return False
    numbers = [[int(token) for token in row.tokens] for row in rows]
    is_table = len(numbers) > 1 and len(numbers[0]) in TABLE_WIDTHS
    return (is_table and _tile_some_board(numbers)) or _labels_rectangles(numbers)


def _tile_some_board(numbers: list[list[int]]) -> bool:
    """Whether in some layout they start at the corner, and their areas add up to the box around them."""
    from shikaku_sat.formats.layouts import RECTANGLES

    for layout in RECTANGLES.usual:
        rectangles = list(layout.rectangles(numbers))
        if all(min(each.height, each.width) > 0 for each in rectangles):
            box = bounding_box(rectangles)
            if box[:2] == (0, 0) and box.area == sum(each.area for each in rectangles):
                return True
    return False


def _labels_rectangles(numbers: list[list[int]]) -> bool:
    """Whether the numbers count up from 0 or 1, and each fills one rectangle, most of them of several cells."""
    cells_of = defaultdict(list)
    for row, line in enumerate(numbers):
        for col, label in enumerate(line):
            cells_of[label].append(Rectangle(row, col, 1, 1))
    count_up = min(cells_of) <= 1 and max(cells_of) - min(cells_of) + 1 == len(cells_of)
    mostly_large = 2 * sum(len(cells) > 1 for cells in cells_of.values()) > len(cells_of) > 1
    return count_up and mostly_large and all(bounding_box(cells).area == len(cells) for cells in cells_of.values())
