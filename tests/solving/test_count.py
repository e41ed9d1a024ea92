from collections import Counter
from itertools import product

import pytest
from clock import LIMIT
from support import brute_force, random_puzzle

import shikaku_sat as s
from shikaku_sat.search.counting import count_by_sweep
from shikaku_sat.search.presolve import presolve


def test_counts_match_the_brute_force():
    for puzzle in map(random_puzzle, range(500)):
        expected, presolved = len(brute_force(puzzle)), presolve(puzzle)
        assert s.count(puzzle).count == expected
        if presolved and len(presolved.regions) == 1:
            assert count_by_sweep(presolved.regions[0], 10**6) == expected


@pytest.mark.parametrize(("rows", "cols", "tilings"), [(2, 30, 1346269), (8, 8, 12988816), (12, 3, 2131)])
def test_known_numbers_of_domino_tilings(rows, cols, tilings):
    assert s.count(next(s.generate(rows, cols, family="dominoes"))).count == tilings


def test_blocking_clauses_count_where_the_sweep_is_too_wide(monkeypatch):
    monkeypatch.setattr("shikaku_sat.solving.count._STATES_PER_MEGABYTE", 0)
    assert s.count(next(s.generate(6, 6, family="dominoes"))).count == 6728


def test_a_count_that_gives_up_has_a_lower_bound(clock, monkeypatch):
    clock.run_out_after(lambda bound: isinstance(bound, int) and bound > 1, monkeypatch)
    result = s.count(next(s.generate(40, 40, family="dominoes")), timeout=LIMIT)
    assert (result.count, result.cause) == (None, "timeout")
    assert result.lower_bound > 1 and result.to_json()["count"] is None


@pytest.mark.exhaustive
def test_a_count_of_more_than_4300_digits_prints():
    rooms = list(product(range(0, 366, 3), range(0, 360, 3)))
    clues = [(row + step, col + step, 2) for row, col in rooms for step in (0, 1)]
    walls = [cell for cell in product(range(366), range(360)) if cell[0] % 3 == 2 or cell[1] % 3 == 2]
    result = s.count(s.Puzzle(366, 360, clues, walls))
    text = result.to_json()["count"]
    assert result.count == 2 ** len(rooms)
    assert len(text) == 4408 and int(text[-20:]) == pow(2, len(rooms), 10**20) and text in repr(result)


def test_of_all_2x2_clue_grids_19_are_solvable_and_2_ambiguous():
    counts = Counter()
    for values in product(range(5), repeat=4):
        counts[s.count(s.Puzzle(2, 2, [(*divmod(n, 2), v) for n, v in enumerate(values) if v])).count] += 1
    assert counts == {0: 625 - 19, 1: 17, 2: 2}
