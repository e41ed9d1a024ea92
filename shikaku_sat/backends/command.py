"""Any DIMACS solver program, run with no shell."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from shikaku_sat.backends.base import Backend, Session
from shikaku_sat.errors import Cause, CutShortError, InputError, UsageError, WrongModelError
from shikaku_sat.formula import dimacs, drat
from shikaku_sat.formula.model import BooleanFormula, Formula, Model
from shikaku_sat.formula.solver_output import Claim, read_solver_output


class Command(Backend):
    """`{}` stands for the formula's file, which goes to standard input if there is no `{}`.

    `{out}` stands for a result file, which is then read instead of standard output, and
    `{proof}` for the file to which it writes a DRAT proof.
    """

    outside = True

    def __init__(self, command: str) -> None:
        try:
            self.words = shlex.split(command, posix=os.name == "posix")
        except ValueError as error:
            raise UsageError(f"cannot split the solver command {command!r}: {error}") from None
        if not self.words:
            raise UsageError("the solver command is empty; give one such as 'cadical -q {}'")
        self.name = f"command:{command}"
        self.proofs = any("{proof}" in word for word in self.words)

    def missing(self) -> str | None:
        return None if shutil.which(self.words[0]) else f"there is no program {self.words[0]!r}"

    def version(self) -> str | None:
        from hashlib import sha256

        program = shutil.which(self.words[0])
        return program and f"sha256 {sha256(Path(program).read_bytes()).hexdigest()[:16]}"

    def start(self, formula: Formula) -> Session:
        assert isinstance(formula, BooleanFormula)
        return _CommandSession(self.words, formula)

    def refute(self, formula: Formula) -> list[str] | None:
        assert isinstance(formula, BooleanFormula)
        with _CommandSession(self.words, formula) as session:
            return session.proof() if session.solve() is None else None


class _CommandSession(Session):
    def __init__(self, words: list[str], formula: BooleanFormula) -> None:
        self._words, self._formula = words, formula
        self._folder = tempfile.TemporaryDirectory(prefix="shikaku-sat-")
        self._cnf, self._result, self._proof = (
            Path(self._folder.name, name) for name in ("formula.cnf", "result", "proof.drat")
        )
        with self._cnf.open("w", newline="\n") as file:
            file.writelines(dimacs.write(formula))

    def solve(self) -> Model | None:
        try:
            claim, values = read_solver_output(self._run())
        except InputError as error:
            raise self._failure(f"gave output that cannot be used: {error}") from None
        if claim is Claim.UNKNOWN:
            raise self._failure("gave up without an answer")
        if claim is Claim.UNSATISFIABLE:
            return None
        if why := dimacs.clause_mismatch(self._formula, values):
            raise WrongModelError(f"{self._words[0]} gave a wrong model: {why}", Cause.CRASH)
        return [values.get(variable, 0) for variable in range(1, self._formula.variables + 1)]

    def proof(self) -> list[str]:
        try:
            return list(drat.lines(drat.read(self._proof.read_bytes())))
        except OSError:
            raise self._failure("wrote no proof to {proof}") from None
        except InputError as error:
            raise self._failure(f"wrote a proof that cannot be read: {error}") from None

    def _run(self) -> str:
        paths = {"{}": self._cnf, "{out}": self._result, "{proof}": self._proof}
        words = [re.sub(r"\{(?:out|proof|)\}", lambda found: str(paths[found[0]]), word) for word in self._words]
        by_name = any("{}" in word for word in self._words)
        try:
            with open(os.devnull if by_name else self._cnf, "rb") as stdin:
                done = subprocess.run(words, stdin=stdin, capture_output=True, check=False)
        except OSError as error:
            raise self._failure(f"could not be run: {error.strerror}") from None
        # Solvers exit with 10 for satisfiable and 20 for unsatisfiable; clasp adds the two.
        if done.returncode not in (0, 10, 20, 30):
            how = f"signal {-done.returncode}" if done.returncode < 0 else f"exit code {done.returncode}"
            last_words = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
            raise self._failure(f"ended with {how}" + "".join(f": {line[:200]}" for line in last_words))
        return (self._result.read_bytes() if self._result.exists() else done.stdout).decode(errors="replace")

    def _failure(self, what: str) -> CutShortError:
        return CutShortError(f"{self._words[0]} {what}", Cause.CRASH)

    def close(self) -> None:
        self._folder.cleanup()
