"""Random integer formulas, with coefficients and Booleans, against trying every assignment."""

import re
from itertools import product
from random import Random

import pytest
from pysat.solvers import Solver

from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.backends.z3 import Z3
from shikaku_sat.errors import CutShortError
from shikaku_sat.formula import terms as formula_terms
from shikaku_sat.formula.files import smtlib, smtlib_reading
from shikaku_sat.formula.files.options import FileOptions
from shikaku_sat.formula.labels import Label
from shikaku_sat.formula.lowerings import no_overlap, order
from shikaku_sat.interfaces import IntegerFormula, Linear

HOLDS = {"<=": int.__le__, "=": int.__eq__, ">=": int.__ge__}


def random_formula(seed):
    rng, formula = Random(seed), IntegerFormula()
    for _ in range(rng.randint(1, 4)):
        low = rng.choice([-9, -4, -1, 0, 0, 2, 6, 14])
        formula.new_variable(low, low + rng.randint(0, 3))
    booleans = [formula.new_boolean() for _ in range(rng.randint(0, 2))]
    # Each comparison is close to equality at one point, or else nearly all would be plainly true or false.
    point = [rng.randint(*bounds) for bounds in formula.bounds]

    def comparison():
        variables = rng.choices(range(1, formula.variables + 1), k=rng.randint(0, 6))
        terms = tuple(rng.choice([each, -each, (rng.randint(-7, 7), each), (3, -each)]) for each in variables)
        return Linear(terms, rng.choice(list(HOLDS)), total(terms, point) + rng.randint(-1, 1))

    for _ in range(rng.randint(1, 2)):
        formula.add_choice([[comparison() for _ in range(rng.randint(1, 2))] for _ in range(rng.randint(1, 3))])
    formula.add_clause([comparison(), *(rng.choice([1, -1]) * each for each in booleans)])
    return formula


def total(terms, values):
    pairs = (term if isinstance(term, tuple) else (1, term) for term in terms)
    return sum(factor * values[abs(variable) - 1] * (1 if variable > 0 else -1) for factor, variable in pairs)


def assignments(formula):
    return product(*(range(low, high + 1) for low, high in formula.bounds))


def models(formula):
    def holds(linear, values):
        return HOLDS[linear.relation](total(linear.terms, values), linear.bound)

    return {
        values
        for values in assignments(formula)
        if all(any(all(holds(each, values) for each in both) for both in choice) for choice in formula.choices)
    }


def by_order(formula):
    encoding = order.OrderEncoding()
    encoding.extend(formula, lambda variable: Label(f"x{variable}"))
    return encoding.result, list(encoding.ladders.values())


def models_by_order(formula):
    clauses, ladders = by_order(formula)
    found = []
    with Solver(name="glucose4", bootstrap_with=clauses.clauses) as solver:
        while solver.solve():
            model = solver.get_model() + [0] * clauses.variables
            found.append(tuple(ladder.value_in(model) for ladder in ladders))
            spelling = [
                pair for ladder, value in zip(ladders, found[-1], strict=True) for pair in ladder.spelling(value)
            ]
            solver.add_clause([-variable if value else variable for variable, value in spelling])
    assert len(found) == len(set(found))
    return set(found)


def test_the_order_encoding():
    expected = [models(random_formula(seed)) for seed in range(300)]
    assert [models_by_order(random_formula(seed)) for seed in range(300)] == expected
    assert 50 < sum(map(bool, expected)) < 290


@pytest.mark.parametrize("backend", [Z3(), Z3(logic="QF_BV"), BACKENDS.find("cpsat")], ids=lambda each: each.name)
def test_solvers_that_take_integers(backend):
    if backend.missing():
        pytest.skip(backend.missing())
    for formula in map(random_formula, range(60)):
        if len(expected := models(formula)) > 12:
            continue
        found = set()
        with backend.start(formula) as session:
            while (model := session.solve()) is not None:
                found.add(tuple(model))
                session.exclude(list(enumerate(model, 1)))
        assert found == expected


@pytest.mark.parametrize("logic", smtlib.LOGICS)
def test_a_model_is_checked_against_the_text(logic):
    for formula in map(random_formula, range(15)):
        lines = "".join(smtlib.write(formula, FileOptions(logic=logic))).splitlines()
        passing = (
            each for each in assignments(formula) if not smtlib_reading.mismatch(lines, dict(enumerate(each, 1)))
        )
        assert set(passing) == models(formula)


def test_vectors_are_as_narrow_as_their_bounds_and_no_sum_wraps():
    formula = IntegerFormula([(0, 7), (-8, 7), (0, 8)])
    formula.require(Linear((1, 2, (100, 3)), ">=", 814))
    text = "".join(smtlib.write(formula, FileOptions(logic="QF_BV")))
    assert re.findall(r"BitVec (\d+)", text) == ["4", "4", "5"]
    with Z3(logic="QF_BV").start(formula) as session:
        assert session.solve() == [7, 7, 8]


def test_boxes_become_choices_only_where_they_can_meet():
    formula = IntegerFormula()
    for bounds in [(0, 1), (0, 1), (1, 2), (1, 1)], [(0, 2), (0, 1), (1, 1), (1, 2)], [(9, 9), (0, 0), (1, 1), (1, 1)]:
        formula.add_box(*(formula.new_variable(*each) for each in bounds))

    def cells(top, left, height, width):
        return set(product(range(top, top + height), range(left, left + width)))

    lowered = no_overlap.lower(formula, lambda *boxes: ("apart", boxes))
    assert (len(lowered.choices), lowered.boxes, formula.choices) == (1, [], [])
    assert models(lowered) == {each for each in assignments(formula) if not cells(*each[:4]) & cells(*each[4:8])}


def test_a_boolean_keeps_its_number():
    formula = IntegerFormula([(3, 9)])
    boolean = formula.new_boolean()
    formula.add_clause([-boolean])
    assert (-boolean,) in by_order(formula)[0].clauses


def test_a_long_sum_takes_polynomially_many_clauses():
    formula = IntegerFormula([(0, 1)] * 60)
    formula.require(Linear(tuple(range(1, 61)), "=", 30))
    assert by_order(formula)[0].size()["constraints"] < 2 * 60**2


def requiring(bounds, comparison):
    formula = IntegerFormula(bounds)
    formula.require(comparison)
    return formula


def test_bounds_that_hold_no_value():
    assert models_by_order(requiring([(0, 3), (2, 1)], Linear((1, 2), "<=", 9))) == set()


@pytest.mark.parametrize(
    "formula",
    [
        IntegerFormula([(0, 10**12)]),
        requiring([(0, 5000)] * 3, Linear((1, 2, -3), "=", 0)),
        requiring([(0, 1)] * 64, Linear(tuple((3**each, each) for each in range(1, 65)), "<=", 3**63)),
    ],
    ids=["wide", "a product", "a sum with many values"],
)
def test_too_large_a_formula_is_refused_before_it_has_any_clause(formula, monkeypatch):
    monkeypatch.setattr(formula_terms, "MAX_FORMULA_SIZE", 1_000_000)
    monkeypatch.setattr(order, "_add_ladder", lambda *_: pytest.fail("clauses were about to be made"))
    with pytest.raises(CutShortError, match="over the limit"):
        by_order(formula)
