"""Settle what the `cover` and `room` rules can, and split the rest into independent regions."""

from collections.abc import Sequence
from typing import NamedTuple

from shikaku_sat.deduction.masks import MaskBoard
from shikaku_sat.deduction.regions import Region, cut_out, reached_cells, shifted, split
from shikaku_sat.puzzle.candidates import find_candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle

# Above this many cells, whole-board masks lose to NumPy.
_MASKS_UP_TO = 4_000


class Presolved(NamedTuple):
    # One for each clue; those of clues in a region mean nothing.
    rectangles: list[Rectangle]
    regions: list[Region]

    def candidates(self) -> list[Sequence[Rectangle]]:
        candidates: list[Sequence[Rectangle]] = [[rectangle] for rectangle in self.rectangles]
        for region in self.regions:
            for clue, own in zip(region.clues, region.candidates, strict=True):
                candidates[clue] = own
        return candidates


def presolve(puzzle: Puzzle) -> Presolved | None:
    """None when the rules end in a contradiction."""
    if puzzle.rows * puzzle.cols > _MASKS_UP_TO:
        return by_arrays(puzzle)
    if all([area for _, _, area in puzzle.clues]):  # noqa: C419 (a list is faster)
        return _read_off(puzzle, MaskBoard.of_puzzle(puzzle))
    candidates = find_candidates(puzzle)
    reached = reached_cells((rectangle for own in candidates for rectangle in own), puzzle.cols)
    if len(reached) + len(puzzle.holes) < puzzle.rows * puzzle.cols:
        return None
    board = MaskBoard.of_region(Region(range(len(candidates)), candidates))
    return _read_off(puzzle, board) if board else by_arrays(puzzle)


def by_arrays(puzzle: Puzzle, *, to_the_end: bool = False) -> Presolved | None:
    """Sweep the whole board while that pays, then finish each region on masks of its own."""
    from shikaku_sat.deduction.arrays import sweep

    swept = sweep(puzzle, to_the_end=to_the_end)
    if swept is None:
        return None
    rectangles, undecided = swept
    if to_the_end:
        return Presolved(rectangles, split(undecided, puzzle.cols))
    regions = []
    for region in split(undecided, puzzle.cols):
        board = MaskBoard.of_region(region)
        part = _read_off(puzzle, board) if board else _swept_alone(puzzle, region)
        if part is None:
            return None
        for clue, rectangle in zip(region.clues, part.rectangles, strict=True):
            rectangles[clue] = rectangle
        regions += [Region([region.clues[k] for k in clues], own) for clues, own in part.regions]
    return Presolved(rectangles, regions)


def _swept_alone(puzzle: Puzzle, region: Region) -> Presolved | None:
    """For a region too large for masks. It is still far smaller than the board, as a rule."""
    part, _, corner = cut_out(puzzle.clues, region)
    swept = by_arrays(part, to_the_end=True)
    if swept is None:
        return None
    regions = [Region(clues, [shifted(own, *corner) for own in candidates]) for clues, candidates in swept.regions]
    return Presolved(shifted(swept.rectangles, *corner), regions)


def _read_off(puzzle: Puzzle, board: MaskBoard) -> Presolved | None:
    if board.undecided is None:
        return None
    rectangles = board.frame.rectangles(board.chosen)
    if not board.undecided:
        return Presolved(rectangles, [])
    undecided = {clue: board.frame.rectangles(masks) for clue, masks, _, _ in board.undecided}
    return Presolved(rectangles, split(undecided, puzzle.cols))
