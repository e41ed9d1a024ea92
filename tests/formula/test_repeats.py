import random

import pytest

from shikaku_sat.formula.repeats import distinct_by_dict, distinct_by_table


@pytest.mark.parametrize("distinct", [distinct_by_dict, distinct_by_table])
def test_both_builds_keep_the_first_of_each_clause(distinct):
    """A formula that one build exported must verify on the other."""
    assert distinct([]) == []
    assert distinct([(2, 1), (), [1, 2], (1, -2), (), (1, 1, 2)]) == [(2, 1), (), (1, -2), (1, 1, 2)]
    rng = random.Random(0)
    clauses = [tuple(rng.choices([-4, -3, -2, -1, 1, 2, 3, 4], k=rng.randrange(5))) for _ in range(1000)]
    literals = list(map(sorted, clauses))
    assert distinct(clauses) == [clause for at, clause in enumerate(clauses) if literals.index(literals[at]) == at]
