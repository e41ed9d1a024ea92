"""The yardstick's candidate generator. It is plain Python that never changes, so that ratios stay comparable."""

from collections.abc import Iterator
from functools import lru_cache
from math import isqrt

from shikaku_sat.puzzle.model import Clue, Puzzle, Rectangle, as_rectangle


def find_candidates(puzzle: Puzzle) -> list[list[Rectangle]]:
    blocked = _blocked_rows(puzzle)
    unknown = unknown_clue_candidates(puzzle)
    return [
        _of_area(blocked, puzzle.cols, row, col, area) if area else unknown[index]
        for index, (row, col, area) in enumerate(puzzle.clues)
    ]


def unknown_clue_candidates(puzzle: Puzzle) -> dict[int, list[Rectangle]]:
    """The candidates of each `?` clue, by clue index."""
    unknown = {index: clue for index, clue in enumerate(puzzle.clues) if clue.area is None}
    if not unknown:
        return {}
    blocked = _blocked_rows(puzzle)
    return {
        index: [
            Rectangle(top, left, height, right - left)
            for top, height, first, end in _bands(blocked, puzzle.cols, clue)
            for left in range(first, clue.col + 1)
            for right in range(clue.col + 1, end + 1)
        ]
        for index, clue in unknown.items()
    }


@lru_cache(maxsize=4096)
def shapes(area: int) -> tuple[tuple[int, int], ...]:
    """Every (height, width) of this area, by rising height."""
    low = [side for side in range(1, isqrt(area) + 1) if area % side == 0]
    return tuple((side, area // side) for side in sorted({*low, *(area // side for side in low)}))


def _blocked_rows(puzzle: Puzzle) -> list[int]:
    """A mask for each row, with a bit for each clue or hole."""
    blocked = [0] * puzzle.rows
    for row, col, _ in puzzle.clues:
        blocked[row] |= 1 << col
    for row, col in puzzle.holes:
        blocked[row] |= 1 << col
    return blocked


def _free_span(band: int, cols: int, col: int) -> tuple[int, int]:
    """The first and one past the last column of the clear run around `col`."""
    right = band >> col + 1
    return (band & (1 << col) - 1).bit_length(), col + (right & -right).bit_length() if right else cols


def _of_area(blocked: list[int], cols: int, row: int, col: int, area: int) -> list[Rectangle]:
    bit = 1 << col
    highest, lowest = row, row + 1
    while highest > 0 and row - highest + 1 < area and not blocked[highest - 1] & bit:
        highest -= 1
    while lowest < len(blocked) and lowest - row < area and not blocked[lowest] & bit:
        lowest += 1
    found = []
    for height, width in shapes(area):
        if height > lowest - highest:
            break
        if width > cols:
            continue
        for top in range(max(highest, row - height + 1), min(row, lowest - height) + 1):
            if width == 1:
                found.append((top, col, height, 1))
                continue
            band = 0
            for mask in blocked[top : top + height]:
                band |= mask
            first, end = _free_span(band, cols, col)
            if end - first >= width:
                for left in range(max(first, col - width + 1), min(col, end - width) + 1):
                    found.append((top, left, height, width))
    return list(map(as_rectangle, found))


def _bands(blocked: list[int], cols: int, clue: Clue) -> Iterator[tuple[int, int, int, int]]:
    """(top, height, first column, end column) for each run of rows clear in the clue's column."""
    row, col, _ = clue
    bit, above = 1 << col, 0
    for top in range(row, -1, -1):
        if top < row and blocked[top] & bit:
            break
        band = above = above | blocked[top]
        for bottom in range(row, len(blocked)):
            if bottom > row and blocked[bottom] & bit:
                break
            band |= blocked[bottom]
            yield top, bottom - top + 1, *_free_span(band, cols, col)
