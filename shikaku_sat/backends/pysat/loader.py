"""Handing constraints to python-sat: as its own formula, or to a solver, which takes one a call.

On easy puzzles those calls are most of the time. Its Python wrapper doubles the cost of each, so the C functions behind
it are called where they can be found.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.flat import Cardinalities, Rows
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.formula.terms import AT_LEAST, AT_MOST, Clause
from shikaku_sat.runtime.interrupts import let_ctrl_c_in

# Lists are reused for constraints of up to this many literals. Longer ones are few.
_LONGEST_REUSED = 63
# Literals up to this size share their `int` objects. More would take over a megabyte, and leave the processor's cache.
_LARGEST_SHARED = 16_384


class Loader:
    def __init__(self, solver: Any, prefix: str, variables: int) -> None:
        """`solver` is python-sat's wrapper of one solver, and `prefix` starts the names of its C functions."""
        import pysolvers

        handles = [value for value in vars(solver).values() if type(value).__name__ == "PyCapsule"]
        self.is_direct = len(handles) == 1 and hasattr(pysolvers, f"{prefix}_add_cl")
        self.handle = handles[0] if self.is_direct else solver
        self.add_clause = getattr(pysolvers, f"{prefix}_add_cl") if self.is_direct else _add_clause_publicly
        add_at_most = getattr(pysolvers, f"{prefix}_add_am", None) if self.is_direct else None
        self.add_at_most: Callable[..., object] = add_at_most or partial(_add_at_most_publicly, solver)
        self.largest_shared = min(1 << variables.bit_length(), _LARGEST_SHARED)
        self.shared = _literals_up_to(self.largest_shared)
        # By length: the arguments of a call, which are the handle and a list to fill.
        self.reused: list[Any] = [None] * (_LONGEST_REUSED + 1)

    def load_lists(self, clauses: Iterable[Clause]) -> None:
        deque(map(partial(self.add_clause, self.handle), clauses), maxlen=0)

    def load_clauses(self, clauses: Rows) -> None:
        add_clause = self.add_clause
        for row in range(clauses.count):
            add_clause(*self._arguments(clauses, row))
            if row % 65_536 == 65_535:
                let_ctrl_c_in()

    def load_cardinalities(self, constraints: Cardinalities) -> None:
        """Solvers take only "at most". At least k literals are true when at most all but k are false."""
        for row in range(constraints.count):
            relation, bound = constraints.relations[row], constraints.bounds[row]
            arguments = self._arguments(constraints, row)
            literals = arguments[1]
            if relation != AT_LEAST:
                self.add_at_most(self.handle, literals, bound)
            if relation != AT_MOST and bound == 1:
                self.add_clause(*arguments)
            elif relation != AT_MOST:
                self.add_at_most(self.handle, [-literal for literal in literals], len(literals) - bound)
            if row % 16_384 == 16_383:
                let_ctrl_c_in()

    def _arguments(self, rows: Rows, row: int) -> tuple[Any, ...]:
        """The handle, and the row as a list. The next row of this length will overwrite that list."""
        start = rows.starts[row]
        length = rows.starts[row + 1] - start
        if length > _LONGEST_REUSED:
            return self.handle, rows.row(row)
        if self.reused[length] is None:
            self.reused[length] = self.handle, [0] * length
        arguments: tuple[Any, ...] = self.reused[length]
        literals, largest = arguments[1], self.largest_shared
        for place in range(length):
            literal = rows.literals[start + place]
            if -largest <= literal <= largest:
                literals[place] = self.shared[literal + largest]
            else:
                literals[place] = literal
        return arguments


@cache
def _literals_up_to(largest: int) -> list[int]:
    """Literal i is at `largest + i`. It is asked only for powers of 2, so few of these are kept."""
    return list(range(-largest, largest + 1))


# These copy the literals, because a public method is free to keep the list that it is given.


def _add_clause_publicly(solver: Any, literals: Clause) -> None:
    solver.add_clause(list(literals))


def _add_at_most_publicly(solver: Any, handle: object, literals: Clause, bound: int) -> None:
    solver.add_atmost(list(literals), bound)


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
