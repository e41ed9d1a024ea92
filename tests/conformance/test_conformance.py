"""Every valid encoding, cardinality method and backend against the brute force."""

from dataclasses import replace
from itertools import combinations, product
from operator import attrgetter

import pytest
from faulty import Faulty
from support import PLUGINS, as_sets, brute_force, exhaustive, quick_only, random_puzzle

import shikaku_sat as s
from shikaku_sat.backends.pysat.solvers import GLUCOSE
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.conformance.cases import cases, with_random_shapes
from shikaku_sat.encoders import cover
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formula.cardinality.methods import METHODS
from shikaku_sat.interfaces import (
    BooleanFormula,
    CardinalityMethod,
    Choices,
    Encoder,
    Encoding,
    IntegerFormula,
    Kind,
    Linear,
    check_conformance,
    find_candidates,
    find_encoder,
)
from shikaku_sat.solving.plan import MismatchError

NAME = attrgetter("name")


@pytest.mark.parametrize("backend", quick_only(BACKENDS.built_in, ("glucose4", "dfs"), NAME), ids=NAME)
def test_every_backend_conforms(backend):
    if missing := backend.missing():
        pytest.skip(missing)
    # Five encodings with each method that they can use, and two with integers. dfs takes just one combination.
    assert check_conformance(backend) >= len(cases()) * (1 if backend.name == "dfs" else 61)


def test_z3_conforms_on_every_encoding(monkeypatch):
    """With its own cardinality constraints. The exhaustive test above adds the methods that make clauses."""
    monkeypatch.setattr("shikaku_sat.conformance.check.METHODS", ["native"])
    assert check_conformance("z3") >= len(cases()) * len(ENCODERS.built_in)


@pytest.mark.parametrize("encoder", ENCODERS.built_in, ids=NAME)
@pytest.mark.exhaustive
def test_every_encoder_conforms_and_holds_on_many_more_puzzles(encoder):
    able = [b["name"] for b in s.list_backends()[1:] if encoder.name in b["encodings"] and b["available"]]
    if not able:
        pytest.skip(f"no backend for {encoder.name} is installed")
    assert check_conformance(encoder) >= 2 * len(cases())
    for seed in range(2000, 2100):
        if len(expected := brute_force(puzzle := random_puzzle(seed))) <= 20:
            result = s.solve(puzzle, backend=able[0], encoding=encoder, presolve=bool(seed % 2), max_solutions=0)
            assert result.complete and as_sets(result.solutions) == expected, s.convert(puzzle)


@pytest.mark.parametrize("method", quick_only(METHODS, ("commander",)))
def test_every_cardinality_method_conforms(method):
    assert check_conformance(method) >= 4 * len(cases())


@pytest.mark.parametrize("encoding", ["walls", "placement", "packing"])
@pytest.mark.parametrize(
    "options", [{"backend": "glucose"}, *exhaustive({"backend": "z3"}, {"logic": "QF_BV"})], ids=str
)
def test_counts_are_right_through_each_lowering(encoding, options):
    if encoding == "walls" and "logic" in options:
        with pytest.raises(s.UsageError, match="walls encoding has no integers"):
            s.solve(random_puzzle(0), encoding=encoding, **options)
        return
    for seed in range(3000, 3040):
        puzzle = with_random_shapes(random_puzzle(seed), seed) if seed % 3 == 0 else random_puzzle(seed)
        if len(expected := brute_force(puzzle)) <= 20:
            result = s.solve(puzzle, encoding=encoding, presolve=False, max_solutions=0, **options)
            assert result.complete and as_sets(result.solutions) == expected, s.convert(puzzle)


@pytest.mark.exhaustive
def test_auto_with_every_choice_of_formula():
    auto, taken = s.list_backends()[0], set()
    for encoding, method in product(auto["encodings"], [None, *METHODS]):
        try:
            for puzzle, expected in cases():
                assert as_sets(s.iter_solutions(puzzle, encoding=encoding, cardinality=method)) == expected
        except MismatchError:
            continue
        taken.add(encoding)
    assert taken == set(auto["encodings"])


@pytest.mark.exhaustive
def test_a_method_of_your_own():
    for name in "SUBSETS", "SEQUENCE":
        assert check_conformance(f"{PLUGINS}/my_plugins.py:{name}") > 4 * len(cases())


def with_coefficients_and_booleans(puzzle, candidates):
    """A Boolean for each candidate. No two overlap, and their areas add up to the board."""
    formula = IntegerFormula()
    choices = Choices([{each: formula.new_boolean() for each in own} for own in candidates])
    every = [pair for own in choices.variable_of for pair in own.items()]
    for own in choices.variable_of:
        formula.add_clause(own.values())
    for (one, first), (other, second) in combinations(every, 2):
        if not set(one.cells()).isdisjoint(other.cells()):
            formula.add_clause([-first, -second])
    areas = tuple((rectangle.area, variable) for rectangle, variable in every)
    formula.require(Linear(areas, "=", puzzle.rows * puzzle.cols - len(puzzle.holes)))
    return Encoding(formula, choices)


