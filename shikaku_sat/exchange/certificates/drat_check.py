"""Checking a DRAT proof with a program that shares nothing with the solver.

No checker sees a user's file. It gets clauses and steps that were parsed here, so it cannot read
them in some other way: drat-trim, for one, takes a header from inside a comment.
"""

import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

import dratify

from shikaku_sat.exchange.certificates.propagation import Propagation
from shikaku_sat.formula.files import dimacs, drat
from shikaku_sat.formula.files.drat import EMPTY_CLAUSE, ProofStep
from shikaku_sat.formula.terms import Clause
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.scratch import Scratch, writing_temporary_files


class Finding(Enum):
    HOLDS = auto()
    FAILS = auto()
    # It may be right, but no sound mode of the checker can tell.
    NOT_CHECKED = auto()


class ProofCheck(NamedTuple):
    checker: str
    finding: Finding
    reason: str | None = None


def check_proof(clauses: Iterable[Clause], proof: Iterable[ProofStep]) -> ProofCheck:
    """It may go through `proof` twice."""
    announce("checking the proof")
    if program := shutil.which("drat-trim"):
        formula, steps = _normalised(clauses, proof)
        if _drat_trim_accepts(program, formula, steps):
            return ProofCheck("drat-trim", Finding.HOLDS)
        doubt = "it did not print 's VERIFIED', though no wrong step was found"
        return _judge_refusal("drat-trim", formula, steps, doubt)
    propagation = Propagation(clauses)
    if _holds_on_what_is_needed(propagation, proof):
        return ProofCheck("dratify", Finding.HOLDS)
    formula, steps = _normalised(propagation.all_clauses(), proof)
    # dratify keeps a literal whose reason was deleted, and its RAT test can then pass vacuously.
    # So it is sound with deletions or with RAT steps, but not with both.
    for check_rat in (False, True):
        if _dratify(formula, steps, check_rat=check_rat, apply_deletions=not check_rat).ok:
            return ProofCheck("dratify", Finding.HOLDS)
    limit = "it has RAT steps that rest on deletions, which dratify cannot check soundly; drat-trim can"
    return _judge_refusal("dratify", formula, steps, limit)


def _holds_on_what_is_needed(propagation: Propagation, proof: Iterable[ProofStep]) -> bool:
    """dratify takes a kilobyte for each clause, and on a large puzzle unit propagation satisfies nearly all of them.

    Our propagation is not trusted: it only leaves things out, and to refute some of a formula's clauses refutes it.
    """
    true = propagation.true_literals()
    open_steps = (step for step in proof if true.isdisjoint(step.literals))
    formula, steps = _normalised(propagation.needed_clauses(), open_steps)
    return _dratify(formula, steps, check_rat=False, apply_deletions=True).ok


def _judge_refusal(checker: str, formula: dimacs.Cnf, steps: list[ProofStep], doubt: str) -> ProofCheck:
    """dratify's unsound mode accepts too much, so it can still show that a proof is wrong."""
    lenient = _dratify(formula, steps, check_rat=True, apply_deletions=True)
    if lenient.ok:
        return ProofCheck(checker, Finding.NOT_CHECKED, doubt)
    if not lenient.failed_clause:
        return ProofCheck(checker, Finding.FAILS, "its steps do not lead to the empty clause")
    # Checkers ignore the deletion of a unit clause, though a later RAT step may rest on it.
    if any(step.deletes and len(step.literals) == 1 for step in steps[: lenient.failed_step]):
        return ProofCheck(checker, Finding.NOT_CHECKED, "it deletes unit clauses, which no checker here follows")
    return ProofCheck(checker, Finding.FAILS, f"step {lenient.failed_step} does not follow from those before it")


def _normalised(clauses: Iterable[Clause], proof: Iterable[ProofStep]) -> tuple[dimacs.Cnf, list[ProofStep]]:
    """With no repeated literal, no gap in the variables' numbers, and the empty clause at the end.

    Checkers differ on the first, size their tables by the second, and solvers may leave out the third.
    """
    numbers: dict[int, int] = {}

    def renumbered(literals: Sequence[int]) -> Iterator[int]:
        for literal in dict.fromkeys(literals):
            number = numbers.setdefault(abs(literal), len(numbers) + 1)
            yield number if literal > 0 else -number

    listed: list[Clause] = [tuple(renumbered(clause)) for clause in clauses]
    formula = dimacs.Cnf(len(numbers), listed)
    steps = [ProofStep(tuple(renumbered(literals)), deletes) for literals, deletes in proof]
    return formula, [*steps, EMPTY_CLAUSE]


def _drat_trim_accepts(program: str, formula: dimacs.Cnf, steps: list[ProofStep]) -> bool:
    with closing(Scratch.kept()) as scratch:
        formula_path, proof_path = Path(scratch.folder, "formula.cnf"), Path(scratch.folder, "proof.drat")
        with writing_temporary_files():
            formula_path.write_text(formula.text(), newline="\n")
            proof_path.write_text("\n".join(drat.lines(steps)) + "\n", newline="\n")
        command = [program, str(formula_path), str(proof_path)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    # Its exit code is 1 for some proofs that it verifies, so only this line counts.
    return b"s VERIFIED" in (line.strip() for line in done.stdout.splitlines())


def _dratify(
    formula: dimacs.Cnf, steps: list[ProofStep], *, check_rat: bool, apply_deletions: bool
) -> dratify.CheckResult:
    cnf = dratify.CNF(formula.variables)
    for clause in formula.clauses:
        cnf.add_dimacs(clause)
    coded = [("d" if deletes else "a", tuple(map(dratify.from_dimacs, literals))) for literals, deletes in steps]
    return dratify.check_proof(cnf, coded, check_rat=check_rat, apply_deletions=apply_deletions)
