"""Any solver program that reads DIMACS, SMT-LIB or OPB, run with no shell."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from time import perf_counter

from shikaku_sat.backends import programs
from shikaku_sat.backends.base import Backend, Session
from shikaku_sat.errors import Cause, CutShortError, InputError, UsageError, WrongModelError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.files import dimacs, drat
from shikaku_sat.formula.files.options import FileOptions
from shikaku_sat.formula.files.solver_output import (
    SolverSays,
    first_claim,
    read_solver_output,
    read_totals,
    why_it_stopped,
)
from shikaku_sat.formula.files.syntaxes import DIMACS, SMTLIB, find_syntax
from shikaku_sat.formula.model import Formula, as_boolean
from shikaku_sat.formula.terms import Model
from shikaku_sat.runtime.files import without_folders
from shikaku_sat.runtime.workers.scratch import Scratch, require_disk_space, writing_temporary_files

# It starts the name of such a backend.
PREFIX = "command:"
# Solvers exit with 10 for satisfiable and 20 for unsatisfiable; clasp adds the two.
_NORMAL_EXITS = (0, 10, 20, 30)
# These are never how a solver stops at a limit. SIGABRT can be: it is cvc5's way.
_CRASH_EXITS = [-each for each in signal.Signals if each.name in ("SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE")]


class Command(Backend):
    """`{}` stands for the formula's file, which goes to standard input if there is no `{}`.

    `{out}` stands for a result file, which is then read instead of standard output, and
    `{proof}` for the file to which it writes a DRAT proof.
    """

    outside = True

    def __init__(self, command: str, format: str | None = None, logic: str | None = None) -> None:
        if not isinstance(command, str):
            raise UsageError(f"the solver command is one text, such as 'cadical -q {{}}', not {command!r:.60}")
        try:
            self.words = _split(command)
        except ValueError as error:
            raise UsageError(f"cannot split the solver command {command!r}: {error}") from None
        if not self.words:
            raise UsageError("the solver command is empty; give one such as 'cadical -q {}'")
        default_syntax = SMTLIB if logic else DIMACS
        self.syntax = default_syntax if format is None else find_syntax(format)
        self.kinds = self.syntax.kinds
        self.file_options = FileOptions(logic=logic)
        language = " ".join(filter(None, [self.syntax.name, logic]))
        self.name = f"{PREFIX}{without_folders(command)}" + ("" if self.syntax is DIMACS else f" ({language})")
        self.proofs = any("{proof}" in word for word in self.words)

    def missing(self) -> str | None:
        return None if shutil.which(self.words[0]) else f"there is no program {self.words[0]!r}"

    def version(self) -> str | None:
        return " + ".join(f"sha256 {programs.digest(path)}" for path in self.files()) or None

    def files(self) -> list[str]:
        """Those whose hashes are its version."""
        return programs.files_run_by(self.words)

    def start(self, formula: Formula) -> Session:
        return _CommandSession(self, formula)

    def refute(self, formula: Formula) -> list[str] | None:
        with _CommandSession(self, formula) as session:
            return session.proof() if session.solve() is None else None


def _split(command: str) -> list[str]:
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        # There, a backslash and an apostrophe are parts of paths.
        words.escape, words.quotes = "", '"'
    return list(words)


def _last_words(text: str) -> str:
    lines = text.strip().splitlines()
    return f": {lines[-1][:200]}" if lines else ""


class _CommandSession(Session):
    def __init__(self, command: Command, formula: Formula) -> None:
        self._words, self._syntax, self._formula = command.words, command.syntax, formula
        self._text = partial(command.syntax.write, formula, command.file_options)
        self._totals: dict[str, float] = {}
        self._scratch = Scratch.kept()
        self._input, self._result, self._proof = (
            Path(self._scratch.folder, name) for name in (f"formula{self._syntax.suffix}", "result", "proof.drat")
        )
        try:
            with writing_temporary_files(), self._input.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(self._text())
        except BaseException:
            self.close()
            raise

    def solve(self) -> Model | None:
        output = self._run()
        try:
            claim, model = read_solver_output(output)
            mismatch = model and self._mismatch(model.values)
            if model:
                model.require_whole(lambda: self._syntax.reader.variables_in(self._lines()), mismatch)
        except InputError as error:
            raise CutShortError(f"we could not read the output of {self._words[0]}: {error}", Cause.CRASH) from None
        if claim is SolverSays.UNSATISFIABLE:
            return None
        assert model
        if mismatch:
            raise WrongModelError(
                f"{self._words[0]} gave a wrong model, which breaks the formula: {mismatch}", Cause.CRASH
            )
        return [model.values.get(variable, 0) for variable in range(1, self._formula.variables + 1)]

    def _lines(self) -> Iterator[str]:
        return (line for piece in self._text() for line in piece.splitlines())

    def _mismatch(self, values: Mapping[int, int]) -> str | None:
        if self._syntax is DIMACS:
            clauses = flat_parts(as_boolean(self._formula)).clauses.each_row()
            return dimacs.clause_mismatch(self._formula.variables, clauses, values)
        return self._syntax.reader.mismatch(self._lines(), values)

    def statistics(self) -> Mapping[str, float]:
        return self._totals

    def proof(self) -> list[str]:
        try:
            return list(drat.lines(drat.Proof(self._proof.read_bytes())))
        except OSError:
            raise self._failure("wrote no proof to {proof}") from None
        except InputError as error:
            raise self._failure(f"wrote a proof that cannot be read: {error}") from None

    def _run(self) -> str:
        """The output that should hold its answer. If it plainly gave none, this raises CutShortError."""
        paths = {"{}": self._input, "{out}": self._result, "{proof}": self._proof}
        words = [re.sub(r"\{(?:out|proof|)\}", lambda found: str(paths[found[0]]), word) for word in self._words]
        by_name = any("{}" in word for word in self._words)
        try:
            with open(os.devnull if by_name else self._input, "rb") as stdin:
                started = perf_counter()
                done = subprocess.run(words, stdin=stdin, capture_output=True, check=False)
                seconds = perf_counter() - started
        except OSError as error:
            raise self._failure(f"could not be run: {error.strerror}") from None
        require_disk_space()
        printed, complaints = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        self._totals = {"solver_seconds": seconds, **read_totals(f"{printed}\n{complaints}")}
        output = self._result.read_bytes().decode(errors="replace") if self._result.exists() else printed
        # Solvers exit in all sorts of ways at a limit, and some say so only on standard error.
        cause = why_it_stopped(f"{output}\n{printed}\n{complaints}") or why_it_stopped(output)
        if cause and done.returncode not in _CRASH_EXITS:
            why = (
                _last_words(complaints.strip() or printed.partition("\n")[0])
                if cause == Cause.CRASH
                else ": it stopped at a limit of its own"
            )
            raise CutShortError(f"{self._words[0]} gave no answer{why}", cause)
        # Z3 exits with 1 because it is asked for a model after `unsat`.
        is_refuted = (
            self._syntax is SMTLIB and done.returncode == 1 and first_claim(printed) is SolverSays.UNSATISFIABLE
        )
        if not output.strip() or (done.returncode not in _NORMAL_EXITS and not is_refuted):
            how = f"signal {-done.returncode}" if done.returncode < 0 else f"exit code {done.returncode}"
            raise self._failure(f"gave no answer: it ended with {how}{_last_words(complaints.strip() or printed)}")
        return output

    def _failure(self, what: str) -> CutShortError:
        return CutShortError(f"{self._words[0]} {what}", Cause.CRASH)

    def close(self) -> None:
        self._scratch.close()
