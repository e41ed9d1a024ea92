"""The text of --help."""

from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption

from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formula.methods import METHODS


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


class ListingCommand(TyperCommand):
    """Its help lists what is installed. The lists are made only when it is shown, since finding plugins is slow."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        lists = {"<backends>": BACKENDS.names(), "<encodings>": ENCODERS.names(), "<methods>": list(METHODS)}
        for option in self.params:
            if isinstance(option, TyperOption) and option.help:
                for mark, names in lists.items():
                    option.help = option.help.replace(mark, ", ".join(names))
        super().format_help(ctx, formatter)
