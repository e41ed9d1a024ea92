import pickle
from random import Random

import pytest
from support import brute_force, random_puzzle

import shikaku_sat as s
from shikaku_sat import Puzzle, Rectangle
from shikaku_sat.interfaces import Boxes
from shikaku_sat.puzzle.checker import checked_solution


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 3, []), "at least one row"),
        ((2, 2, [(2, 0, 4)]), "row 3, column 1 is outside"),
        ((2, 2, [(0, 0, 0)]), "whole number from 1"),
        ((2, 2, [(0, 0, True)]), "whole number from 1"),
        ((2, 2, [(0, 0, 2), (0, 0, None)]), "two clues"),
        ((2, 2, [(0, 0, 2)], [(0, 0)]), "both a clue and a hole"),
        ((10**5, 10**5, []), "over the limit"),
    ],
)
def test_impossible_puzzles_are_refused(arguments, message):
    with pytest.raises(s.InputError, match=message):
        Puzzle(*arguments)


def test_a_puzzle_is_a_value():
    one, other = Puzzle(1, 4, [(0, 3, 2), (0, 0, 2)], name="a"), Puzzle(1, 4, [(0, 0, 2), (0, 3, 2)], name="b")
    assert one == other == pickle.loads(pickle.dumps(one))
    assert hash(one) == hash(other)


def test_both_checkers_accept_exactly_the_solutions():
    accepted = refused = 0
    for seed in range(300):
        puzzle, rng = random_puzzle(seed, 4), Random(seed)
        solutions = brute_force(puzzle)
        for _ in range(10):
            # Right areas around the right clues, wherever they fall.
            answer = []
            for row, col, area in puzzle.clues:
                area = area or rng.randint(1, 3)
                height = rng.choice([side for side in range(1, area + 1) if area % side == 0])
                width = area // height
                answer.append(Rectangle(row - rng.randrange(height), col - rng.randrange(width), height, width))
            right = frozenset(answer) in solutions and len(set(answer)) == len(answer)
            assert s.check(puzzle, answer).valid == right
            if right:
                accepted += len(checked_solution(puzzle, answer)) > 1
            else:
                refused += 1
                with pytest.raises(s.InternalError):
                    checked_solution(puzzle, answer)
    assert accepted > 20 and refused > 1000


@pytest.mark.parametrize("box", [(0.4, 0, 1, 2.9), (0, 0, 1), (0, 0, 1, "2"), (0, 0, 1, 2**32 + 2), (0, 0, 1, None)])
def test_the_checker_takes_only_four_whole_numbers(box):
    with pytest.raises(s.InternalError, match="breaks the rules"):
        checked_solution(s.parse("2 ."), [box])


def test_a_model_may_give_whole_numbers_as_floats():
    boxes = Boxes([(1, 2, 3, 4)])
    assert checked_solution(s.parse("2 ."), boxes.decode([0.0, 0.0, 1.0, 2.0])).to_json()[0]["width"] == 2
    for width in (2.9, float("nan"), float("inf")):
        with pytest.raises(s.InternalError, match="whole number"):
            boxes.decode([0, 0, 1, width])


@pytest.mark.exhaustive
def test_unknown_clues_on_a_big_board_are_refused_before_they_explode():
    result = s.solve(Puzzle(2000, 2000, [(500, 500, None), (1000, 1500, None), (1500, 700, None)]))
    assert (result.status, result.cause) == ("unknown", "memory")
    assert "20,000,000 candidate" in result.reason


def test_the_public_names_all_load():
    assert all(getattr(s, name) is not None for name in s.__all__)
    assert dir(s) == sorted(s.__all__)
