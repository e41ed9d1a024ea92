"""Checking a DRAT proof with a program that shares nothing with the solver."""

import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple


class ProofCheck(NamedTuple):
    checker: str
    # None if the proof holds.
    fault: str | None


def check_proof(formula: Path, proof: Path) -> ProofCheck:
    """Both checkers read the files, so what is checked is what the user gets."""
    if program := shutil.which("drat-trim"):
        done = subprocess.run(
            [program, formula.absolute(), proof.absolute()], stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        # Its exit code is 1 for some proofs that it verifies, so only this line counts.
        verified = b"s VERIFIED" in (line.strip() for line in done.stdout.splitlines())
        return ProofCheck("drat-trim", None if verified else "drat-trim did not print 's VERIFIED'")
    import dratify

    try:
        outcome = dratify.check_proof(dratify.parse_dimacs(formula.read_text()), proof.read_text())
    except ValueError as error:
        return ProofCheck("dratify", f"it cannot be read: {error}")
    return ProofCheck("dratify", None if outcome.ok else outcome.reason)
