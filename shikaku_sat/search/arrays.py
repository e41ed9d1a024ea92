"""Flat arrays of numbers: C arrays when compiled, and lists when not, since the interpreter reads those faster."""

from array import array
from collections.abc import MutableSequence

COMPILED = not __file__.endswith(".py")
# As `--version` and bench results say it.
BUILD_KIND = "compiled" if COMPILED else "interpreted"

Ints = MutableSequence[int]
Floats = MutableSequence[float]

# A small board needs thirty arrays, so making them counts.
_ONE_INT: dict[int, "array[int] | list[int]"] = {fill: array("i", [fill]) if COMPILED else [fill] for fill in (0, -1)}


def ints(length: int, fill: int = 0) -> Ints:
    """`fill` is 0, or -1 for "none"."""
    return _ONE_INT[fill] * length


def floats(length: int, fill: float = 0.0) -> Floats:
    return (array("d", [fill]) if COMPILED else [fill]) * length


def enlarged(old: Ints, length: int) -> Ints:
    new = ints(length)
    new[: len(old)] = old
    return new
