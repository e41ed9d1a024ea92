import os
import subprocess
import sys

import pytest
from clock import LIMIT
from support import AMBIGUOUS, SMALL, json_lines, program, quick_only, run

import shikaku_sat as s

BOTTLENECK = next(s.generate(6, 14, family="bottleneck", seed=0))
PROVERS = [each["name"] for each in s.list_backends() if each["proofs"] and each["available"]]


@pytest.mark.parametrize("backend", quick_only(PROVERS, ("glucose4", "cadical195")))
def test_every_prover_gives_proofs_that_verify(backend, tmp_path):
    expert = next(s.generate(12, 12, difficulty="expert", seed=1))
    for puzzle, status in [
        (BOTTLENECK, "unsolvable"),
        (expert, "unique"),
        (s.parse("1"), "unique"),
        (s.parse("3 ."), "unsolvable"),
    ]:
        made = s.prove(puzzle, tmp_path, backend=backend)
        assert (made.status, made.verified) == (status, True), made.reason
        assert s.verify(tmp_path).status == status


@pytest.mark.parametrize("encoding", ["placement", "packing", "walls"])
def test_every_encoding_proves(encoding, tmp_path):
    for puzzle, status in (*s.load(SMALL), "unique"), (s.parse("3 . 1\n. 2 ."), "unsolvable"), (s.parse("1"), "unique"):
        assert s.prove(puzzle, tmp_path, encoding=encoding).verified and s.verify(tmp_path).status == status


@pytest.mark.parametrize(
    ("name", "damage", "why"),
    [
        ("proof.drat", lambda text: "0\n", "rejects the proof"),
        ("proof.drat", lambda text: "\n".join(text.splitlines()[:5]) + "\n", "rejects the proof"),
        ("proof.drat", lambda text: "garbage\n" + text[: len(text) // 9], "rejects the proof"),
        ("formula.cnf", lambda text: text[: text.rindex("\n", 0, -1)] + "\n0\n", "not part of this puzzle"),
        ("certificate.json", lambda text: text.replace("unsolvable", "unique"), "claims something other"),
    ],
)
def test_a_damaged_certificate_is_rejected(name, damage, why, tmp_path):
    assert s.prove(BOTTLENECK, tmp_path).verified
    (tmp_path / name).write_text(damage((tmp_path / name).read_text()))
    again = s.verify(tmp_path)
    assert (again.verified, again.status) == (False, "unknown") and why in again.reason


@pytest.mark.parametrize(("says", "code"), [("s VERIFIED", 0), ("s NOT VERIFIED", 3)])
def test_drat_trim_is_preferred_and_only_its_word_counts(says, code, tmp_path):
    (stand_in := tmp_path / "drat-trim").write_text(f"#!/bin/sh\ntest -s $1 -a -s $2 && echo '{says}'\nexit 1\n")
    stand_in.chmod(0o755)
    done = run("prove", SMALL, "-o", tmp_path / "out", env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert done.returncode == code and "drat-trim" in done.stdout and (tmp_path / "out").exists() == (code == 0)


def test_the_commands(tmp_path):
    assert run("prove", SMALL, "-o", tmp_path / "a").returncode == run("verify", tmp_path / "a").returncode == 0
    assert run("check", SMALL, tmp_path / "a" / "certificate.json").returncode == 0
    ambiguous = run("prove", AMBIGUOUS, "-o", tmp_path / "b", "--json")
    assert ambiguous.returncode == 1 and len(json_lines(ambiguous.stdout)[0]["solutions"]) == 2
    assert not (tmp_path / "b").exists()
    refused = run("prove", SMALL, "-o", tmp_path / "c", "--backend", "maplesat")
    assert refused.returncode == 2 and "glucose4" in refused.stderr


@pytest.mark.parametrize("command", ["cadical -q {} {proof}", "cadical --no-binary - {proof}"])
def test_an_outside_solver_proves(command, tmp_path):
    program("cadical")
    assert s.prove(BOTTLENECK, tmp_path, solver_command=command).verified
    assert s.verify(tmp_path).status == "unsolvable" and "\0" not in (tmp_path / "proof.drat").read_text()


def test_a_binary_proof_from_cadical_verifies(tmp_path):
    s.prove(BOTTLENECK, tmp_path)
    subprocess.run([program("cadical"), "-q", tmp_path / "formula.cnf", tmp_path / "proof.drat"], capture_output=True)
    assert b"\0" in (tmp_path / "proof.drat").read_bytes() and s.verify(tmp_path).verified


@pytest.mark.parametrize(
    ("proof", "why"), [(None, "wrote no proof"), ("nonsense", "cannot be read"), ("0", "rejected the proof")]
)
def test_an_outside_solvers_word_is_not_a_proof(proof, why, tmp_path):
    writing = f"open(sys.argv[1], 'w').write('{proof}');" if proof else ""
    command = f"{sys.executable} -c \"import sys; {writing} print('s UNSATISFIABLE')\" {{proof}}"
    made = s.prove(BOTTLENECK, tmp_path / "out", solver_command=command)
    assert (made.verified, made.cause) == (False, "crash") and why in made.reason and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"backend": "auto"}, "backend auto gives no proofs"),
        ({"solver_command": "cadical {}"}, "{proof}"),
        ({"solver_command": "cadical {} {proof}", "backend": "lingeling"}, "not both"),
        ({"method": "wieghts"}, "did you mean weights"),
        ({"method": "weights", "encoding": "cover"}, "leave those out"),
    ],
)
def test_options_that_cannot_prove(options, why, tmp_path):
    with pytest.raises(s.UsageError, match=why):
        s.prove(BOTTLENECK, tmp_path, **options)


@pytest.mark.parametrize("method", ["drat", "weights"])
@pytest.mark.exhaustive
def test_a_large_board_is_not_drawn(method, tmp_path):
    board = s.convert(s.generate(30, 40, seed=1))
    made, checked = run("prove", "-", "-o", tmp_path, "--method", method, stdin=board), run("verify", tmp_path)
    assert (made.returncode, checked.returncode, made.stdout.count("\n"), checked.stdout.count("\n")) == (0, 0, 1, 1)


def test_drat_that_runs_out_of_time_points_to_weights(tmp_path, clock):
    with clock.running_out_at("looking for a proof"):
        made = s.prove(next(s.generate(30, 62, family="bottleneck", seed=0)), tmp_path, timeout=LIMIT)
    assert (made.status, made.verified, made.cause) == ("unsolvable", False, "timeout")
    assert "--method weights" in made.reason
