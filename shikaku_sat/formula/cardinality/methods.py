"""The cardinality methods: the ways to say with clauses that at most, at least or exactly k literals are true."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import ceil, isqrt, sqrt
from typing import NamedTuple

from shikaku_sat.errors import UsageError
from shikaku_sat.formula.boolean import BooleanFormula
from shikaku_sat.formula.terms import MAX_FORMULA_SIZE, Cardinality, Clause, Relation
from shikaku_sat.runtime.interrupts import reraise_interrupt
from shikaku_sat.runtime.plugins import Registry

NATIVE = "native"
ADAPTIVE = "adaptive"

# Given a constraint and the last variable in use, it gives clauses and the last variable that is in use after them.
Encode = Callable[[Cardinality, int], tuple[Sequence[Clause], int]]

# For this many literals, none of the methods needs fewer clauses than the pairs do.
_PAIRWISE_UP_TO = 4
# Groups of three give the commander method its fewest clauses.
_COMMANDER_GROUP = 3
# With groups of two, the bimander method saves one bit and adds only one clause for each group.
_BIMANDER_GROUP = 2


@dataclass(frozen=True)
class CardinalityMethod:
    """Your own way to say with clauses that at most k literals are true. The other two relations follow from it."""

    name: str
    # It is given a formula, the literals and k, and it adds variables and clauses to that formula.
    at_most: Callable[[BooleanFormula, list[int], int], object]
    # Whether k may be above 1.
    counts_beyond_one: bool = False


class Method(NamedTuple):
    """A method as the formula layer uses it. It must pickle, because it is sent to worker processes."""

    name: str
    encode: Encode
    # About how many terms it takes to say that at most k of n literals are true. It is called with n and k.
    terms_for_at_most: Callable[[int, int], float]
    # Whether it can count past one.
    counts_beyond_one: bool = True
    # "At most one" of up to this many literals is said pair by pair, without `encode`.
    pairwise_up_to: int = 0
    # Whether its auxiliaries for "exactly k" follow from the literals, so that they add no models.
    keeps_model_count: bool = True
    plugin: CardinalityMethod | None = None

    def terms(self, size: int, relation: Relation, bound: int) -> int:
        """About how many terms one constraint on `size` literals becomes."""
        if self.name == NATIVE or not 0 < bound < size:
            return size
        total = 0.0
        if relation != ">=":
            is_pairwise = bound == 1 and size <= self.pairwise_up_to
            total += _pairwise(size, bound) if is_pairwise else self.terms_for_at_most(size, bound)
        if relation != "<=":
            total += size if bound == 1 else self.terms_for_at_most(size, size - bound)
        return round(total)


def _by_pysat(name: str, constraint: Cardinality, last_variable: int) -> tuple[Sequence[Clause], int]:
    from pysat.card import CardEnc, EncType, UnsupportedBound

    literals, relation, bound = constraint
    encode = {"<=": CardEnc.atmost, "=": CardEnc.equals, ">=": CardEnc.atleast}[relation]
    try:
        cnf = encode(list(literals), bound, top_id=last_variable, encoding=getattr(EncType, name))
    except UnsupportedBound:
        raise _cannot_count(name, bound) from None
    except Exception as error:
        reraise_interrupt(error)
    # Where it makes no auxiliary, python-sat's `nv` can be below `top_id`.
    return cnf.clauses, max(last_variable, cnf.nv)


def _by_at_most(method: CardinalityMethod, constraint: Cardinality, last_variable: int) -> tuple[Sequence[Clause], int]:
    literals, relation, bound = constraint
    # At least k literals are true just when at most all but k are false.
    limits = [(list(literals), bound)] if relation != ">=" else []
    if relation != "<=":
        limits.append(([-literal for literal in literals], len(literals) - bound))
    formula = BooleanFormula(last_variable)
    for own_literals, most in limits:
        if most > 1 and not method.counts_beyond_one:
            raise _cannot_count(method.name, bound)
        method.at_most(formula, own_literals, most)
    if formula.exactly or formula.inequalities:
        raise UsageError(f"the {method.name} method added a cardinality constraint; it may add only clauses")
    return formula.clauses, formula.variables


def _cannot_count(name: str, bound: int) -> UsageError:
    advice = "choose another, such as adaptive (an Encoder that needs this should have counts_beyond_one=True)"
    return UsageError(f"the {name} method cannot count to {bound}; {advice}")


# These three say that at most one literal is true. Each has the form of a plugin's method, so `bound` is 1.


def commander(formula: BooleanFormula, literals: Sequence[int], bound: int) -> None:
    """Klieber and Kwon: a group's commander says that one of the group is true. At most one commander is."""
    while len(literals) > _PAIRWISE_UP_TO:
        groups = _groups(literals, _COMMANDER_GROUP)
        commanders = formula.new_variables(len(groups))
        for group, its_commander in zip(groups, commanders, strict=True):
            _forbid_pairs(formula, group)
            formula.add_clause([-its_commander, *group])
            for literal in group:
                formula.add_clause([-literal, its_commander])
        literals = commanders
    _forbid_pairs(formula, literals)


def product(formula: BooleanFormula, literals: Sequence[int], bound: int) -> None:
    """Chen: the literals stand in a grid, and each implies its row and its column. At most one of each is true."""
    if len(literals) <= _PAIRWISE_UP_TO:
        _forbid_pairs(formula, literals)
        return
    cols = formula.new_variables(isqrt(len(literals) - 1) + 1)
    rows = formula.new_variables(ceil(len(literals) / len(cols)))
    for place, literal in enumerate(literals):
        row, col = divmod(place, len(cols))
        formula.add_clause([-literal, rows[row]])
        formula.add_clause([-literal, cols[col]])
    product(formula, rows, 1)
    product(formula, cols, 1)


