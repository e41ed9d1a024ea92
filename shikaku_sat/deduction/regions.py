"""Groups of clues that do not affect each other."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, bounding_box


class Region(NamedTuple):
    """Clues, by rising index, that must cover exactly the cells of their candidates."""

    clues: Sequence[int]
    candidates: Sequence[Sequence[Rectangle]]

    def size(self) -> int:
        return sum(map(len, self.candidates))

    def box(self) -> Rectangle:
        return bounding_box(rectangle for own in self.candidates for rectangle in own)


def reached_cells(rectangles: Iterable[Rectangle], cols: int) -> set[int]:
    """Numbered in reading order."""
    cells: set[int] = set()
    for top, left, height, width in rectangles:
        start = top * cols + left
        if height <= width:
            for first in range(start, start + height * cols, cols):
                cells.update(range(first, first + width))
        else:
            for first in range(start, start + width):
                cells.update(range(first, first + height * cols, cols))
    return cells


def split(candidates: Mapping[int, Sequence[Rectangle]], cols: int) -> list[Region]:
    """Two clues share a region when both can reach some cell."""
    leader = {clue: clue for clue in candidates}

    def find(clue: int) -> int:
        while leader[clue] != clue:
            leader[clue] = leader[leader[clue]]
            clue = leader[clue]
        return clue

    reached_by: dict[int, int] = {}
    for clue, rectangles in candidates.items():
        for other in {reached_by.setdefault(cell, clue) for cell in reached_cells(rectangles, cols)}:
            leader[find(other)] = clue
    groups: dict[int, list[int]] = {}
    for clue in sorted(candidates):
        groups.setdefault(find(clue), []).append(clue)
    return [Region(clues, [candidates[clue] for clue in clues]) for clues in groups.values()]


def cut_out(
    all_clues: Sequence[Clue] | Mapping[int, Clue], region: Region
) -> tuple[Puzzle, list[list[Rectangle]], Cell]:
    """The region as a puzzle of its own, its candidates there, and where its corner lies on the board."""
    top, left, rows, cols = region.box()
    candidates = [shifted(own, -top, -left) for own in region.candidates]
    inside = reached_cells((rectangle for own in candidates for rectangle in own), cols)
    clues = [(row - top, col - left, area) for row, col, area in map(all_clues.__getitem__, region.clues)]
    holes = [divmod(cell, cols) for cell in range(rows * cols) if cell not in inside]
    return Puzzle(rows, cols, clues, holes), candidates, (top, left)


def shifted(rectangles: Iterable[Rectangle], down: int, right: int) -> list[Rectangle]:
    return [Rectangle(top + down, left + right, height, width) for top, left, height, width in rectangles]
