"""What a solver prints: its model, its verdict, and its totals of conflicts and decisions.

The readers of models take lines whose spaces have been tidied.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from shikaku_sat.errors import Cause, CauseName, InputError
from shikaku_sat.formula.files import smtlib_reading
from shikaku_sat.formula.files.smtlib_reading import Term

_LITERAL = re.compile(r"([-~+]?)x?([0-9]{1,12})")
_SMT_VARIABLE = re.compile(r"\|?x([0-9]{1,12})\|?")
# A comment, or a bracket that opens no list of literals.
_START_OF_TERMS = re.compile(r";|\((?! ?[-+]?[0-9])")
# Boolector writes x for a bit whose value does not matter.
_BITS = re.compile(r"x([0-9]{1,12}) ([01x]{1,999})")
_TABLE_ROW = re.compile(r"x([0-9]{1,12}) (-?[0-9]{1,9}(?:\.[0-9]{1,20})?(?:e-[0-9]{1,3})?) \(obj:[^)]*\)")

_NAME = r"(?P<name>conflicts|decisions|choices)"
_NUMBER = r"(?P<number>[0-9]{1,18})"
_TOTALS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"^(?:c )?{_NAME}[ \t]*:[ \t]*{_NUMBER}\b",  # CaDiCaL, Kissat, MiniSat, Glucose, Sat4j, Yices and clasp
        rf"^c {_NUMBER} {_NAME}[ \t\r]*$",  # PicoSAT
        rf"^[ (]:(?:sat-)?{_NAME} +{_NUMBER}\b",  # Z3
        rf"^sat::{_NAME} *= *{_NUMBER}\b",  # cvc5
    )
]
# CaDiCaL and Z3 leave a total of 0 out of the statistics that these belong to.
_HAS_STATISTICS = re.compile(r"^c --- \[ statistics \]|^[ (]:rlimit-count", re.MULTILINE)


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


def _is_literals(line: str) -> bool:
    return all(map(_LITERAL.fullmatch, _words(line)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,\[\]()]+", text)


def _read_literals(lines: Sequence[str]) -> PrintedModel:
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


def _read_terms(lines: Sequence[str]) -> PrintedModel:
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


def _read_bits(lines: Sequence[str], is_last_line_whole: bool) -> PrintedModel:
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


def _read_table(lines: Sequence[str], is_own_file: bool) -> PrintedModel:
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


class SolverSays(Enum):
    SATISFIABLE = "satisfiable"
    UNSATISFIABLE = "unsatisfiable"
    UNKNOWN = "unknown"


class SolverOutput(NamedTuple):
    claim: SolverSays
    model: PrintedModel | None = None


_SCIP_SAYS = r"(?:SCIP Status : [a-z ]+ \[|solution status: )"
# Whole lines.
_CLAIMS = {
    SolverSays.SATISFIABLE: rf"s SATISFIABLE|s OPTIMUM FOUND|SATISFIABLE|SAT|sat|{_SCIP_SAYS}optimal solution found\]?",
    # The third is from the `models.py` that python-sat installs.
    SolverSays.UNSATISFIABLE: rf"(?:s )?UNSATISFIABLE|UNSAT|c nof models: 0|unsat|{_SCIP_SAYS}infeasible\]?",
    SolverSays.UNKNOWN: (
        r"(?:[sc] )?UNKNOWN|(?:s )?INDETERMINATE|INDET|unknown|timeout|cvc[45] interrupted by timeout\."
        rf"|{_SCIP_SAYS}(?:[a-z ]+ limit reached|user interrupt|unknown)\]?"
    ),
}
_VERDICT = re.compile("|".join(f"(?P<{claim.name}>{pattern})" for claim, pattern in _CLAIMS.items()))
_OUT_OF_MEMORY = re.compile(r"(?i)out of memory|memout|memory limit reached|OutOfMemoryError")
# Sat4j says UNKNOWN for a file that it cannot read. An SMT solver's errors count only before its verdict, since it
# is then asked for a model that it does not have.
_FAILED = re.compile(r"^(?:c )?FATAL|\A(?:success\s+)*\(error", re.MULTILINE)


def read_solver_output(text: str) -> SolverOutput:
    lines = _tidy_lines(text)
    verdicts = _verdicts(lines)
    claims = set(verdicts.values())
    if not claims:
        return SolverOutput(SolverSays.SATISFIABLE, _model_alone(lines))
    if len(claims) > 1:
        raise InputError("it has verdicts that contradict each other")
    if claims != {SolverSays.SATISFIABLE}:
        return SolverOutput(claims.pop())
    return SolverOutput(SolverSays.SATISFIABLE, _model(lines, min(verdicts), text.endswith("\n")))


def first_claim(text: str) -> SolverSays | None:
    """The verdict, if nothing was printed before it."""
    return _verdicts([line for line in _tidy_lines(text) if line][:1]).get(0)


def why_it_stopped(text: str) -> CauseName | None:
    """None unless the solver says that it has no answer. Few say why, and a limit of their own is the usual reason."""
    if set(_verdicts(_tidy_lines(text)).values()) != {SolverSays.UNKNOWN}:
        return None
    if _OUT_OF_MEMORY.search(text):
        return Cause.MEMORY
    return Cause.CRASH if _FAILED.search(text) else Cause.TIMEOUT


def _tidy_lines(text: str) -> list[str]:
    """An SMT solver may acknowledge each command with `success`."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [line for line in lines if line != "success"]


def _verdicts(lines: Sequence[str]) -> dict[int, SolverSays]:
    """By the number of the line."""
    matches = enumerate(map(_VERDICT.fullmatch, lines))
    return {number: SolverSays[str(match.lastgroup)] for number, match in matches if match}


def _model(lines: Sequence[str], verdict_at: int, is_last_line_whole: bool) -> PrintedModel:
    if v_lines := _v_lines(lines):
        return _read_literals(v_lines)
    for number, line in enumerate(lines):
        if line.startswith("objective value:"):
            return _read_table(lines[number + 1 :], is_own_file=lines[verdict_at].startswith("solution status"))
    rest = _without_comments(lines[verdict_at + 1 :])
    first = rest[0] if rest else ""
    if _START_OF_TERMS.match(first):
        return _read_terms(rest)
    if _BITS.fullmatch(first):
        return _read_bits(rest, is_last_line_whole)
    if rest and (_is_literals(first) or lines[verdict_at] == "SAT"):
        return _read_literals(rest)
    raise InputError(
        "it says satisfiable but has no model; it is cut short, or the solver needs an option to print one, or it "
        "writes its model to a result file, as MiniSat does (in a solver command, name that file {out})"
    )


def _model_alone(lines: Sequence[str]) -> PrintedModel:
    """Glucose's result file has only the literals, and so has a model that a script prints."""
    rows = _v_lines(lines) or _without_comments(lines)
    if not rows or not all(map(_is_literals, rows)):
        raise InputError("it has no verdict such as 's SATISFIABLE', 'UNSAT' or 'sat'; is it cut short?")
    return _read_literals(rows)


def _v_lines(lines: Sequence[str]) -> list[str]:
    return [line[1:] for line in lines if line[:2] in ("v", "v ")]


def _without_comments(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line[:2] not in ("", "c", "c ")]


def read_totals(text: str) -> dict[str, int]:
    """`conflicts` and `decisions`, where the solver printed them. A later line overrides an earlier one."""
    totals = {"conflicts": 0} if _HAS_STATISTICS.search(text) else {}
    for pattern in _TOTALS:
        for found in pattern.finditer(text):
            totals["conflicts" if found["name"].lower() == "conflicts" else "decisions"] = int(found["number"])
    return totals
