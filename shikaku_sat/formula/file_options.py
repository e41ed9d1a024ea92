"""What a formula's file can hold beside the formula. Each format takes what it has a place for."""

from collections.abc import Iterable
from typing import NamedTuple

from shikaku_sat.formula.headings import Wording


class FileOptions(NamedTuple):
    comments: Iterable[str] = ()
    # The variables that spell out a solution, and so those that a model counter should count.
    shown: Iterable[int] | None = None
    wording: Wording = None
    # For SMT-LIB. With None, the formula decides.
    logic: str | None = None


PLAIN = FileOptions()
