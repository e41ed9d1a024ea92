"""Colouring rectangles so that neighbours differ."""

from collections.abc import Sequence

from shikaku_sat.formats.box import NO_OWNER, owner_grid
from shikaku_sat.puzzle.model import Puzzle, Rectangle

COLOURS = 6


def colouring(puzzle: Puzzle, rectangles: Sequence[Rectangle]) -> list[int]:
    """A colour below COLOURS for each rectangle.

    A flat map always has a country with at most five neighbours. Setting those aside one by one and
    colouring in the reverse order never needs a seventh colour.
    """
    owners = owner_grid(puzzle, rectangles)
    neighbours: list[set[int]] = [set() for _ in rectangles]
    for index, (top, left, height, width) in enumerate(rectangles):
        above = owners[top - 1][left : left + width] if top else []
        before = [row[left - 1] for row in owners[top : top + height]] if left else []
        for other in {*above, *before} - {NO_OWNER}:
            neighbours[index].add(other)
            neighbours[other].add(index)
    degree = list(map(len, neighbours))
    order = [index for index, count in enumerate(degree) if count < COLOURS]
    for index in order:
        for other in neighbours[index]:
            degree[other] -= 1
            if degree[other] == COLOURS - 1:
                order.append(other)
    colours = [NO_OWNER] * len(rectangles)
    for turn, index in enumerate(reversed(order)):
        used = {colours[other] for other in neighbours[index]}
        colours[index] = next(c % COLOURS for c in range(turn, turn + COLOURS) if c % COLOURS not in used)
    return colours
