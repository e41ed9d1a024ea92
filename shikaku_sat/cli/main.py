"""The shikaku-sat command."""

import gc
import io
import signal
import sys
import warnings
from collections.abc import Callable
from inspect import cleandoc
from typing import Annotated, Any

import typer

from shikaku_sat._version import __version__
from shikaku_sat.cli import comparing, explaining, formulas, making, proving, repairing, serving, solving, surveying
from shikaku_sat.cli.exits import Exit, guarded
from shikaku_sat.cli.help import ListingCommand
from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import InputWarning
from shikaku_sat.runtime.child import collect_seldom
from shikaku_sat.search.arrays import BUILD_KIND

_COMMANDS: tuple[Callable[..., Exit], ...] = (
    solving.solve,
    solving.count,
    solving.check,
    explaining.explain,
    formulas.export,
    formulas.decode,
    proving.prove,
    proving.verify,
    making.convert,
    making.generate,
    repairing.repair,
    making.book,
    surveying.survey,
    comparing.bench,
    comparing.report,
    solving.backends,
    serving.serve,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"shikaku-sat {__version__}\ncore: {BUILD_KIND}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_print_version,
            is_eager=True,
            help="Print the version, and whether the core is compiled.",
        ),
    ] = False,
) -> None:
    """Solve, explain, generate and benchmark Shikaku puzzles with SAT and SMT solvers.

    Example: shikaku-sat solve instances/examples/wikipedia-11x11.txt
    """


def _with_example_unwrapped(command: Callable[..., object]) -> str:
    return cleandoc(command.__doc__ or "").replace("Example:", "\b\nExample:")


def _show_our_warnings_plainly() -> None:
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is InputWarning:
            warn(f"warning: {message}")
        else:
            usual(message, category, *place, **more)

    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = show


def main() -> None:
    # What is imported by now lives to the end, so the collector need not scan it, here or in a fork.
    gc.freeze()
    # These two run for hours and make cyclic garbage, which must not pile up.
    if sys.argv[1:2] not in (["serve"], ["bench"]):
        collect_seldom()
    if sys.stdout is None:
        sys.stdout = io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    _show_our_warnings_plainly()
    # Unwinding stops the workers and removes half-written files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    app = typer.Typer(
        callback=_root,
        help=_with_example_unwrapped(_root),
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    # Typer's set-up for all the commands takes longer than solving most puzzles.
    named = [command for command in _COMMANDS if [command.__name__] == sys.argv[1:2]]
    for command in named or _COMMANDS:
        app.command(cls=ListingCommand, help=_with_example_unwrapped(command))(guarded(command))
    app(prog_name="shikaku-sat")
