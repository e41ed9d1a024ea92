"""Finding weights that prove a verdict: the duals of `cover`'s linear relaxation, as small integers.

Cells are numbered in reading order. `exchange/certificates/weights_check.py` says what the weights prove.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import inf
from operator import add

from shikaku_sat.backends.highs import AtMost, smallest_solution
from shikaku_sat.formula.terms import check_formula_size
from shikaku_sat.puzzle.checker import clue_sum_problem
from shikaku_sat.puzzle.model import Puzzle, Rectangle, open_cells
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.table import Candidates, total_area

# Beyond this, rounding is finer than the solver's own tolerance, and scaling cannot help.
_LARGEST_WEIGHT = 10**9
# The solver's values are mostly whole, halves or thirds; this covers mixtures of those.
_SMALL_DENOMINATORS = 12
# Ordinary boards have under 20 terms a cell, and so take one round. A `?` in an open space has thousands.
_FIRST_TERMS_PER_CELL = 40


def find_weights(puzzle: Puzzle, solution: Sequence[Rectangle] | None) -> list[list[int]] | None:
    """A row of weights for each row of the board: for "only this solution", or with None for "no solution"."""
    size, cols = puzzle.rows * puzzle.cols, puzzle.cols
    if solution is not None:
        weights = _singling_out(solution, candidate_table(puzzle).candidates(), size, cols)
    elif clue_sum_problem(puzzle):
        too_much = sum(clue.area or 1 for clue in puzzle.clues) > size - len(puzzle.holes)
        weights = [-1 if too_much else 1] * size
        for row, col in puzzle.holes:
            weights[row * cols + col] = 0
    else:
        cells = [row * cols + col for row, col in open_cells(puzzle)]
        weights = refuting_weights(cells, _candidates_to_refute(puzzle), size, cols)
    return None if weights is None else [weights[start : start + cols] for start in range(0, size, cols)]


def _candidates_to_refute(puzzle: Puzzle) -> Candidates:
    """A program that would be too large is refused before each candidate becomes an object."""
    table = candidate_table(puzzle)
    check_formula_size(table.cells_covered())
    return table.candidates()


def refuting_weights(
    cells: Sequence[int], candidates: Candidates, size: int, cols: int, seconds: float = inf
) -> list[int] | None:
    """Weights under which no candidate weighs more than 0, though `cells` together do."""
    check_formula_size(total_area(candidates))
    constraints = [AtMost(_cells_of(rectangle, cols), (), 0) for own in candidates for rectangle in own]
    return _smallest_integers(size, [*constraints, AtMost((), cells, -1)], seconds)


def _singling_out(solution: Sequence[Rectangle], candidates: Candidates, size: int, cols: int) -> list[int] | None:
    """Weights under which each chosen rectangle outweighs its clue's others.

    The rivals most like it go in first. Beating those usually beats the rest, and any that are left join in.
    """
    pairs = [
        (chosen, rival) for chosen, own in zip(solution, candidates, strict=True) for rival in own if rival != chosen
    ]
    pairs.sort(key=lambda pair: _unshared_cells(*pair))
    constraints: list[AtMost] = []
    terms, room = 0, _FIRST_TERMS_PER_CELL * size
    weights: list[int] | None = [0] * size
    while weights is not None:
        weigh = _weigher(weights, cols)
        unbeaten = [(chosen, rival) for chosen, rival in pairs if weigh(rival) >= weigh(chosen)]
        if not unbeaten:
            break
        for chosen, rival in unbeaten:
            chosen_cells, rival_cells = set(_cells_of(chosen, cols)), set(_cells_of(rival, cols))
            constraints.append(AtMost(sorted(rival_cells - chosen_cells), sorted(chosen_cells - rival_cells), -1))
            terms += _unshared_cells(chosen, rival)
            check_formula_size(terms)
            if terms > room:
                break
        weights, room = _smallest_integers(size, constraints), 2 * terms
    return weights


def _unshared_cells(one: Rectangle, other: Rectangle) -> int:
    """Of two rectangles that overlap."""
    rows = min(one.top + one.height, other.top + other.height) - max(one.top, other.top)
    cols = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
    return one.area + other.area - 2 * rows * cols


def _weigher(weights: list[int], cols: int) -> Callable[[Rectangle], int]:
    """A function that weighs a rectangle in time that does not grow with its area."""
    above = [[0] * (cols + 1)]
    for start in range(0, len(weights), cols):
        above.append(list(map(add, above[-1], accumulate(weights[start : start + cols], initial=0))))

    def weigh(rectangle: Rectangle) -> int:
        top, left, height, width = rectangle
        upper, lower = above[top], above[top + height]
        return lower[left + width] - lower[left] - upper[left + width] + upper[left]

    return weigh


def _smallest_integers(size: int, constraints: Sequence[AtMost], seconds: float = inf) -> list[int] | None:
    """Every bound is 0 or -1, so a multiple of a solution is one too. Take the least that survives rounding."""
    real = smallest_solution(size, constraints, seconds)
    if real is None:
        return None
    for factor in _rising_factors(max(map(abs, real)) or 1.0):
        weights = [round(factor * value) for value in real]
        if all(_total(weights, each.added) - _total(weights, each.subtracted) <= each.bound for each in constraints):
            return weights
    return None


def _rising_factors(largest: float) -> list[float]:
    """Those that clear a small denominator, among those that make the largest weight 1, 2, 3 and so on."""
    factors = list(map(float, range(1, _SMALL_DENOMINATORS + 1)))
    top_weight = 1
    while top_weight < _LARGEST_WEIGHT:
        factors.append(top_weight / largest)
        top_weight += 1 + top_weight // 8
    return sorted(factors)


def _total(weights: list[int], cells: Iterable[int]) -> int:
    return sum(map(weights.__getitem__, cells))


def _cells_of(rectangle: Rectangle, cols: int) -> list[int]:
    return [row * cols + col for row, col in rectangle.cells()]
