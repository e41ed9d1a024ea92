"""export, decode, prove and verify."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import Batch, in_worker, line_on_failure, one_puzzle, text_of
from shikaku_sat.cli.exits import Exit, complain, exit_for
from shikaku_sat.cli.outputs import Folder, emit, is_folder, refuse_overwriting
from shikaku_sat.cli.terminal import say_json, say_status, warn
from shikaku_sat.cli.verdicts import JSON_BLANKS, say_verdict, show_solutions
from shikaku_sat.errors import CutShortError, UsageError
from shikaku_sat.formats.cells import attempt, raised
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.solving.result import Status

if TYPE_CHECKING:
    from shikaku_sat import Certificate

_NO_CERTIFICATE = {"solutions": [], "verified": False, "checker": None, "folder": None}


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
    from shikaku_sat.solving.check import right_answers
    from shikaku_sat.solving.export import export_recipe, formula_lines
    from shikaku_sat.solving.formula_file import SYNTAXES

    by_suffix = (name for name, each in SYNTAXES.items() if (output or "").lower().endswith(each.suffix))
    syntax, recipe = export_recipe(to or next(by_suffix, "dimacs"), encoding, cardinality, bool(presolve))
    batch = Batch(puzzles, format)
    if batch.many and (block or output in (None, "-")):
        raise UsageError("--block goes with one puzzle" if block else "many puzzles need a folder: add -o DIR")
    refuse_overwriting(output, [*batch.files(), block or ""])
    folder = Folder(str(output), syntax.suffix, batch.files()) if batch.many or is_folder(output) else None

    def export_one(puzzle: Puzzle) -> Exit:
        blocked = raised(attempt(right_answers, puzzle, text_of(block), where=block)) if block else []
        try:
            lines = formula_lines(puzzle, syntax, recipe, blocked)
        except CutShortError as error:
            return complain(error, puzzle.name)
        folder.write(puzzle.name, lines) if folder else emit(output, lines)
        return Exit.DONE

    return batch.run(export_one)


def decode(
    formula: Annotated[str, Argument(metavar="FORMULA", help="A file that `export` wrote.")],
    output: Annotated[str, Argument(metavar="OUTPUT", help="What a solver printed for it; - for standard input.")],
    as_json: o.Json = False,
) -> Exit:
    """Turn another solver's output into a checked solution.

    Example: cadical -q small.cnf | shikaku-sat decode small.cnf -
    """
    from shikaku_sat.solving.decode import decode_named

    with line_on_failure(formula, JSON_BLANKS, as_json):
        result = decode_named(text_of(formula), formula, text_of(output), output)
    if as_json:
        say_json(result.to_json())
    else:
        show_solutions(result.solutions)
        say_verdict(result)
    return exit_for(result.cause, no=result.status is Status.UNSOLVABLE)


def prove(
    puzzle: o.OnePuzzle,
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder for the certificate.")],
    backend: Annotated[str, Option(metavar="NAME", help="A backend with proofs; see `backends`.")] = "glucose",
    encoding: o.Encoding = None,
    cardinality: o.Cardinality = None,
    timeout: o.Timeout = None,
    memory: o.Memory = None,
    format: o.Format = None,
    as_json: o.Json = False,
) -> Exit:
    """Write a checked DRAT certificate that a puzzle has one solution, or none.

    Example: shikaku-sat prove instances/examples/small-5x5.txt -o certificate
    """
    with line_on_failure(puzzle, _NO_CERTIFICATE, as_json), in_worker():
        subject = one_puzzle(puzzle, format)
        certificate = library.prove(
            subject, output, backend=backend, encoding=encoding, cardinality=cardinality, timeout=timeout, memory=memory
        )
    if not certificate.verified and os.path.exists(os.path.join(output, "certificate.json")):
        warn(f"note: {output} still holds an earlier certificate")
    return _show_certificate(certificate, as_json)


def verify(
    folder: Annotated[str, Argument(metavar="DIR", help="A folder that `prove` wrote.")],
    timeout: o.Timeout = None,
    memory: o.Memory = None,
    as_json: o.Json = False,
) -> Exit:
    """Check a stored certificate again.

    Example: shikaku-sat verify certificate
    """
    with line_on_failure(folder, _NO_CERTIFICATE, as_json), in_worker():
        return _show_certificate(library.verify(folder, timeout=timeout, memory=memory), as_json)


def _show_certificate(certificate: Certificate, as_json: bool) -> Exit:
    if as_json:
        say_json(certificate.to_json())
    else:
        show_solutions(certificate.solutions)
        if certificate.verified:
            detail = f", proof verified by {certificate.checker}; the certificate is in {certificate.folder}"
        else:
            detail = f", no certificate: {certificate.reason or 'there are at least 2 solutions'}"
        say_status(certificate.puzzle.name, certificate.status, detail)
    return exit_for(certificate.cause, no=not certificate.verified)
