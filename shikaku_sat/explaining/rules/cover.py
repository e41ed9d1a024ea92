"""A cell that only one candidate covers fixes that candidate, and those that overlap it go."""

from shikaku_sat.explaining.state import Deduction, State
from shikaku_sat.puzzle.model import name_rectangle


class Cover:
    name = "cover"

    def __init__(self, state: State) -> None:
        self.state, self.clues, self.cells = state, state.watch_clues(), state.watch_cells()

    def find(self) -> Deduction | None:
        state = self.state
        # A clue with one place left is easier to spot than a cell with one rectangle left.
        while self.clues:
            clue, _ = self.clues.popitem()
            if len(state.options[clue]) == 1 and clue not in state.placed:
                return self._fix(min(state.options[clue]), None)
        while self.cells:
            cell, _ = self.cells.popitem()
            if len(state.covering[cell]) == 1:
                (candidate,) = state.covering[cell]
                if state.clue_of[candidate] not in state.placed:
                    return self._fix(candidate, cell)
        return None

    def _fix(self, candidate: int, cell: int | None) -> Deduction:
        state = self.state
        clue = state.clue_of[candidate]

        def sentence() -> str:
            who, where = state.clue_name(clue), name_rectangle(state.rectangles[candidate])
            if cell is None:
                return f"There is only one place for {who}, so it takes {where}."
            return f"Only {who} can reach {state.cell_name(cell)}, and in only one way, so it takes {where}."

        return Deduction(state.rivals(candidate), [clue], [] if cell is None else [cell], sentence, candidate)
