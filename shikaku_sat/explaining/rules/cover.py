"""A cell that only one candidate covers fixes that candidate, and those that overlap it go."""

from collections.abc import Iterator

from shikaku_sat.explaining.state import Deduction, Rule, State
from shikaku_sat.puzzle.model import name_rectangle


class Cover(Rule):
    name = "cover"

    def __init__(self, state: State) -> None:
        self.state, self.clues, self.cells = state, state.watch_clues(), state.watch_cells()

    def deductions(self) -> Iterator[Deduction]:
        state = self.state
        # A clue with one place left is easier to spot than a cell with one rectangle left.
        while self.clues:
            clue, _ = self.clues.popitem()
            if len(state.options[clue]) == 1 and clue not in state.placed:
                yield self._fix(min(state.options[clue]), None)
        while self.cells:
            cell, _ = self.cells.popitem()
            if state.coverage.count(cell) == 1:
                (candidate,) = state.on_any([cell])
                if state.clue_of[candidate] not in state.placed:
                    yield self._fix(candidate, cell)

    def _fix(self, candidate: int, cell: int | None) -> Deduction:
        state = self.state
        clue = state.clue_of[candidate]

        def others() -> set[int]:
            return (state.ever_of(clue) if cell is None else state.ever_on([cell])) - {candidate}

        def sentence() -> str:
            who, where = state.clue_name(clue), name_rectangle(state.rectangles[candidate])
            if cell is None:
                return f"There is only one place for {who}, so it takes {where}."
            return f"Only {who} can reach {state.cell_name(cell)}, and in only one way, so it takes {where}."

        return state.placing(self.name, candidate, [] if cell is None else [cell], others, sentence)
