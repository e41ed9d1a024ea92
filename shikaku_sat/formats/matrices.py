"""Rows that are certainly rows, as in JSON or source code, though perhaps not of a grid."""

from collections.abc import Sequence

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import Row, adds_up, attempt, puzzle_from_rows
from shikaku_sat.formats.grid.board import with_a_mark_as_holes
from shikaku_sat.formats.json_text import whole
from shikaku_sat.formats.layouts import Layout
from shikaku_sat.formats.lookalikes import could_be_clues, lookalike_problem
from shikaku_sat.formats.rule import Reading, by_the_rule
from shikaku_sat.formats.triples import Listing, puzzle_from_listing
from shikaku_sat.puzzle.model import Puzzle, has_unknowns


def puzzle_from_matrix(rows: Sequence[Row], empty_mark: str, more_advice: str = "") -> Puzzle:
    """The last two arguments are for the message, if the rows look like something other than a grid."""
    puzzle = puzzle_from_rows(rows)
    if has_unknowns(puzzle) or not adds_up(puzzle):
        by_the_rule(puzzle, with_a_mark_as_holes(rows, puzzle), f"write {empty_mark} for every empty cell")
    if problem := lookalike_problem(rows, puzzle):
        advice = f"But if it is a grid as it stands, write {empty_mark} for its empty cells"
        raise InputError(f"{problem}. {advice}{more_advice}")
    return puzzle


def puzzle_from_triples(rows: Sequence[Row], size: tuple[int, int] | None, layout: Layout | None) -> Puzzle | None:
    """None if the rows do not have the look of a list of clues."""
    numbers = [[whole(token) for token in row.tokens] for row in rows]
    triples = [[number or 0 for number in each] for each in numbers if len(each) == 3 and None not in each]
    if 2 * len(triples) <= len(rows) or not could_be_clues(triples):
        return None
    if odd := [row for row, each in zip(rows, numbers, strict=True) if len(each) != 3 or None in each]:
        raise InputError(f"{odd[0].where} should be the three whole numbers of a clue")
    as_grid = Reading(attempt(puzzle_from_rows, rows), "as a grid", 'put it under the key "grid"')
    return puzzle_from_listing(Listing(size, triples, [row.where for row in rows]), layout, [] if size else [as_grid])
