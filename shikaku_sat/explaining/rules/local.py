"""The rules that look at one clue or one cell at a time, wherever something has changed."""

from collections.abc import Collection, Iterator

from shikaku_sat.explaining.state import Argument, Deduction, Rule, State
from shikaku_sat.puzzle.model import Rectangle, bounding_box, name_rectangle
from shikaku_sat.search.coverage import Box


class Cover(Rule):
    """A cell that only one candidate covers fixes that candidate, and those that overlap it go."""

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


class Room(Rule):
    """Cells in all of a clue's candidates are that clue's, and so is a cell that only it reaches."""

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
        row, col, _ = state.puzzle.clues[clue]
        contested = state.coverage.crowded(state.coverage.common_box(row * state.puzzle.cols + col), len(own))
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


class Subset(Rule):
    """If every candidate on one cell also covers a second, the other candidates on the second go."""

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
            box, count = coverage.common_box(cell), coverage.count(cell)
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
