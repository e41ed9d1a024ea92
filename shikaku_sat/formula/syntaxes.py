"""The three languages in which formulas go to other solvers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from shikaku_sat.errors import unknown_name
from shikaku_sat.formula import dimacs, opb, smtlib
from shikaku_sat.formula.cardinality import METHODS, NATIVE
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import BOOLEAN_KINDS, BooleanFormula, Formula, Kind

_AS_CLAUSES = [method for method in METHODS if method != NATIVE]


class Syntax(NamedTuple):
    name: str
    suffix: str
    comment: str
    kinds: frozenset[Kind]
    # The default comes first.
    cardinality: list[str]
    mismatch: Callable[[Iterable[str], Mapping[int, int]], str | None]


DIMACS = Syntax("dimacs", ".cnf", "c", BOOLEAN_KINDS, _AS_CLAUSES, dimacs.mismatch)
SMTLIB = Syntax("smtlib", ".smt2", ";", BOOLEAN_KINDS | {Kind.INTEGER}, [*_AS_CLAUSES, NATIVE], smtlib.mismatch)
OPB = Syntax("opb", ".opb", "*", BOOLEAN_KINDS, [NATIVE, *_AS_CLAUSES], opb.mismatch)
SYNTAXES = {syntax.name: syntax for syntax in (DIMACS, SMTLIB, OPB)}


def find_syntax(name: str) -> Syntax:
    if not isinstance(name, str) or name not in SYNTAXES:
        raise unknown_name("formula format", str(name), SYNTAXES)
    return SYNTAXES[name]


def write(
    syntax: Syntax,
    formula: Formula,
    comments: Iterable[str] = (),
    shown: Iterable[int] | None = None,
    legend: Legend | None = None,
) -> Iterator[str]:
    """The lines of a file. `shown` are the variables that a model counter should count."""
    if syntax.name == OPB.name:
        assert isinstance(formula, BooleanFormula)
        yield opb.header(formula)
        body = opb.write(formula, legend)
    elif syntax.name == DIMACS.name:
        assert isinstance(formula, BooleanFormula)
        body = dimacs.write(formula, shown, legend)
    else:
        body = smtlib.write(formula, legend)
    yield from (f"{syntax.comment} {line}\n" for line in comments)
    yield from body
