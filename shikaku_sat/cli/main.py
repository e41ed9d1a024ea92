"""The shikaku-sat command."""

import gc
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from inspect import cleandoc
from typing import Annotated, Any

import typer

from shikaku_sat._version import __version__
from shikaku_sat.cli.failures import guarded
from shikaku_sat.cli.help import Command, GroupedCommands
from shikaku_sat.cli.streams import set_up_streams
from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import InputWarning
from shikaku_sat.formats.rule import with_flags
from shikaku_sat.runtime.arrays import BUILD_KIND
from shikaku_sat.runtime.child import collect_seldom
from shikaku_sat.runtime.interrupts import on_stop_signals

# Under each heading of the help, the commands and the modules of this package that define them.
_GROUPS = {
    "Solve": {
        "solve": "solving",
        "count": "solving",
        "explain": "explaining",
        "check": "solving",
        "backends": "solving",
    },
    "Compare solvers": {"bench": "comparing", "report": "comparing"},
    "Formulas and proofs": {"export": "formulas", "decode": "formulas", "prove": "proving", "verify": "proving"},
    "Make puzzles": {
        "generate": "making",
        "repair": "repairing",
        "survey": "surveying",
        "book": "making",
        "convert": "making",
    },
    "Serve": {"serve": "serving"},
}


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
    """Solve Shikaku puzzles on any SAT or SMT solver, compare solvers, and export formulas.

    Example: shikaku-sat solve instances/examples/wikipedia-11x11.txt
    """


def _with_example_unwrapped(command: Callable[..., object]) -> str:
    """The last paragraph is the example. Click does not wrap a paragraph that starts with a backspace."""
    description, _, example = cleandoc(command.__doc__ or "").rpartition("\n\n")
    return f"{description}\n\n\b\n{example}"


def _show_our_warnings_plainly() -> None:
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is InputWarning:
            warn(f"warning: {with_flags(str(message))}")
        else:
            usual(message, category, *place, **more)

    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = show


def main() -> None:
    # These two run for hours and make cyclic garbage, which must not pile up.
    if sys.argv[1:2] not in (["serve"], ["bench"]):
        collect_seldom()
    set_up_streams()
    _show_our_warnings_plainly()
    # Unwinding stops the workers and removes half-written files.
    on_stop_signals(lambda number, _: sys.exit(128 + number))
    app = typer.Typer(
        cls=GroupedCommands,
        callback=_root,
        help=_with_example_unwrapped(_root),
        no_args_is_help=True,
        # Its options belong to no command, and so a command need not set them up.
        add_completion=not any(name in commands for name in sys.argv[1:2] for commands in _GROUPS.values()),
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    _add_commands(app, wanted=sys.argv[1:2])
    # What is imported by now lives to the end, so the collector need not scan it, here or in a fork.
    gc.freeze()
    app(prog_name="shikaku-sat")


def _add_commands(app: typer.Typer, wanted: list[str]) -> None:
    """Only the one that is wanted, if there is one. Setting up all of them takes longer than solving most puzzles."""
    groups = {name: group for group, modules in _GROUPS.items() for name in modules}
    for name in [name for name in wanted if name in groups] or groups:
        command = getattr(import_module(f"shikaku_sat.cli.{_GROUPS[groups[name]][name]}"), name)
        app.command(cls=Command, help=_with_example_unwrapped(command), rich_help_panel=groups[name])(guarded(command))
