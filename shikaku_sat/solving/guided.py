"""Two short cuts for hard regions: a first tiling guided by weights, and a second from a window of the first."""

from itertools import product

from shikaku_sat.backends.pysat import GLUCOSE, PySatSession
from shikaku_sat.deduction.masks import MaskBoard, SearchStalledError
from shikaku_sat.deduction.regions import Region, reached_cells
from shikaku_sat.encoders import reach
from shikaku_sat.encoders.projections import Choices
from shikaku_sat.formula.cardinality import ADAPTIVE, lowered
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.solving.enumeration import Stats, Tiling, collector_paused

# Candidates lighter than these shares of their clue's heaviest are assumed false, rung by rung.
_RUNGS = (0.1, 0.01, 0.0001)
_FIRST_CONFLICTS = 1_000
_WINDOW = 10
_WINDOW_PATIENCE = 20


def guided_tiling(puzzle: Puzzle, candidates: Candidates, stats: Stats) -> Tiling | None:
    """Assume the unlikely candidates away, and take back the boldest assumptions of each unsatisfiable core.

    Only a refutation that uses no assumption gives None, so the guess cannot change the verdict.
    """
    from shikaku_sat.deduction.weights import guesses

    with collector_paused():
        formula, choices = reach.encode(puzzle, candidates)
        assert isinstance(formula, BooleanFormula) and isinstance(choices, Choices)
        formula = lowered(formula, ADAPTIVE)
    stats.add(**formula.size())
    budget = _FIRST_CONFLICTS
    with GLUCOSE.start(formula) as session:
        # One guess can be unlucky for a very long time, so each gets a budget; what was learnt stays.
        for weights in guesses(puzzle.rows, puzzle.cols, candidates):
            rung_of = _assume(session, formula, choices, weights)
            made, deadline = list(rung_of), session.statistics()["conflicts"] + budget
            while (verdict := session.solve_until(deadline, list(rung_of))) is False and (core := session.core()):
                boldest = max(rung_of[assumption] for assumption in core)
                for assumption in {each for each in core if rung_of[each] == boldest}:
                    del rung_of[assumption]
            if verdict is not None:
                break
            session.add_clauses((-assumption,) for assumption in made)
            budget += budget // 5 + 1
        stats.add(**session.statistics())
        return choices.decode(session.model()) if verdict else None


def _assume(
    session: PySatSession, formula: BooleanFormula, choices: Choices, weights: list[list[float]]
) -> dict[int, float]:
    """New variables that each rule out one clue's candidates below one rung, with that rung."""
    rung_of = {}
    for rung, (variable_of, own) in product(reversed(_RUNGS), zip(choices.variable_of, weights, strict=True)):
        if unlikely := [each for each, weight in zip(variable_of.values(), own, strict=True) if weight < rung]:
            (assumption,) = formula.new_variables(1)
            session.add_clauses([(-assumption, -each) for each in unlikely])
            rung_of[assumption] = rung
    return rung_of


def neighbouring_tiling(puzzle: Puzzle, candidates: Candidates, tiling: Tiling) -> Tiling | None:
    """Another tiling that differs within one small window, if one is quickly found."""
    owner = {cell: clue for clue, rectangle in enumerate(tiling) for cell in rectangle.cells()}
    for top, left in product(range(0, puzzle.rows, _WINDOW // 2), range(0, puzzle.cols, _WINDOW // 2)):
        clues = sorted({owner[cell] for cell in Rectangle(top, left, _WINDOW, _WINDOW).cells() if cell in owner})
        freed = reached_cells((tiling[clue] for clue in clues), puzzle.cols)
        inside = [[r for r in candidates[clue] if reached_cells([r], puzzle.cols) <= freed] for clue in clues]
        board = MaskBoard.of_region(Region(clues, inside)) if clues else None
        try:
            for rectangles in board.solutions(_WINDOW_PATIENCE) if board else ():
                changed = dict(zip(clues, rectangles, strict=True))
                if any(tiling[clue] != rectangle for clue, rectangle in changed.items()):
                    return [changed.get(clue, rectangle) for clue, rectangle in enumerate(tiling)]
        except SearchStalledError:
            continue
    return None
