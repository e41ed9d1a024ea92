"""The shikaku-sat command: it finds the command that is named, and turns how that ends into an exit code."""

import gc
import sys
import warnings
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from inspect import cleandoc
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from shikaku_sat._version import __version__
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import COMMAND_POOL
from shikaku_sat.cli.io.streams import Exit, set_up_streams
from shikaku_sat.cli.io.terminal import complain, warn
from shikaku_sat.errors import InputWarning
from shikaku_sat.formats.rule import with_flags
from shikaku_sat.runtime.arrays import BUILD_KIND
from shikaku_sat.runtime.interrupts import on_stop_signals
from shikaku_sat.runtime.workers.child import collect_seldom

# Under the headings of the help. Each is a function in the file of its name, in `commands`.
_GROUPS = {
    "Solve": ("solve", "count", "explain", "check", "backends"),
    "Compare solvers": ("bench", "report"),
    "Formulas and proofs": ("export", "decode", "prove", "verify"),
    "Make puzzles": ("generate", "repair", "survey", "book", "convert"),
    "Serve": ("serve",),
}
_NAMES = [name for names in _GROUPS.values() for name in names]
# `bench` takes each of these many times, so people try that on other commands.
_COMPARED_BY_BENCH = ("--backend", "--encoding", "--cardinality", "--solver-command")


def main() -> None:
    set_up_streams()
    _show_our_warnings_plainly()
    # Unwinding stops the workers and removes half-written files.
    on_stop_signals(lambda number, _: sys.exit(128 + number))
    app = typer.Typer(
        cls=_Commands,
        callback=_root,
        help=_with_example_unwrapped(_root),
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app(prog_name="shikaku-sat")


class _Commands(TyperGroup):
    """Each is set up only when it is asked for. Setting up all of them takes longer than solving most puzzles."""

    def list_commands(self, ctx: Any) -> list[str]:
        return _NAMES

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # For a misspelt name, Typer suggests one of those that are set up.
        for name in [cmd_name] if cmd_name in _NAMES else _NAMES:
            self.add_command(_set_up(name))
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Typer groups commands only in Rich's panels, which are slow to import and hard to pipe."""
        width = max(map(len, _NAMES))
        for title, names in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), _set_up(name).help.partition("\n")[0]) for name in names])


def _set_up(name: str) -> Any:
    # These two run for hours and make cyclic garbage, which must not pile up.
    if name not in ("serve", "bench"):
        collect_seldom()
    function = getattr(import_module(f"shikaku_sat.cli.commands.{name}"), name)
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(cls=_Command, help=_with_example_unwrapped(function))(_guarded(function))
    return typer.main.get_command(app)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = [word.partition("=")[0] for word in args]
        for option in self.params:
            flag = option.opts[0]
            if flag in _COMPARED_BY_BENCH and not option.multiple and flags.count(flag) > 1:
                warn(f"warning: only the last {flag} is used; to compare several, use `shikaku-sat bench`")
        return super().parse_args(ctx, o.with_default_share(args) if self.name == "generate" else args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        for option in self.params:
            if isinstance(option, TyperOption) and option.help:
                option.help = o.with_lists(option.help)
        super().format_help(ctx, formatter)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Without Rich, Typer would put the options of all panels together."""
        panels: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for each in self.get_params(ctx):
            if record := each.get_help_record(ctx):
                title = (each.rich_help_panel or "Options") if isinstance(each, TyperOption) else "Arguments"
                panels.setdefault(title, []).append(record)
        for title, records in panels.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def _guarded(command: Callable[..., Exit]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        # What is imported by now lives to the end, so the collector need not scan it, here or in a fork.
        gc.freeze()
        try:
            code = command(**options)
            sys.stdout.flush()
        except KeyboardInterrupt:
            warn("interrupted")
            code = Exit.INTERRUPTED
        except BrokenPipeError:
            code = Exit.PIPE_CLOSED
        except Exception as error:
            code = complain(error)
        finally:
            COMMAND_POOL.stop_idle_workers()
        raise typer.Exit(int(code))

    return run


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
