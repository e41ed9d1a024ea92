"""Do the clues of a set of puzzles lean to one side?"""

from collections.abc import Callable, Sequence
from math import erfc, sqrt
from typing import NamedTuple

from shikaku_sat.puzzle.model import Puzzle

# For all the axes together, so each is tested at a quarter of it.
SIGNIFICANCE = 0.01

# How far a point (down, right), each from -1 to 1, lies along an axis; and the axis' two ends.
_AXES: dict[str, tuple[Callable[[float, float], float], str, str]] = {
    "left-right": (lambda down, right: right, "left", "right"),
    "top-bottom": (lambda down, right: down, "top", "bottom"),
    "diagonal": (lambda down, right: (right - down) / 2, "bottom left", "top right"),
    "anti-diagonal": (lambda down, right: (right + down) / 2, "top left", "bottom right"),
}


class Lean(NamedTuple):
    axis: str
    towards: str
    # The clues' mean distance from the middle, where the edge is 1.
    offset: float
    z: float
    p: float
    biased: bool


def leans(puzzles: Sequence[Puzzle]) -> list[Lean]:
    """A sign-flip test for each axis.

    Clues within a puzzle depend on each other, so each puzzle gives one number: the offset of its
    clues' centre. With no bias, a puzzle is as likely as its mirror image, whose offset has the other sign.
    """
    centres = [_centre(puzzle) for puzzle in puzzles if puzzle.clues]
    found = []
    for axis, (along, low_end, high_end) in _AXES.items():
        offsets = [along(*centre) for centre in centres]
        spread = sqrt(sum(offset * offset for offset in offsets))
        z = sum(offsets) / spread if spread > 1e-9 else 0.0
        p = erfc(abs(z) / sqrt(2))
        mean = sum(offsets) / max(1, len(offsets))
        found.append(Lean(axis, high_end if z > 0 else low_end, mean, z, p, p < SIGNIFICANCE / len(_AXES)))
    return found


def _centre(puzzle: Puzzle) -> tuple[float, float]:
    """Measured from the centre of the open cells, so that a lopsided board is not a bias."""
    rows, cols, holes = puzzle.rows, puzzle.cols, puzzle.holes
    offsets = []
    for axis, side in enumerate((rows, cols)):
        board = (rows * cols * (side - 1) / 2 - sum(hole[axis] for hole in holes)) / (rows * cols - len(holes))
        clues = sum(clue[:2][axis] for clue in puzzle.clues) / len(puzzle.clues)
        offsets.append(2 * (clues - board) / side)
    return offsets[0], offsets[1]
