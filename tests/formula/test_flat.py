"""The store of clauses, against a plain statement of what it should keep. Each build has its own store."""

from random import Random

import pytest

from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.flat import Cardinalities
from shikaku_sat.formula.terms import FALSE, TRUE
from shikaku_sat.interfaces import BooleanFormula


def new_store():
    return flat_parts(BooleanFormula()).clauses


def rows_of(store):
    return [list(row) for row in store.each_row()]


@pytest.mark.parametrize(("variables", "attempts"), [(3, 300), (40, 12_000)])
def test_constants_are_folded_and_nothing_is_kept_twice(variables, attempts):
    rng, store, expected = Random(variables), new_store(), {}
    literals = [TRUE, FALSE, *range(1, variables + 1), *range(-variables, 0)]
    for _ in range(attempts):
        clause = rng.choices(literals, k=rng.randint(1, 3))
        [store.add_one, store.add_two, store.add_three][len(clause) - 1](*clause)
        if TRUE not in clause and not any(-literal in clause for literal in clause):
            expected.setdefault(frozenset(clause) - {FALSE})
    assert [frozenset(row) for row in rows_of(store)] == list(expected)
    assert (store.count, store.terms) == (len(expected), sum(map(len, expected)))


def test_a_long_clause_is_a_repeat_in_any_order():
    store = new_store()
    for clause in ([1, 2, 3, 4], [4, 2, 2, 1, 3], [1, 2, 3, -4], [], [], [1, 4], [2, 3], [4, 1]):
        store.add(clause)
    store.add_verbatim([1, 1, 4])
    assert rows_of(store) == [[1, 2, 3, 4], [1, 2, 3, -4], [], [1, 4], [2, 3], [1, 1, 4]]
    assert list(store.batches(1, 4)) == [([1, 2, 3, -4, 1, 4], [4, 0, 2])]


def test_cardinality_constraints_that_differ_in_any_part_are_all_kept():
    store = Cardinalities()
    constraints = [([1, 2, 3], relation, bound) for relation in ("<=", "=", ">=") for bound in (1, 2)]
    for constraint in constraints:
        store.add(*constraint)
    assert list(store.constraints()) == constraints


@pytest.mark.parametrize(
    ("literal", "error"), [(0, ValueError), (2**31, ValueError), ("1", TypeError), (2.0, TypeError)]
)
def test_only_literals_get_into_a_formula(literal, error):
    with pytest.raises(error):
        BooleanFormula(2).add_clause([1, literal])
    with pytest.raises(error):
        BooleanFormula(2).add_cardinality([1, literal], "<=", 1)


def test_the_lists_hold_what_was_added_before_and_after_they_were_asked_for():
    formula = BooleanFormula(3)
    for _ in range(2):
        formula.add_clause([1, -2])
        formula.add_cardinality([1, 2, 3], "=", 2)
        formula.add_cardinality([1, 3], "<=", 1)
        lists = formula.clauses, formula.exactly, formula.inequalities
    assert lists == ([(1, -2)] * 2, [(2, [1, 2, 3])] * 2, [([1, 3], "<=", 1)] * 2)
