"""No change to a certificate makes `verify` accept a false claim."""

import json
import os
import re
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from support import AMBIGUOUS, SMALL, TESTS, brute_force, exhaustive, json_lines, random_puzzle, run

import shikaku_sat as s
from shikaku_sat.encoders import area, cover

FORGED = TESTS / "frozen" / "forged"
(PUZZLE,) = s.load(SMALL)


@pytest.mark.parametrize("name", ["deleted-reason", "header-in-comment"])
def test_the_known_forgeries_are_refused(name):
    done = run("verify", FORGED / name)
    assert done.returncode == 1 and ": unknown, not verified" in done.stdout


def test_a_header_in_a_comment_does_not_reach_drat_trim(tmp_path, monkeypatch):
    (stand_in := tmp_path / "drat-trim").write_text("#!/bin/sh\ngrep -q '^c.* cnf ' $1 && echo 's VERIFIED'\n")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert not s.verify(FORGED / "header-in-comment").verified


def test_a_true_claim_whose_proof_needs_too_much_is_not_checked(tmp_path):
    s.prove(next(s.generate(6, 14, family="bottleneck", seed=0)), tmp_path)
    proof = tmp_path / "proof.drat"
    proof.write_text("9998 9999 0\nd 9998 9999 0\n-9998 0\n" + proof.read_text())
    done = run("verify", tmp_path, env={"PATH": ""})
    assert done.returncode == 3 and "unknown, not verified: not checked" in done.stdout


def false_claim(puzzle, solutions, rng):
    """The manifest of a claim that leaves out at least one solution."""
    claimed = rng.sample(solutions, rng.randint(0, min(1, len(solutions) - 1)))
    answers = [solution.to_json() for solution in claimed]
    return claimed, {"format_version": 2, "status": ["unsolvable", "unique"][len(claimed)], "solutions": answers}


def forged_by_drat(puzzle, solutions, rng):
    claimed, manifest = false_claim(puzzle, solutions, rng)
    formula = s.export(puzzle, encoding=rng.choice(["cover", "reach"]), block=claimed[0] if claimed else None)
    clauses = [line for line in formula.splitlines() if line[0] not in "cp"]
    literal = rng.choice([1, -1]) * abs(int(rng.choice(clauses).split()[0]))
    # As in the known forgery: delete the reasons for a literal, then add its opposite.
    reasons = [f"d {clause}" for clause in clauses if str(literal) in clause.split()]
    proof = "\n".join([*reasons, f"{-literal} 0", "0\n"])
    if rng.random() < 0.3:
        # Clauses that really have no model, but are not all the puzzle's.
        formula = formula.removesuffix(f"{clauses[-1]}\n") + "0\n"
    return {"certificate.json": json.dumps(manifest), "formula.cnf": formula, "proof.drat": proof}


def forged_by_weights(puzzle, solutions, rng):
    _, manifest = false_claim(puzzle, solutions, rng)
    weights = [[rng.randint(-2, 2) for _ in range(puzzle.cols)] for _ in range(puzzle.rows)]
    manifest |= {"method": "weights", "weights": weights, "puzzle": json.loads(s.convert(puzzle, "json"))}
    return {"certificate.json": json.dumps(manifest)}


def mutated(text, rng):
    lines = text.split("\n")
    at, kind = rng.randrange(len(lines)), rng.random()
    if kind < 0.15:
        lines.insert(at, rng.choice(["0", "c x cnf 1 2 1 0 -1 0", "p cnf 1 1", "c blocked []", rng.choice(lines)]))
    elif kind < 0.25:
        del lines[at]
    elif words := list(re.finditer(r'-?\d+|"[a-z]+"(?!:)|null', text if kind < 0.6 else text[:700])):
        word = rng.choice(words)
        new = rng.choice(["0", "1", "2", "3", "-1", "null", "1.0", "true", '"unique"', '"unsolvable"', '["reach"]'])
        return text[: word.start()] + new + text[word.end() :]
    return "\n".join(lines)


