"""Puzzles as text, in any format that is written."""

import warnings
from collections.abc import Iterable

from shikaku_sat.errors import InputWarning
from shikaku_sat.formats.links.penpa import link, require_writable
from shikaku_sat.formats.registry import write
from shikaku_sat.puzzle.model import Puzzle, require_puzzle


def convert(puzzles: Puzzle | Iterable[Puzzle], to: str = "grid") -> str:
    """The puzzles as text in the format `to`: grid, csv, box, json, puzzlink, penpa, pzprv3 or tatham.

    A Penpa+ link checks the solver's answer, so for that format each puzzle is solved.
    """
    listed = [puzzles] if isinstance(puzzles, Puzzle) else list(puzzles)
    for puzzle in listed:
        require_puzzle(puzzle)
    return "".join(map(_link_with_check, listed)) if to == "penpa" else write(listed, to)


def _link_with_check(puzzle: Puzzle) -> str:
    from shikaku_sat.solving.result import Status
    from shikaku_sat.solving.solve import solve

    require_writable(puzzle)
    result = solve(puzzle)
    if result.status is Status.UNIQUE:
        return link(puzzle, result.solutions[0])
    # A check for one of several solutions would turn right answers down.
    message = f"{puzzle.name}: its link has no answer check, since the verdict is {result.status}, not unique"
    warnings.warn(message, InputWarning, stacklevel=3)
    return link(puzzle, None)
