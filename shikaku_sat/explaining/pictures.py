"""Explanations and hints as panels: one for each step, or one that marks what is wrong or free."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from shikaku_sat.drawing.scene import Panel, Tint
from shikaku_sat.explaining.steps import Step
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle
from shikaku_sat.solving.reasons import Conflict

_PLACED, _CLUE, _CELL, _WRONG = "#bfe5b8", "#9fccf5", "#ffe27a", "#ffbcb6"
_REGIONS = ("#9fccf5", "#ffc58a", "#bfe5b8", "#e3b8f0", "#ffe27a", "#9fe0da")
# More outlines than this hide the board.
_MOST_STRUCK = 8


def step_panels(puzzle: Puzzle, drawn: Sequence[Rectangle], steps: Sequence[Step], prefix: str = "") -> Iterator[Panel]:
    """A lookahead is followed by its chain."""
    drawn = list(drawn)
    for number, step in enumerate(steps, 1):
        tints = [Tint(step.cells, _CELL), Tint([clue[:2] for clue in step.clues], _CLUE)]
        if step.placed:
            drawn.append(step.placed)
            tints.insert(0, Tint(list(step.placed.cells()), _PLACED))
        struck = () if step.placed else step.removed[:_MOST_STRUCK]
        yield Panel(puzzle, tuple(drawn), tints=tints, struck=struck, caption=f"{prefix}{number}. {step.text}")
        if step.chain:
            yield from step_panels(puzzle, [*drawn, *step.removed], step.chain, f"{prefix}{number}.")


def conflict_panel(puzzle: Puzzle, conflict: Conflict) -> Panel:
    tints = [] if conflict.weights else [Tint(conflict.cells, _CELL), Tint([c[:2] for c in conflict.clues], _CLUE)]
    return Panel(puzzle, weights=conflict.weights, tints=tints, caption=f"No solution: {conflict.sentence}.")


def regions_panel(puzzle: Puzzle, common: Sequence[Rectangle], regions: Sequence[Sequence[Cell]]) -> Panel:
    tints = list(map(Tint, regions, cycle(_REGIONS)))
    return Panel(puzzle, common, tints=tints, caption="Grey is in every solution. Each colour varies by itself.")


def mistakes_panel(puzzle: Puzzle, drawn: Sequence[Rectangle], wrong: Sequence[Rectangle]) -> Panel:
    on_board = [each for each in (clipped(rectangle, puzzle) for rectangle in wrong) if each.area]
    tint = Tint({cell for each in on_board for cell in each.cells()}, _WRONG)
    return Panel(puzzle, drawn, tints=[tint], struck=on_board, caption="The red rectangles are wrong.")


def clipped(rectangle: Rectangle, puzzle: Puzzle) -> Rectangle:
    """What of it lies on the board."""
    top, left = max(0, rectangle.top), max(0, rectangle.left)
    bottom = min(puzzle.rows, rectangle.top + rectangle.height)
    right = min(puzzle.cols, rectangle.left + rectangle.width)
    return Rectangle(top, left, max(0, bottom - top), max(0, right - left))
