"""An `Encoded` with added constraints, in the functions that take a puzzle."""

import re

import pytest
from support import as_sets, brute_force, program, run

import shikaku_sat as s
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.exchange.formula_file import puzzle_in
from shikaku_sat.interfaces import Linear

ENCODINGS = [each.name for each in ENCODERS.built_in]
FIVE_WAYS = s.parse("2 . 2 .\n. 2 . 2")
FLAT, UPRIGHT, LAST = s.Rectangle(0, 0, 1, 2), s.Rectangle(0, 0, 2, 1), s.Rectangle(0, 3, 2, 1)
TWO_WAYS = {each for each in brute_force(FIVE_WAYS) if FLAT in each}


def requiring(*rectangles, **options):
    encoded = s.encode(FIVE_WAYS, **options)
    encoded.formula.add_cardinality(map(encoded.variable, rectangles), ">=", len(rectangles))
    return encoded


@pytest.mark.parametrize(
    ("made_with", "options"),
    [
        ({}, {"timeout": 60}),
        ({"encoding": "packing"}, {"timeout": 60, "backend": "kissat"}),
        ({"presolve": True}, {}),
        ({}, {"backend": "portfolio", "jobs": 2}),
        ({"encoding": "packing"}, {"backend": "cpsat"}),
        ({"logic": "QF_BV"}, {"backend": "glucose"}),
        ({"encoding": "cover", "cardinality": "native"}, {"backend": "glucose", "cardinality": "totalizer"}),
    ],
    ids=str,
)
def test_it_is_solved_wherever_a_puzzle_is(made_with, options):
    assert as_sets(s.iter_solutions(requiring(FLAT, **made_with), **options)) == TWO_WAYS


@pytest.mark.parametrize("encoding", ["area", "placement"])
@pytest.mark.parametrize(("name", "format"), [("cadical", "dimacs"), ("clasp", "opb"), ("cvc5", "smtlib")])
def test_it_reaches_an_outside_solver(encoding, name, format):
    options = {"solver_command": f"{program(name)} {{}}", "solver_format": format, "max_solutions": 0}
    assert as_sets(s.solve(requiring(FLAT, encoding=encoding), **options).solutions) == TWO_WAYS


def test_a_verdict_says_that_it_is_about_the_added_constraints():
    one, none = s.solve(requiring(FLAT, LAST)), s.solve(requiring(FLAT, UPRIGHT))
    assert one.status == "unique" and re.match("no other solution .*added constraints", one.reason)
    assert none.status == "unsolvable" and re.match("no solution .*added constraints", none.reason)
    assert one.verified and one.to_json()["constrained"] and "unsolvable under the added constraints" in repr(none)
    assert not s.solve(FIVE_WAYS).constrained


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_with_nothing_added_it_is_the_puzzle(encoding):
    encoded = s.encode(FIVE_WAYS, encoding=encoding)
    options = {"seed": 3, "scramble": True, "annotate": True}
    assert s.export(encoded, **options) == s.export(FIVE_WAYS, encoding=encoding, **options)
    encoded.variable(FLAT), encoded.to_pysat()
    result = s.solve(encoded)
    assert (result.status, result.encoding, result.constrained) == ("multiple", encoding, False)


def test_a_solver_keeps_the_formula_that_it_was_given():
    encoded = requiring(FLAT)
    with s.Solver(encoded, timeout=60) as solver:
        encoded.formula.add_clause([])
        assert as_sets(solver.solve(max_solutions=0).solutions) == TWO_WAYS
        result = solver.solve(keep=[LAST, UPRIGHT])
    assert result.core == [UPRIGHT] and result.constrained and "meets the added constraints" in result.reason
    assert s.Solver(encoded).solve(keep=[(0, 0, 1, 1)]).core == []


def test_a_constraint_on_the_integers():
    encoded = s.encode(FIVE_WAYS, encoding="placement")
    assert encoded.name(3).startswith("the height of the box of the 2 at row 1, column 1")
    encoded.to_pysat()
    encoded.formula.require(Linear((3,), "=", 1))
    assert as_sets(s.iter_solutions(encoded)) == TWO_WAYS
    with pytest.raises(s.UsageError, match="is a helper"):
        encoded.formula.add_clause([encoded.formula.variables])


def test_a_box_of_your_own_is_kept_clear():
    encoded = s.encode(FIVE_WAYS, encoding="placement")
    encoded.formula.add_box(1, 2, 3, 4)
    encoded.formula.add_box(*(encoded.formula.new_variable(each, each) for each in (1, 0, 1, 1)))
    assert as_sets(s.iter_solutions(encoded, backend="glucose")) == TWO_WAYS


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"encoding": "area"}, "give encoding to `encode`"),
        ({"presolve": True}, "give presolve to `encode`"),
        ({"cardinality": "totalizer"}, "give cardinality to `encode`"),
        ({"backend": "dfs"}, "cannot take the constraints that were added"),
    ],
)
def test_an_option_that_would_not_be_obeyed_is_refused(options, why):
    with pytest.raises(s.UsageError, match=why):
        s.solve(requiring(FLAT, encoding="cover"), **options)


@pytest.mark.parametrize("to", ["dimacs", "opb", "smtlib"])
def test_decode_never_calls_the_puzzle_unsolvable_or_unique(to, tmp_path):
    (path := tmp_path / "formula").write_text(s.export(requiring(FLAT, UPRIGHT), to))
    said = run("decode", path, "-", stdin="unsat").stdout
    assert "unsolvable under the added constraints" in said and "no solution that meets" in said
    assert "format_version 5" in path.read_text() and "exactly one model" not in path.read_text()
    assert puzzle_in(path) is None
    encoded = requiring(FLAT, LAST)
    result = s.decode(s.export(encoded, to, block=s.solve(encoded).solutions[0]), "unsat")
    assert (result.status, result.constrained, result.verified) == ("unique", True, False)


def test_an_answer_to_block_must_meet_the_constraints():
    (other, *_) = brute_force(FIVE_WAYS) - TWO_WAYS
    with pytest.raises(s.InputError, match="does not meet the constraints"):
        s.export(requiring(FLAT), block=sorted(other))


@pytest.mark.parametrize("encoding", ["area", "packing"])
def test_your_labels_reach_the_file_also_from_a_worker(encoding):
    encoded = s.encode(FIVE_WAYS, encoding=encoding)
    (mine,) = encoded.formula.new_variables(1, lambda place: "it is mine")
    encoded.formula.add_clause([mine])
    encoded.formula.rule(lambda about: "mine needs the flat one")
    encoded.formula.add_clause([-mine, encoded.variable(FLAT)])
    text = s.export(encoded, annotate=True)
    assert s.export(encoded, annotate=True, timeout=60) == text and "does not name" not in text
    assert f"c variable {mine} it is mine\n" in text
    assert text.count(": mine needs the flat one\n") == text.count(": a constraint that was added") == 1
