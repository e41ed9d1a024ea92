"""A puzzle in the making whose clues may not move, so that only their numbers change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from shikaku_sat.generation.draft import DraftError
from shikaku_sat.generation.numbering import numbered, open_candidates, unknown_clues
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.search.region import Region
from shikaku_sat.solving.auto import AUTO_ENGINE

# How far from the chosen cell a change reaches. Fewer rectangles than these seldom have a second tiling.
_REACHES = (1, 2, 2, 3)


@dataclass
class FixedDraft:
    # Each ? of the pattern has the area of its planted rectangle, and its shape too if the draft is `shaped`.
    pattern: Puzzle
    planted: list[Rectangle]
    allows: Callable[[Rectangle], bool]
    shaped: bool
    rng: Random

    def puzzle(self) -> tuple[Puzzle, list[Rectangle]]:
        return numbered(self.pattern, unknown_clues(self.pattern), self.planted, shaped=self.shaped), self.planted

    def changed_near(self, rectangle: Rectangle) -> Self:
        """A copy in which the clues close to this rectangle share out their cells in another way."""
        row, col = self.rng.choice(list(rectangle.cells()))
        reach = self.rng.choice(_REACHES)
        nearby = {index: [each] for index, each in enumerate(self.planted) if _distance(each, row, col) <= reach}
        part = Region.of(self.pattern.clues, self.pattern.shapes, nearby)
        candidates = open_candidates(part.puzzle, unknown_clues(part.puzzle), self.allows)
        choices = {
            index: part.on_board(self.rng.sample(own, len(own)))
            for index, own in zip(part.indices, candidates, strict=True)
        }
        region = Region.of(self.pattern.clues, self.pattern.shapes, choices)
        for tiling in AUTO_ENGINE.region_tilings(region):
            if region.differences(tiling, self.planted):
                planted = self.planted.copy()
                region.lay(tiling, planted)
                return replace(self, planted=planted)
        raise DraftError("these clues can be numbered in no other way")


def _distance(rectangle: Rectangle, row: int, col: int) -> int:
    """In a king's moves."""
    top, left, height, width = rectangle
    return max(top - row, row - (top + height - 1), left - col, col - (left + width - 1), 0)
