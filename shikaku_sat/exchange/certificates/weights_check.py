"""The checker of weights certificates: exact integers, and no code shared with the rest of the package.

A rectangle weighs the sum of its cells, so the rectangles of any solution weigh as much as the board.
If even the heaviest choice for every clue weighs less, there is no solution. If each rectangle of a
solution is strictly its clue's heaviest, any other choice weighs less, so that solution is the only one.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate

# Row, column and area, which is None for a ?.
Clue = tuple[int, int, int | None]
# Top, left, height and width.
Box = tuple[int, int, int, int]


class Sums:
    """Adds up any rectangle of a grid from four running totals."""

    def __init__(self, grid: Sequence[Sequence[int]]) -> None:
        self.rows, self.cols = len(grid), len(grid[0])
        self.totals = [[0] * (self.cols + 1)]
        for row in grid:
            along = accumulate(row, initial=0)
            self.totals.append([above + left for above, left in zip(self.totals[-1], along, strict=True)])

    def of(self, top: int, left: int, height: int, width: int) -> int:
        upper, lower = self.totals[top], self.totals[top + height]
        return lower[left + width] - lower[left] - upper[left + width] + upper[left]


def candidates(clue: Clue, shape: str | None, obstacles: Sums) -> Iterator[Box]:
    """The rectangles of the clue's area and shape in which the clue is the only obstacle."""
    row, col, area = clue
    highest = lowest = row
    while highest > 0 and not obstacles.of(highest - 1, col, 1, 1):
        highest -= 1
    while lowest + 1 < obstacles.rows and not obstacles.of(lowest + 1, col, 1, 1):
        lowest += 1
    for height in range(1, lowest - highest + 2):
        if area is not None and area % height:
            continue
        for top in range(max(highest, row - height + 1), min(row, lowest - height + 1) + 1):
            for width in range(1, obstacles.cols + 1) if area is None else [area // height]:
                lefts = range(max(0, col - width + 1), min(col, obstacles.cols - width) + 1)
                fitting = [left for left in lefts if obstacles.of(top, left, height, width) == 1]
                if not fitting:
                    break  # Nor can a wider one fit.
                if shape in (None, "square" if height == width else "wide" if width > height else "tall"):
                    yield from ((top, left, height, width) for left in fitting)


def covers_each_cell_once(rows: int, cols: int, boxes: Sequence[Box]) -> bool:
    """The boxes must lie on the board."""
    covered = [[False] * cols for _ in range(rows)]
    for top, left, height, width in boxes:
        for row in covered[top : top + height]:
            if any(row[left : left + width]):
                return False
            row[left : left + width] = [True] * width
    return all(map(all, covered))


def fault_in_weights(
    clues: Sequence[Clue],
    shapes: Mapping[tuple[int, int], str],
    holes: Collection[tuple[int, int]],
    weights: Sequence[Sequence[int]],
    solution: Sequence[Box] | None,
) -> str | None:
    """None if the weights show that `solution` is the only one or, without it, that there is none."""
    taken = [[0] * len(row) for row in weights]
    for row, col in (*holes, *(clue[:2] for clue in clues)):
        taken[row][col] = 1
    obstacles, sums = Sums(taken), Sums(weights)

    def options(clue: Clue) -> Iterator[Box]:
        return candidates(clue, shapes.get(clue[:2]), obstacles)

    if solution is None:
        heaviest = 0
        for clue in clues:
            weight = max((sums.of(*box) for box in options(clue)), default=None)
            if weight is None:
                return None  # This clue has no rectangle at all.
            heaviest += weight
        board = sum(map(sum, weights)) - sum(weights[row][col] for row, col in set(holes))
        return None if heaviest < board else "the clues' heaviest rectangles weigh at least as much as the board"
    pairs = list(zip(clues, solution, strict=False))
    if len(solution) != len(clues) or any(chosen not in options(clue) for clue, chosen in pairs):
        return "the solution does not give each clue a rectangle that it may take"
    if not covers_each_cell_once(len(weights), len(weights[0]), [*solution, *((*hole, 1, 1) for hole in set(holes))]):
        return "the solution does not cover each cell once"
    for clue, chosen in pairs:
        if any(sums.of(*box) >= sums.of(*chosen) for box in options(clue) if box != chosen):
            return f"the rectangle of the clue at row {clue[0] + 1}, column {clue[1] + 1} is not strictly its heaviest"
    return None
