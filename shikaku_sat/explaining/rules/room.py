"""Cells in all of a clue's candidates are that clue's, and so is a cell that only it reaches."""

from shikaku_sat.explaining.state import Deduction, State


class Room:
    name = "room"

    def __init__(self, state: State) -> None:
        self.state, self.clues, self.cells = state, state.watch_clues(), state.watch_cells()

    def find(self) -> Deduction | None:
        while self.clues:
            if deduction := self._certain_cells(self.clues.popitem()[0]):
                return deduction
        while self.cells:
            if deduction := self._lone_cell(self.cells.popitem()[0]):
                return deduction
        return None

    def _certain_cells(self, clue: int) -> Deduction | None:
        state, own = self.state, self.state.options[clue]
        contested = sorted(cell for cell in state.in_all(own) if len(state.covering[cell]) > len(own))
        if not contested:
            return None
        removed = state.on_any(contested) - own

        def sentence() -> str:
            return (
                f"However {state.clue_name(clue)} lies, it covers "
                f"{' and '.join(map(state.cell_name, contested))}, so no other clue can: "
                f"{state.ruling_out(removed)}."
            )

        return Deduction(removed, [clue], contested, sentence)

    def _lone_cell(self, cell: int) -> Deduction | None:
        state, covering = self.state, self.state.covering[cell]
        clue = state.clue_of[min(covering)]
        if not covering < state.options[clue]:
            return None
        removed = state.options[clue] - covering

        def sentence() -> str:
            return (
                f"Only {state.clue_name(clue)} can reach {state.cell_name(cell)}, so it must cover that "
                f"cell: {state.ruling_out(removed)}."
            )

        return Deduction(removed, [clue], [cell], sentence)
