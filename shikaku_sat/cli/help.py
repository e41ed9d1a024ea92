"""Help that lists what is installed. The lists are made only when help is shown, since finding plugins is slow."""

from typing import Any

from typer.core import TyperCommand, TyperOption

from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formula.cardinality import METHODS


class ListingCommand(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        lists = {"<backends>": BACKENDS.names(), "<encodings>": ENCODERS.names(), "<methods>": METHODS}
        for option in self.params:
            if isinstance(option, TyperOption) and option.help:
                for mark, names in lists.items():
                    option.help = option.help.replace(mark, ", ".join(names))
        super().format_help(ctx, formatter)
