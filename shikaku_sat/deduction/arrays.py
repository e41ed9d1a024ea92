"""The `cover` and `room` rules on NumPy arrays: the fast path for large boards.

Each round treats all candidates at once. Difference arrays paint rectangles onto the board and
summed-area tables add the board up under rectangles, both in time that does not grow with area.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shikaku_sat.puzzle.candidates import check_candidate_count, shapes, unknown_clue_candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle, as_rectangle

Ints = NDArray[np.int64]

# Placements tested in one go; small enough to stay in the processor's cache.
_BATCH = 1 << 16
# A round costs about what the mask path spends on removing one candidate for this many cells.
_CELLS_PER_REMOVAL = 400


class Canvas:
    """Boxes are arrays whose rows are top, left, bottom and right, the last two exclusive."""

    def __init__(self, rows: int, cols: int) -> None:
        self.shape = rows + 1, cols + 1
        self.size = (rows + 1) * (cols + 1)

    def corners(self, boxes: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        upper, lower = boxes[0] * self.shape[1], boxes[2] * self.shape[1]
        return upper + boxes[1], upper + boxes[3], lower + boxes[1], lower + boxes[3]

    def paint(self, corners: tuple[Ints, ...], weights: NDArray[Any]) -> NDArray[Any]:
        """For each cell, the total weight of the boxes on it. A spare row and column end the board."""
        marks = np.zeros(self.size, weights.dtype)
        for corner, mark in zip(corners, (np.add, np.subtract, np.subtract, np.add), strict=True):
            mark.at(marks, corner, weights)
        return self._accumulated(marks)

    def table(self, values: NDArray[np.generic], dtype: type[np.number] = np.int32) -> NDArray[Any]:
        """The summed-area table of a painted board."""
        table = np.zeros(self.shape, dtype)
        table[1:, 1:] = values.reshape(self.shape)[:-1, :-1]
        return self._accumulated(table)

    @staticmethod
    def totals(table: NDArray[Any], corners: tuple[Ints, ...]) -> NDArray[Any]:
        top_left, top_right, bottom_left, bottom_right = map(table.take, corners)
        totals: NDArray[Any] = top_left - top_right - bottom_left + bottom_right
        return totals

    def _accumulated(self, values: NDArray[Any]) -> NDArray[Any]:
        grid = values.reshape(self.shape)
        np.cumsum(grid, axis=1, out=grid)
        if self.shape[1] < 200:
            np.cumsum(grid, axis=0, out=grid)
        else:
            # NumPy walks down one column at a time, which misses the cache on wide boards.
            for above, row in pairwise(grid):
                row += above
        return grid.ravel()


def sweep(puzzle: Puzzle, *, to_the_end: bool) -> tuple[list[Rectangle], dict[int, list[Rectangle]]] | None:
    """A rectangle for each clue, and the candidates of those not decided; None for a contradiction.

    Unless `to_the_end`, it stops when a round no longer pays.
    """
    canvas = Canvas(puzzle.rows, puzzle.cols)
    taken: NDArray[np.bool_] = np.ones(canvas.shape, bool)
    taken[:-1, :-1] = False
    for cell in puzzle.holes:
        taken[cell] = True
    clue, boxes = _candidates(puzzle, canvas, taken)
    taken = taken.ravel()
    decided = np.zeros((4, len(puzzle.clues)), np.int64)
    waiting = len(puzzle.clues)
    while True:
        if len(_group_starts(clue)) < waiting:
            return None
        before = len(clue)
        if waiting:
            clue, boxes, done = _apply_cores(canvas, clue, boxes, taken, decided)
            waiting -= done
        clue, boxes, all_reached = _apply_lone_cells(canvas, clue, boxes, taken)
        if not all_reached:
            return None
        removed = before - len(clue)
        if not removed or (not to_the_end and removed * _CELLS_PER_REMOVAL < canvas.size):
            break
    corners = canvas.corners(boxes)
    if len(_group_starts(clue)) < waiting or not canvas.paint(corners, np.ones_like(clue))[~taken].all():
        return None
    undecided: dict[int, list[Rectangle]] = {}
    for index, rectangle in zip(clue.tolist(), _rectangles(boxes), strict=True):
        undecided.setdefault(index, []).append(rectangle)
    return list(_rectangles(decided)), undecided


def _apply_cores(
    canvas: Canvas, clue: Ints, boxes: Ints, taken: NDArray[np.bool_], decided: Ints
) -> tuple[Ints, Ints, int]:
    """Drop candidates that touch another clue's core, and retire clues that had only one candidate."""
    starts = _group_starts(clue)
    counts = np.diff(starts, append=len(clue))
    cores = np.concatenate(
        [np.maximum.reduceat(boxes[:2], starts, axis=1), np.minimum.reduceat(boxes[2:], starts, axis=1)]
    )
    core_areas = (cores[2] - cores[0]) * (cores[3] - cores[1])
    # One painting serves twice: its low half counts cores, its high half the cores of lone candidates.
    painted = canvas.paint(canvas.corners(cores), np.where(counts == 1, 1 + (1 << 32), 1))
    table = canvas.table(painted.astype(np.int32))
    clear = canvas.totals(table, canvas.corners(boxes)) == np.repeat(core_areas, counts)
    done = starts[counts == 1]
    done = done[clear[done]]
    decided[:, clue[done]] = boxes[:, done]
    taken |= painted >= 1 << 32
    clear[done] = False
    return clue[clear], boxes.compress(clear, axis=1), len(done)


