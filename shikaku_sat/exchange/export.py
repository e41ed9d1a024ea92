"""A puzzle's formula, for other solvers."""

from collections.abc import Iterator, Sequence

from shikaku_sat.encoders.base import Encoder
from shikaku_sat.errors import unknown_name
from shikaku_sat.exchange import formula_file
from shikaku_sat.exchange.formula_file import SYNTAXES, Syntax
from shikaku_sat.formats.answers import AnswerLike
from shikaku_sat.puzzle.model import Puzzle, Solution, require_puzzle
from shikaku_sat.solving.blocking import build, recipe_candidates
from shikaku_sat.solving.check import right_answers
from shikaku_sat.solving.plan import Recipe, choose_cardinality, choose_encoder


def export_recipe(
    to: str, encoding: str | Encoder | None, cardinality: str | None, presolve: bool
) -> tuple[Syntax, Recipe]:
    if to not in SYNTAXES:
        raise unknown_name("formula format", to, SYNTAXES)
    syntax = SYNTAXES[to]
    default = "reach" if cardinality and syntax is formula_file.SMTLIB else syntax.default_encoding
    encoder = choose_encoder(f"the {to} format", syntax.kinds, encoding, default)
    method = choose_cardinality(f"the {to} format", syntax.cardinality, encoder, cardinality)
    return syntax, Recipe(encoder, method, presolve)


def formula_lines(puzzle: Puzzle, syntax: Syntax, recipe: Recipe, blocked: Sequence[Solution]) -> Iterator[str]:
    encoding = build(puzzle, recipe_candidates(puzzle, recipe), recipe, blocked)
    return formula_file.write(syntax, puzzle, recipe, encoding, blocked)


def export(
    puzzle: Puzzle,
    to: str = "dimacs",
    *,
    encoding: str | Encoder | None = None,
    cardinality: str | None = None,
    presolve: bool = False,
    block: AnswerLike | None = None,
) -> str:
    """The formula as text in `dimacs`, `smtlib` or `opb`. `block` is a right answer to exclude."""
    require_puzzle(puzzle)
    syntax, recipe = export_recipe(to, encoding, cardinality, presolve)
    blocked = [] if block is None else right_answers(puzzle, block)
    return "".join(formula_lines(puzzle, syntax, recipe, blocked))
