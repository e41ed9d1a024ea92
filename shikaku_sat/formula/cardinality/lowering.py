"""Turning a formula's cardinality constraints into clauses, by one of the methods."""

from typing import NamedTuple

from shikaku_sat.formula.boolean import BooleanFormula, Flat, flat_parts, with_parts
from shikaku_sat.formula.cardinality.methods import ADAPTIVE, METHODS, NATIVE, Method
from shikaku_sat.formula.flat import Cardinalities
from shikaku_sat.formula.terms import AT_LEAST, AT_MOST, EXACTLY, RELATIONS, Cardinality, check_formula_size


class Quirks(NamedTuple):
    """What a backend or a file's version needs to be done in another way than usual."""

    # The backend takes "exactly" constraints whole, but not the other two relations.
    exactly_only: bool = False
    # Files of format versions 1 and 2 give a repeated constraint auxiliaries of its own.
    repeated_constraints: bool = False
    # The backend takes only exact covers, so scrambling must flip no sign.
    no_negation: bool = False


NO_QUIRKS = Quirks()


def lowered(formula: BooleanFormula, method: Method, quirks: Quirks = NO_QUIRKS) -> BooleanFormula:
    """An equivalent formula with no constraint twice, and with only clauses unless the method is `native`.

    It takes over the arrays of `formula`, which must not be used again. Auxiliary variables come after the
    formula's own, and need not be determined by them.
    """
    clauses, cardinalities = flat_parts(formula)
    result = with_parts(formula, Flat(clauses, Cardinalities()))
    _Lowering(cardinalities, result, method, quirks).run()
    return result


def lower_in_place(formula: BooleanFormula, method: Method, first: int) -> None:
    """Add the clauses for its cardinality constraints from this row on. The constraints stay in it too."""
    assert method.name != NATIVE
    cardinalities = flat_parts(formula).cardinalities
    _Lowering(cardinalities.in_order(range(first, cardinalities.count)), formula, method, NO_QUIRKS).run()


class _Lowering:
    def __init__(self, source: Cardinalities, result: BooleanFormula, method: Method, quirks: Quirks) -> None:
        self.source, self.result = source, result
        self.clauses, self.whole = flat_parts(result)
        self.is_native = method.name == NATIVE
        self.method = METHODS[ADAPTIVE] if self.is_native else method
        self.pairwise_up_to = self.method.pairwise_up_to
        self.exactly_only = quirks.exactly_only
        self.repeated_constraints = quirks.repeated_constraints

    def _terms(self) -> int:
        """About how large the result will be."""
        source = self.source
        total = self.clauses.terms
        for row in range(source.count):
            size, bound = source.starts[row + 1] - source.starts[row], source.bounds[row]
            if self._is_dropped(row):
                continue
            if self._stays_whole(row):
                total += size
            elif bound == 1 and size <= self.pairwise_up_to and source.relations[row] == EXACTLY:
                total += size * size
            else:
                total += self.method.terms(size, RELATIONS[source.relations[row]], bound)
        return total

    def run(self) -> None:
        # Ctrl-C may have cut a caller's last clause short.
        self.clauses.drop_the_pushed()
        check_formula_size(self._terms())
        runs = self.source.runs
        for run in range(len(runs.texts)):
            for row in range(runs.starts[run], runs.end_of(run, self.source.count)):
                if not self._is_dropped(row):
                    self._lower(row, run)

    def _is_dropped(self, row: int) -> bool:
        return bool(self.source.is_repeat[row]) and not self.repeated_constraints

    def _stays_whole(self, row: int) -> bool:
        return self.is_native and (self.source.relations[row] == EXACTLY or not self.exactly_only)

    def _lower(self, row: int, run: int) -> None:
        source = self.source
        size, relation, bound = source.starts[row + 1] - source.starts[row], source.relations[row], source.bounds[row]
        least = 0 if relation == AT_MOST else max(0, bound)
        most = size if relation == AT_LEAST else min(size, bound)
        # The corner cases are settled here, because solvers and python-sat's encodings each mishandle some.
        if least == 0 and most == size:
            return
        if least <= most and least < size and most > 0 and self._stays_whole(row):
            self.whole.runs.begin_like(self.whole.count, source.runs, run)
            self.whole.push_row_of(source, row)
            self.whole.end_constraint(relation, bound)
            return
        self.clauses.runs.begin_like(self.clauses.count, source.runs, run)
        if least > most:
            self.clauses.end_clause()
        elif least == size or most == 0:
            self._fix_each(row, 1 if least == size else -1)
        elif bound > 1:
            self._encode(source.constraint(row), run)
        else:
            if relation != AT_MOST:
                self.clauses.add_row_of(source, row)
            if relation != AT_LEAST:
                self._forbid_two(row, run)

    def _fix_each(self, row: int, sign: int) -> None:
        for place in range(self.source.starts[row], self.source.starts[row + 1]):
            self.clauses.add_one(sign * self.source.literals[place])

    def _forbid_two(self, row: int, run: int) -> None:
        source = self.source
        start, end = source.starts[row], source.starts[row + 1]
        if end - start > self.pairwise_up_to:
            self._encode(Cardinality(source.row(row), "<=", 1), run)
            return
        for first in range(start, end):
            for second in range(first + 1, end):
                self.clauses.add_two(-source.literals[first], -source.literals[second])

    def _encode(self, constraint: Cardinality, run: int) -> None:
        clauses, last_variable = self.method.encode(constraint, self.result.variables)
        self.result.new_variables(last_variable - self.result.variables, about=self.source.runs.rule(run))
        for clause in clauses:
            self.clauses.add(list(clause))
