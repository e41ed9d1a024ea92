"""If every candidate on one cell also covers a second, the other candidates on the second go."""

from shikaku_sat.explaining.state import Deduction, State


class Subset:
    name = "subset"

    def __init__(self, state: State) -> None:
        self.state, self.cells = state, state.watch_cells()

    def find(self) -> Deduction | None:
        state = self.state
        while self.cells:
            cell, _ = self.cells.popitem()
            covering = state.covering[cell]
            for other in state.in_all(covering):
                if len(state.covering[other]) > len(covering):
                    self.cells[cell] = None
                    return self._tie(cell, other)
        return None

    def _tie(self, cell: int, other: int) -> Deduction:
        state = self.state
        removed = state.covering[other] - state.covering[cell]
        clues = sorted({state.clue_of[candidate] for candidate in removed})

        def sentence() -> str:
            return (
                f"Whatever covers {state.cell_name(cell)} also covers {state.cell_name(other)}, so nothing "
                f"can cover the second without the first: {state.ruling_out(removed)}."
            )

        return Deduction(removed, clues, [cell, other], sentence)
