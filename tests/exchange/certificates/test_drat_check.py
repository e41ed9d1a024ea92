import os
from collections import Counter
from itertools import product
from random import Random

import dratify
import pytest

import shikaku_sat as s
from shikaku_sat.exchange.certificates import drat_check
from shikaku_sat.exchange.certificates.drat_check import Finding, check_proof
from shikaku_sat.formula.files.drat import Proof, ProofStep

# No model, and no unit to propagate.
SQUARE = [(1, 2), (1, -2), (-1, 2), (-1, -2)]


@pytest.fixture
def only_dratify(monkeypatch):
    monkeypatch.setattr(drat_check.shutil, "which", lambda _: None)


def random_clause(rng, variables):
    return tuple(rng.choice([1, -1]) * rng.randint(1, variables) for _ in range(rng.choice([1, 1, 2, 2, 3])))


def has_model(clauses, variables):
    assignments = product(*((v, -v) for v in range(1, variables + 1)))
    return any(all(set(clause).intersection(true) for clause in clauses) for true in assignments)


@pytest.mark.exhaustive
def test_no_random_proof_refutes_a_satisfiable_formula(only_dratify):
    findings = Counter()
    for rng in map(Random, range(6000)):
        clauses = [random_clause(rng, 3) for _ in range(rng.randint(2, 4))]
        if has_model(clauses, 3):
            proof = []
            for _ in range(rng.randint(1, 4)):
                present = [*clauses, *(step.literals for step in proof)]
                # Variable 4 is new, so steps on it are RAT.
                proof.append(
                    ProofStep(rng.choice(present), True) if rng.random() < 0.5 else ProofStep(random_clause(rng, 4))
                )
            findings[check_proof(clauses, proof).finding] += 1
    # The proofs that were not checked are those that dratify's own default accepts.
    assert findings[Finding.HOLDS] == 0 and findings[Finding.NOT_CHECKED] > 30 and findings[Finding.FAILS] > 1000


@pytest.mark.parametrize(
    ("clauses", "proof", "finding"),
    [
        (SQUARE, b"1 0 d 1 2 0", Finding.HOLDS),
        (SQUARE, b"3 1 0  -3 1 0", Finding.FAILS),
        (SQUARE, b"2147483647 0  1 1 0", Finding.HOLDS),
        # The last RAT step is right only once the first is deleted.
        (SQUARE, b"3 4 0  d 3 4 0  -3 0  1 0", Finding.NOT_CHECKED),
        (SQUARE, b"3 0  d 3 0  -3 0  1 0", Finding.NOT_CHECKED),
        (SQUARE, b"3 0  -3 0  1 0", Finding.FAILS),
        ([(1,), (-1, 2)], b"d -1 2 0  -2 0  0", Finding.NOT_CHECKED),
    ],
)
def test_only_a_proof_that_is_wrong_fails(only_dratify, clauses, proof, finding):
    assert check_proof(clauses, Proof(proof)).finding is finding


def test_drat_trim_gets_nothing_but_clauses_and_steps(tmp_path, monkeypatch):
    (stand_in := tmp_path / "drat-trim").write_text(f"#!/bin/sh\ncat $1 $2 > {tmp_path}/seen\necho 's VERIFIED'\n")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert check_proof([(7, 7, -9)], Proof(b"c cnf 1 1\nd 9 0")).checker == "drat-trim"
    assert (tmp_path / "seen").read_text() == "p cnf 2 1\n1 -2 0\nd 2 0\n0\n"


def test_the_checker_gets_only_the_clauses_that_propagation_leaves_or_used(tmp_path, monkeypatch):
    sizes, real = [], dratify.check_proof

    def measuring(formula, *arguments, **options):
        sizes.append(len(formula))
        return real(formula, *arguments, **options)

    monkeypatch.setattr("shutil.which", lambda _: None)
    monkeypatch.setattr(dratify, "check_proof", measuring)
    assert s.prove(next(s.generate(30, 40, seed=1)), tmp_path).verified
    written = sum(line[0] not in "cp" for line in (tmp_path / "formula.cnf").read_text().splitlines())
    assert len(sizes) == 1 and sizes[0] < written / 2
