"""Flat arrays of numbers: C arrays when compiled, and lists when not, since the interpreter reads those faster."""

from array import array
from collections.abc import MutableSequence

COMPILED = not __file__.endswith(".py")
# As `--version` and bench results say it.
CORE = "compiled" if COMPILED else "interpreted"

Ints = MutableSequence[int]
Floats = MutableSequence[float]


def ints(length: int, fill: int = 0) -> Ints:
    return (array("i", [fill]) if COMPILED else [fill]) * length


def floats(length: int, fill: float = 0.0) -> Floats:
    return (array("d", [fill]) if COMPILED else [fill]) * length


def enlarged(old: Ints, length: int) -> Ints:
    new = ints(length)
    new[: len(old)] = old
    return new
