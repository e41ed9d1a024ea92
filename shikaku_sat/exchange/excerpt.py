"""One clue's part of a puzzle's formula: its candidates, its variables, and the clauses that they are in."""

from typing import Any

from shikaku_sat.encoders.glossary import Glossary, is_about, rule_in_words
from shikaku_sat.errors import UsageError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.model import as_boolean
from shikaku_sat.formula.syntaxes import DIMACS
from shikaku_sat.puzzle.model import Cell, Puzzle, clue_at, name_cell
from shikaku_sat.runtime.schema import as_json
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.solving.building import build
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import text_recipe

# Nobody reads more at a time, and a large clue has hundreds of thousands.
_MOST_CLAUSES = 300


def clue_in_formula(puzzle: Puzzle, cell: Cell, options: SolveOptions, offset: int = 0) -> dict[str, Any]:
    """The numbers are those of the DIMACS export. The first `offset` of the clue's clauses are passed over."""
    if cell not in clue_at(puzzle):
        raise UsageError(f"there is no clue at {name_cell(*cell)}")
    index = clue_at(puzzle)[cell]
    clue, recipe = puzzle.clues[index], text_recipe(DIMACS, options)
    encoded = build(puzzle, recipe)
    glossary, clauses = Glossary(puzzle, encoded), flat_parts(as_boolean(encoded.formula)).clauses
    variables = range(1, encoded.formula.variables + 1)
    own = {number for number in variables if is_about(glossary.meaning(number).about, clue)}
    rows = []
    for run, positions in clauses.runs.spans(clauses.count):
        is_its_rule = is_about(clauses.runs.about(run), clue)
        rows += [row for row in positions if is_its_rule or not own.isdisjoint(map(abs, clauses.row(row)))]
    listed = {row: clauses.row(row) for row in rows[offset : offset + _MOST_CLAUSES]}
    by_rule: dict[str, list[list[int]]] = {}
    for row, clause in listed.items():
        by_rule.setdefault(rule_in_words(clauses.runs.rule(clauses.runs.run_at(row))), []).append(clause)
    mentioned = sorted({abs(literal) for clause in listed.values() for literal in clause})
    return {
        "name": puzzle.name,
        "encoding": recipe.encoder.name,
        "candidates": as_json(candidate_table(puzzle).of_clue(index)),
        "variables": [{"number": number, "meaning": glossary.meaning(number).text} for number in mentioned],
        "rules": [{"text": text, "clauses": own_clauses} for text, own_clauses in by_rule.items()],
        "clauses": len(rows),
        "cause": None,
        "reason": None,
    }
