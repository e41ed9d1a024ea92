"""Whatever the budgets, `auto` loses and repeats nothing; and each strategy saves the work that it is there for."""

from collections import Counter
from itertools import islice, product, takewhile
from random import Random

import pytest
from support import as_sets, brute_force, random_puzzle, trominoes

import shikaku_sat as s
from shikaku_sat.solving.auto import thresholds
from shikaku_sat.solving.auto.engine import AUTO_ENGINE, AutoEngine
from shikaku_sat.solving.auto.turns import Signal, Strategy
from shikaku_sat.solving.result import Progress

BACKTRACKING, FLOW, GUESSING, LEARNING, WEIGHTS = AUTO_ENGINE.strategies


def work(puzzle, tilings, *strategies):
    engine, progress = AutoEngine(strategies or AUTO_ENGINE.strategies), Progress()
    return list(islice(engine.tilings(puzzle, progress), tilings)), Counter(progress.stats)


def small_puzzles():
    """The presolve leaves these a region, which about one in ten cannot fill."""
    for puzzle in s.generate(8, 12, family="equal-area", area=6, count=60, seed=0):
        yield puzzle
        row, col, area = puzzle.clues[7]
        if (row, 11 - col) not in {clue[:2] for clue in puzzle.clues}:
            yield s.Puzzle(8, 12, [*puzzle.clues[:7], (row, 11 - col, area), *puzzle.clues[8:]])
    yield trominoes(5)
    yield trominoes(8)
    yield from s.generate(6, 14, family="bottleneck", count=3, seed=0)


def test_auto_on_a_thousand_puzzles():
    for puzzle in map(random_puzzle, range(1000)):
        expected = brute_force(puzzle)
        assert as_sets(s.iter_solutions(puzzle)) == expected, s.convert(puzzle)
        assert s.solve(puzzle).status == ["unsolvable", "unique", "multiple"][min(len(expected), 2)]


class Watched(Strategy):
    def __init__(self, strategy, log):
        self.strategy, self.log = strategy, log

    def findings(self, state):
        for finding in self.strategy.findings(state):
            if finding is Signal.NO_MORE or (finding is not Signal.TURN_OVER and finding not in state.known):
                self.log[type(self.strategy).__name__, finding is Signal.NO_MORE, bool(state.known)] += 1
            yield finding


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        # A strategy, whether it ended the search, and whether a tiling was known by then.
        (
            {},
            [
                ("Backtracking", False, True),
                ("Learning", False, True),
                ("Learning", True, True),
                ("ByFlow", True, False),
            ],
        ),
        (
            {"LOOSE_FROM_CANDIDATES": 0, "LOOSE_CANDIDATES_PER_CLUE": 0},
            [("Guessing", False, False), ("Guessing", True, False)],
        ),
        ({"WEIGHTS_IMPORT_TICKS": 0, "WEIGHTS_SHARE": 10**6}, [("ByWeights", True, False)]),
        ({"MAX_REMEMBERED_RECTANGLES": 0}, [("Learning", False, True), ("Learning", True, True)]),
    ],
)
@pytest.mark.exhaustive
def test_nothing_is_lost_or_repeated_when_the_turn_passes(settings, expected, monkeypatch):
    tiny = {"BACKTRACKING_WORK_PER_TICK": 1, "TICKS_PER_CONFLICT": 3_000, "CONFLICTS_BEFORE_GUESSING": 1}
    for name, value in (tiny | {"FIRST_CONFLICTS_PER_GUESS": 2, "TRUST_PER_ROUND": 0.02} | settings).items():
        monkeypatch.setattr(thresholds, name, value)
    log = Counter()
    strategies = [Watched(strategy, log) for strategy in AUTO_ENGINE.strategies]
    for puzzle in small_puzzles():
        found, _ = work(puzzle, None, *strategies)
        assert as_sets(found) == as_sets(s.iter_solutions(puzzle, backend="minicard")), s.convert(puzzle)
    assert all(log[each] for each in expected), log


@pytest.fixture(scope="module")
def loose():
    return list(s.generate(36, 42, family="equal-area", area=6, count=4, seed=1))


@pytest.mark.exhaustive
def test_beliefs_spare_the_solver_most_of_its_conflicts():
    loose = list(s.generate(48, 48, family="equal-area", area=6, count=3, seed=0))
    guided = sum(work(puzzle, 1)[1]["conflicts"] for puzzle in loose)
    plain = sum(
        s.solve(puzzle, backend="glucose", presolve=True, max_solutions=1).stats["conflicts"] for puzzle in loose
    )
    assert 0 < 5 * guided < plain


