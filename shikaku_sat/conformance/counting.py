"""Holding a cardinality method to plain counting."""

from collections.abc import Iterator
from itertools import product
from random import Random

from shikaku_sat.backends.pysat import GLUCOSE
from shikaku_sat.formula.cardinality import lowered
from shikaku_sat.formula.methods import Method
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.formula.terms import RELATIONS, Cardinality
from shikaku_sat.runtime.plugins import one_line

# Every assignment is tried up to this size.
_EXHAUSTIVE_UP_TO = 7
# Methods work in groups, grids and bits, so they tend to go wrong just beside a square or a power of 2.
_LARGER_SIZES = (*range(8, 19), 24, 25, 26, 31, 32, 33, 50, 65)
_RANDOM_ASSIGNMENTS = 40


def check_counting(method: Method) -> int:
    """Raises AssertionError with the smallest constraint that goes wrong. Otherwise gives the number tried."""
    rng = Random(0)
    constraints = list(_constraints(method, rng))
    for constraint in constraints:
        try:
            fault = _fault(method, constraint, rng)
        except Exception as error:
            fault = f"it fails with {one_line(error)}"
        if fault:
            literals, relation, bound = constraint
            raise AssertionError(f"{method.name}, asked for {relation} {bound} of the literals {literals}: {fault}")
    return len(constraints)


def _constraints(method: Method, rng: Random) -> Iterator[Cardinality]:
    for size in (*range(2, _EXHAUSTIVE_UP_TO + 1), *_LARGER_SIZES):
        # Real literals are scattered, in no order, and of both signs.
        literals = [rng.choice([1, -1]) * variable for variable in rng.sample(range(1, 2 * size + 1), size)]
        bounds = range(1, size) if size <= _EXHAUSTIVE_UP_TO else (1, 2, size // 2, size - 1)
        for bound, relation in product(bounds if method.counts_beyond_one else [1], RELATIONS):
            yield Cardinality(literals, relation, bound)


def _fault(method: Method, constraint: Cardinality, rng: Random) -> str | None:
    literals, relation, bound = constraint
    formula = BooleanFormula(2 * len(literals))
    formula.add_cardinality(*constraint)
    others = sorted(set(range(1, formula.variables + 1)).difference(map(abs, literals)))
    with GLUCOSE.start(lowered(formula, method)) as session:
        for true in _assignments(constraint, rng):
            is_right = {"<=": len(true) <= bound, "=": len(true) == bound, ">=": len(true) >= bound}[relation]
            assumptions = [literal if literal in true else -literal for literal in literals]
            # The formula's other variables must stay free.
            assumptions += [rng.choice([1, -1]) * variable for variable in others]
            if (session.attempt(assumptions).model is not None) != is_right:
                return f"it {'forbids' if is_right else 'allows'} just {sorted(true)} to be true"
    return None


def _assignments(constraint: Cardinality, rng: Random) -> Iterator[set[int]]:
    """Each is the set of the literals that are true."""
    literals, _, bound = constraint
    if len(literals) <= _EXHAUSTIVE_UP_TO:
        for values in product([False, True], repeat=len(literals)):
            yield {literal for literal, value in zip(literals, values, strict=True) if value}
    elif bound == 1:
        yield set()
        yield from ({one, other} for place, one in enumerate(literals) for other in literals[place:])
    else:
        for count, _ in product((bound - 1, bound, bound + 1), range(_RANDOM_ASSIGNMENTS)):
            yield set(rng.sample(literals, count))