def bimander(formula: BooleanFormula, literals: Sequence[int], bound: int) -> None:
    """Nguyen and Mai: at most one literal of a group is true, and it makes some bits spell its group's number."""
    groups = _groups(literals, _BIMANDER_GROUP)
    bits = formula.new_variables((len(groups) - 1).bit_length())
    for number, group in enumerate(groups):
        _forbid_pairs(formula, group)
        for literal in group:
            for place, bit in enumerate(bits):
                formula.add_clause([-literal, bit if number >> place & 1 else -bit])


def _forbid_pairs(formula: BooleanFormula, literals: Sequence[int]) -> None:
    for one, other in combinations(literals, 2):
        formula.add_clause([-one, -other])


def _groups(literals: Sequence[int], size: int) -> list[Sequence[int]]:
    return [literals[start : start + size] for start in range(0, len(literals), size)]


# The factors in these estimates were fitted to the methods' clauses. A test holds them to those.


def _linear(factor: float, n: int, k: int) -> float:
    return factor * n


def _bitwise(n: int, k: int) -> float:
    return 2 * n * (n - 1).bit_length()


def _pairwise(n: int, k: int) -> float:
    return n * (n - 1)


def _sequential_counter(n: int, k: int) -> float:
    return 5 * k * (n - k) + n


def _sorting_network(n: int, k: int) -> float:
    depth = (n - 1).bit_length()
    return 1.7 * (1 << depth) * depth**2


def _cardinality_network(n: int, k: int) -> float:
    return min(_sorting_network(n, k), n * (12 + 2.5 * k.bit_length() ** 2))


def _totalizer(n: int, k: int) -> float:
    return 1.5 * n * n + 2 * n * n.bit_length()


def _modulo_totalizer(n: int, k: int) -> float:
    return 5.5 * n * sqrt(n)


def _bounded_modulo_totalizer(n: int, k: int) -> float:
    return n * (5 + 5.5 * sqrt(k))


def _from_at_most(method: CardinalityMethod, terms: Callable[[int, int], float]) -> Method:
    return Method(method.name, partial(_by_at_most, method), terms, method.counts_beyond_one)


def _from_pysat(name: str, terms: Callable[[int, int], float], counts_beyond_one: bool = True) -> Method:
    return Method(name, partial(_by_pysat, name), terms, counts_beyond_one)


_SEQUENTIAL_COUNTER = _from_pysat("seqcounter", _sequential_counter)
# Up to 12 literals, pairs take at most twice the terms of a counter, and need no auxiliaries.
_ADAPTIVE = _SEQUENTIAL_COUNTER._replace(name=ADAPTIVE, pairwise_up_to=12)

METHODS = {
    method.name: method
    for method in (
        # Constraints stay whole. Any that the solver cannot take are said as `adaptive` says them.
        _ADAPTIVE._replace(name=NATIVE),
        _ADAPTIVE,
        _from_pysat("pairwise", _pairwise, counts_beyond_one=False)._replace(pairwise_up_to=MAX_FORMULA_SIZE),
        _from_pysat("bitwise", _bitwise, counts_beyond_one=False),
        _from_pysat("ladder", partial(_linear, 9), counts_beyond_one=False),
        _SEQUENTIAL_COUNTER,
        _from_pysat("sortnetwrk", _sorting_network)._replace(keeps_model_count=False),
        _from_pysat("cardnetwrk", _cardinality_network)._replace(keeps_model_count=False),
        _from_pysat("totalizer", _totalizer)._replace(keeps_model_count=False),
        _from_pysat("mtotalizer", _modulo_totalizer),
        _from_pysat("kmtotalizer", _bounded_modulo_totalizer),
        _from_at_most(CardinalityMethod("commander", commander), partial(_linear, 8)),
        _from_at_most(CardinalityMethod("product", product), partial(_linear, 6)),
        _from_at_most(CardinalityMethod("bimander", bimander), _bitwise),
    )
}
KNOWN_METHODS: Registry[Method | CardinalityMethod] = Registry(
    "cardinality method", "shikaku_sat.cardinality", CardinalityMethod, METHODS.values, lambda each: [each.name]
)


def as_method(method: Method | CardinalityMethod) -> Method:
    """A plugin's size is taken to be the least that any method needs, and nothing is promised of its models."""
    if isinstance(method, Method):
        return method
    return _from_at_most(method, partial(_linear, 2))._replace(keeps_model_count=False, plugin=method)


def able_to_count(method: Method) -> Method:
    """The same, except that it leaves to a sequential counter whatever it cannot say."""

    def encode(constraint: Cardinality, last_variable: int) -> tuple[Sequence[Clause], int]:
        return (method if constraint.bound == 1 else _SEQUENTIAL_COUNTER).encode(constraint, last_variable)

    return method if method.counts_beyond_one else method._replace(encode=encode)


def unary_counter(literals: Sequence[int], most: int, last_variable: int) -> tuple[list[Clause], list[int]]:
    """Clauses, and for each k below `most` a new variable that they make true if more than k of the literals are."""
    from pysat.card import ITotalizer

    with ITotalizer(list(literals), ubound=most, top_id=last_variable) as counter:
        return list(counter.cnf.clauses), list(counter.rhs)