def _apply_lone_cells(canvas: Canvas, clue: Ints, boxes: Ints, taken: NDArray[np.bool_]) -> tuple[Ints, Ints, bool]:
    """Drop candidates that miss a cell which only their clue reaches."""
    corners, cells = canvas.corners(boxes), np.flatnonzero(~taken)
    count, total, squares = (
        canvas.paint(corners, weights).take(cells) for weights in (np.ones_like(clue), clue, clue * clue)
    )
    if not count.all():
        return clue, boxes, False
    # The clue indices on a cell are all equal just when they have no variance.
    owner = total // count
    lone = (owner * count == total) & (owner * total == squares)
    marked = np.zeros(canvas.size, bool)
    marked[cells[lone]] = True
    owed = np.bincount(owner[lone], minlength=clue.max(initial=0) + 1)
    whole = canvas.totals(canvas.table(marked), corners) == owed[clue]
    return clue[whole], boxes.compress(whole, axis=1), True


def _candidates(puzzle: Puzzle, canvas: Canvas, holes: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """Each candidate's clue, in rising order, and its box."""
    flat = chain.from_iterable((row, col, area or 0) for row, col, area in puzzle.clues)
    rows, cols, areas = np.fromiter(flat, np.int64, 3 * len(puzzle.clues)).reshape(-1, 3).T
    blocked = holes.copy()
    blocked[rows, cols] = True
    table = canvas.table(blocked)
    unknown = unknown_clue_candidates(puzzle)
    listed = [(k, t, x, t + h, x + w) for k, own in unknown.items() for t, x, h, w in own]
    parts, total = [np.array(listed, np.int64).reshape(-1, 5).T], len(listed)
    order = np.argsort(areas, kind="stable")
    for same in np.split(order, _group_starts(areas[order])[1:]):
        for up, back, height, width in _placements(puzzle, int(areas[same[0]]) if len(same) else 0):
            step = max(1, _BATCH // len(up))
            for batch in (same[start : start + step] for start in range(0, len(same), step)):
                top, left = rows[batch, None] - up, cols[batch, None] - back
                inside = (top >= 0) & (left >= 0) & (top <= puzzle.rows - height) & (left <= puzzle.cols - width)
                first = np.where(inside, top * canvas.shape[1] + left, 0)
                lower = first + height * canvas.shape[1]
                inside &= canvas.totals(table, (first, first + width, lower, lower + width)) == 1
                which, placement = np.nonzero(inside)
                top, left = top[inside], left[inside]
                parts.append(np.stack([batch[which], top, left, top + height[placement], left + width[placement]]))
                total += len(which)
                check_candidate_count(total)
    found = np.concatenate(parts, axis=1)
    found = found.take(np.argsort(found[0], kind="stable"), axis=1)
    return found[0], found[1:]


def _placements(puzzle: Puzzle, area: int) -> Iterator[Ints]:
    """Batches of (rows above the clue, columns before it, height, width) for every way to hold a clue."""
    fitting = np.array([(h, w) for h, w in shapes(area) if h <= puzzle.rows and w <= puzzle.cols], np.int64)
    for start in range(0, area * len(fitting), _BATCH):
        shape, offset = np.divmod(np.arange(start, min(start + _BATCH, area * len(fitting))), area)
        height, width = fitting[shape].T
        yield np.stack([*np.divmod(offset, width), height, width])


def _group_starts(ordered: Ints) -> Ints:
    return np.flatnonzero(np.diff(ordered, prepend=-1))


def _rectangles(boxes: Ints) -> Iterator[Rectangle]:
    return map(as_rectangle, zip(*boxes[:2].tolist(), *(boxes[2:] - boxes[:2]).tolist(), strict=True))
