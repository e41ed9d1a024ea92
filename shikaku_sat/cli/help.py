"""Our additions to Typer: lists in the text of --help, and a warning for an option that is given twice."""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption

from shikaku_sat.cli.terminal import warn

# `bench` takes each of these many times, so people try that on other commands.
_COMPARED_BY_BENCH = ("--backend", "--encoding", "--cardinality", "--solver-command")


class GroupedCommands(TyperGroup):
    """Typer groups commands only in Rich's panels, which are slow to import and hard to pipe."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        groups: dict[str, list[tuple[str, str]]] = {}
        for name, command in self.commands.items():
            assert isinstance(command, TyperCommand)
            summary = (command.help or "").partition("\n")[0]
            groups.setdefault(str(command.rich_help_panel), []).append((name.ljust(width), summary))
        for title, rows in groups.items():
            with formatter.section(title):
                formatter.write_dl(rows)


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = [word.partition("=")[0] for word in args]
        for option in self.params:
            flag = option.opts[0]
            if flag in _COMPARED_BY_BENCH and not option.multiple and flags.count(flag) > 1:
                warn(f"warning: only the last {flag} is used; to compare several, use `shikaku-sat bench`")
        return super().parse_args(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """The lists are made only when the help is shown, since finding plugins is slow."""
        from shikaku_sat.backends.registry import BACKENDS
        from shikaku_sat.encoders.registry import ENCODERS
        from shikaku_sat.formats.registry import READERS, WRITERS
        from shikaku_sat.formula.methods import KNOWN_METHODS
        from shikaku_sat.formula.syntaxes import SYNTAXES
        from shikaku_sat.generation.families import FAMILIES

        lists: dict[str, Iterable[str]] = {
            "<backends>": BACKENDS.names(),
            "<encodings>": ENCODERS.names(),
            "<methods>": KNOWN_METHODS.names(),
            "<formula formats>": SYNTAXES,
            "<families>": FAMILIES.names(),
            "<readers>": READERS,
            "<writers>": WRITERS,
        }
        for option in self.params:
            if isinstance(option, TyperOption) and option.help:
                for mark, names in lists.items():
                    option.help = option.help.replace(mark, ", ".join(names))
        super().format_help(ctx, formatter)
