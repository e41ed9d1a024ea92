"""The languages in which formulas go to other solvers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

from shikaku_sat.errors import unknown_name
from shikaku_sat.formula.cardinality.methods import ADAPTIVE, NATIVE
from shikaku_sat.formula.files import dimacs, opb, smtlib, smtlib_reading
from shikaku_sat.formula.files.options import FileOptions
from shikaku_sat.formula.model import BOOLEAN_KINDS, Formula, Kind


class Reader(Protocol):
    """A module that can hold a solver's model to the lines of a file."""

    def variables_in(self, lines: Iterable[str]) -> set[int]:
        """Those that some constraint mentions."""

    def mismatch(self, lines: Iterable[str], values: Mapping[int, int]) -> str | None:
        """Why `values` is not a model of the formula, if it is not."""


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
    reader: Reader

    def __reduce__(self) -> tuple[object, ...]:
        # A module does not pickle, so a worker process looks the format up by its name.
        return find_syntax, (self.name,)


_WITH_INTEGERS = BOOLEAN_KINDS | {Kind.INTEGER}
_TABLE = (
    Syntax("dimacs", ".cnf", "c", BOOLEAN_KINDS, "reach", ADAPTIVE, False, dimacs.write, dimacs),
    Syntax("smtlib", ".smt2", ";", _WITH_INTEGERS, "placement", ADAPTIVE, True, smtlib.write, smtlib_reading),
    Syntax("opb", ".opb", "*", BOOLEAN_KINDS, "cover", NATIVE, True, opb.write, opb),
)
SYNTAXES = {syntax.name: syntax for syntax in _TABLE}
DIMACS, SMTLIB = SYNTAXES["dimacs"], SYNTAXES["smtlib"]


def find_syntax(name: str) -> Syntax:
    if not isinstance(name, str) or name not in SYNTAXES:
        raise unknown_name("formula format", str(name), SYNTAXES)
    return SYNTAXES[name]
