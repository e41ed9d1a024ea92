"""Cardinality constraints as clauses."""

from collections.abc import Sequence

from shikaku_sat.formula.interrupts import reraise_interrupt
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import MAX_FORMULA_SIZE, BooleanFormula, Clause, check_formula_size
from shikaku_sat.formula.repeats import Count, distinct_clauses, distinct_counts

NATIVE = "native"
ADAPTIVE = "adaptive"
ONLY_EXACTLY_ONE = ("pairwise", "bitwise", "ladder")
_COUNTERS = ("seqcounter", "sortnetwrk", "cardnetwrk", "totalizer", "mtotalizer", "kmtotalizer")
METHODS = (NATIVE, ADAPTIVE, *ONLY_EXACTLY_ONE, *_COUNTERS)

# `adaptive` is pairwise up to this many literals, and the sequential counter beyond.
_PAIRWISE_UP_TO = 12


def lowered(
    formula: BooleanFormula, method: str, keep_repeats: bool = False, legend: Legend | None = None
) -> BooleanFormula:
    """An equivalent formula with no constraint twice, and with only clauses unless the method is `native`.

    Auxiliary variables come after the formula's own and need not be determined by them.
    """
    result = BooleanFormula(formula.variables, list(formula.clauses))
    counts = formula.exactly if keep_repeats else distinct_counts(formula.exactly)
    pairwise_up_to = {"pairwise": MAX_FORMULA_SIZE, ADAPTIVE: _PAIRWISE_UP_TO}.get(method, 0)
    check_formula_size(_estimated_size(counts, method))
    for count in counts:
        _lower(result, count, method, pairwise_up_to)
        if legend is not None:
            _describe(legend, result, legend.rule_of(count))
    if not keep_repeats:
        result.clauses = distinct_clauses(result.clauses)
    return result


def _lower(result: BooleanFormula, count: Count, method: str, pairwise_up_to: int) -> None:
    k, literals = count
    clauses, size = result.clauses, len(literals)
    # The corner cases are settled here, because solvers and CardEnc each mishandle some.
    if not 0 <= k <= size:
        clauses.append(())
    elif k in (0, size):
        for literal in literals:
            clauses.append((literal if k else -literal,))
    elif method == NATIVE:
        result.exactly.append(count)
    elif k == 1 and size <= pairwise_up_to:
        _add_pairwise(clauses, literals)
    else:
        _encode(result, k, literals, "seqcounter" if method == ADAPTIVE else method)


def _describe(legend: Legend, result: BooleanFormula, rule: str) -> None:
    legend.note(result, rule)
    for variable in range(len(legend.names) + 1, result.variables + 1):
        legend.names[variable] = f"an auxiliary that counts for the rule: {rule}"


def _estimated_size(counts: Sequence[Count], method: str) -> int:
    """0 for the methods whose size is checked as they go."""
    if method == "pairwise":
        return sum([len(literals) * len(literals) for _, literals in counts]) // 2
    if method in (ADAPTIVE, "seqcounter"):
        return 3 * sum([k * len(literals) for k, literals in counts])
    return 0


def _add_pairwise(clauses: list[Clause], literals: Sequence[int]) -> None:
    clauses.append(literals)
    negated = [-literal for literal in literals]
    for first in range(len(negated)):
        for second in range(first + 1, len(negated)):
            clauses.append((negated[first], negated[second]))


def _encode(formula: BooleanFormula, k: int, literals: Sequence[int], method: str) -> None:
    from pysat.card import CardEnc, EncType

    encode = CardEnc.atmost if k == 1 else CardEnc.equals
    try:
        cnf = encode(list(literals), k, top_id=formula.variables, encoding=getattr(EncType, method))
    except Exception as error:
        reraise_interrupt(error)
    if k == 1:
        formula.clauses.append(literals)
    formula.clauses += cnf.clauses
    formula.variables = max(formula.variables, cnf.nv)
    check_formula_size(len(formula.clauses))


def unary_counter(literals: Sequence[int], most: int, last_variable: int) -> tuple[list[Clause], list[int]]:
    """Clauses, and for each k below `most` a new variable that they make true if more than k of the literals are."""
    from pysat.card import ITotalizer

    with ITotalizer(list(literals), ubound=most, top_id=last_variable) as counter:
        return list(counter.cnf.clauses), list(counter.rhs)
