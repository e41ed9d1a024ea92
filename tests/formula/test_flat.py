"""The store of clauses, against a plain statement of what it should keep."""

from random import Random

import pytest

from shikaku_sat.formula.boolean import flat_parts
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
    store.add([*range(5, 25), FALSE, 5])
    store.add([*range(5, 30), TRUE])
    assert rows_of(store) == [[1, 2, 3, 4], [1, 2, 3, -4], [], [1, 4], [2, 3], list(range(5, 25))]
    assert list(store.batches(1, 4)) == [([1, 2, 3, -4, 1, 4], [4, 0, 2])]


def test_cardinality_constraints_that_differ_in_any_part_are_all_kept():
    formula = BooleanFormula(3)
    constraints = [([1, 2, 3], relation, bound) for relation in ("<=", "=", ">=") for bound in (1, 2)]
    for constraint in constraints:
        formula.add_cardinality(*constraint)
    assert list(flat_parts(formula).cardinalities.constraints()) == constraints
