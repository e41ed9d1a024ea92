"""The one way into a formula, and the views of what it holds."""

import copy
import pickle

import numpy as np
import pytest
from pysat.formula import CNF

import shikaku_sat as s
from shikaku_sat.formula import terms as formula_terms
from shikaku_sat.interfaces import FALSE, TRUE, BooleanFormula, IntegerFormula, Linear


def with_two_booleans(kind):
    formula = kind()
    formula.new_variables(2)
    return formula


@pytest.mark.parametrize("kind", [BooleanFormula, IntegerFormula])
@pytest.mark.parametrize(
    ("literal", "why"),
    [
        (0, "numbered from 1"),
        (3, "no variable 3"),
        (-3, "no variable 3"),
        (2**32 + 1, "no variable"),
        (-(2**63), "no variable"),
        (10**30, "no variable"),
        *((each, "whole numbers") for each in ("1", 2.0, True, None, [1])),
    ],
)
def test_a_wrong_literal_is_refused_and_leaves_nothing_behind(kind, literal, why):
    formula, untouched = with_two_booleans(kind), with_two_booleans(kind)
    with pytest.raises(s.UsageError, match=why):
        formula.add_clause([1, literal])
    with pytest.raises(s.UsageError, match=why):
        formula.add_cardinality([1, literal], "<=", 1)
    for each in formula, untouched:
        each.add_clause(np.array([-2]))
        each.add_cardinality([2], ">=", np.int8(0))
    assert pickle.dumps(formula) == pickle.dumps(untouched)


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (lambda formula: formula.add_cardinality([1], "<", 1), "a relation is"),
        (lambda formula: formula.add_cardinality([1], "=", 0.5), "whole numbers"),
        (lambda formula: formula.add_cardinality([1, TRUE], "=", 1), "only in a clause"),
        (lambda formula: formula.new_variables(-1), "cannot make -1"),
        (lambda formula: formula.new_variables(10**12), "over the limit"),
    ],
)
@pytest.mark.parametrize("kind", [BooleanFormula, IntegerFormula])
def test_other_mistakes(kind, call, why):
    with pytest.raises(s.ShikakuError, match=why):
        call(formula := with_two_booleans(kind))
    assert formula.size() == {"variables": 2, "constraints": 0}


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (lambda formula: formula.add_clause([1]), "is an integer"),
        (lambda formula: formula.require(Linear((2,), "=", 0)), "no variable 2"),
        (lambda formula: formula.require(Linear(((1.5, 1),), "=", 0)), "whole numbers"),
        (lambda formula: formula.add_choice([Linear((1,), "=", 0)]), "expected a comparison"),
        (lambda formula: formula.add_box(1, 1, 1, 2), "no variable 2"),
    ],
)
def test_mistakes_with_integers(call, why):
    with pytest.raises(s.UsageError, match=why):
        call(formula := IntegerFormula([(2, 5)]))
    assert formula.size()["constraints"] == 0


def test_comparisons_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(formula_terms, "MAX_FORMULA_SIZE", 10)
    formula = IntegerFormula([(0, 9)] * 6)
    formula.require(Linear((1, 2, 3, 4, 5, 6), "<=", 9))
    with pytest.raises(s.CutShortError, match="over the limit"):
        formula.require(Linear((1, 2, 3, 4, 5), ">=", 1))


@pytest.mark.parametrize("kind", [BooleanFormula, IntegerFormula])
def test_constants_in_a_clause(kind):
    formula, expected = with_two_booleans(kind), with_two_booleans(kind)
    formula.add_clause([1, TRUE])
    formula.add_clause([-TRUE, -2, FALSE])
    expected.add_clause([-2])
    assert pickle.dumps(formula) == pickle.dumps(expected)


def test_literals_may_come_from_a_generator_that_adds_to_the_formula():
    formula = BooleanFormula(1)

    def implied_by_the_first():
        (variable,) = formula.new_variables(1)
        formula.add_clause([-1, variable])
        return variable

    formula.add_clause(implied_by_the_first() for _ in range(2))
    assert formula.clauses == [(-1, 2), (-1, 3), (2, 3)]


def test_the_views_show_the_formula_as_it_is_now():
    formula = BooleanFormula(3)
    views = formula.clauses, formula.exactly, formula.inequalities
    for bound in 1, 2, 1:
        formula.add_clause([bound, -3])
        formula.add_cardinality([1, 3], "<=", bound)
        formula.add_cardinality([1, 2, 3], "=", bound)
        assert len(formula.exactly) == len(formula.clauses)
    assert views == ([(1, -3), (2, -3)], [(1, (1, 2, 3)), (2, (1, 2, 3))], [((1, 3), "<=", 1), ((1, 3), "<=", 2)])
    assert (formula.clauses[-1], formula.clauses[:1]) == ((2, -3), [(1, -3)])
    with pytest.raises(IndexError):
        formula.clauses[2]


@pytest.mark.parametrize(
    "change",
    [
        "{}.append(item)",
        "{}.extend([item])",
        "{}.insert(0, item)",
        "{} += [item]",
        "{} = [item]",
        "{}[0] = item",
        "del {}[:]",
        "{}.clear()",
        "{}.pop()",
    ],
)
@pytest.mark.parametrize(
    ("kind", "name", "method"),
    [
        (BooleanFormula, "clauses", "add_clause"),
        (BooleanFormula, "exactly", "add_cardinality"),
        (BooleanFormula, "inequalities", "add_cardinality"),
        (IntegerFormula, "choices", "add_choice"),
        (IntegerFormula, "bounds", "new_variable"),
        (IntegerFormula, "boxes", "add_box"),
    ],
)
def test_a_change_to_a_view_names_the_method_to_call(kind, name, method, change):
    with pytest.raises(s.UsageError, match=f"`{name}` can only be read.*`{method}`"):
        exec(change.format(f"formula.{name}"), {"formula": kind(), "item": (1,)})


@pytest.mark.parametrize("kind", [BooleanFormula, IntegerFormula])
def test_what_would_do_nothing_is_an_error(kind):
    with pytest.raises(AttributeError):
        kind().disjoint_boxes = []
    with pytest.raises(AttributeError):
        kind.__new__(kind).add_clause([])


def test_a_copy_of_a_view_is_a_list_of_your_own():
    formula = BooleanFormula(2, [(1, 2)])
    cnf, nothing = CNF(from_clauses=formula.clauses), []
    for own in (
        cnf.clauses,
        copy.copy(formula.clauses),
        formula.clauses.copy(),
        formula.clauses + nothing,
        nothing + formula.clauses,
    ):
        own.append((-1,))
        assert own == [(1, 2), (-1,)] != formula.clauses
