from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest
from support import brute_force, random_puzzle

import shikaku_sat as s
from shikaku_sat.deduction import arrays
from shikaku_sat.deduction.counting import count_by_sweep
from shikaku_sat.deduction.ladder import LEVELS, Ladder
from shikaku_sat.deduction.matching import Demand, Sharing
from shikaku_sat.deduction.presolve import by_arrays, presolve
from shikaku_sat.deduction.state import ContradictionError
from shikaku_sat.encoders import reach
from shikaku_sat.formula.cardinality import lowered
from shikaku_sat.puzzle.candidates import find_candidates


def varied_puzzles():
    yield from (random_puzzle(seed, 8) for seed in range(600))
    yield from s.generate(13, 17, family="mixed", count=40, seed=1)
    yield from s.generate(6, 8, family="equal-area", area=4, count=30, seed=1)


def left_by(puzzle, level):
    ladder = Ladder(puzzle, find_candidates(puzzle))
    try:
        ladder.run(level)
    except ContradictionError:
        return None
    return [{ladder.state.rectangles[each] for each in own} for own in ladder.state.options]


@pytest.mark.parametrize(
    "fast_path", [presolve, by_arrays, lambda p: by_arrays(p, to_the_end=True)], ids=["masks", "both", "arrays"]
)
def test_each_fast_path_equals_the_room_rules(fast_path, monkeypatch):
    # Makes the sweep stop early on small boards, as it does on large ones.
    monkeypatch.setattr(arrays, "_CELLS_PER_REMOVAL", 2)
    for puzzle in varied_puzzles():
        presolved = fast_path(puzzle)
        assert (presolved and list(map(set, presolved.candidates()))) == left_by(puzzle, "room"), s.convert(puzzle)


def test_regions_too_large_for_masks_are_presolved_like_any_other(monkeypatch):
    monkeypatch.setattr(arrays, "_CELLS_PER_REMOVAL", 2)
    monkeypatch.setattr("shikaku_sat.deduction.masks._MAX_BITS", 0)
    for puzzle in varied_puzzles():
        presolved = by_arrays(puzzle)
        assert (presolved and list(map(set, presolved.candidates()))) == left_by(puzzle, "room"), s.convert(puzzle)


def test_a_wide_board_is_presolved_like_any_other():
    (puzzle,) = s.generate(24, 230, family="mixed", max_area=40, seed=2)
    assert list(map(set, presolve(puzzle).candidates())) == left_by(puzzle, "room")


def propagate(clauses):
    """The literals that unit propagation sets, or None for a conflict."""
    true = set()
    while True:
        clauses = [[x for x in clause if -x not in true] for clause in clauses if true.isdisjoint(clause)]
        units = {clause[0] for clause in clauses if len(clause) == 1}
        if not all(clauses) or any(-unit in units for unit in units):
            return None
        if not units:
            return true
        true |= units


def test_unit_propagation_on_reach_decides_what_the_room_rules_decide():
    beyond_cover = 0
    for puzzle in varied_puzzles():
        formula, choices = reach.encode(puzzle, find_candidates(puzzle))
        true, left = propagate(lowered(formula, "adaptive").clauses), left_by(puzzle, "room")
        beyond_cover += left != left_by(puzzle, "cover")
        if left is None:
            assert true is None
        elif true is not None:
            for variable_of, own in zip(choices.variable_of, left, strict=True):
                assert all(-variable in true for each, variable in variable_of.items() if each not in own)
                assert len(own) > 1 or variable_of[min(own)] in true
    assert beyond_cover > 50


def test_no_rule_removes_a_rectangle_that_a_solution_uses():
    uses, with_unknowns = Counter(), Counter()
    puzzles = [random_puzzle(seed, 7) for seed in range(700)]
    for puzzle in s.generate(6, 8, family="equal-area", area=4, count=40, seed=3):
        row, col, _ = puzzle.clues[3]
        puzzles += puzzle, s.Puzzle(6, 8, [*puzzle.clues[:3], (row, col, None), *puzzle.clues[4:]])
    for puzzle in puzzles:
        in_use = set().union(*brute_force(puzzle))
        ladder = Ladder(puzzle, find_candidates(puzzle))
        with suppress(*([] if in_use else [ContradictionError])):
            for rule, deduction in ladder.steps():
                assert in_use.isdisjoint(ladder.state.rectangles[each] for each in deduction.removed), rule
                assert deduction.sentence().endswith(".")
        uses += ladder.uses
        with_unknowns += ladder.uses if any(clue.area is None for clue in puzzle.clues) else Counter()
    assert set(uses) == set(with_unknowns) == set(LEVELS)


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
            impossible = {(clue, cell) for clue, lost in sharing.impossible() for cell in lost}
            assert impossible == {(k, cell) for k in demands for cell in demands[k].cells} - possible
        else:
            assert sharing.imbalance.amount != len(sharing.imbalance.cells)
    assert balanced > 100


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


def test_a_count_that_gives_up_has_a_lower_bound():
    result = s.count(next(s.generate(40, 40, family="dominoes")), timeout=4)
    assert (result.count, result.cause) == (None, "timeout")
    assert result.lower_bound > 1 and result.to_json()["count"] is None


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
