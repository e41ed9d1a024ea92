"""What a formula's file can hold beside the formula. Each format takes what it has a place for."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from shikaku_sat.formula.headings import Wording

Answer = Literal["sat", "unsat", "unknown"]


class FileOptions(NamedTuple):
    comments: Iterable[str] = ()
    wording: Wording = None
    # For DIMACS: the variables that a model counter should count. With None, the file has no lines for counters.
    shown: Iterable[int] | None = None
    # The rest are for SMT-LIB. With no logic, the formula decides.
    logic: str | None = None
    answer: Answer = "unknown"
    is_random: bool = False
    license: str | None = None
    # A benchmark asks for no model, since Z3 exits with 1 if it has none to give.
    is_benchmark: bool = False


PLAIN = FileOptions()
