"""A picture as plain shapes, measured in cells, for the SVG writer and Matplotlib alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt
from textwrap import wrap
from typing import Literal, NamedTuple

from shikaku_sat.drawing.colours import colouring
from shikaku_sat.errors import InputError
from shikaku_sat.puzzle.identity import stored_name
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, Shape

MAX_PICTURE_CELLS = 250_000
INK = "#1d232b"

_SOFT = ("#cfe3f7", "#d5efd0", "#fdf2c4", "#e2d9f3", "#fde0c8", "#cdeeea")
_HIGHLIGHTS = ("#ff8f87", "#ffbcb6", "#ff9f7a", "#ffa3bd", "#f9789b", "#f58fb0")
# Blue and orange, which colour-blind readers can tell apart, as red, green and blue.
_HEAVY, _LIGHT = (86, 170, 233), (240, 160, 50)
_WEIGHT_INK = "#3d4650"
_MARGIN = 0.4
_STRUCK, _DONE = "#c62828", "#e4e7eb"
# In cells: the size of a caption, the least width that it gets, and the mean width of a letter.
_CAPTION_SIZE, _CAPTION_WIDTH, _LETTER_WIDTH = 0.36, 7, 0.2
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
    # A quarter turn to the left.
    is_turned: bool = False


class Caption(NamedTuple):
    """Words that can be searched and copied. `y` is their baseline."""

    x: float
    y: float
    text: str
    size: float
    align: Literal["left", "center", "right"] = "left"
    is_bold: bool = False
    is_turned: bool = False


class Tint(NamedTuple):
    cells: Collection[Cell]
    colour: str


class Panel(NamedTuple):
    puzzle: Puzzle
    rectangles: Sequence[Rectangle] = ()
    highlighted: frozenset[Rectangle] = frozenset()
    # A row of them for each row of the board. They colour the cells, and the rectangles are only outlined.
    weights: Sequence[Sequence[int]] | None = None
    tints: Sequence[Tint] = ()
    # Rectangles that are ruled out or wrong, drawn as red outlines.
    struck: Sequence[Rectangle] = ()
    caption: str = ""


@dataclass
class Scene:
    title: str
    width: float
    height: float
    patches: list[Patch] = field(default_factory=list)
    strokes: list[Strokes] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)
    inches_per_unit: float = 0.4

    def paste(self, other: "Scene", x: float, y: float, scale: float = 1, *, turned: bool = False) -> None:
        """With its top left corner at x, y. If it is `turned` a quarter to the left, that corner is at the bottom."""

        def at(across: float, down: float) -> tuple[float, float]:
            return (x + scale * down, y - scale * across) if turned else (x + scale * across, y + scale * down)

        for left, top, width, height, colour in other.patches:
            (x0, y0), (x1, y1) = at(left, top), at(left + width, top + height)
            self.patches.append(Patch(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0), colour))
        for segments, thickness, colour in other.strokes:
            moved = [(*at(x0, y0), *at(x1, y1)) for x0, y0, x1, y1 in segments]
            self.strokes.append(Strokes(moved, scale * thickness, colour))
        for label in other.labels:
            self.labels.append(Label(*at(label.x, label.y), label.text, scale * label.size, label.colour, turned))
        for each in other.captions:
            self.captions.append(
                Caption(*at(each.x, each.y), each.text, scale * each.size, each.align, each.is_bold, turned)
            )


def solution_panels(puzzle: Puzzle, solutions: Sequence[Sequence[Rectangle]]) -> list[Panel]:
    """The bare puzzle, its solution, or two solutions with their differences highlighted."""
    if len(solutions) < 2:
        return [Panel(puzzle, solutions[0] if solutions else ())]
    differing = frozenset(solutions[0]).symmetric_difference(solutions[1])
    return [Panel(puzzle, solution, differing) for solution in solutions[:2]]


def compose(panels: Sequence[Panel]) -> Scene:
    """The panels side by side, in rows if there are many, each above its caption."""
    if sum(panel.puzzle.rows * panel.puzzle.cols for panel in panels) > MAX_PICTURE_CELLS:
        raise InputError(f"{panels[0].puzzle.name}: a picture holds at most {MAX_PICTURE_CELLS:,} cells")
    across = ceil(sqrt(len(panels)))
    width = max(max(panel.puzzle.cols, _CAPTION_WIDTH if panel.caption else 0) for panel in panels)
    captions = [wrap(panel.caption, int(width / _LETTER_WIDTH)) for panel in panels]
    line_height = 1.3 * _CAPTION_SIZE
    step_x = width + 2 * _MARGIN
    step_y = max(panel.puzzle.rows for panel in panels) + 2 * _MARGIN + line_height * max(map(len, captions))
    scene = Scene(stored_name(panels[0].puzzle), across * step_x, ceil(len(panels) / across) * step_y)
    for index, (panel, lines) in enumerate(zip(panels, captions, strict=True)):
        x, y = index % across * step_x + _MARGIN, index // across * step_y + _MARGIN
        _add(scene, panel, x, y)
        for number, line in enumerate(lines, 1):
            scene.captions.append(Caption(x, y + panel.puzzle.rows + 0.1 + number * line_height, line, _CAPTION_SIZE))
    return scene


def in_black_and_white(puzzle: Puzzle, rectangles: Sequence[Rectangle], cell_mm: float) -> Scene:
    """A board for print. Its lines have about the same weight on paper, whatever the size of its cells."""
    scene = Scene(stored_name(puzzle), puzzle.cols, puzzle.rows)
    thin, thick = 0.14 / cell_mm, min(0.7, 0.2 + 0.07 * cell_mm) / cell_mm
    # In a solution the lattice must not be taken for a border.
    lattice = "#c4c4c4" if rectangles else "#8c8c8c"
    _add_board(scene, puzzle, rectangles, 0, 0, _Pens("#000000", lattice, "#4d4d4d", thin, thick))
    return scene


class _Pens(NamedTuple):
    ink: str = INK
    lattice: str = "#9aa3ad"
    hole: str = "#59616b"
    thin: float = 0.02
    thick: float = 0.08


def _add(scene: Scene, panel: Panel, x: float, y: float) -> None:
    if panel.weights is None:
        _colour_rectangles(scene, panel, x, y)
    else:
        _colour_weights(scene, panel.weights, x, y)
    for cells, colour in panel.tints:
        scene.patches += [Patch(x + col, y + row, 1, 1, colour) for row, col in sorted(cells)]
    _add_board(scene, panel.puzzle, panel.rectangles, x, y, _Pens())
    for number, (top, left, height, width) in enumerate(panel.struck):
        # Each lies a little further in, so that those which share a side stay apart.
        inset = 0.08 + 0.05 * (number % 4)
        outline = _outline(x + left + inset, y + top + inset, width - 2 * inset, height - 2 * inset)
        scene.strokes.append(Strokes(outline, 0.04, _STRUCK))


def _add_board(scene: Scene, puzzle: Puzzle, rectangles: Sequence[Rectangle], x: float, y: float, pens: _Pens) -> None:
    scene.patches += [Patch(x + col, y + row, 1, 1, pens.hole) for row, col in sorted(puzzle.holes)]
    lattice = [(x, y + row, x + puzzle.cols, y + row) for row in range(1, puzzle.rows)]
    lattice += [(x + col, y, x + col, y + puzzle.rows) for col in range(1, puzzle.cols)]
    borders: list[tuple[float, float, float, float]] = []
    for top, left, height, width in (*rectangles, (0, 0, puzzle.rows, puzzle.cols)):
        borders += _outline(x + left, y + top, width, height)
    scene.strokes += Strokes(lattice, pens.thin, pens.lattice), Strokes(borders, pens.thick, pens.ink)
    badges: list[tuple[float, float, float, float]] = []
    for row, col, area in puzzle.clues:
        text, shape = str(area or "?"), puzzle.shapes.get((row, col))
        size = min(0.56, 1.25 / len(text))
        if shape:
            across, down = _BADGES[shape]
            badges += _outline(x + col + (1 - across) / 2, y + row + (1 - down) / 2, across, down)
            size = min(0.4, 1.45 * across / len(text))
        scene.labels.append(Label(x + col + 0.5, y + row + 0.5, text, size, pens.ink))
    if badges:
        scene.strokes.append(Strokes(badges, 1.75 * pens.thin, pens.ink))


def _outline(x: float, y: float, width: float, height: float) -> list[tuple[float, float, float, float]]:
    right, bottom = x + width, y + height
    return [(x, y, right, y), (right, y, right, bottom), (x, bottom, right, bottom), (x, y, x, bottom)]


def _colour_rectangles(scene: Scene, panel: Panel, x: float, y: float) -> None:
    # Coloured apart, the rectangles that two solutions share look the same in both.
    for palette, differing in ((_SOFT, False), (_HIGHLIGHTS, True)):
        group = [rectangle for rectangle in panel.rectangles if (rectangle in panel.highlighted) == differing]
        for (top, left, height, width), colour in zip(group, colouring(panel.puzzle, group), strict=True):
            # Beside tints, which mean something, other colours would confuse.
            scene.patches.append(Patch(x + left, y + top, width, height, _DONE if panel.tints else palette[colour]))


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
