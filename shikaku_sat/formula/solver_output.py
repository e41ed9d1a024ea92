"""What other solvers print: competition `s` and `v` lines, MiniSat's result file, SMT-LIB and OPB models."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formula import smtlib_reading


class Claim(Enum):
    SATISFIABLE = "satisfiable"
    UNSATISFIABLE = "unsatisfiable"
    UNKNOWN = "unknown"


class SolverOutput(NamedTuple):
    claim: Claim
    # By variable; 1 and 0 for Booleans.
    values: dict[int, int]


_CLAIMS = {
    **dict.fromkeys(["s SATISFIABLE", "s OPTIMUM FOUND", "SATISFIABLE", "SAT", "sat"], Claim.SATISFIABLE),
    **dict.fromkeys(["s UNSATISFIABLE", "UNSATISFIABLE", "UNSAT", "unsat"], Claim.UNSATISFIABLE),
    **dict.fromkeys(
        ["s UNKNOWN", "c UNKNOWN", "s INDETERMINATE", "INDETERMINATE", "INDET", "unknown", "timeout"], Claim.UNKNOWN
    ),
}
# A total's name starts its line in one of these ways: as CaDiCaL, Kissat, MiniSat, Glucose and clasp print it, as Z3
# does, and as cvc5 does.
_BEFORE_A_TOTAL = r"(?:c )?(?=\w+ *:)|[ (]:(?:sat-)?|sat::"
_TOTAL = re.compile(rf"(?im)^(?:{_BEFORE_A_TOTAL})(conflicts|decisions|choices) *[:=]? *([0-9]{{1,18}})\b")
# CaDiCaL and Z3 leave a total of 0 out of the statistics that these belong to.
_HAS_STATISTICS = re.compile(r"^c --- \[ statistics \]|^[ (]:rlimit-count", re.MULTILINE)
_LITERAL = re.compile(r"([-~]?)(x?)([0-9]{1,12})")


def read_solver_output(text: str) -> SolverOutput:
    lines = [" ".join(line.split()) for line in text.splitlines()]
    verdicts = [number for number, line in enumerate(lines) if line in _CLAIMS]
    if not verdicts:
        raise InputError("it has no verdict such as 's SATISFIABLE', 'UNSAT' or 'sat'; is it cut short?")
    if len({_CLAIMS[lines[number]] for number in verdicts}) > 1:
        raise InputError("it has verdicts that contradict each other")
    verdict, rest = lines[verdicts[0]], lines[verdicts[0] + 1 :]
    claim = _CLAIMS[verdict]
    if claim is not Claim.SATISFIABLE:
        return SolverOutput(claim, {})
    if verdict == "sat":
        terms = smtlib_reading.parse("\n".join(rest))
        if not terms:
            raise InputError("it says sat but has no model; is it cut short?")
        return SolverOutput(claim, dict(_definitions(terms)))
    rows = [line[1:] for line in lines if line[:2] in ("v", "v ")] or (rest if verdict == "SAT" else [])
    if not rows:
        raise InputError(
            "it says satisfiable but has no model; it is cut short, or the solver writes its model "
            "to a result file, as MiniSat does (in a solver command, name that file {out})"
        )
    return SolverOutput(claim, _literal_values(" ".join(rows).split()))


def read_totals(text: str) -> dict[str, int]:
    """`conflicts` and `decisions`, where the solver printed them. A later line overrides an earlier one."""
    totals = {"conflicts": 0} if _HAS_STATISTICS.search(text) else {}
    for name, number in _TOTAL.findall(text):
        totals["conflicts" if name.lower() == "conflicts" else "decisions"] = int(number)
    return totals


def _literal_values(words: list[str]) -> dict[int, int]:
    if words and words[-1] == "0":
        words.pop()
    elif not words or "x" not in words[0]:
        raise InputError("it is cut short: the model does not end in 0")
    values: dict[int, int] = {}
    for word in words:
        match = _LITERAL.fullmatch(word)
        if not match:
            raise InputError(f"its model is cut short or damaged at {word[:20]!r}")
        variable, value = int(match[3]), int(not match[1])
        if not variable or values.setdefault(variable, value) != value:
            raise InputError("it has more than one model")
    return values


def _definitions(terms: list[smtlib_reading.Term]) -> Iterator[tuple[int, int]]:
    for term in terms:
        match term:
            case ["define-fun", str() as name, [], _, value] | [str() as name, value] if re.fullmatch(
                r"x[0-9]{1,12}", name
            ):
                try:
                    yield int(name[1:]), int(smtlib_reading.evaluate(value, {}))
                except KeyError:
                    raise InputError(f"its value for {name} is not a constant") from None
            case list():
                yield from _definitions(term)
