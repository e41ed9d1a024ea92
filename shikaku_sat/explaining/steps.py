"""The steps of a solving path, in words and in JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from shikaku_sat.explaining.ladder import Ladder
from shikaku_sat.puzzle.model import (
    Cell,
    Clue,
    Rectangle,
    Tiling,
    cells_json,
    name_rectangle,
    rectangles_json,
)

SEARCH = "search"


@dataclass(frozen=True, kw_only=True)
class Step:
    """`rule` is a level of the ladder, or `search` where none makes progress."""

    rule: str
    text: str
    clues: tuple[Clue, ...] = ()
    cells: tuple[Cell, ...] = ()
    placed: Rectangle | None = None
    removed: tuple[Rectangle, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "text": self.text,
            "clues": [clue._asdict() for clue in self.clues],
            "cells": cells_json(self.cells),
            "placed": self.placed and self.placed._asdict(),
            "removed": rectangles_json(self.removed),
        }


def solving_path(ladder: Ladder, solution: Tiling | None) -> Iterator[Step]:
    """Where the rules run out, a rectangle of `solution`, if given, gets them going again."""
    state = ladder.state
    puzzle, rectangles = state.puzzle, state.rectangles
    while True:
        for rule, deduction in ladder.steps():
            yield Step(
                rule=rule,
                text=deduction.sentence(),
                clues=tuple(puzzle.clues[clue] for clue in deduction.clues),
                cells=tuple(divmod(cell, puzzle.cols) for cell in deduction.cells),
                placed=None if deduction.placed is None else rectangles[deduction.placed],
                removed=tuple(rectangles[each] for each in sorted(deduction.removed)),
            )
        undecided = [clue for clue, own in enumerate(state.options) if len(own) > 1]
        if solution is None or not undecided:
            return
        clue = min(undecided, key=lambda each: len(state.options[each]))
        yield Step(
            rule=SEARCH,
            text=f"No rule makes progress; search shows that {state.clue_name(clue)} "
            f"can take {name_rectangle(solution[clue])}.",
            clues=(puzzle.clues[clue],),
            placed=solution[clue],
        )
        state.take_as_given(clue, solution[clue])
