"""`prove`: making a certificate."""

import os
from typing import Annotated

from typer import Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import in_worker, line_on_failure, one_puzzle
from shikaku_sat.cli.io.outputs import check_outputs
from shikaku_sat.cli.io.progress import showing_stages
from shikaku_sat.cli.io.streams import Exit, exit_for
from shikaku_sat.cli.io.terminal import say_json, say_status, show_solutions, warn
from shikaku_sat.exchange.certificates.certificate import FORMULA, MANIFEST, PROOF
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import Limits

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
    with line_on_failure(puzzle, library.Certificate, as_json):
        subject = one_puzzle(puzzle, ReadOptions(format, layout, strict), timeout)
        files = [(os.path.join(output, name), None) for name in (MANIFEST, FORMULA, PROOF)]
        check_outputs([puzzle], *files, picture=picture, folder=output)
        with in_worker():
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
        if fits_a_terminal(certificate.puzzle):
            show_solutions(certificate.solutions)
        if certificate.verified:
            detail = f", proof verified by {certificate.checker}; the certificate is in {certificate.folder}"
        else:
            detail = f", no certificate: {certificate.reason or 'there are at least 2 solutions'}"
        say_status(certificate.puzzle.name, certificate.status, detail)
    return finish(certificate, picture, Limits(timeout, memory))


def fits_a_terminal(puzzle: Puzzle) -> bool:
    return max(puzzle.rows, puzzle.cols) <= _DRAWN_UP_TO


def finish(certificate: library.Certificate, picture: str | None, limits: Limits) -> Exit:
    if picture and certificate.verified:
        library.save_picture(certificate, picture, timeout=limits.timeout, memory=limits.memory)
    elif picture:
        warn(f"note: with no verified certificate, {picture} was not drawn")
    return exit_for(certificate.cause, no=not certificate.verified)