def with_a_huge_integer(puzzle, candidates):
    encoding = find_encoder("placement").encode(puzzle, candidates)
    encoding.formula.new_variable(0, 10**9)
    return encoding


@pytest.mark.parametrize("encode", [with_coefficients_and_booleans, with_a_huge_integer])
@pytest.mark.exhaustive
def test_an_integer_encoder_of_your_own(encode):
    assert check_conformance(Encoder("mine", Kind.INTEGER, encode, shapes=True)) >= 6 * len(cases())


def with_no_flat_rectangles(puzzle, candidates):
    formula, choices = find_encoder("cover").encode(puzzle, candidates)
    for variable in (own[each] for own in choices.variable_of for each in own if each.height < 2):
        formula.add_clause([-variable])
    return Encoding(formula, choices)


def test_a_plugin_wraps_a_built_in_encoder():
    puzzle = s.parse("2 . 2 .\n. 2 . 2")
    upright = replace(find_encoder("cover"), name="upright", kind=Kind.BOOLEAN, encode=with_no_flat_rectangles)
    (solution,) = s.iter_solutions(puzzle, backend="glucose", encoding=upright)
    assert {each.height for each in solution} == {2}
    assert with_no_flat_rectangles(puzzle, find_candidates(puzzle)).formula.variables == 10


@pytest.mark.parametrize("name", ["cover", "reach", "area", "regular", "walls"])
@pytest.mark.parametrize("wrong", [(0, 0, 1, 9000), (-1, 0, 2, 1), (0, 1, 1, 1), (0, 0, 0, 0)])
def test_a_built_in_encoder_refuses_what_is_no_candidate(name, wrong):
    with pytest.raises(ValueError, match="is no candidate"):
        find_encoder(name).encode(s.parse("2 ."), [[s.Rectangle(*wrong)]])


def forgets_the_last_of_many(formula, literals, bound):
    for one, other in combinations(literals[:16], 2):
        formula.add_clause([-one, -other])


def forbids_the_first(formula, literals, bound):
    formula.add_clause([-literals[0]])
    forgets_the_last_of_many(formula, literals, bound)


def invents_a_variable(formula, literals, bound):
    formula.add_clause([formula.variables + 1])


def loses_solutions(puzzle, candidates):
    return cover.encode(puzzle, [[each for each in own if each.height < 3] for own in candidates])


def leaves_gaps(puzzle, candidates):
    whole, choices = cover.encode(puzzle, candidates)
    formula = BooleanFormula(whole.variables)
    for bound, literals in whole.exactly[:-1]:
        formula.add_cardinality(literals, "=", bound)
    return Encoding(formula, choices)


class Boastful(type(GLUCOSE)):
    def refute(self, formula):
        return ["0"]


@pytest.mark.parametrize(
    ("plugin", "why"),
    [
        (Encoder("lossy", Kind.BOOLEAN, loses_solutions), "found . of the . solutions"),
        (Encoder("gappy", Kind.BOOLEAN, leaves_gaps), "breaks the rules"),
        (
            CardinalityMethod("short", forgets_the_last_of_many),
            r"<= 1 of the literals \[(-?\d+, ){16}-?\d+\]: it allows",
        ),
        (CardinalityMethod("strict", forbids_the_first), "it forbids just"),
        (CardinalityMethod("inventive", invents_a_variable), "there is no variable 5"),
        (Faulty("says_unsat"), "found 0 of the 1"),
        (Faulty("says_too_little"), "gave 0 values for"),
        (f"{PLUGINS}/my_plugins.py:BUGGY", "on buggy .*ZeroDivisionError.*, on\n"),
        (Faulty("repeats"), "already excluded"),
        pytest.param(Boastful("glucose4", proofs=True), "proof that does not verify", marks=pytest.mark.exhaustive),
    ],
)
def test_the_check_can_fail(plugin, why):
    with pytest.raises(AssertionError, match=why):
        check_conformance(plugin)


@pytest.mark.parametrize(
    ("name", "size", "why"),
    [
        ("LONG", "1x7", "found 0 of the 1"),
        ("THIN", "17x2", "found . of the ."),
        *(
            pytest.param(*each, marks=pytest.mark.exhaustive)
            for each in [
                ("LARGE", "8x8", "found 0 of the 1"),
                ("FAR", "2x70", "found 0 of the 1"),
                ("FORGETFUL", r"\d+x\d+", "breaks the rules"),
                ("OVERLAPPING", r"\d+x\d+", "breaks the rules"),
            ]
        ),
    ],
)
def test_a_mistake_that_tiny_boards_hide_is_named_with_the_smallest_board(name, size, why):
    with pytest.raises(AssertionError, match=f"smallest board that fails is {size}: .*{why}"):
        check_conformance(f"{PLUGINS}/wrong_plugins.py:{name}")
