"""Colouring rectangles so that neighbours differ, in pictures and on a terminal."""

from collections.abc import Collection, Sequence

from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle

COLOURS = 6
NO_OWNER = -1

# Among the terminal's 256.
_SOFT_COLOURS = (153, 194, 230, 189, 223, 159)
_HIGHLIGHT = 210


def owner_grid(puzzle: Puzzle, rectangles: Sequence[Rectangle]) -> list[list[int]]:
    owners = [[NO_OWNER] * puzzle.cols for _ in range(puzzle.rows)]
    for index, (top, left, height, width) in enumerate(rectangles):
        for row in owners[top : top + height]:
            row[left : left + width] = [index] * width
    return owners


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


def backgrounds(puzzle: Puzzle, rectangles: Sequence[Rectangle], marked: Collection[Cell]) -> list[list[int]]:
    """Each cell's colour, or 0 for none."""
    colour_of = [_SOFT_COLOURS[colour] for colour in colouring(puzzle, rectangles)]
    cells = [[0 if owner == NO_OWNER else colour_of[owner] for owner in row] for row in owner_grid(puzzle, rectangles)]
    for row, col in marked:
        cells[row][col] = _HIGHLIGHT
    return cells
