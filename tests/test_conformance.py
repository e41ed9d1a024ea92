"""Every valid encoding, cardinality method and backend against the brute force."""

from collections import Counter
from functools import cache
from itertools import product

import pytest
from support import as_sets, brute_force, random_puzzle

import shikaku_sat as s
from shikaku_sat import Puzzle
from shikaku_sat.deduction.masks import SearchStalledError
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formula.cardinality import METHODS
from shikaku_sat.puzzle.candidates import find_candidates
from shikaku_sat.solving.enumeration import Stats, by_blocking
from shikaku_sat.solving.guided import guided_tiling
from shikaku_sat.solving.plan import MismatchError, make_plan

CORNER_CASES = [
    Puzzle(1, 1, [(0, 0, 1)]),
    Puzzle(1, 1, [(0, 0, None)]),
    Puzzle(1, 2, []),
    Puzzle(1, 2, [], [(0, 0), (0, 1)]),
    Puzzle(2, 2, [(0, 0, 5)]),
    Puzzle(2, 3, [(0, 0, 2), (1, 2, 2)]),
    Puzzle(2, 3, [(0, 0, None), (1, 1, None)], [(0, 2)]),
    s.parse("2 . 2 .\n. 2 . 2\n2 . 2 .\n"),
]


@cache
def cases():
    """Three of each verdict with numbers only, with a ?, and with a hole."""
    chosen, taken = [], Counter()
    for puzzle in (random_puzzle(seed, 5) for seed in range(1500)):
        if puzzle.rows * puzzle.cols >= 9 and len(solutions := brute_force(puzzle)) <= 8:
            kind = min(len(solutions), 2), "hole" if puzzle.holes else any(c.area is None for c in puzzle.clues)
            taken[kind] += 1
            if taken[kind] <= 3:
                chosen.append((puzzle, solutions))
    assert len(chosen) == 27
    return chosen + [(puzzle, brute_force(puzzle)) for puzzle in CORNER_CASES]


def valid_plans(backend):
    plans = {}
    for encoding, method in product(ENCODERS, [None, *METHODS]):
        try:
            plan = make_plan(backend, encoding, method)
        except MismatchError:
            continue
        plans[encoding, plan.recipe.cardinality] = plan
    return plans


@pytest.mark.parametrize("backend", s.list_backends(), ids=lambda backend: backend["name"])
def test_every_combination_lists_the_same_solutions(backend):
    if not backend["available"]:
        pytest.skip(backend["missing"])
    plans = valid_plans(backend["name"])
    assert {encoding for encoding, _ in plans} == set(backend["encodings"])
    for ((encoding, method), plan), (puzzle, expected) in product(plans.items(), cases()):
        if plan.auto:
            found = s.iter_solutions(puzzle, encoding=encoding, cardinality=method)
        else:
            # Below `solve`, so that the formula itself must refute a wrong clue sum.
            found = by_blocking(puzzle, None, plan, Stats())
        assert as_sets(found) == expected, (encoding, method, s.convert(puzzle))


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize("presolve", [False, True])
def test_each_encoding_on_many_more_puzzles(encoding, presolve):
    able = [b["name"] for b in s.list_backends()[1:] if encoding in b["encodings"] and b["available"]]
    if not able:
        pytest.skip(f"no backend for {encoding} is installed")
    for puzzle in map(random_puzzle, range(2000, 2100)):
        if len(expected := brute_force(puzzle)) <= 20:
            result = s.solve(puzzle, backend=able[0], encoding=encoding, presolve=presolve, max_solutions=0)
            assert result.complete and as_sets(result.solutions) == expected, s.convert(puzzle)


def test_auto_on_a_thousand_puzzles():
    for puzzle in map(random_puzzle, range(1000)):
        expected = brute_force(puzzle)
        assert as_sets(s.iter_solutions(puzzle)) == expected, s.convert(puzzle)
        assert s.solve(puzzle).status == ["unsolvable", "unique", "multiple"][min(len(expected), 2)]


@pytest.mark.parametrize("guided_from", [0, 10**9])
def test_auto_loses_and_repeats_nothing_when_its_search_hands_over(monkeypatch, guided_from):
    monkeypatch.setattr("shikaku_sat.solving.auto._GUIDED_FROM", guided_from)
    monkeypatch.setattr("shikaku_sat.solving.auto._PATIENCE", 0)
    handed_over = 0
    for puzzle in s.generate(6, 8, family="equal-area", area=4, count=120, seed=0):
        result = s.solve(puzzle, max_solutions=0)
        handed_over += "variables" in result.stats
        assert as_sets(result.solutions) == as_sets(s.iter_solutions(puzzle, backend="dfs"))
    assert handed_over > 10


def test_auto_loses_and_repeats_nothing_when_minicard_runs_out_of_patience(monkeypatch):
    monkeypatch.setattr("shikaku_sat.solving.auto._PLAIN_SEARCH_BELOW", 0)
    monkeypatch.setattr("shikaku_sat.solving.auto._LOOSE_FROM", 10**9)
    monkeypatch.setattr("shikaku_sat.solving.auto._GUIDED_FROM", 0)
    monkeypatch.setattr("shikaku_sat.solving.impatient.CONFLICTS_PER_SOLUTION", 1)
    known_at_stall = Counter()

    def watched(puzzle, candidates, plan, stats, known):
        try:
            for tiling in by_blocking(puzzle, candidates, plan, stats, list(known)):
                known = [*known, tiling]
                yield tiling
        except SearchStalledError:
            known_at_stall[bool(known)] += 1
            raise

    monkeypatch.setattr("shikaku_sat.solving.auto.by_blocking", watched)
    for puzzle in s.generate(12, 12, family="equal-area", area=12, count=40, seed=0):
        expected = s.solve(puzzle, backend="dfs", max_solutions=50)
        if expected.complete:
            assert as_sets(s.iter_solutions(puzzle)) == as_sets(expected.solutions)
    assert min(known_at_stall[True], known_at_stall[False]) > 3


def test_the_guided_search_finds_a_tiling_just_when_there_is_one(monkeypatch):
    monkeypatch.setattr("shikaku_sat.solving.guided._FIRST_CONFLICTS", 4)
    verdicts = Counter()
    for puzzle in (random_puzzle(seed, 7) for seed in range(400)):
        if puzzle.clues and all(candidates := find_candidates(puzzle)):
            expected, tiling = brute_force(puzzle), guided_tiling(puzzle, candidates, Stats())
            assert frozenset(tiling) in expected if expected else tiling is None
            verdicts[bool(expected)] += 1
    assert min(verdicts[True], verdicts[False]) > 20
