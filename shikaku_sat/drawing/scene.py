"""A picture as plain shapes, measured in cells, for the SVG writer and Matplotlib alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt
from typing import NamedTuple

from shikaku_sat.drawing.colours import colouring
from shikaku_sat.errors import InputError
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.puzzle.shapes import Shape

MAX_PICTURE_CELLS = 250_000
INK = "#1d232b"

_SOFT = ("#cfe3f7", "#d5efd0", "#fdf2c4", "#e2d9f3", "#fde0c8", "#cdeeea")
_HIGHLIGHTS = ("#ff8f87", "#ffbcb6", "#ff9f7a", "#ffa3bd", "#f9789b", "#f58fb0")
# Blue and orange, which colour-blind readers can tell apart, as red, green and blue.
_HEAVY, _LIGHT = (86, 170, 233), (240, 160, 50)
_WEIGHT_INK = "#3d4650"
_MARGIN = 0.4
# The width and height of the frame around a clue that demands a shape.
_BADGES = {Shape.SQUARE: (0.62, 0.62), Shape.WIDE: (0.8, 0.46), Shape.TALL: (0.46, 0.8)}


class Patch(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Strokes(NamedTuple):
    # Each is x, y to x, y.
    segments: list[tuple[float, float, float, float]]
    thickness: float
    colour: str


class Label(NamedTuple):
    x: float
    y: float
    text: str
    size: float
    colour: str = INK


class Panel(NamedTuple):
    puzzle: Puzzle
    rectangles: Sequence[Rectangle] = ()
    highlighted: frozenset[Rectangle] = frozenset()
    # A row of them for each row of the board. They colour the cells, and the rectangles are only outlined.
    weights: Sequence[Sequence[int]] | None = None


@dataclass
class Scene:
    title: str
    width: float
    height: float
    patches: list[Patch] = field(default_factory=list)
    strokes: list[Strokes] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


def solution_panels(puzzle: Puzzle, solutions: Sequence[Sequence[Rectangle]]) -> list[Panel]:
    """The bare puzzle, its solution, or two solutions with their differences highlighted."""
    if len(solutions) < 2:
        return [Panel(puzzle, solutions[0] if solutions else ())]
    differing = frozenset(solutions[0]).symmetric_difference(solutions[1])
    return [Panel(puzzle, solution, differing) for solution in solutions[:2]]


def compose(panels: Sequence[Panel]) -> Scene:
    """The panels side by side, in rows if there are many."""
    if sum(panel.puzzle.rows * panel.puzzle.cols for panel in panels) > MAX_PICTURE_CELLS:
        raise InputError(f"{panels[0].puzzle.name}: a picture holds at most {MAX_PICTURE_CELLS:,} cells")
    across = ceil(sqrt(len(panels)))
    step_x = max(panel.puzzle.cols for panel in panels) + 2 * _MARGIN
    step_y = max(panel.puzzle.rows for panel in panels) + 2 * _MARGIN
    scene = Scene(panels[0].puzzle.name, across * step_x, ceil(len(panels) / across) * step_y)
    for index, panel in enumerate(panels):
        _add(scene, panel, index % across * step_x + _MARGIN, index // across * step_y + _MARGIN)
    return scene


def _add(scene: Scene, panel: Panel, x: float, y: float) -> None:
    puzzle, rectangles, _, weights = panel
    if weights is None:
        _colour_rectangles(scene, panel, x, y)
    else:
        _colour_weights(scene, weights, x, y)
    scene.patches += [Patch(x + col, y + row, 1, 1, "#59616b") for row, col in sorted(puzzle.holes)]
    lattice = [(x, y + row, x + puzzle.cols, y + row) for row in range(1, puzzle.rows)]
    lattice += [(x + col, y, x + col, y + puzzle.rows) for col in range(1, puzzle.cols)]
    borders: list[tuple[float, float, float, float]] = []
    for top, left, height, width in (*rectangles, (0, 0, puzzle.rows, puzzle.cols)):
        borders += _outline(x + left, y + top, width, height)
    scene.strokes += Strokes(lattice, 0.02, "#9aa3ad"), Strokes(borders, 0.08, INK)
    badges: list[tuple[float, float, float, float]] = []
    for row, col, area in puzzle.clues:
        text, shape = str(area or "?"), puzzle.shapes.get((row, col))
        size = min(0.56, 1.25 / len(text))
        if shape:
            across, down = _BADGES[shape]
            badges += _outline(x + col + (1 - across) / 2, y + row + (1 - down) / 2, across, down)
            size = min(0.4, 1.45 * across / len(text))
        scene.labels.append(Label(x + col + 0.5, y + row + 0.5, text, size))
    if badges:
        scene.strokes.append(Strokes(badges, 0.035, INK))


def _outline(x: float, y: float, width: float, height: float) -> list[tuple[float, float, float, float]]:
    right, bottom = x + width, y + height
    return [(x, y, right, y), (right, y, right, bottom), (x, bottom, right, bottom), (x, y, x, bottom)]


def _colour_rectangles(scene: Scene, panel: Panel, x: float, y: float) -> None:
    # Coloured apart, the rectangles that two solutions share look the same in both.
    for palette, differing in ((_SOFT, False), (_HIGHLIGHTS, True)):
        group = [rectangle for rectangle in panel.rectangles if (rectangle in panel.highlighted) == differing]
        for (top, left, height, width), colour in zip(group, colouring(panel.puzzle, group), strict=True):
            scene.patches.append(Patch(x + left, y + top, width, height, palette[colour]))


def _colour_weights(scene: Scene, weights: Sequence[Sequence[int]], x: float, y: float) -> None:
    """Deeper colours for larger weights, with the number at the foot of its cell. A weight of 0 stays blank."""
    largest = max(abs(weight) for line in weights for weight in line)
    for row, line in enumerate(weights):
        for col, weight in enumerate(line):
            if not weight:
                continue
            # Even the smallest weight must stand out from white.
            depth = 0.25 + 0.75 * (abs(weight) / largest)
            channels = (round(255 - depth * (255 - full)) for full in (_HEAVY if weight > 0 else _LIGHT))
            scene.patches.append(Patch(x + col, y + row, 1, 1, f"#{bytes(channels).hex()}"))
            text = f"{weight:+}"
            scene.labels.append(Label(x + col + 0.5, y + row + 0.84, text, min(0.22, 1.4 / len(text)), _WEIGHT_INK))
