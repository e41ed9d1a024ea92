"""Cells in all of a clue's candidates are that clue's, and so is a cell that only it reaches."""

from collections.abc import Collection, Iterator

from shikaku_sat.explaining.rules.base import Rule
from shikaku_sat.explaining.state import Argument, Deduction, State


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
        contested = sorted(cell for cell in state.in_all(own) if len(state.covering[cell]) > len(own))
        if not contested:
            return None

        def sentence(removed: Collection[int]) -> str:
            return (
                f"However {state.clue_name(clue)} lies, it covers {state.cells_name(contested)}, "
                f"so no other clue can: {state.ruling_out(removed)}."
            )

        def argument() -> Argument:
            ever_own = state.ever_of(clue)
            missing_them = {each for each in ever_own if not state.cells_of[each].issuperset(contested)}
            return Argument([clue], contested, missing_them, state.ever_on(contested) - ever_own, sentence)

        return Deduction(self.name, state.on_any(contested) - own, argument)

    def _lone_cell(self, cell: int) -> Deduction | None:
        state, covering = self.state, self.state.covering[cell]
        clue = state.clue_of[min(covering)]
        if not covering < state.options[clue]:
            return None

        def sentence(removed: Collection[int]) -> str:
            return (
                f"Only {state.clue_name(clue)} can reach {state.cell_name(cell)}, so it must cover that "
                f"cell: {state.ruling_out(removed)}."
            )

        def argument() -> Argument:
            ever_own, on_it = state.ever_of(clue), state.ever_on([cell])
            return Argument([clue], [cell], on_it - ever_own, ever_own - on_it, sentence)

        return Deduction(self.name, state.options[clue] - covering, argument)
