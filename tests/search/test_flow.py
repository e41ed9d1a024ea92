from itertools import product
from random import Random

import shikaku_sat as s
from shikaku_sat.search.board import Board
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.flow import Demand, Sharing, demands_on, lost_cells


def test_sharing_out_cells_matches_trying_every_way():
    balanced = 0
    for rng in map(Random, range(600)):
        demands = {}
        for clue in range(rng.randint(1, 4)):
            least = rng.randint(1, 2)
            demands[clue] = Demand(set(rng.sample(range(6), rng.randint(2, 4))), least, least + rng.choice([0, 0, 2]))
        cells = sorted(set().union(*(each.cells for each in demands.values())))
        ways = [
            way
            for way in product(*([k for k in demands if cell in demands[k].cells] for cell in cells))
            if all(each.least <= way.count(clue) <= each.most for clue, each in demands.items())
        ]
        sharing = Sharing(demands)
        assert (sharing.imbalance is None) == bool(ways)
        if ways:
            balanced += 1
            possible = {pair for way in ways for pair in zip(way, cells, strict=True)}
            impossible = {(clue, cell) for clue, lost in lost_cells(demands, sharing.owners()) for cell in lost}
            assert impossible == {(k, cell) for k in demands for cell in demands[k].cells} - possible
        else:
            assert sharing.imbalance.amount != len(sharing.imbalance.cells)
    assert balanced > 100


def test_a_flow_stops_when_its_budget_is_spent():
    (puzzle,) = s.generate(20, 42, family="bottleneck", seed=0)
    demands = demands_on(Board(candidate_table(puzzle)))
    hurried, patient = Sharing(demands, budget=-1), Sharing(demands)
    assert (hurried.gave_up, hurried.imbalance) == (True, None) and patient.imbalance and not patient.gave_up
