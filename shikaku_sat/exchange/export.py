"""A puzzle's formula, for other solvers."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from shikaku_sat.backends.z3 import Z3
from shikaku_sat.encoders.support.base import Encoder
from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.exchange import formula_file
from shikaku_sat.formats.answers.reader import AnswerLike, AnswerOptions, right_answers
from shikaku_sat.formula.cardinality.methods import CardinalityMethod
from shikaku_sat.formula.files.options import FileOptions
from shikaku_sat.formula.files.syntaxes import DIMACS, Syntax, find_syntax
from shikaku_sat.puzzle.checker import Solution, clue_sum_problem
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.pool import stream
from shikaku_sat.solving.encoded import Encoded, puzzle_and_options
from shikaku_sat.solving.formula import Recipe, build
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import Plan, text_recipe
from shikaku_sat.solving.what_if import Condition, Questions

# Long enough that the trip from the worker costs little, and short enough for xz to pack before Ctrl-C is missed.
_PIECE_LENGTH = 1 << 16


class Export(NamedTuple):
    """How puzzles are to be written."""

    syntax: Syntax
    recipe: Recipe
    annotate: bool
    counting: bool
    file_options: FileOptions

    @classmethod
    def of(
        cls,
        to: str,
        options: SolveOptions,
        *,
        seed: int,
        scramble: bool,
        annotate: bool,
        counting: bool,
        license: str | None,
    ) -> "Export":
        syntax = find_syntax(to)
        if counting and syntax is not DIMACS:
            raise UsageError(f"model counters read DIMACS, so counting does not go with the {syntax.name} format")
        if license is not None and not (isinstance(license, str) and license.strip() and license.isprintable()):
            raise UsageError(f"a licence is one line of text, such as its name or its address, not {license!r:.60}")
        file_options = FileOptions(logic=options.logic, license=license)
        recipe = text_recipe(syntax, options, seed)._replace(scramble=bool(scramble))
        return cls(syntax, recipe, annotate, counting, file_options)

    def with_facts(self, **facts: Any) -> "Export":
        """Other `FileOptions`, such as those of one puzzle."""
        return self._replace(file_options=self.file_options._replace(**facts))


def formula_text(
    puzzle: Puzzle, how: Export, blocked: Sequence[Solution], limits: Limits
) -> tuple[dict[str, int], Generator[str, None, None]]:
    """The formula's size, once it is built, and then its file in pieces. Closing those stops the job."""
    job = stream(_size_then_text, puzzle, how, blocked, limits=limits)
    return next(job), job


def _size_then_text(puzzle: Puzzle, how: Export, blocked: Sequence[Solution]) -> Generator[Any, None, None]:
    if blocked and how.recipe.is_constrained:
        _require_them_to_be_models(puzzle, how.recipe, blocked)
    encoding = build(puzzle, how.recipe, blocked=blocked)
    announce("writing the formula")
    yield encoding.formula.size()
    # A plugin's formula may have models all the same.
    if clue_sum_problem(puzzle) and not how.recipe.plugins():
        how = how.with_facts(answer="unsat")
    options = how.file_options._replace(shown=encoding.projection.variables() if how.counting else None)
    lines = formula_file.write(how.syntax, puzzle, how.recipe, encoding, blocked, how.annotate, options)
    yield from _in_pieces(lines)


def _require_them_to_be_models(puzzle: Puzzle, recipe: Recipe, blocked: Sequence[Solution]) -> None:
    """`decode` counts each blocked solution among those that meet the added constraints."""
    # Z3 takes a formula in any form that a file does.
    with closing(Questions(puzzle, Plan(Z3(), recipe))) as questions:
        for solution in blocked:
            if not questions.has_tiling([Condition(rectangle, is_kept=True) for rectangle in solution]):
                raise InputError("the answer to block does not meet the constraints that were added to the formula")


def _in_pieces(lines: Iterable[str]) -> Iterator[str]:
    piece, length = [], 0
    for line in lines:
        piece.append(line)
        length += len(line)
        if length >= _PIECE_LENGTH:
            yield "".join(piece)
            piece, length = [], 0
    yield "".join(piece)


def export(
    puzzle: Puzzle | Encoded,
    to: str = "dimacs",
    *,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    presolve: bool = False,
    block: AnswerLike | None = None,
    seed: int = 0,
    annotate: bool = False,
    timeout: float | None = None,
    memory: int | None = None,
    logic: str | None = None,
    counting: bool = False,
    license: str | None = None,
    scramble: bool = False,
    answer_layout: str | None = None,
    strict: bool = False,
) -> str:
    """The formula as text in `dimacs`, `smtlib` or `opb`. `block` is a right answer to exclude, read as by `check`.

    Any `seed` but 0 shuffles the constraints as a bench run with that seed does, and `scramble` also renames the
    variables. `counting` adds the lines that model counters read. If a limit (`timeout` in seconds, `memory` in MiB)
    runs out, or the formula would be too large, this raises CutShortError.
    """
    options = SolveOptions(
        encoding=encoding, cardinality=cardinality, presolve=presolve, timeout=timeout, memory=memory, logic=logic
    )
    puzzle, options = puzzle_and_options(puzzle, options, to, with_labels=annotate)
    how = Export.of(to, options, seed=seed, scramble=scramble, annotate=annotate, counting=counting, license=license)
    blocked = [] if block is None else right_answers(puzzle, block, AnswerOptions.of(answer_layout, strict))
    _, pieces = formula_text(puzzle, how, blocked, options.limits)
    return "".join(pieces)
