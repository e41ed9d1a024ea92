"""Share the cells out among the clues that reach them, so that each gets its area in any shape: a maximum flow.

If no such sharing gives a cell to a clue, that clue has *lost* it.
"""

import sys
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from shikaku_sat.runtime.arrays import ints
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.board import Board

NONE = -1

# An extra node of the graph. A `?` can give cells up to it or take more from it, within its least and most areas.
_SLACK = -1


class Demand(NamedTuple):
    """A clue takes from `least` to `most` of `cells`. The two differ only for a `?`."""

    cells: Collection[int]
    least: int
    most: int


class Imbalance(NamedTuple):
    """Proof that the cells cannot be shared out (Hall's theorem).

    Either `clues` need more than the `cells` they reach, or they alone reach `cells` and take too few.
    """

    clues: list[int]
    cells: list[int]
    amount: int


def demands_on(board: Board) -> dict[int, Demand]:
    """Of a board that has not been started, so by all of each clue's candidates."""
    table, demands = board.table, {}
    for clue in range(table.clues):
        least, most = table.rows * table.cols, 0
        for index in range(table.first[clue], table.first[clue + 1]):
            area = (table.bottom[index] - table.top[index]) * (table.right[index] - table.left[index])
            least, most = min(least, area), max(most, area)
        demands[clue] = Demand(board.reached_by(clue), least, most)
    return demands


class Sharing:
    """After construction `imbalance` is set, or `owners` gives every cell to a clue, or it `gave_up`.

    Inside, clues and cells are numbered from 0 with no gaps.
    """

    def __init__(self, demands: Mapping[int, Demand], budget: int = sys.maxsize) -> None:
        self.clue_names = list(demands)
        self.cell_names = sorted(set().union(*[demand.cells for demand in demands.values()]))
        self.clues, self.cells = len(self.clue_names), len(self.cell_names)
        self.work_left, self.gave_up = budget, False
        self._index(list(demands.values()))
        self.holder = ints(self.cells, NONE)
        self.load = ints(self.clues)
        # For the search in hand: its queue, and by clue the search that last saw it and how it got there.
        self.queue = ints(max(self.clues, self.cells) + 1)
        self.searches = 0
        self.seen_in = ints(self.clues)
        self.via_clue = ints(self.clues)
        self.via_cell = ints(self.clues)
        self._share_greedily()
        self.imbalance = self._fill_clues() or self._assign_free_cells()

    def owners(self) -> dict[int, int]:
        return {self.cell_names[cell]: self.clue_names[self.holder[cell]] for cell in range(self.cells)}

    def _index(self, demands: list[Demand]) -> None:
        """Clue k's cells are `cell_at[cells_from[k] : cells_from[k + 1]]`, and a cell's clues likewise."""
        number_of = {name: number for number, name in enumerate(self.cell_names)}
        pairs = sum([len(demand.cells) for demand in demands])
        self.least = ints(self.clues)
        self.most = ints(self.clues)
        self.cells_from = ints(self.clues + 1)
        self.cell_at = ints(pairs)
        self.clues_from = ints(self.cells + 1)
        self.clue_at = ints(pairs)
        slot = 0
        for clue in range(self.clues):
            names, self.least[clue], self.most[clue] = demands[clue]
            for name in names:
                self.cell_at[slot] = number_of[name]
                self.clues_from[self.cell_at[slot]] += 1
                slot += 1
            self.cells_from[clue + 1] = slot
        # Each cell's count becomes the end of its part, and filling that backwards leaves its start.
        for cell in range(self.cells):
            self.clues_from[cell + 1] += self.clues_from[cell]
        for clue in range(self.clues - 1, -1, -1):
            for slot in range(self.cells_from[clue], self.cells_from[clue + 1]):
                cell = self.cell_at[slot]
                self.clues_from[cell] -= 1
                self.clue_at[self.clues_from[cell]] = clue

    def _share_greedily(self) -> None:
        """Give each cell to the unfilled clue with the fewest to spare, leaving little to augment."""
        self.spare = ints(self.clues)
        for clue in range(self.clues):
            self.spare[clue] = self.cells_from[clue + 1] - self.cells_from[clue] - self.least[clue]
        for cell in range(self.cells):
            if self.clues_from[cell + 1] - self.clues_from[cell] == 1:
                self._give_to_neediest(cell)
        for cell in range(self.cells):
            if self.holder[cell] == NONE:
                self._give_to_neediest(cell)

    def _give_to_neediest(self, cell: int) -> None:
        taker = NONE
        for slot in range(self.clues_from[cell], self.clues_from[cell + 1]):
            clue = self.clue_at[slot]
            if self.load[clue] < self.least[clue]:
                self.spare[clue] -= 1
                if taker == NONE or self.spare[clue] < self.spare[taker]:
                    taker = clue
        if taker != NONE:
            self.holder[cell] = taker
            self.spare[taker] += 1
            self.load[taker] += 1

    def _may_search(self) -> bool:
        let_ctrl_c_in()
        self.searches += 1
        self.gave_up = self.work_left < 0
        return not self.gave_up

    def _fill_clues(self) -> Imbalance | None:
        for clue in range(self.clues):
            while self.load[clue] < self.least[clue] and self._may_search():
                if not self._add_a_cell_to(clue):
                    clues = self._clues_seen()
                    cells = {self.cell_at[slot] for each in clues for slot in self._slots_of(each)}
                    return self._imbalance(clues, cells, sum([self.least[each] for each in clues]))
        return None

    def _add_a_cell_to(self, unfilled: int) -> bool:
        """Find a free cell along a chain of clues that each take a cell from the next."""
        self.seen_in[unfilled] = self.searches
        self.queue[0] = unfilled
        head, tail = 0, 1
        while head < tail:
            clue = self.queue[head]
            head += 1
            self.work_left -= self.cells_from[clue + 1] - self.cells_from[clue]
            for slot in range(self.cells_from[clue], self.cells_from[clue + 1]):
                cell = self.cell_at[slot]
                holder = self.holder[cell]
                if holder == NONE:
                    self.holder[cell] = clue
                    while clue != unfilled:
                        self.holder[self.via_cell[clue]] = self.via_clue[clue]
                        clue = self.via_clue[clue]
                    self.load[unfilled] += 1
                    return True
                if self.seen_in[holder] != self.searches:
                    self.seen_in[holder] = self.searches
                    self.via_clue[holder], self.via_cell[holder] = clue, cell
                    self.queue[tail] = holder
                    tail += 1
        return False

    def _assign_free_cells(self) -> Imbalance | None:
        for cell in range(self.cells):
            if self.holder[cell] == NONE and self._may_search() and not self._assign(cell):
                clues = self._clues_seen()
                full = set(clues)
                cells = {cell, *[other for other in range(self.cells) if self.holder[other] in full]}
                return self._imbalance(clues, cells, sum([self.most[each] for each in clues]))
        return None

    def _assign(self, free: int) -> bool:
        """Find a clue with room along a chain of clues that each pass a cell to the next."""
        self.queue[0] = free
        head, tail = 0, 1
        while head < tail:
            cell = self.queue[head]
            head += 1
            for slot in range(self.clues_from[cell], self.clues_from[cell + 1]):
                clue = self.clue_at[slot]
                if self.seen_in[clue] == self.searches:
                    continue
                self.seen_in[clue], self.via_cell[clue] = self.searches, cell
                if self.load[clue] < self.most[clue]:
                    self._pass_along(clue, free)
                    return True
                self.work_left -= self.cells_from[clue + 1] - self.cells_from[clue]
                for own in range(self.cells_from[clue], self.cells_from[clue + 1]):
                    if self.holder[self.cell_at[own]] == clue:
                        self.queue[tail] = self.cell_at[own]
                        tail += 1
        return False

    def _pass_along(self, taker: int, free: int) -> None:
        self.load[taker] += 1
        while self.via_cell[taker] != free:
            giver = self.holder[self.via_cell[taker]]
            self.holder[self.via_cell[taker]] = taker
            taker = giver
        self.holder[free] = taker

    def _clues_seen(self) -> list[int]:
        return [clue for clue in range(self.clues) if self.seen_in[clue] == self.searches]

    def _slots_of(self, clue: int) -> range:
        return range(self.cells_from[clue], self.cells_from[clue + 1])

    def _imbalance(self, clues: list[int], cells: set[int], amount: int) -> Imbalance:
        clue_names, cell_names = [self.clue_names[each] for each in clues], [self.cell_names[each] for each in cells]
        return Imbalance(sorted(clue_names), sorted(cell_names), amount)


