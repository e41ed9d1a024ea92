"""DIMACS CNF text."""

from collections.abc import Iterable, Iterator, Mapping

from shikaku_sat.errors import InputError
from shikaku_sat.formula.legend import Legend, lines_of
from shikaku_sat.formula.model import BooleanFormula, Clause

# With eight digits a variable, this keeps a line within the 1,024 characters that lrat-check reads.
_SHOWN_PER_LINE = 100


def write(formula: BooleanFormula, shown: Iterable[int] | None = None, legend: Legend | None = None) -> Iterator[str]:
    """The lines for a formula of clauses only. `shown` are the variables a model counter should count."""
    assert not formula.exactly
    yield f"p cnf {formula.variables} {len(formula.clauses)}\n"
    if shown is not None:
        # Some counters read these only below the header.
        yield "c t pmc\n"
        variables = list(shown)
        for start in range(0, max(1, len(variables)), _SHOWN_PER_LINE):
            yield f"c p show {_literals(variables[start : start + _SHOWN_PER_LINE])}"
    yield from lines_of(formula.clauses, _literals, legend, "c")


def _literals(clause: Clause) -> str:
    return "%d " * len(clause) % tuple(clause) + "0\n"


def read(lines: Iterable[str]) -> BooleanFormula:
    formula, declared = BooleanFormula(), None
    clause: list[int] = []
    for number, line in enumerate(lines, 1):
        words = line.split()
        if not words or words[0] == "c":
            continue
        try:
            if words[0] == "p":
                formula.variables, declared = map(int, words[2:])
                continue
            for literal in map(int, words):
                if literal:
                    clause.append(literal)
                else:
                    formula.clauses.append(clause)
                    clause = []
        except ValueError:
            raise InputError(f"line {number} is not DIMACS") from None
    if clause or declared != len(formula.clauses):
        raise InputError(f"it is cut short or altered: {len(formula.clauses)} clauses, {declared} declared")
    return formula


def mismatch(lines: Iterable[str], values: Mapping[int, int]) -> str | None:
    """Why `values` is not a model of the formula in `lines`, if it is not."""
    return clause_mismatch(read(lines), values)


def clause_mismatch(formula: BooleanFormula, values: Mapping[int, int]) -> str | None:
    if max(values, default=0) > formula.variables:
        return f"it sets variable {max(values)}, but the formula has only {formula.variables}"
    true = {variable if value else -variable for variable, value in values.items()}
    for number, clause in enumerate(formula.clauses, 1):
        if true.isdisjoint(clause):
            return f"it does not satisfy clause {number}"
    return None
