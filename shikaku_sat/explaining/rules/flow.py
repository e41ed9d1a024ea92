"""Each clue must get its area in cells. A cell that a clue gets in no way of sharing out is not its."""

from shikaku_sat.explaining.lost_cells import lost_cells
from shikaku_sat.explaining.state import ContradictionError, Deduction, State
from shikaku_sat.search.flow import Demand, Sharing


class Flow:
    name = "flow"

    def __init__(self, state: State) -> None:
        self.state, self.clues = state, state.watch_clues()

    def find(self) -> Deduction | None:
        while self.clues:
            clue, _ = self.clues.popitem()
            if len(self.state.options[clue]) == 1:
                continue
            demands = self._region_of(clue)
            sharing = Sharing(demands)
            if sharing.imbalance:
                raise ContradictionError(sharing.imbalance)
            owner = sharing.owners()
            for loser, cells in lost_cells(demands, owner):
                # The region may fall apart with this step, so each part needs another look.
                self.clues.update(dict.fromkeys(demands))
                return self._deny(demands, owner, loser, cells[0])
            for member in demands:
                self.clues.pop(member, None)
        return None

    def _region_of(self, first: int) -> dict[int, Demand]:
        state, demands, queue = self.state, {}, [first]
        seen_cells: set[int] = set()
        for clue in queue:
            if clue not in demands:
                cells, areas = state.reach(clue), [len(state.cells_of[each]) for each in state.options[clue]]
                demands[clue] = Demand(cells, min(areas), max(areas))
                state.work += sum(areas)
                queue += {state.clue_of[each] for each in state.on_any(cells - seen_cells)}
                seen_cells |= cells
        return demands

    def _deny(self, demands: dict[int, Demand], owner: dict[int, int], loser: int, cell: int) -> Deduction:
        state = self.state
        removed = state.options[loser] & state.covering[cell]
        # The clues that the cell's holder could take from, directly or not, have nothing to spare.
        group = [owner[cell]]
        cells: set[int] = set()
        for clue in group:
            cells.update(demands[clue].cells)
            group += {owner[each] for each in demands[clue].cells}.difference(group)
        tight = sum(demands[clue].least for clue in group) == len(cells)

        def sentence() -> str:
            who, where = state.clue_name(loser), state.cell_name(cell)
            outcome = state.ruling_out(removed)
            if not tight:
                return f"If {who} took {where}, the clues could not fill the other cells: {outcome}."
            needy = (
                " and ".join(map(state.clue_name, sorted(group)))
                if len(group) <= 3
                else f"{state.clue_name(group[0])} and {len(group) - 1} clues around it"
            )
            return (
                f"Between them, {needy} need all {len(cells)} cells they can reach, "
                f"so {who} cannot have {where}: {outcome}."
            )

        return Deduction(removed, [loser, *sorted(group)], [cell], sentence)
