"""A solver's verdict, and where its model is."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from shikaku_sat.errors import Cause, CauseName, InputError
from shikaku_sat.formula.outputs import models
from shikaku_sat.formula.outputs.models import PrintedModel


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
        return models.read_literals(v_lines)
    for number, line in enumerate(lines):
        if line.startswith("objective value:"):
            return models.read_table(lines[number + 1 :], is_own_file=lines[verdict_at].startswith("solution status"))
    rest = _without_comments(lines[verdict_at + 1 :])
    if rest and models.is_terms(rest):
        return models.read_terms(rest)
    if rest and models.is_bits(rest):
        return models.read_bits(rest, is_last_line_whole)
    if rest and (models.is_literals(rest[0]) or lines[verdict_at] == "SAT"):
        return models.read_literals(rest)
    raise InputError(
        "it says satisfiable but has no model; it is cut short, or the solver needs an option to print one, or it "
        "writes its model to a result file, as MiniSat does (in a solver command, name that file {out})"
    )


def _model_alone(lines: Sequence[str]) -> PrintedModel:
    """Glucose's result file has only the literals, and so has a model that a script prints."""
    rows = _v_lines(lines) or _without_comments(lines)
    if not rows or not all(map(models.is_literals, rows)):
        raise InputError("it has no verdict such as 's SATISFIABLE', 'UNSAT' or 'sat'; is it cut short?")
    return models.read_literals(rows)


def _v_lines(lines: Sequence[str]) -> list[str]:
    return [line[1:] for line in lines if line[:2] in ("v", "v ")]


def _without_comments(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line[:2] not in ("", "c", "c ")]
