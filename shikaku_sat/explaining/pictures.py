"""Explanations and hints as panels: one for each step, or one that marks what is wrong or free."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from shikaku_sat.drawing.scene import Panel, Tint
from shikaku_sat.explaining.ladder import Step
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, name_clue
from shikaku_sat.solving.reasons import Conflict

_PLACED, _SUPPOSED, _CLUE, _CELL, _WRONG = "#bfe5b8", "#e2d9f3", "#9fccf5", "#ffe27a", "#ffbcb6"
_REGIONS = ("#9fccf5", "#ffc58a", "#bfe5b8", "#e3b8f0", "#ffe27a", "#9fe0da")
# More outlines than this hide the board.
_MOST_STRUCK = 8


def step_panels(puzzle: Puzzle, drawn: Sequence[Rectangle], steps: Sequence[Step]) -> Iterator[Panel]:
    """A lookahead is followed by its chain."""
    drawn = list(drawn)
    for number, step in enumerate(steps, 1):
        placed = [step.placed] if step.placed else []
        drawn += placed
        yield _step_panel(puzzle, drawn, step, f"{number}.", _tint(placed, _PLACED))
        # The lookahead supposes the rectangle that it then rules out. Nothing that follows is really placed.
        supposed = list(step.removed)
        for within, link in enumerate(step.chain, 1):
            if link.placed:
                supposed.append(link.placed)
            yield _step_panel(puzzle, drawn, link, f"{number}.{within}.", _tint(supposed, _SUPPOSED))


def _step_panel(puzzle: Puzzle, drawn: Sequence[Rectangle], step: Step, number: str, background: Tint) -> Panel:
    tints = [background, Tint(step.cells, _CELL), Tint([clue[:2] for clue in step.clues], _CLUE)]
    removed = () if step.placed else step.removed
    left_out = f" Only {_MOST_STRUCK} of them are drawn." if len(removed) > _MOST_STRUCK else ""
    caption = f"{number} {step.text}{left_out}"
    return Panel(puzzle, tuple(drawn), tints=tints, struck=removed[:_MOST_STRUCK], caption=caption)


def _tint(rectangles: Sequence[Rectangle], colour: str) -> Tint:
    return Tint([cell for rectangle in rectangles for cell in rectangle.cells()], colour)


def pointer_panel(puzzle: Puzzle, drawn: Sequence[Rectangle], clue: Clue) -> Panel:
    return Panel(puzzle, drawn, tints=[Tint([clue[:2]], _CLUE)], caption=f"Look at {name_clue(clue)}.")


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
