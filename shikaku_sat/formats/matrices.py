"""The readings of rows that are certainly rows, though perhaps not of a puzzle."""

from collections import Counter
from collections.abc import Sequence

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import EMPTY_SPELLINGS, Row, puzzle_from_rows
from shikaku_sat.formats.choice import Reading, choose
from shikaku_sat.formats.lookalikes import lookalike_problem
from shikaku_sat.puzzle.model import Puzzle, has_unknowns, spare_cells

_NEVER_HOLES = ("0", ".", "·", "・")


def puzzle_from_matrix(rows: Sequence[Row], empty_mark: str, more_advice: str = "") -> Puzzle:
    """The last two arguments are for the message, if the rows look like something other than a grid."""
    plain = puzzle_from_rows(rows)
    holed = with_a_mark_as_holes(rows, plain)
    puzzle = choose([Reading([plain]), holed]).only_puzzle() if holed else plain
    if problem := lookalike_problem(rows, puzzle):
        advice = f"But if it is a grid as it stands, write {empty_mark} for its empty cells"
        raise InputError(f"{problem}. {advice}{more_advice}")
    return puzzle


def with_a_mark_as_holes(rows: Sequence[Row], plain: Puzzle, how_else: str | None = None) -> Reading | None:
    """A grid with two spellings of an empty cell, such as 0 and -, may mean one of them for its holes."""
    uses = Counter(token for row in rows for token in row.tokens if token in EMPTY_SPELLINGS)
    if len(uses) < 2:
        return None
    if has_unknowns(plain):
        # Almost any sum is right then, so only the pair that is known to be used so casts a doubt.
        if {"0", "-"} <= set(uses):
            raise InputError(
                f"{rows[0].where}: beside 0, a - may be a hole or an empty cell, and with a ? the clue sum "
                "cannot tell; write # for a hole, and one mark for all empty cells"
            )
        return None
    spare = spare_cells(plain)
    marks = [mark for mark, count in uses.items() if count == spare and mark not in _NEVER_HOLES]
    if len(marks) != 1:
        return None
    holed = [Row(where, ["#" if each in marks else each for each in tokens]) for where, tokens in rows]
    how = " and ".join(filter(None, [how_else, f"with each {marks[0] or 'empty field'} as a hole"]))
    return Reading([puzzle_from_rows(holed)], how=how, rows=rows)
