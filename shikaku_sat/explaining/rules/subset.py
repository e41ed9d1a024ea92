"""If every candidate on one cell also covers a second, the other candidates on the second go."""

from collections.abc import Collection, Iterator

from shikaku_sat.explaining.state import Argument, Deduction, Rule, State
from shikaku_sat.search.coverage import Box


class Subset(Rule):
    name = "subset"

    def __init__(self, state: State) -> None:
        self.state, self.cells = state, state.watch_cells()

    def deductions(self) -> Iterator[Deduction]:
        coverage = self.state.coverage
        # A cell's ties follow from these two alone, and all the cells of a large rectangle can have the same.
        without_ties: set[tuple[Box, int]] = set()
        while self.cells:
            # It leaves the agenda only once all its ties have been taken.
            cell = next(reversed(self.cells))
            box, count = coverage.common_box(coverage.on_cells([cell])), coverage.count(cell)
            if (box, count) not in without_ties:
                others = coverage.crowded(box, count)
                if not others:
                    without_ties.add((box, count))
                yield from (self._tie(cell, other) for other in others)
            self.cells.popitem()

    def _tie(self, cell: int, other: int) -> Deduction:
        state = self.state
        removed = state.on_any([other]) - state.on_any([cell])

        def sentence(removed: Collection[int]) -> str:
            return (
                f"Whatever covers {state.cell_name(cell)} also covers {state.cell_name(other)}, so nothing "
                f"can cover the second without the first: {state.ruling_out(removed)}."
            )

        def argument() -> Argument:
            clues = sorted({state.clue_of[candidate] for candidate in removed})
            first, second = state.ever_on([cell]), state.ever_on([other])
            return Argument(clues, [cell, other], first - second, second - first, sentence)

        return Deduction(self.name, removed, argument)
