"""export and decode."""

from typing import Annotated

from typer import Argument, Option

from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import Batch, line_on_failure, text_of
from shikaku_sat.cli.exits import Exit, complain, exit_for
from shikaku_sat.cli.outputs import Folder, emit, is_folder, refuse_overwriting
from shikaku_sat.cli.terminal import say_json
from shikaku_sat.cli.verdicts import JSON_BLANKS, say_verdict, show_solutions
from shikaku_sat.errors import CutShortError, UsageError, located
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.solving.result import Status


def export(
    puzzles: o.Puzzles,
    to: Annotated[
        str | None,
        Option("--to", metavar="FORMAT", help="dimacs, smtlib or opb; by default -o's suffix decides, or dimacs."),
    ] = None,
    output: o.Output = None,
    encoding: o.Encoding = None,
    cardinality: o.Cardinality = None,
    presolve: o.Presolve = None,
    block: Annotated[str | None, Option(metavar="ANSWER", help="Check this answer, and exclude it.")] = None,
    format: o.Format = None,
) -> Exit:
    """Write a puzzle's formula for another solver. Many puzzles need -o with a folder.

    Example: shikaku-sat export instances/examples/small-5x5.txt --to dimacs -o small.cnf
    """
    from shikaku_sat.exchange.export import export_recipe, formula_lines
    from shikaku_sat.exchange.formula_file import SYNTAXES
    from shikaku_sat.solving.check import right_answers

    by_suffix = (name for name, each in SYNTAXES.items() if (output or "").lower().endswith(each.suffix))
    syntax, recipe = export_recipe(to or next(by_suffix, "dimacs"), encoding, cardinality, bool(presolve))
    batch = Batch(puzzles, format)
    if batch.many and (block or output in (None, "-")):
        raise UsageError("--block goes with one puzzle" if block else "many puzzles need a folder: add -o DIR")
    refuse_overwriting(output, [*batch.files(), block or ""])
    folder = Folder(str(output), syntax.suffix, batch.files()) if batch.many or is_folder(output) else None

    def export_one(puzzle: Puzzle) -> Exit:
        blocked = []
        if block:
            answer = text_of(block)
            with located(block):
                blocked = right_answers(puzzle, answer)
        try:
            lines = formula_lines(puzzle, syntax, recipe, blocked)
        except CutShortError as error:
            return complain(error, puzzle.name)
        folder.write(puzzle.name, lines) if folder else emit(output, lines)
        return Exit.DONE

    return batch.each(export_one)


def decode(
    formula: Annotated[str, Argument(metavar="FORMULA", help="A file that `export` wrote.")],
    output: Annotated[str, Argument(metavar="OUTPUT", help="What a solver printed for it; - for standard input.")],
    as_json: o.Json = False,
) -> Exit:
    """Turn another solver's output into a checked solution.

    Example: cadical -q small.cnf | shikaku-sat decode small.cnf -
    """
    from shikaku_sat.exchange.decode import decode_named

    with line_on_failure(formula, JSON_BLANKS, as_json):
        result = decode_named(text_of(formula), formula, text_of(output), output)
    if as_json:
        say_json(result.to_json())
    else:
        show_solutions(result.solutions)
        say_verdict(result)
    return exit_for(result.cause, no=result.status is Status.UNSOLVABLE)
