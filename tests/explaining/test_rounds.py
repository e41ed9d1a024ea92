"""The compiled rounds, against the same rounds played by the rules that also give their reasons."""

import pytest

import shikaku_sat as s
from shikaku_sat.explaining.ladder import Ladder, candidates_to_explain
from shikaku_sat.explaining.rating import Round, rounds


def rounds_of_the_ladder(puzzle):
    ladder = Ladder(puzzle, candidates_to_explain(puzzle))
    state = ladder.state
    while unplaced := len(puzzle.clues) - len(state.placed):
        for rule in ladder.rules[:-1]:
            if moves := {(each.placed, frozenset(each.removed)) for each in rule.deductions()}:
                yield Round(rule.name, len(moves), unplaced)
                state.placed.update({state.clue_of[placed]: placed for placed, _ in moves if placed is not None})
                state.remove(set().union(*(removed for _, removed in moves)))
                break
        else:
            undecided = [each for own in state.options if len(own) > 1 for each in own]
            failing = list(filter(ladder.lookahead.fails_on_the_probe, undecided))
            yield Round("lookahead" if failing else "search", len(failing), unplaced)
            if not failing:
                return
            state.remove(failing)


@pytest.mark.exhaustive
def test_both_play_the_same_rounds():
    puzzles = [
        *s.generate(9, 11, family="mixed", count=60, seed=1),
        *s.generate(8, 7, difficulty="expert", count=6, seed=1),
        *s.generate(6, 8, hide_numbers=True, holes=[(0, 0), (3, 4)], count=20, seed=1),
        *s.generate(7, 6, hide_numbers=True, shapes=True, count=10, seed=1),
    ]
    used = set()
    for puzzle in puzzles:
        played = rounds(puzzle, looks_ahead=True)
        assert played == list(rounds_of_the_ladder(puzzle))
        used.update(each.rule for each in played)
    assert used == {"cover", "room", "flow", "subset", "lookahead", "search"}
