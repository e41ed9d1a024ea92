"""The cells that a clue reaches but cannot own.

Share the cells among the clues so that each gets its area. If no such sharing gives a cell to a clue, it is *lost*.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from shikaku_sat.search.flow import Demand

# An extra node of the graph. A `?` can give cells up to it or take more from it, within its least and most areas.
_SLACK = -1


def lost_cells(demands: Mapping[int, Demand], owner: Mapping[int, int]) -> Iterator[tuple[int, list[int]]]:
    """Each clue that has such cells, with them. `owner` is any one way of sharing out.

    A clue can take another's cell just when the two lie on a cycle of such takings (Régin's
    filtering for the global cardinality constraint). `?` clues close cycles through their slack.
    """
    load = Counter(owner.values())
    edges = {clue: set(map(owner.__getitem__, each.cells)) for clue, each in demands.items()}
    edges[_SLACK] = {clue for clue, each in demands.items() if load[clue] < each.most}
    for clue, each in demands.items():
        if load[clue] > each.least:
            edges[clue].add(_SLACK)
    component = _strong_components(edges)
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
