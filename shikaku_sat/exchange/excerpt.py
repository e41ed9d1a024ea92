"""One clue's part of a puzzle's formula: its candidates, its variables, and the clauses that they are in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shikaku_sat.encoders.support.glossary import Glossary, is_about, rule_in_words
from shikaku_sat.errors import UsageError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.files.syntaxes import DIMACS
from shikaku_sat.formula.model import as_boolean
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, clue_at, name_cell
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, HasSchema
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.solving.formula import build
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import text_recipe
from shikaku_sat.solving.result import NAME

# Nobody reads more at a time, and a large clue has hundreds of thousands.
_MOST_CLAUSES = 300


class Variable(NamedTuple):
    number: int
    meaning: str


class Rule(NamedTuple):
    text: str
    clauses: list[list[int]]


@dataclass(frozen=True)
class Excerpt(HasSchema):
    puzzle: Puzzle
    encoding: str
    candidates: Sequence[Rectangle]
    variables: list[Variable]
    rules: list[Rule]
    clauses: int

    _schema = (
        NAME,
        Field("encoding", str, "The encoding whose clauses these are."),
        Field("candidates", list[Rectangle], "The rectangles that the clue may take.", blank=[]),
        Field("variables", list[Variable], "Those in the listed clauses.", blank=[]),
        Field("rules", list[Rule], "Each rule, with its clauses about this clue.", blank=[]),
        Field("clauses", int, f"How many there are in all. Those from `offset` on are listed, up to {_MOST_CLAUSES}."),
        CAUSE._replace(get=lambda _: None),
        REASON._replace(get=lambda _: None),
    )


def clue_in_formula(puzzle: Puzzle, cell: Cell, options: SolveOptions, offset: int = 0) -> Excerpt:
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
    named = [Variable(number, str(glossary.meaning(number).text)) for number in mentioned]
    rules = [Rule(*each) for each in by_rule.items()]
    return Excerpt(puzzle, recipe.encoder.name, candidate_table(puzzle).of_clue(index), named, rules, len(rows))
