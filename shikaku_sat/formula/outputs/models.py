"""The ways in which solvers print a model. Each reader takes lines whose spaces have been tidied."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formula import smtlib_reading
from shikaku_sat.formula.smtlib_reading import Term

_LITERAL = re.compile(r"([-~+]?)x?([0-9]{1,12})")
_SMT_VARIABLE = re.compile(r"\|?x([0-9]{1,12})\|?")
# Boolector writes x for a bit whose value does not matter.
_BITS = re.compile(r"x([0-9]{1,12}) ([01x]{1,999})")
_TABLE_ROW = re.compile(r"x([0-9]{1,12}) (-?[0-9]{1,9}(?:\.[0-9]{1,20})?(?:e-[0-9]{1,3})?) \(obj:[^)]*\)")


class Ending(Enum):
    """How one can tell that the model was not cut short."""

    # A closing 0, bracket or empty line was there.
    MARKED = auto()
    # Nothing marks the end, but each variable of the formula must have been given a value.
    ALL_LISTED = auto()
    # Nothing marks the end, and false variables are left out. So a cut cannot be told from a mistake.
    UNKNOWN = auto()


class PrintedModel(NamedTuple):
    # By variable; 1 and 0 for Booleans.
    values: dict[int, int]
    ending: Ending

    def require_whole(self, variables_in_formula: Callable[[], set[int]], mismatch: str | None) -> None:
        """Once this has passed, a mismatch with the formula is the solver's mistake and no fault of the text."""
        if self.ending is Ending.ALL_LISTED and (missing := variables_in_formula() - self.values.keys()):
            raise InputError(f"its model is cut short, or is of another formula: variable {min(missing)} has no value")
        if self.ending is Ending.UNKNOWN and mismatch:
            raise InputError(f"its model is cut short, or is of another formula: {mismatch}")


def is_literals(line: str) -> bool:
    return all(map(_LITERAL.fullmatch, _words(line)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,\[\]()]+", text)


def read_literals(lines: Sequence[str]) -> PrintedModel:
    """Such as `1 -2 0`, `+1 -2`, `[1, -2]` or `x1 -x2`."""
    text = " ".join(lines).strip()
    if text.count("[") != text.count("]") or text.count("(") != text.count(")"):
        raise InputError("it is cut short: a bracket is never closed")
    words, pairs = _words(text), []
    # A 0 alone could be any number that a program prints.
    ends_in_0 = len(words) > 1 and words[-1] == "0"
    for word in words[:-1] if words[-1:] == ["0"] else words:
        literal = _LITERAL.fullmatch(word)
        if not literal:
            raise InputError(f"its model is cut short or damaged at {word[:20]!r}")
        pairs.append((int(literal[2]), int(literal[1] in ("", "+"))))
    is_marked = ends_in_0 or (bool(words) and text.endswith(("]", ")")))
    return PrintedModel(_one_value_each(pairs), Ending.MARKED if is_marked else Ending.ALL_LISTED)


def is_terms(lines: Sequence[str]) -> bool:
    return lines[0].startswith(("(", ";")) and not re.match(r"\( ?[-+]?[0-9]", lines[0])


def read_terms(lines: Sequence[str]) -> PrintedModel:
    """SMT-LIB's `(define-fun x1 () Int 5)` or `(x1 5)` within brackets, or Yices' `(= x1 5)` within none."""
    terms = smtlib_reading.parse("\n".join(lines))
    values = _one_value_each(_definitions(terms))
    is_within_brackets = bool(values) and not any(map(_definition, terms))
    return PrintedModel(values, Ending.MARKED if is_within_brackets else Ending.ALL_LISTED)


def _definitions(terms: list[Term]) -> Iterator[tuple[int, int]]:
    for term in terms:
        if pair := _definition(term):
            yield pair
        elif isinstance(term, list):
            yield from _definitions(term)


def _definition(term: Term) -> tuple[int, int] | None:
    match term:
        case ["define-fun", str() as name, [], _, value] | ["=", str() as name, value] | [str() as name, value]:
            if variable := _SMT_VARIABLE.fullmatch(name):
                try:
                    return int(variable[1]), int(smtlib_reading.evaluate(value, {}))
                except KeyError:
                    raise InputError(f"its value for {name} is not a constant") from None
    return None


def is_bits(lines: Sequence[str]) -> bool:
    return bool(_BITS.fullmatch(lines[0]))


def read_bits(lines: Sequence[str], is_last_line_whole: bool) -> PrintedModel:
    """Boolector's `x1 0101`. A single bit is a Boolean."""
    if not is_last_line_whole:
        raise InputError("it is cut short within a line")
    pairs = []
    for line in lines:
        row = _BITS.fullmatch(line)
        if not row:
            raise InputError(f"its model is not in binary, or is damaged, at {line[:30]!r}")
        bits = row[2].replace("x", "0")
        pairs.append((int(row[1]), int(bits) if len(bits) == 1 else smtlib_reading.vector_value(f"#b{bits}")))
    return PrintedModel(_one_value_each(pairs), Ending.ALL_LISTED)


def read_table(lines: Sequence[str], is_own_file: bool) -> PrintedModel:
    """SCIP's rows of a variable, its value and its cost. On standard output, an empty line ends them."""
    pairs: list[tuple[int, int]] = []
    for line in lines:
        if not line:
            return PrintedModel(_one_value_each(pairs), Ending.MARKED)
        row = _TABLE_ROW.fullmatch(line)
        if not row:
            raise InputError(f"its model is cut short or damaged at {line[:30]!r}")
        pairs.append((int(row[1]), round(float(row[2]))))
    if not is_own_file:
        raise InputError("it is cut short: its table of variables has no end")
    return PrintedModel(_one_value_each(pairs), Ending.UNKNOWN)


def _one_value_each(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    values: dict[int, int] = {}
    for variable, value in pairs:
        if not variable or values.setdefault(variable, value) != value:
            raise InputError("it has more than one model")
    return values
