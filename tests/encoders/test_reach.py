import pytest
from support import left_by, varied_puzzles

from shikaku_sat.encoders import reach
from shikaku_sat.formula.cardinality import lowered
from shikaku_sat.search.candidates import find_candidates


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


@pytest.mark.exhaustive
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
