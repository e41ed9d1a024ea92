"""The rule of reading: one mistake in a text never turns it into another puzzle.

A text's layout decides its plain reading. The clues may speak against a reading, but they never choose between two that
are both boards, since the reading that adds up may be the very one that hides a mistake.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from shikaku_sat.errors import CutShortError, InputError
from shikaku_sat.formats.cells import PuzzleOrError, adds_up, raised, with_note
from shikaku_sat.puzzle.model import Puzzle, has_unknowns
from shikaku_sat.puzzle.rules import clue_sum_problem

# On a larger board the presolve would take longer than the reading, and a sum is hardly ever right by chance.
_MOST_CELLS_TO_PRESOLVE = 100_000
_SETTING = re.compile(r'set the (format|layout|answer layout) to "([a-z0-9, ]+)"')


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
