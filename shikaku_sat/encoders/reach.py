"""Candidates plus "this clue owns this cell". No clause set grows with a candidate's area.

The rules' numbers are the manual's. Rules 2 and 3 are in `Territory.require_rectangle`.
"""

from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.encoders.territory import Claims, Territory, candidate_variables
from shikaku_sat.formula.model import BooleanFormula, Clause, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle

# For one clue, the variable of each candidate.
Chosen = dict[Rectangle, int]


def encode(puzzle: Puzzle, candidates: Candidates) -> Encoding:
    formula, claims = BooleanFormula(), Claims(puzzle)
    choices, clauses = candidate_variables(formula, candidates), formula.clauses
    for clue, rectangles, chosen in zip(puzzle.clues, candidates, choices.variable_of, strict=True):
        territory = Territory(formula, claims, clue, rectangles)
        _require_a_candidate(clauses, chosen)
        territory.require_rectangle(formula)
        _require_its_corners(clauses, territory, chosen)
        _require_nothing_past_its_sides(clauses, territory, chosen)
        _require_arms_to_end_at_a_side(clauses, territory, chosen)
        _require_quadrants_to_end_at_a_corner(clauses, territory, chosen)
    claims.require_exactly_one(formula)
    return Encoding(formula, choices)


def _require_a_candidate(clauses: list[Clause], chosen: Chosen) -> None:
    """Rule 1: some candidate holds."""
    clauses.append(tuple(chosen.values()))


def _require_its_corners(clauses: list[Clause], territory: Territory, chosen: Chosen) -> None:
    """Rule 4: a candidate owns its corners."""
    for (top, left, height, width), candidate in chosen.items():
        for y in _ends(top, height):
            for x in _ends(left, width):
                if y != territory.row or x != territory.col:
                    clauses.append((-candidate, territory.owns(y, x)))


def _require_nothing_past_its_sides(clauses: list[Clause], territory: Territory, chosen: Chosen) -> None:
    """Rule 5: a candidate does not own the cells just past it on the clue's row and column."""
    row, col = territory.row, territory.col
    for (top, left, height, width), candidate in chosen.items():
        for y in (top - 1, top + height):
            if territory.has(y, col):
                clauses.append((-candidate, -territory.owns(y, col)))
        for x in (left - 1, left + width):
            if territory.has(row, x):
                clauses.append((-candidate, -territory.owns(row, x)))


def _require_arms_to_end_at_a_side(clauses: list[Clause], territory: Territory, chosen: Chosen) -> None:
    """Rule 6: owning a cell of the clue's row or column implies owning the next, or a candidate that ends there."""
    tops, bottoms, lefts, rights = _Endings(), _Endings(), _Endings(), _Endings()
    row, col = territory.row, territory.col
    for (top, left, height, width), candidate in chosen.items():
        tops.add(top, candidate)
        bottoms.add(top + height - 1, candidate)
        lefts.add(left, candidate)
        rights.add(left + width - 1, candidate)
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
    for (top, left, height, width), candidate in chosen.items():
        for y in _ends(top, height):
            for x in _ends(left, width):
                if y != row and x != col:
                    corners.add(territory.owns(y, x), candidate)
    for y in range(territory.top, territory.bottom + 1):
        for x in range(territory.first(y), territory.last(y) + 1):
            if y != row and x != col:
                down, right = (1 if y > row else -1), (1 if x > col else -1)
                clauses.append(_goes_on_or_ends(territory, y, x, down, right, corners.at(territory.owns(y, x))))


def _goes_on_or_ends(territory: Territory, y: int, x: int, down: int, right: int, ending: list[int]) -> Clause:
    clause = [-territory.owns(y, x)]
    if right and territory.has(y, x + right):
        clause.append(territory.owns(y, x + right))
    if down and territory.has(y + down, x):
        clause.append(territory.owns(y + down, x))
    clause += ending
    return tuple(clause)


def _ends(start: int, length: int) -> tuple[int, ...]:
    """The first and the last of a run, once each."""
    if length == 1:
        return (start,)
    return start, start + length - 1


class _Endings:
    """Candidates, by the place where they end."""

    def __init__(self) -> None:
        self.by_place: dict[int, list[int]] = {}

    def add(self, place: int, candidate: int) -> None:
        candidates = self.by_place.setdefault(place, [])
        candidates.append(candidate)

    def at(self, place: int) -> list[int]:
        return self.by_place.get(place) or []


ENCODER = Encoder("reach", Kind.BOOLEAN, encode)
