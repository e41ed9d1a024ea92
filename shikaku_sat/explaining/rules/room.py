"""Cells in all of a clue's candidates are that clue's, and so is a cell that only it reaches."""

from collections.abc import Collection, Iterator

from shikaku_sat.explaining.state import Argument, Deduction, Rule, State
from shikaku_sat.puzzle.model import Rectangle, bounding_box


class Room(Rule):
    name = "room"

    def __init__(self, state: State) -> None:
        self.state, self.clues, self.cells = state, state.watch_clues(), state.watch_cells()

    def deductions(self) -> Iterator[Deduction]:
        while self.clues:
            if deduction := self._certain_cells(self.clues.popitem()[0]):
                yield deduction
        while self.cells:
            if deduction := self._lone_cell(self.cells.popitem()[0]):
                yield deduction

    def _certain_cells(self, clue: int) -> Deduction | None:
        state, own = self.state, self.state.options[clue]
        contested = state.coverage.crowded(state.coverage.common_box(own), len(own))
        if not contested:
            return None

        def sentence(removed: Collection[int]) -> str:
            return (
                f"However {state.clue_name(clue)} lies, it covers {state.cells_name(contested)}, "
                f"so no other clue can: {state.ruling_out(removed)}."
            )

        def argument() -> Argument:
            ever_own = state.ever_of(clue)
            span = bounding_box(Rectangle(*divmod(cell, state.puzzle.cols), 1, 1) for cell in contested)
            missing_them = {each for each in ever_own if not _holds(state.rectangles[each], span)}
            return Argument([clue], contested, missing_them, state.ever_on(contested) - ever_own, sentence)

        return Deduction(self.name, state.on_any(contested) - own, argument)

    def _lone_cell(self, cell: int) -> Deduction | None:
        state = self.state
        clue, *others = state.coverage.clues_on(cell)
        if others or state.coverage.count(cell) == len(state.options[clue]):
            return None

        def sentence(removed: Collection[int]) -> str:
            return (
                f"Only {state.clue_name(clue)} can reach {state.cell_name(cell)}, so it must cover that "
                f"cell: {state.ruling_out(removed)}."
            )

        def argument() -> Argument:
            ever_own, on_it = state.ever_of(clue), state.ever_on([cell])
            return Argument([clue], [cell], on_it - ever_own, ever_own - on_it, sentence)

        return Deduction(self.name, state.options[clue] - state.on_any([cell]), argument)


def _holds(outer: Rectangle, inner: Rectangle) -> bool:
    top, left, height, width = inner
    return outer.contains(top, left) and outer.contains(top + height - 1, left + width - 1)
