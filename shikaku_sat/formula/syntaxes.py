"""The languages in which formulas go to other solvers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from shikaku_sat.errors import unknown_name
from shikaku_sat.formula import dimacs, opb, smtlib, smtlib_reading
from shikaku_sat.formula.file_options import FileOptions
from shikaku_sat.formula.methods import ADAPTIVE, NATIVE
from shikaku_sat.formula.model import BOOLEAN_KINDS, Formula, Kind


class Syntax(NamedTuple):
    name: str
    suffix: str
    comment: str
    kinds: frozenset[Kind]
    default_encoding: str
    default_method: str
    # Whether it can hold cardinality constraints whole.
    native_cardinality: bool
    # It gives the text of a file, in pieces of whole lines.
    write: Callable[[Formula, FileOptions], Iterator[str]]
    mismatch: Callable[[Iterable[str], Mapping[int, int]], str | None]


_WITH_INTEGERS = BOOLEAN_KINDS | {Kind.INTEGER}
_TABLE = (
    Syntax("dimacs", ".cnf", "c", BOOLEAN_KINDS, "reach", ADAPTIVE, False, dimacs.write, dimacs.mismatch),
    Syntax("smtlib", ".smt2", ";", _WITH_INTEGERS, "placement", ADAPTIVE, True, smtlib.write, smtlib_reading.mismatch),
    Syntax("opb", ".opb", "*", BOOLEAN_KINDS, "cover", NATIVE, True, opb.write, opb.mismatch),
)
SYNTAXES = {syntax.name: syntax for syntax in _TABLE}
DIMACS, SMTLIB = SYNTAXES["dimacs"], SYNTAXES["smtlib"]


def find_syntax(name: str) -> Syntax:
    if not isinstance(name, str) or name not in SYNTAXES:
        raise unknown_name("formula format", str(name), SYNTAXES)
    return SYNTAXES[name]
