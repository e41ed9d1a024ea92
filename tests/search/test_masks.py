"""The masks must reach just what the general presolve reaches, and their search must miss no tiling."""

from dataclasses import replace
from itertools import islice
from random import Random

import pytest
from support import as_sets, brute_force, random_puzzle, varied_puzzles

import shikaku_sat as s
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.masks import fits, swept
from shikaku_sat.search.presolve import first_tilings, on_a_board, presolve
from shikaku_sat.solving.auto.engine import AUTO_ENGINE
from shikaku_sat.solving.result import Progress


def with_shapes(puzzle, rng):
    return replace(puzzle, shapes={clue[:2]: rng.choice(list(s.Shape)) for clue in puzzle.clues if rng.random() < 0.2})


def spoilt(puzzle, rng):
    """With one clue hidden, or with two swapped."""
    clues, (one, other) = list(puzzle.clues), rng.sample(range(len(puzzle.clues)), 2)
    areas = (None, clues[other].area) if rng.random() < 0.5 else (clues[other].area, clues[one].area)
    clues[one], clues[other] = clues[one]._replace(area=areas[0]), clues[other]._replace(area=areas[1])
    return replace(puzzle, clues=clues)


def described(presolved):
    """The order of the candidates counts too, since it numbers the variables of a formula."""
    return presolved and (presolved.candidates(), [(each.indices, each.reach) for each in presolved.regions])


def gives_up(puzzle):
    masks = swept(puzzle, candidate_table(puzzle, True))
    gave_up = masks.gave_up()
    masks.release()
    return gave_up


def test_masks_and_board_end_in_the_same_candidates():
    rng, small = Random(1), list(varied_puzzles())
    sizes = (64, 9), (7, 64), (64, 64), (33, 31)
    full_width = [each for size in sizes for each in s.generate(*size, family="mixed", count=2, seed=1)]
    puzzles = [*small, *(with_shapes(each, rng) for each in small), *full_width, *(spoilt(p, rng) for p in full_width)]
    outcomes = set()
    for puzzle in puzzles:
        table = candidate_table(puzzle, True)
        assert fits(table) and not gives_up(puzzle)
        presolved = presolve(puzzle)
        assert described(presolved) == described(on_a_board(puzzle, table)), s.convert(puzzle)
        outcomes.add(presolved and bool(presolved.regions))
    assert outcomes == {None, False, True}


def test_the_short_search_against_a_brute_force():
    rng, counts = Random(2), set()
    for plain in (random_puzzle(seed, 7) for seed in range(400)):
        for puzzle in (plain, with_shapes(plain, rng)):
            (found, are_all), right = first_tilings(puzzle), brute_force(puzzle)
            assert len(as_sets(found)) == len(found) == min(2, len(right)) and as_sets(found) <= right
            assert are_all == (len(right) < 2)
            counts.add(len(found))
    assert counts == {0, 1, 2}


def test_a_search_that_runs_out_claims_nothing():
    (puzzle,) = s.generate(20, 42, family="bottleneck", seed=0)
    assert first_tilings(puzzle) == ([], False) and AUTO_ENGINE.at_once(puzzle, 2) is None


def test_a_presolve_that_runs_out_is_made_on_a_board():
    # Each clue has hundreds of candidates, and each sweep takes only a few of them away.
    puzzle = s.Puzzle(64, 64, [(at, at, None) for at in range(0, 64, 4)] + [(63, 0, 64)])
    table = candidate_table(puzzle, True)
    assert not fits(table) or gives_up(puzzle)
    assert described(presolve(puzzle)) == described(on_a_board(puzzle, table))


@pytest.mark.parametrize("size", [(2, 66), (66, 2)])
def test_a_board_that_does_not_fit_is_left_alone(size):
    (puzzle,) = s.generate(*size, seed=1)
    assert first_tilings(puzzle) == ([], False) and s.solve(puzzle).status == "unique"


def test_the_tilings_after_the_first_two_repeat_neither():
    (puzzle,) = s.generate(4, 5, family="dominoes")
    tilings = list(islice(AUTO_ENGINE.tilings(puzzle, Progress()), 1000))
    assert len(tilings) == len(as_sets(tilings)) == s.count(puzzle).count > 2
