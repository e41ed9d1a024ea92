"""`decode`: another solver's output as a solution."""

from typing import Annotated

from typer import Argument

from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import line_on_failure, text_of
from shikaku_sat.cli.io.streams import Exit, exit_for
from shikaku_sat.cli.io.terminal import say_json, say_verdict, show_solutions
from shikaku_sat.exchange.decode import decode_named
from shikaku_sat.solving.result import Result, Status


def decode(
    formula: Annotated[str, Argument(metavar="FORMULA", help="A file that `export` wrote.")],
    output: Annotated[str, Argument(metavar="OUTPUT", help="What a solver printed for it; - for standard input.")],
    as_json: o.Json = False,
) -> Exit:
    """Turn another solver's output into a checked solution.

    Example: cadical -q small.cnf | shikaku-sat decode small.cnf -
    """
    with line_on_failure(formula, Result, as_json):
        result = decode_named(text_of(formula), formula, text_of(output), output)
    if as_json:
        say_json(result.to_json())
    else:
        show_solutions(result.solutions)
        say_verdict(result)
    return exit_for(result.cause, no=result.status is Status.UNSOLVABLE)
