"""The shapes that a clue may demand of its rectangle, as in LinkedIn's Patches."""

from enum import StrEnum


class Shape(StrEnum):
    SQUARE = "square"
    WIDE = "wide"
    TALL = "tall"


# As they follow a clue in a grid: 4s, 6w, ?t.
SHAPE_BY_LETTER = {shape[0]: shape for shape in Shape}


def shape_of(height: int, width: int) -> Shape:
    return Shape.SQUARE if height == width else Shape.WIDE if width > height else Shape.TALL
