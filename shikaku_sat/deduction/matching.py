"""Share the cells out among the clues that reach them, ignoring shape: a maximum flow."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from shikaku_sat.deduction.regions import reached_cells
from shikaku_sat.puzzle.model import Rectangle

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


def demand(rectangles: Sequence[Rectangle], cols: int) -> Demand:
    areas = [height * width for _, _, height, width in rectangles]
    return Demand(reached_cells(rectangles, cols), min(areas), max(areas))


class Sharing:
    """After construction either `imbalance` is set, or `owner` gives every cell to a clue."""

    def __init__(self, demands: Mapping[int, Demand]) -> None:
        self.demands = demands
        self.reachers: dict[int, list[int]] = {}
        for clue, (cells, _, _) in demands.items():
            for cell in cells:
                self.reachers.setdefault(cell, []).append(clue)
        self.owner: dict[int, int] = {}
        self.load = dict.fromkeys(demands, 0)
        self._share_greedily()
        self.imbalance = self._feed_clues() or self._place_cells()

    def _share_greedily(self) -> None:
        """Give each cell to the hungry clue with the fewest to spare, leaving little to augment."""
        demands, load = self.demands, self.load
        spare = {clue: len(cells) - least for clue, (cells, least, _) in demands.items()}
        lone = [cell for cell, clues in self.reachers.items() if len(clues) == 1]
        for cell in lone + sorted(self.reachers.keys() - lone):
            if hungry := [clue for clue in self.reachers[cell] if load[clue] < demands[clue].least]:
                for clue in hungry:
                    spare[clue] -= 1
                self.owner[cell] = taker = min(hungry, key=spare.__getitem__)
                spare[taker] += 1
                load[taker] += 1

    def _feed_clues(self) -> Imbalance | None:
        for clue, (_, least, _) in self.demands.items():
            while self.load[clue] < least:
                if imbalance := self._feed(clue):
                    return imbalance
        return None

    def _feed(self, hungry: int) -> Imbalance | None:
        """Find a free cell along a chain of clues that each take a cell from the next."""
        gives = {hungry: (hungry, -1)}
        queue = [hungry]
        for clue in queue:
            for cell in self.demands[clue].cells:
                holder = self.owner.get(cell)
                if holder is None:
                    self.owner[cell] = clue
                    while clue != hungry:
                        clue, given = gives[clue]
                        self.owner[given] = clue
                    self.load[hungry] += 1
                    return None
                if holder not in gives:
                    gives[holder] = clue, cell
                    queue.append(holder)
        cells = sorted({cell for clue in queue for cell in self.demands[clue].cells})
        return Imbalance(sorted(queue), cells, sum(self.demands[clue].least for clue in queue))

    def _place_cells(self) -> Imbalance | None:
        for cell in self.reachers:
            if cell not in self.owner and (imbalance := self._place(cell)):
                return imbalance
        return None

    def _place(self, free: int) -> Imbalance | None:
        """Find a clue with room along a chain of clues that each pass a cell to the next."""
        takes: dict[int, int] = {}
        queue = [free]
        for cell in queue:
            for clue in self.reachers[cell]:
                if clue in takes:
                    continue
                takes[clue] = cell
                if self.load[clue] < self.demands[clue].most:
                    self.load[clue] += 1
                    while (taken := takes[clue]) != free:
                        self.owner[taken], clue = clue, self.owner[taken]
                    self.owner[free] = clue
                    return None
                queue += [held for held in self.demands[clue].cells if self.owner.get(held) == clue]
        return Imbalance(sorted(takes), sorted(queue), sum(self.demands[clue].most for clue in takes))

    def impossible(self) -> Iterator[tuple[int, list[int]]]:
        """Each clue with the cells that it reaches but gets in no way of sharing out.

        A clue can take another's cell just when the two lie on a cycle of such takings (Régin's
        filtering for the global cardinality constraint). `?` clues close cycles through their slack.
        """
        edges = {clue: {self.owner[cell] for cell in each.cells} for clue, each in self.demands.items()}
        edges[_SLACK] = {clue for clue, each in self.demands.items() if self.load[clue] < each.most}
        for clue, each in self.demands.items():
            if self.load[clue] > each.least:
                edges[clue].add(_SLACK)
        component = _strong_components(edges)
        for clue, each in self.demands.items():
            if lost := [cell for cell in each.cells if component[self.owner[cell]] != component[clue]]:
                yield clue, sorted(lost)


def _strong_components(edges: Mapping[int, set[int]]) -> dict[int, int]:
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
            node = next((target for target in path[-1][1] if target not in seen), None)
            if node is None:
                finished.append(path.pop()[0])
            else:
                seen.add(node)
                path.append((node, iter(edges[node])))
    component: dict[int, int] = {}
    for root in reversed(finished):
        queue = [root]
        for member in queue:
            if member not in component:
                component[member] = root
                queue += backward[member]
    return component
