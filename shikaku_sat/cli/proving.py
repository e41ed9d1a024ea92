"""prove and verify."""

import os
from typing import Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import line_on_failure
from shikaku_sat.cli.exits import Exit, exit_for
from shikaku_sat.cli.inputs import one_puzzle
from shikaku_sat.cli.outputs import check_outputs
from shikaku_sat.cli.progress import showing_stages
from shikaku_sat.cli.terminal import say_json, say_status, show_board, warn
from shikaku_sat.cli.verdicts import show_solutions
from shikaku_sat.cli.workers import in_worker
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.puzzle.model import Puzzle, plural

# A drawing of this many rows and columns just fills a large terminal. The verdict is what matters here.
_DRAWN_UP_TO = 25


@showing_stages
def prove(
    puzzle: o.OnePuzzle,
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder for the certificate.")],
    method: Annotated[
        str, Option(metavar="NAME", help="Use drat for a solver's proof, or weights for a grid of integers.")
    ] = "drat",
    backend: Annotated[str, Option(metavar="NAME", help="A backend that `backends` lists with proofs.")] = "glucose",
    solver_command: Annotated[
        str | None, Option(metavar="COMMAND", help="Any solver that writes DRAT, such as 'cadical -q {} {proof}'.")
    ] = None,
    encoding: o.Encoding = None,
    cardinality: o.Cardinality = None,
    picture: o.Picture = None,
    timeout: o.Timeout = None,
    memory: o.Memory = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Write a checked certificate that a puzzle has one solution, or none.

    Example: shikaku-sat prove instances/examples/small-5x5.txt -o certificate
    """
    from shikaku_sat.exchange.certificate import FORMULA, MANIFEST, PROOF

    with line_on_failure(puzzle, library.Certificate, as_json):
        subject = one_puzzle(puzzle, ReadOptions(format, layout, strict), timeout)
        files = [(os.path.join(output, name), None) for name in (MANIFEST, FORMULA, PROOF)]
        check_outputs([puzzle], *files, picture=picture, folder=output)
    with line_on_failure(puzzle, library.Certificate, as_json), in_worker():
        certificate = library.prove(
            subject,
            output,
            method=method,
            backend=backend,
            solver_command=solver_command,
            encoding=encoding,
            cardinality=cardinality,
            timeout=timeout,
            memory=memory,
        )
    if not certificate.verified and os.path.exists(os.path.join(output, MANIFEST)):
        warn(f"note: {output} still holds an earlier certificate")
    if as_json:
        say_json(certificate.to_json())
    else:
        if _fits_a_terminal(certificate.puzzle):
            show_solutions(certificate.solutions)
        if certificate.verified:
            detail = f", proof verified by {certificate.checker}; the certificate is in {certificate.folder}"
        else:
            detail = f", no certificate: {certificate.reason or 'there are at least 2 solutions'}"
        say_status(certificate.puzzle.name, certificate.status, detail)
    return _finish(certificate, picture)


@showing_stages
def verify(
    folder: Annotated[str, Argument(metavar="DIR", help="A folder that `prove` wrote.")],
    puzzle: Annotated[
        str | None, Option(metavar="FILE", help="Also confirm that the certificate is about this puzzle.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Where its encoder is, as file.py:NAME, if that is not installed.")
    ] = None,
    cardinality: Annotated[
        str | None, Option(metavar="NAME", help="Where its cardinality method is, if that is not installed.")
    ] = None,
    picture: o.Picture = None,
    timeout: o.Timeout = None,
    memory: o.Memory = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Check a stored certificate again.

    Example: shikaku-sat verify certificate --puzzle instances/examples/small-5x5.txt
    """
    check_outputs([puzzle], picture=picture)
    with line_on_failure(folder, library.Certificate, as_json):
        meant = None if puzzle is None else one_puzzle(puzzle, ReadOptions(format, layout, strict), timeout)
        with in_worker():
            certificate = library.verify(
                folder, puzzle=meant, encoding=encoding, cardinality=cardinality, timeout=timeout, memory=memory
            )
    if as_json:
        say_json(certificate.to_json())
    else:
        _show_check(certificate, folder, meant)
    return _finish(certificate, picture)


def _show_check(certificate: "library.Certificate", folder: str, meant: Puzzle | None) -> None:
    """The name inside a certificate is unchecked text, so the puzzle is shown by what it is."""
    puzzle = certificate.puzzle
    if _fits_a_terminal(puzzle):
        show_solutions(certificate.solutions) if certificate.solutions else show_board(puzzle)
    if not certificate.verified:
        say_status(folder, certificate.status, f", not verified: {certificate.reason}")
    elif meant:
        say_status(meant.name, certificate.status, f", proof verified by {certificate.checker}")
    else:
        about = f"some {puzzle.rows}x{puzzle.cols} puzzle with {plural(len(puzzle.clues), 'clue')}"
        detail = f", proof verified by {certificate.checker}, for {about}; --puzzle FILE confirms that it is yours"
        say_status(folder, certificate.status, detail)


def _fits_a_terminal(puzzle: Puzzle) -> bool:
    return max(puzzle.rows, puzzle.cols) <= _DRAWN_UP_TO


def _finish(certificate: "library.Certificate", picture: str | None) -> Exit:
    if picture and certificate.verified:
        library.save_picture(certificate, picture)
    elif picture:
        warn(f"note: with no verified certificate, {picture} was not drawn")
    return exit_for(certificate.cause, no=not certificate.verified)
