"""Cardinality constraints as clauses."""

from collections.abc import Sequence

from shikaku_sat.formula.interrupts import reraise_interrupt
from shikaku_sat.formula.model import MAX_FORMULA_SIZE, BooleanFormula, Clause, check_formula_size

NATIVE = "native"
ADAPTIVE = "adaptive"
ONLY_EXACTLY_ONE = ("pairwise", "bitwise", "ladder")
_COUNTERS = ("seqcounter", "sortnetwrk", "cardnetwrk", "totalizer", "mtotalizer", "kmtotalizer")
METHODS = (NATIVE, ADAPTIVE, *ONLY_EXACTLY_ONE, *_COUNTERS)

# `adaptive` is pairwise up to this many literals, and the sequential counter beyond.
_PAIRWISE_UP_TO = 12


def lowered(formula: BooleanFormula, method: str) -> BooleanFormula:
    """An equivalent formula whose cardinality constraints are clauses, unless the method is `native`.

    Auxiliary variables come after the formula's own and need not be determined by them.
    """
    result = BooleanFormula(formula.variables, list(formula.clauses))
    clauses = result.clauses
    pairwise_up_to = {"pairwise": MAX_FORMULA_SIZE, ADAPTIVE: _PAIRWISE_UP_TO}.get(method, 0)
    check_formula_size(_estimated_size(formula, method))
    for k, literals in formula.exactly:
        count = len(literals)
        # The corner cases are settled here, because solvers and CardEnc each mishandle some.
        if not 0 <= k <= count:
            clauses.append(())
        elif k in (0, count):
            for literal in literals:
                clauses.append((literal if k else -literal,))
        elif method == NATIVE:
            result.exactly.append((k, literals))
        elif k == 1 and count <= pairwise_up_to:
            _add_pairwise(clauses, literals)
        else:
            _encode(result, k, literals, "seqcounter" if method == ADAPTIVE else method)
    return result


def _estimated_size(formula: BooleanFormula, method: str) -> int:
    """0 for the methods whose size is checked as they go."""
    if method == "pairwise":
        return sum([len(literals) * len(literals) for _, literals in formula.exactly]) // 2
    if method in (ADAPTIVE, "seqcounter"):
        return 3 * sum([k * len(literals) for k, literals in formula.exactly])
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
