"""A formula as one of python-sat's own, and what unit propagation makes of it."""

from typing import Any

from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.model import BooleanFormula


def as_cnf(formula: BooleanFormula, is_native: bool) -> Any:
    """A `CNF`, or with `is_native` a `CNFPlus`, which has "at most" constraints too."""
    from pysat.formula import CNF, CNFPlus

    cnf = CNFPlus() if is_native else CNF()
    clauses, cardinalities = flat_parts(formula)
    cnf.nv, cnf.clauses = formula.variables, list(map(list, clauses.each_row()))
    for literals, relation, bound in cardinalities.constraints():
        if relation != ">=":
            cnf.atmosts.append([list(literals), bound])
        if relation != "<=" and bound == 1:
            cnf.clauses.append(list(literals))
        elif relation != "<=":
            cnf.atmosts.append([[-literal for literal in literals], len(literals) - bound])
    cnf.clauses += mentions(formula)
    return cnf


def mentions(formula: BooleanFormula) -> list[list[int]]:
    """A clause that always holds for each variable that is in no constraint.

    To assume such a variable would abort Lingeling, and raise an error in CryptoMiniSat.
    """
    is_used = bytearray(formula.variables + 1)
    for rows in flat_parts(formula):
        rows.mark_variables(is_used)
    return [[variable, -variable] for variable in range(1, len(is_used)) if not is_used[variable]]


def propagated(formula: BooleanFormula) -> set[int] | None:
    """The literals that unit propagation alone makes true, or None if it finds a contradiction."""
    from pysat.solvers import Solver

    cnf = as_cnf(formula, is_native=True)
    # The solver reports only what follows from assumptions, so the unit clauses are given as those.
    units = list(dict.fromkeys(clause[0] for clause in cnf.clauses if len(clause) == 1))
    if [] in cnf.clauses:
        return None
    cnf.clauses = [clause for clause in cnf.clauses if len(clause) > 1]
    with Solver(name="minicard", bootstrap_with=cnf) as solver:
        is_consistent, implied = solver.propagate(assumptions=units)
    return {*units, *implied} if is_consistent else None
