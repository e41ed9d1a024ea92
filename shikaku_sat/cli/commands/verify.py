"""`verify`: checking a stored certificate."""

from typing import Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.commands.prove import finish, fits_a_terminal
from shikaku_sat.cli.io.batch import in_worker, line_on_failure, one_puzzle
from shikaku_sat.cli.io.outputs import check_outputs
from shikaku_sat.cli.io.progress import showing_stages
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import say_json, say_status, show_board, show_solutions
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.puzzle.model import Puzzle, plural
from shikaku_sat.runtime.limits import Limits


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
    return finish(certificate, picture, Limits(timeout, memory))


def _show_check(certificate: library.Certificate, folder: str, meant: Puzzle | None) -> None:
    """The name inside a certificate is unchecked text, so the puzzle is shown by what it is."""
    puzzle = certificate.puzzle
    if fits_a_terminal(puzzle):
        show_solutions(certificate.solutions) if certificate.solutions else show_board(puzzle)
    if not certificate.verified:
        say_status(folder, certificate.status, f", not verified: {certificate.reason}")
    elif meant:
        say_status(meant.name, certificate.status, f", proof verified by {certificate.checker}")
    else:
        about = f"some {puzzle.rows}x{puzzle.cols} puzzle with {plural(len(puzzle.clues), 'clue')}"
        detail = f", proof verified by {certificate.checker}, for {about}; --puzzle FILE confirms that it is yours"
        say_status(folder, certificate.status, detail)
