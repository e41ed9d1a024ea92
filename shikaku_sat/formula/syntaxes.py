"""The languages in which formulas go to other solvers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

from shikaku_sat.errors import unknown_name
from shikaku_sat.formula import dimacs, opb, smtlib
from shikaku_sat.formula.headings import Wording
from shikaku_sat.formula.methods import METHODS, NATIVE
from shikaku_sat.formula.model import BOOLEAN_KINDS, Formula, Kind

_AS_CLAUSES = [method for method in METHODS if method != NATIVE]


class Writer(Protocol):
    def __call__(
        self,
        formula: Formula,
        comments: Iterable[str] = (),
        shown: Iterable[int] | None = None,
        wording: Wording = None,
    ) -> Iterator[str]:
        """The text of a file, in pieces of whole lines. `shown` are the variables that spell out a solution."""


class Syntax(NamedTuple):
    name: str
    suffix: str
    comment: str
    kinds: frozenset[Kind]
    default_encoding: str
    # The default comes first.
    cardinality: list[str]
    write: Writer
    mismatch: Callable[[Iterable[str], Mapping[int, int]], str | None]


_WITH_INTEGERS = BOOLEAN_KINDS | {Kind.INTEGER}
_TABLE = (
    Syntax("dimacs", ".cnf", "c", BOOLEAN_KINDS, "reach", _AS_CLAUSES, dimacs.write, dimacs.mismatch),
    Syntax("smtlib", ".smt2", ";", _WITH_INTEGERS, "placement", [*_AS_CLAUSES, NATIVE], smtlib.write, smtlib.mismatch),
    Syntax("opb", ".opb", "*", BOOLEAN_KINDS, "cover", [NATIVE, *_AS_CLAUSES], opb.write, opb.mismatch),
)
SYNTAXES = {syntax.name: syntax for syntax in _TABLE}
DIMACS, SMTLIB = SYNTAXES["dimacs"], SYNTAXES["smtlib"]


def find_syntax(name: str) -> Syntax:
    if not isinstance(name, str) or name not in SYNTAXES:
        raise unknown_name("formula format", str(name), SYNTAXES)
    return SYNTAXES[name]
