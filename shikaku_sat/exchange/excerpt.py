"""One clue's part of a puzzle's formula: its candidates, its variables, and the clauses that they are in."""

from typing import Any

from shikaku_sat.errors import UsageError
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import BooleanFormula, Clause
from shikaku_sat.formula.syntaxes import DIMACS
from shikaku_sat.puzzle.model import Cell, Puzzle, clue_at, name_cell, name_clue, rectangles_json
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.solving.blocking import build
from shikaku_sat.solving.plan import text_recipe

# Nobody reads more, and a large clue has hundreds of thousands.
_MOST_CLAUSES = 300


def clue_in_formula(puzzle: Puzzle, cell: Cell, encoding: str | None, cardinality: str | None) -> dict[str, Any]:
    """The numbers are those of the DIMACS export."""
    if cell not in clue_at(puzzle):
        raise UsageError(f"there is no clue at {name_cell(*cell)}")
    clue = clue_at(puzzle)[cell]
    recipe, candidates, legend = text_recipe(DIMACS, encoding, cardinality, False), find_candidates(puzzle), Legend()
    formula, _ = build(puzzle, candidates, recipe, legend=legend)
    assert isinstance(formula, BooleanFormula)
    subject = f"{name_clue(puzzle.clues[clue])} "
    own = {variable for variable, meaning in legend.names.items() if subject in meaning}
    clauses = [clause for clause in formula.clauses if not own.isdisjoint(map(abs, clause))]
    by_rule: dict[str, list[Clause]] = {}
    for clause in clauses[:_MOST_CLAUSES]:
        by_rule.setdefault(legend.rule_of(clause), []).append(list(clause))
    mentioned = sorted({abs(literal) for clause in clauses[:_MOST_CLAUSES] for literal in clause})
    return {
        "name": puzzle.name,
        "encoding": recipe.encoder.name,
        "candidates": rectangles_json(candidates[clue]),
        "variables": [{"number": number, "meaning": legend.names[number]} for number in mentioned],
        "rules": [{"text": text, "clauses": own_clauses} for text, own_clauses in by_rule.items()],
        "clauses": len(clauses),
        "cause": None,
        "reason": None,
    }
