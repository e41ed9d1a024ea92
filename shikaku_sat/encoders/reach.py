"""Candidates plus "this clue owns this cell". No clause set grows with a candidate's area.

The rules' numbers are the manual's. Rules 2 and 3 are in `Territory.require_rectangle`.
"""

from collections.abc import Sequence

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.notes import AnnotatingEncoder, notes_on, ownership_names
from shikaku_sat.encoders.territory import Claims, Territory, candidate_variables
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import BooleanFormula, Clause, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle

# For one clue: each candidate's variable, and its first and last row and column.
Chosen = list[tuple[int, int, int, int, int]]


def encode(puzzle: Puzzle, candidates: Candidates, legend: Legend | None = None) -> Encoding:
    formula, claims = BooleanFormula(), Claims(puzzle)
    choices, clauses = candidate_variables(formula, candidates), formula.clauses
    for clue, rectangles, variable_of in zip(puzzle.clues, candidates, choices.variable_of, strict=True):
        territory = Territory(formula, claims, clue, rectangles)
        chosen = _with_sides(variable_of)
        note = notes_on(clue, formula, legend)
        if legend is not None:
            legend.names |= ownership_names(clue, territory.variable_of())
        _require_a_candidate(clauses, variable_of)
        note("some candidate holds")
        territory.require_rectangle(formula, note)
        _require_its_corners(clauses, territory, chosen)
        note("a candidate owns its corners")
        _require_nothing_past_its_sides(clauses, territory, chosen)
        note("a candidate does not own the cells just past it")
        _require_arms_to_end_at_a_side(clauses, territory, chosen)
        note("what it owns of its row and column goes on, or ends at a candidate's side")
        _require_quadrants_to_end_at_a_corner(clauses, territory, chosen)
        note("what else it owns goes on outwards, or ends at a candidate's corner")
    claims.require_exactly_one(formula, legend)
    return Encoding(formula, choices)


def _with_sides(variable_of: dict[Rectangle, int]) -> Chosen:
    chosen = []
    for (top, left, height, width), candidate in variable_of.items():
        chosen.append((candidate, top, left, top + height - 1, left + width - 1))
    return chosen


def _require_a_candidate(clauses: list[Clause], variable_of: dict[Rectangle, int]) -> None:
    """Rule 1: some candidate holds."""
    clauses.append(tuple(variable_of.values()))


def _require_its_corners(clauses: list[Clause], territory: Territory, chosen: Chosen) -> None:
    """Rule 4: a candidate owns its corners."""
    for candidate, top, left, bottom, right in chosen:
        unchosen = -candidate
        for y in _distinct(top, bottom):
            for x in _distinct(left, right):
                if y != territory.row or x != territory.col:
                    clauses.append((unchosen, territory.owns(y, x)))


def _require_nothing_past_its_sides(clauses: list[Clause], territory: Territory, chosen: Chosen) -> None:
    """Rule 5: a candidate does not own the cells just past it on the clue's row and column."""
    row, col = territory.row, territory.col
    for candidate, top, left, bottom, right in chosen:
        unchosen = -candidate
        for y in (top - 1, bottom + 1):
            if territory.has(y, col):
                clauses.append((unchosen, territory.lacks(y, col)))
        for x in (left - 1, right + 1):
            if territory.has(row, x):
                clauses.append((unchosen, territory.lacks(row, x)))


def _require_arms_to_end_at_a_side(clauses: list[Clause], territory: Territory, chosen: Chosen) -> None:
    """Rule 6: owning a cell of the clue's row or column implies owning the next, or a candidate that ends there."""
    tops, bottoms, lefts, rights = _Endings(), _Endings(), _Endings(), _Endings()
    row, col = territory.row, territory.col
    for candidate, top, left, bottom, right in chosen:
        tops.add(top, candidate)
        bottoms.add(bottom, candidate)
        lefts.add(left, candidate)
        rights.add(right, candidate)
    for y in range(territory.top, row + 1):
        clauses.append(_goes_on_or_ends(territory, y, col, -1, 0, tops.at(y)))
    for y in range(row, territory.bottom + 1):
        clauses.append(_goes_on_or_ends(territory, y, col, 1, 0, bottoms.at(y)))
    for x in range(territory.first(row), col + 1):
        clauses.append(_goes_on_or_ends(territory, row, x, 0, -1, lefts.at(x)))
    for x in range(col, territory.last(row) + 1):
        clauses.append(_goes_on_or_ends(territory, row, x, 0, 1, rights.at(x)))


def _require_quadrants_to_end_at_a_corner(clauses: list[Clause], territory: Territory, chosen: Chosen) -> None:
    """Rule 7: owning any other cell implies owning a next one further out, or a candidate with a corner there."""
    corners = _Endings()
    row, col = territory.row, territory.col
    for candidate, top, left, bottom, right in chosen:
        for y in _distinct(top, bottom):
            for x in _distinct(left, right):
                if y != row and x != col:
                    corners.add(territory.owns(y, x), candidate)
    for y in range(territory.top, territory.bottom + 1):
        for x in range(territory.first(y), territory.last(y) + 1):
            if y != row and x != col:
                down, across = (1 if y > row else -1), (1 if x > col else -1)
                clauses.append(_goes_on_or_ends(territory, y, x, down, across, corners.at(territory.owns(y, x))))


def _goes_on_or_ends(territory: Territory, y: int, x: int, down: int, across: int, ending: Sequence[int]) -> Clause:
    clause = [territory.lacks(y, x)]
    if across and territory.has(y, x + across):
        clause.append(territory.owns(y, x + across))
    if down and territory.has(y + down, x):
        clause.append(territory.owns(y + down, x))
    clause += ending
    return tuple(clause)


def _distinct(first: int, last: int) -> tuple[int, ...]:
    if first == last:
        return (first,)
    return first, last


class _Endings:
    """Candidates, by the row, column or cell at which they end."""

    def __init__(self) -> None:
        self.by_end: dict[int, list[int]] = {}

    def add(self, end: int, candidate: int) -> None:
        candidates = self.by_end.setdefault(end, [])
        candidates.append(candidate)

    def at(self, end: int) -> Sequence[int]:
        return self.by_end.get(end, ())


ENCODER = AnnotatingEncoder("reach", Kind.BOOLEAN, encode)