def test_a_second_tiling_is_found_beside_the_first_with_no_more_solving(loose):
    for puzzle in loose:
        (_, one), (found, two) = work(puzzle, 1), work(puzzle, 2)
        assert len(found) == 2 and (two["variables"], two["conflicts"]) == (one["variables"], one["conflicts"])
        assert one["variables"] > 0


def test_a_loose_region_that_a_few_conflicts_decide_is_not_guessed_at(monkeypatch):
    monkeypatch.setattr(thresholds, "LOOSE_FROM_CANDIDATES", 0)
    monkeypatch.setattr(thresholds, "LOOSE_CANDIDATES_PER_CLUE", 0)
    boards = s.generate(12, 12, family="equal-area", area=6, count=10, seed=1)
    stats = sum((work(puzzle, 1, GUESSING)[1] for puzzle in boards), Counter())
    assert stats["conflicts"] > 15 and not stats["belief_rounds"]


def test_a_large_tight_region_is_not_guessed_at():
    (puzzle,) = s.generate(60, 72, family="equal-area", area=4, seed=0)
    _, stats = work(puzzle, 2)
    assert stats["variables"] > 5_000 and not stats["belief_rounds"]


def test_backtracking_finishes_ordinary_regions_with_no_solver():
    for puzzle in s.generate(60, 80, family="mixed", count=3, seed=1):
        _, stats = work(puzzle, 2)
        assert stats["regions"] > 10 and not stats["variables"]


def test_a_flow_refutes_a_counting_argument_with_no_solver():
    found, stats = work(next(s.generate(12, 26, family="bottleneck", seed=0)), 1)
    assert (found, stats["flows"], stats["variables"]) == ([], 1, 0)


def test_weights_refute_a_colouring_argument():
    # CaDiCaL alone needs over a hundred thousand conflicts.
    found, stats = work(trominoes(20), 1)
    assert (found, stats["refuted_by_weights"]) == ([], 1) and stats["conflicts"] < 40_000


@pytest.mark.parametrize("side", [20, 30])
def test_large_blocks_are_laid_from_a_corner_with_no_solver(side, monkeypatch):
    rng, corners = Random(1), product(range(0, 7 * side, side), range(0, 8 * side, side))
    clues = [(top + rng.randrange(side), left + rng.randrange(side), side * side) for top, left in corners]
    puzzle = s.Puzzle(7 * side, 8 * side, clues)
    tilings, stats = work(puzzle, 2)
    assert len(tilings) == 2 and "variables" not in stats
    monkeypatch.setattr(thresholds, "CORNERS_FROM_CANDIDATES_PER_CLUE", 10**9)
    assert work(puzzle, 2, BacktrackingOnce())[1]["search_work"] > 3 * stats["search_work"]


class BacktrackingOnce(Strategy):
    """It gives up where a solver would take over."""

    def findings(self, state):
        yield from takewhile(lambda finding: finding is not Signal.TURN_OVER, BACKTRACKING.findings(state))
        yield Signal.NO_MORE


def test_searching_by_corners_loses_and_repeats_nothing(monkeypatch):
    monkeypatch.setattr(thresholds, "CORNERS_FROM_CANDIDATES_PER_CLUE", 0)
    for puzzle in map(random_puzzle, range(400)):
        assert as_sets(s.iter_solutions(puzzle)) == brute_force(puzzle), s.convert(puzzle)


def test_unknown_clues_are_limited_by_the_candidates_that_they_have():
    assert s.solve(s.Puzzle(1500, 2000, [(700, 900, None)])).status == "unique"
    assert s.solve(s.Puzzle(60, 60, [(30, 20, None), (30, 40, None)])).status == "multiple"
    cells = list(product((25, 75), repeat=2))
    squares = s.Puzzle(100, 100, [(*cell, None) for cell in cells], shapes=dict.fromkeys(cells, "square"))
    assert s.solve(squares).status == "unique"


def test_listed_solutions_share_their_rectangles():
    solutions = s.solve(next(s.generate(4, 8, family="dominoes")), max_solutions=0, timeout=60).solutions
    assert len(solutions) == 2245 and len({id(each) for solution in solutions for each in solution}) == 52
