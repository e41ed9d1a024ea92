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
# Up to a megabyte, unused room costs less than copying the array more often would.
_GROW_FAST_BELOW = 65_536


def ints(length: int, fill: int = 0) -> Ints:
    """`fill` is 0, or -1 for "none"."""
    return _ONE_INT[fill] * length


def words(length: int) -> Ints:
    """Of 64 bits, with no sign."""
    return (array("Q", [0]) if COMPILED else [0]) * length


def floats(length: int, fill: float = 0.0) -> Floats:
    return (array("d", [fill]) if COMPILED else [fill]) * length


def enlarged(old: Ints, length: int) -> Ints:
    new = ints(length)
    new[: len(old)] = old
    return new


def room_after(used: int) -> int:
    """The next length for an array that is full. Small ones grow fast to save time, and large ones to save memory."""
    return 4 * used if used < _GROW_FAST_BELOW else used + used // 2


def as_list(numbers: Ints, start: int, end: int) -> list[int]:
    """A slice as a list, whichever the build."""
    if COMPILED:
        return [numbers[index] for index in range(start, end)]
    return numbers[start:end]  # type: ignore[return-value]
