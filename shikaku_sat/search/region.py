"""A group of clues that affects no other, in coordinates of its own."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, Shape, bounding_box, put_at, shifted
from shikaku_sat.search.board import Board
from shikaku_sat.search.table import Table, table_of

# By the cell of the clue, on the board.
Shapes = Mapping[Cell, Shape]


class Region:
    """Clues that must cover exactly the cells of their candidates.

    Its rectangles and cells count from the corner of its own box. No caller does sums with that corner.
    """

    def __init__(
        self, indices: list[int], clues: list[Clue], shapes: Shapes, table: Table, corner: Cell, reach: int
    ) -> None:
        # The numbers by which the board knows its clues.
        self.indices = indices
        self.table = table
        # The cells that each clue reaches, summed: the size of its formulas, near enough.
        self.reach = reach
        self._clues, self._shapes, self._corner = clues, shapes, corner

    @staticmethod
    def of(
        clues: Mapping[int, Clue] | Sequence[Clue], shapes: Shapes, candidates: Mapping[int, Sequence[Rectangle]]
    ) -> "Region":
        """From the clues that have `candidates`, all as they lie on the board."""
        indices = sorted(candidates, key=lambda index: clues[index][:2])
        own_clues, rectangles = [clues[index] for index in indices], [candidates[index] for index in indices]
        box = bounding_box(rectangle for own in rectangles for rectangle in own)
        table = table_of(own_clues, rectangles, box)
        return Region(indices, own_clues, shapes, table, (box.top, box.left), Board(table).reach)

    def size(self) -> int:
        """The number of its candidates."""
        return self.table.size

    @cached_property
    def candidates(self) -> list[list[Rectangle]]:
        return self.table.candidates()

    @cached_property
    def cells(self) -> list[int]:
        """Numbered in the reading order of its box."""
        return Board(self.table).cells_to_cover()

    @cached_property
    def puzzle(self) -> Puzzle:
        """For encoders and the ladder, which take a puzzle: the rest of its box is holes."""
        rows, cols, (top, left) = self.table.rows, self.table.cols, self._corner
        clues = [(row - top, col - left, area) for row, col, area in self._clues]
        outside = set(range(rows * cols)).difference(self.cells)
        shaped = (clue[:2] for clue in self._clues if clue[:2] in self._shapes)
        shapes = {(row - top, col - left): self._shapes[row, col] for row, col in shaped}
        return Puzzle(rows, cols, clues, [divmod(cell, cols) for cell in outside], shapes=shapes)

    def shuffled(self, seed: int) -> "Region":
        """With each clue's candidates in another order."""
        from random import Random

        rng = Random(seed)
        candidates = [rng.sample(self.on_board(own), len(own)) for own in self.candidates]
        box = Rectangle(*self._corner, self.table.rows, self.table.cols)
        return Region(
            self.indices, self._clues, self._shapes, table_of(self._clues, candidates, box), self._corner, self.reach
        )

    def on_board(self, rectangles: Iterable[Rectangle]) -> list[Rectangle]:
        top, left = self._corner
        return shifted(rectangles, top, left)

    def from_board(self, rectangles: Iterable[Rectangle]) -> list[Rectangle]:
        top, left = self._corner
        return shifted(rectangles, -top, -left)

    def candidates_on_board(self) -> dict[int, list[Rectangle]]:
        return dict(zip(self.indices, map(self.on_board, self.candidates), strict=True))

    def differences(self, tiling: Iterable[Rectangle], board: Sequence[Rectangle]) -> dict[int, list[Rectangle]]:
        """For each clue on which one of its tilings differs from the board's: the board's rectangle, and its own."""
        pairs = zip(self.indices, self.on_board(tiling), strict=True)
        return {clue: [board[clue], own] for clue, own in pairs if own != board[clue]}

    def lay(self, tiling: Iterable[Rectangle], board: list[Rectangle]) -> None:
        """Put one of its tilings into a list that has a rectangle for each clue of the board."""
        put_at(self.indices, shifted(tiling, *self._corner), board)


class Presolved(NamedTuple):
    # One for each clue; those of clues in a region mean nothing.
    rectangles: list[Rectangle]
    regions: list[Region]

    def candidates(self) -> list[list[Rectangle]]:
        undecided = {index: own for region in self.regions for index, own in region.candidates_on_board().items()}
        return [undecided.get(index) or [rectangle] for index, rectangle in enumerate(self.rectangles)]