def lost_cells(demands: Mapping[int, Demand], owner: Mapping[int, int]) -> Iterator[tuple[int, list[int]]]:
    """Each clue that has such cells, with them. `owner` is any one way of sharing out.

    A clue can take another's cell just when the two lie on a cycle of such takings (Régin's
    filtering for the global cardinality constraint). `?` clues close cycles through their slack.
    """
    edges = {clue: {owner[cell] for cell in each.cells} for clue, each in demands.items()}
    if unknowns := {clue: each for clue, each in demands.items() if each.least < each.most}:
        load = Counter(owner.values())
        edges[_SLACK] = {clue for clue, each in unknowns.items() if load[clue] < each.most}
        for clue, each in unknowns.items():
            if load[clue] > each.least:
                edges[clue].add(_SLACK)
    component = _strong_components(edges)
    if len(set(component.values())) == 1:
        return
    for clue, each in demands.items():
        if any(component[holder] != component[clue] for holder in edges[clue] - {_SLACK}):
            yield clue, sorted(cell for cell in each.cells if component[owner[cell]] != component[clue])


def _strong_components(edges: dict[int, set[int]]) -> dict[int, int]:
    """Kosaraju's algorithm, without recursion."""
    finished, seen = [], set()
    backward: dict[int, list[int]] = {node: [] for node in edges}
    for root, targets in edges.items():
        for target in targets:
            backward[target].append(root)
        if root in seen:
            continue
        seen.add(root)
        path = [(root, iter(targets))]
        while path:
            last, unvisited = path[len(path) - 1]
            for node in unvisited:
                if node not in seen:
                    seen.add(node)
                    path.append((node, iter(edges[node])))
                    break
            else:
                finished.append(last)
                path.pop()
    component: dict[int, int] = {}
    for root in reversed(finished):
        queue = [root]
        for member in queue:
            if member not in component:
                component[member] = root
                queue += backward[member]
    return component
