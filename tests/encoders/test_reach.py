import re

import pytest
from support import left_by, random_puzzle, varied_puzzles

import shikaku_sat as s
from shikaku_sat.encoders import reach
from shikaku_sat.formula.cardinality.lowering import lowered
from shikaku_sat.formula.cardinality.methods import METHODS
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
@pytest.mark.parametrize("encode", [reach.encode, reach.ENCODER.earlier[0].encode])
def test_unit_propagation_on_reach_decides_what_the_room_rules_decide(encode):
    beyond_cover = 0
    for puzzle in varied_puzzles():
        formula, choices = encode(puzzle, find_candidates(puzzle))
        true, left = propagate(lowered(formula, METHODS["adaptive"]).clauses), left_by(puzzle, "room")
        beyond_cover += left != left_by(puzzle, "cover")
        if left is None:
            assert true is None
        elif true is not None:
            for variable_of, own in zip(choices.variable_of, left, strict=True):
                assert all(-variable in true for each, variable in variable_of.items() if each not in own)
                assert len(own) > 1 or variable_of[min(own)] in true
    assert beyond_cover > 50


def test_a_clue_has_one_variable_for_each_set_of_candidates_that_covers_a_cell():
    """All of the candidates are the constant true, and one alone is its own variable."""
    shared = 0
    for puzzle in [*map(random_puzzle, range(150)), *s.generate(13, 17, family="mixed", count=5, seed=1)]:
        candidates = find_candidates(puzzle)
        expected = sum(map(len, candidates))
        for own in candidates:
            cells = {cell for rectangle in own for cell in rectangle.cells()}
            covering = {frozenset(each for each in own if each.contains(*cell)) for cell in cells}
            expected += sum(1 < len(each) < len(own) for each in covering)
        assert reach.encode(puzzle, candidates).formula.variables == expected
        shared += expected - sum(map(len, candidates))
    assert shared > 500


def test_a_shared_variable_names_all_of_its_cells():
    text = s.export(s.parse(". . .\n. . .\n6 . .\n. . .\n. . ."), annotate=True)
    assert "c variable 6 the 6 at row 3, column 1 owns row 2, columns 1-2\n" in text


def test_the_lean_formula_has_a_quarter_fewer_clauses_and_still_every_candidate():
    clauses = {"reach": 0, "reach@1": 0}
    for puzzle in s.generate(12, 15, count=10, seed=1):
        for encoding in clauses:
            text = s.export(puzzle, encoding=encoding)
            clauses[encoding] += int(re.search(r"p cnf \d+ (\d+)", text)[1])
            assert text.count("\nc rectangle ") == sum(map(len, find_candidates(puzzle)))
    assert clauses["reach"] < 0.75 * clauses["reach@1"]