@pytest.mark.parametrize(("method", "forge"), [("drat", forged_by_drat), ("weights", forged_by_weights)])
@pytest.mark.exhaustive
def test_no_mutation_makes_a_false_claim_verify(method, forge, tmp_path):
    outcomes = Counter()
    for seed in range(120):
        puzzle, rng = random_puzzle(seed, 4), Random(seed)
        solutions = list(s.iter_solutions(puzzle, max_solutions=5))
        originals = [forge(puzzle, solutions, rng) for _ in range(3)] if solutions and puzzle.clues else []
        if s.prove(puzzle, tmp_path / "real", method=method).verified:
            originals.append({path.name: path.read_text() for path in (tmp_path / "real").iterdir()})
        for files in originals:
            for changes in (0, 1, 1, 2):
                changed = dict(files)
                for name in rng.choices(list(files), k=changes):
                    changed[name] = mutated(changed[name], rng)
                for name, text in changed.items():
                    (tmp_path / name).write_text(text)
                try:
                    result = s.verify(tmp_path)
                except (s.InputError, s.UsageError):
                    outcomes["unreadable"] += 1
                    continue
                outcomes[result.status, "claim is false" in str(result.reason)] += 1
                assert result.verified == (result.status != "unknown")
                if result.verified:
                    assert brute_force(result.puzzle) == set(map(frozenset, result.solutions)), changed
    assert min(outcomes["unreadable"], outcomes["unique", False], outcomes["unknown", False]) > 50
    # These got as far as a proof that dratify's default would have accepted.
    assert method == "weights" or outcomes["unknown", True] > 20


@pytest.mark.parametrize(
    ("before", "after", "why"),
    [
        ('"encoding": "reach"', '"encoding": ["reach"]', "`options` comment"),
        ('"cardinality": "adaptive"', '"cardinality": {}', "`options` comment"),
        ('"cardinality": "adaptive"', '"cardinality": "native"', "`options` comment"),
        ('"encoding": "reach"', '"encoding": "placement"', "version 2 of the placement"),
        ('"encoding": "reach"', '"encoding": "os:system"', "not installed"),
        ('"encoder_version": 2', '"encoder_version": 99', "version 99 of the reach"),
        ('"top": 0', '"top": 0.5', "`blocked` comment"),
        ("c puzzle {", "c puzzle [", "`puzzle` comment"),
        ("c meaning", "c leaning", "`meaning` comment"),
        ("format_version 4", "format_version 6", "not 6"),
    ],
)
def test_a_damaged_comment_gets_a_message(before, after, why, tmp_path):
    s.prove(PUZZLE, tmp_path)
    formula = tmp_path / "formula.cnf"
    formula.write_text(formula.read_text().replace(before, after, 1))
    with pytest.raises(s.InputError, match=f"formula.cnf: .*{why}"):
        s.verify(tmp_path)


@pytest.mark.parametrize("method", ["drat", *exhaustive("weights")])
def test_only_the_puzzle_option_ties_a_certificate_to_a_name(method, tmp_path):
    s.prove(s.Puzzle(5, 5, PUZZLE.clues, name=str(AMBIGUOUS)), tmp_path, method=method)
    assert str(AMBIGUOUS) not in run("verify", tmp_path).stdout
    right, wrong = (run("verify", tmp_path, "--puzzle", path, "--json") for path in (SMALL, AMBIGUOUS))
    assert (right.returncode, json_lines(right.stdout)[0]["name"]) == (0, str(SMALL))
    assert wrong.returncode == 1 and "another puzzle" in json_lines(wrong.stdout)[0]["reason"]


@pytest.mark.parametrize("method", ["drat", "weights"])
def test_no_label_in_the_manifest_is_repeated(method, tmp_path):
    s.prove(PUZZLE, tmp_path, method=method)
    manifest = tmp_path / "certificate.json"
    labels = dict.fromkeys(["name", "backend", "checker", "version"], "forged")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | labels))
    result = s.verify(tmp_path)
    assert result.verified and "forged" not in json.dumps(result.to_json())


def test_an_improved_encoder_still_verifies_its_old_certificates(tmp_path):
    first = replace(cover.ENCODER, name="mine")
    second = replace(area.ENCODER, name="mine", version=2, earlier=(first,))
    s.prove(PUZZLE, tmp_path / "old", encoding=first)
    s.prove(PUZZLE, tmp_path / "new", encoding=second)
    assert s.verify(tmp_path / "old", encoding=second).verified and s.verify(tmp_path / "new", encoding=second).verified
    assert "not part of" in s.verify(tmp_path / "old", encoding=replace(second, version=1)).reason
    with pytest.raises(s.InputError, match="needs version 2"):
        s.verify(tmp_path / "new", encoding=first)
    with pytest.raises(s.InputError, match="--encoding"):
        s.verify(tmp_path / "old")
