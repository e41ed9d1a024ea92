"""A puzzle's formula, for other solvers."""

from collections.abc import Iterator, Sequence

from shikaku_sat.encoders.base import Encoder
from shikaku_sat.exchange import formula_file
from shikaku_sat.formats.answers import AnswerLike
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.syntaxes import Syntax, find_syntax
from shikaku_sat.puzzle.model import Puzzle, Solution, require_puzzle
from shikaku_sat.runtime.limits import require_whole
from shikaku_sat.solving.blocking import build, recipe_candidates
from shikaku_sat.solving.check import right_answers
from shikaku_sat.solving.plan import Recipe, text_recipe


def formula_lines(
    puzzle: Puzzle, syntax: Syntax, recipe: Recipe, blocked: Sequence[Solution], annotate: bool = False
) -> tuple[Iterator[str], dict[str, int]]:
    """The lines of the file, and the formula's size."""
    legend = Legend() if annotate else None
    encoding = build(puzzle, recipe_candidates(puzzle, recipe), recipe, blocked, legend)
    return formula_file.write(syntax, puzzle, recipe, encoding, blocked, legend), encoding.formula.size()


def export_recipe(
    syntax: Syntax, encoding: str | Encoder | None, cardinality: str | None, presolve: bool, seed: int
) -> Recipe:
    require_whole("seed", seed, 0)
    return text_recipe(syntax, encoding, cardinality, presolve)._replace(seed=seed)


def export(
    puzzle: Puzzle,
    to: str = "dimacs",
    *,
    encoding: str | Encoder | None = None,
    cardinality: str | None = None,
    presolve: bool = False,
    block: AnswerLike | None = None,
    seed: int = 0,
    annotate: bool = False,
) -> str:
    """The formula as text in `dimacs`, `smtlib` or `opb`. `block` is a right answer to exclude.

    Any `seed` but 0 shuffles the constraints as a bench run with that seed does.
    """
    require_puzzle(puzzle)
    syntax = find_syntax(to)
    recipe = export_recipe(syntax, encoding, cardinality, presolve, seed)
    blocked = [] if block is None else right_answers(puzzle, block)
    lines, _ = formula_lines(puzzle, syntax, recipe, blocked, annotate)
    return "".join(lines)
