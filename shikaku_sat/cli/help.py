"""Our additions to Typer: lists of names for --help and completion, and a warning for a repeated option."""

import os
import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption

from shikaku_sat.cli.options import with_optional_share
from shikaku_sat.cli.terminal import warn

# A shell sets this when it asks for completions.
_COMPLETION_VARIABLE = "_SHIKAKU_SAT_COMPLETE"
# In an option's help, a mark such as <backends> stands for a list of names.
_MARK = re.compile(r"<[a-z ]+>")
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
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        if _COMPLETION_VARIABLE in os.environ:
            for option in self.params:
                if isinstance(option, TyperOption) and (mark := _MARK.search(option.help or "")):
                    option._custom_shell_complete = partial(_completions, mark[0])

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = [word.partition("=")[0] for word in args]
        for option in self.params:
            flag = option.opts[0]
            if flag in _COMPARED_BY_BENCH and not option.multiple and flags.count(flag) > 1:
                warn(f"warning: only the last {flag} is used; to compare several, use `shikaku-sat bench`")
        return super().parse_args(ctx, with_optional_share(args))

    def format_help(self, ctx: Any, formatter: Any) -> None:
        for option in self.params:
            if isinstance(option, TyperOption) and option.help:
                option.help = _MARK.sub(lambda mark: ", ".join(_names_for(mark[0])), option.help)
        super().format_help(ctx, formatter)


def _completions(mark: str, _context: object, _option: object, begun: str) -> list[str]:
    return [name for name in _names_for(mark) if name.startswith(begun)]


def _names_for(mark: str) -> Iterable[str]:
    """The lists are made only for the help or for a shell, since finding plugins is slow."""
    from shikaku_sat.backends.registry import BACKENDS
    from shikaku_sat.encoders.registry import ENCODERS
    from shikaku_sat.explaining.effort import Grade
    from shikaku_sat.formats.registry import READERS, WRITERS
    from shikaku_sat.formula.methods import KNOWN_METHODS
    from shikaku_sat.formula.syntaxes import SYNTAXES
    from shikaku_sat.generation.families import FAMILIES
    from shikaku_sat.generation.symmetry import SYMMETRIES
    from shikaku_sat.solving.options import ENGINES

    lists: dict[str, Iterable[str]] = {
        "<backends>": [*ENGINES, *BACKENDS.names()],
        "<encodings>": ENCODERS.names(),
        "<methods>": KNOWN_METHODS.names(),
        "<formula formats>": SYNTAXES,
        "<families>": FAMILIES.names(),
        "<readers>": READERS,
        "<writers>": WRITERS,
        "<grades>": list(map(str, Grade)),
        "<symmetries>": SYMMETRIES,
    }
    return lists[mark]
