"""Share the cells among the clues so that each gets its area. If no sharing gives a clue a cell, it cannot own it."""

from collections.abc import Collection, Iterator
from functools import partial

from shikaku_sat.explaining.state import Agenda, Argument, ContradictionError, Deduction, Rule, State
from shikaku_sat.search.flow import Demand, Sharing, lost_cells


class Flow(Rule):
    name = "flow"

    def __init__(self, state: State) -> None:
        self.state, self.changed_cells = state, state.watch_cells()
        # A clue of each region that needs another look.
        self.clues: Agenda = {}

    def deductions(self) -> Iterator[Deduction]:
        state = self.state
        # A removal can cut a region in two, and its cells lead to both parts.
        self.clues.update({min(state.coverage.clues_on(cell)): None for cell in self.changed_cells})
        self.changed_cells.clear()
        while self.clues:
            clue, _ = self.clues.popitem()
            if len(state.options[clue]) == 1:
                continue
            demands = self._region_of(clue)
            sharing = Sharing(demands)
            if sharing.imbalance:
                raise ContradictionError(sharing.imbalance)
            owner = sharing.owners()
            # If only one of its deductions is taken, the others must be found again.
            self.clues.update(dict.fromkeys(demands))
            open_now = set().union(*(state.options[member] for member in demands))
            for loser, cells in lost_cells(demands, owner):
                yield from (self._deny(demands, owner, open_now, loser, cell) for cell in cells)
            for member in demands:
                del self.clues[member]

    def _region_of(self, first: int) -> dict[int, Demand]:
        state, coverage, demands, queue = self.state, self.state.coverage, {}, [first]
        seen_cells: set[int] = set()
        for clue in queue:
            if clue not in demands:
                cells, areas = set(coverage.reach(clue)), list(map(coverage.area, state.options[clue]))
                demands[clue] = Demand(cells, min(areas), max(areas))
                state.work += sum(areas)
                queue += {other for cell in cells - seen_cells for other in coverage.clues_on(cell)}
                seen_cells |= cells
        return demands

    def _deny(
        self, demands: dict[int, Demand], owner: dict[int, int], open_now: set[int], loser: int, cell: int
    ) -> Deduction:
        state = self.state

        def argument() -> Argument:
            # The clues that the cell's holder could take from, directly or not, have nothing to spare.
            group = [owner[cell]]
            cells: set[int] = set()
            for clue in group:
                cells.update(demands[clue].cells)
                group += {owner[each] for each in demands[clue].cells}.difference(group)
            is_tight = sum(demands[clue].least for clue in group) == len(cells)
            involved = state.ever_of(*group) if is_tight else state.ever_of(*demands) | state.ever_on(owner)
            sentence = partial(self._sentence, loser, cell, group if is_tight else None, len(cells))
            denied = state.ever_of(loser) & state.ever_on([cell])
            return Argument([loser, *sorted(group)], [cell], involved - open_now, denied, sentence)

        return Deduction(self.name, state.options[loser] & state.on_any([cell]), argument)

    def _sentence(self, loser: int, cell: int, tight: list[int] | None, room: int, removed: Collection[int]) -> str:
        """`tight` are clues that need all the `room` that they reach."""
        state = self.state
        who, where, outcome = state.clue_name(loser), state.cell_name(cell), state.ruling_out(removed)
        if tight is None:
            return f"If {who} took {where}, the clues could not fill the other cells: {outcome}."
        if len(tight) <= 3:
            members = " and ".join(map(state.clue_name, sorted(tight)))
        else:
            members = f"{state.clue_name(tight[0])} and {len(tight) - 1} clues around it"
        return f"Between them, {members} need all {room} cells they can reach, so {who} cannot have {where}: {outcome}."
