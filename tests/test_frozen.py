"""Files as released. They must open in every later release, so they are never regenerated."""

import hashlib
import json
import re
import shutil
import tarfile
from dataclasses import replace

import pytest
from support import TESTS

import shikaku_sat as s
from shikaku_sat.bench.results.manifest import known_answers
from shikaku_sat.bench.results.verdicts import Claim

FROZEN = TESTS / "frozen"
PUZZLE = s.Puzzle(3, 5, [(0, 1, 4), (0, 3, 2), (1, 3, None), (2, 0, 3), (2, 3, 2)], [(0, 4)])


def test_puzzle_json():
    assert s.load(FROZEN / "puzzle-1.json") == [PUZZLE]


@pytest.mark.parametrize(
    "name",
    [
        "reach-1.cnf",
        "area-1.opb",
        "placement-1.smt2",
        "cover-2.cnf",
        "cover-3.cnf",
        "packing-4.cnf",
        "placement-4.smt2",
        "scrambled-4.cnf",
        "constrained-5.cnf",
    ],
)
def test_exported_formulas(name):
    result = s.decode((FROZEN / name).read_text(), (FROZEN / f"{name}.out").read_text())
    assert (result.puzzle, result.status) == (PUZZLE, "solved") and s.check(PUZZLE, result.solutions[0])
    assert result.constrained == name.startswith("constrained")


@pytest.mark.parametrize(
    "name",
    [
        "certificate-1",
        "certificate-2-drat",
        "certificate-2-weights",
        "certificate-2-formula-3",
        "certificate-2-reach-2",
        "certificate-2-repeated-literals",
    ],
)
def test_a_certificate(name):
    certificate = s.verify(FROZEN / name)
    assert (certificate.status, certificate.verified) == ("unique", True)


def test_a_formula_with_a_literal_twice_in_a_clause():
    formula = (FROZEN / "certificate-2-repeated-literals" / "formula.cnf").read_text()
    clauses = [line.split() for line in formula.splitlines() if line[0] not in "cp"]
    assert any(len(set(clause)) < len(clause) for clause in clauses)
    assert s.decode(formula, "s UNSATISFIABLE").status == "unique"


@pytest.mark.parametrize(("name", "count"), [("certificates-1", 37), ("certificates-2", 6)])
def test_a_certificate_for_each_encoding_and_cardinality_method(name, count, tmp_path):
    with tarfile.open(FROZEN / f"{name}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    verdicts = {folder.name: s.verify(folder).status for folder in tmp_path.iterdir()}
    assert len(verdicts) == count and verdicts == dict.fromkeys(verdicts, "unique")


def in_the_layout_of_version_3(text):
    """The hashes are of whole files in that version. Version 4 changed only the lines around the constraints."""
    text = text.replace("shikaku-sat format_version 4", "shikaku-sat format_version 3")
    return re.sub(r"(?m)^(?:. models .*|\(set-info :source \|[^|]*\|\)|\(set-info .*|\(exit\))\n", "", text)


def test_each_version_of_an_encoder_still_writes_the_same_constraints():
    frozen = json.loads((FROZEN / "export-hashes.json").read_text())
    for options, expected in frozen["hashes"]:
        counting = options.get("to", "dimacs") == "dimacs"
        text = "".join(s.export(s.parse(puzzle), **options, counting=counting) for puzzle in frozen["puzzles"])
        assert hashlib.sha256(in_the_layout_of_version_3(text).encode()).hexdigest()[:16] == expected, options


def test_bench_results_are_reported_and_resumed(tmp_path):
    path = shutil.copy(FROZEN / "results-1.jsonl", tmp_path / "results.jsonl")
    before = path.read_text()
    report = s.run_bench([replace(PUZZLE, name="puzzle-1.json")], path, backends=["glucose"], encodings=["reach@1"])
    assert path.read_text() == before and report.rows[0].median == json.loads(before)["seconds"]


def test_bench_results_of_version_2_are_reported_and_resumed(tmp_path):
    path = shutil.copy(FROZEN / "results-2.jsonl", tmp_path / "results.jsonl")
    before, options = path.read_text(), {"backends": ["dfs"], "scramble": True, "manifest": FROZEN / "manifest-2.json"}
    report = s.run_bench([PUZZLE], path, **options)
    assert path.read_text() == before and report.rows[0].solved == 1 and not report.warnings


def test_bench_results_of_version_3_are_reported_and_resumed(tmp_path):
    """The run's own check gave up, and a second line has the one that confirmed it."""
    path = shutil.copy(FROZEN / "results-3.jsonl", tmp_path / "results.jsonl")
    before, report = path.read_text(), s.run_bench([PUZZLE], path, backends=["dfs"], scramble=True, check_timeout=99)
    assert path.read_text() == before and not report.warnings
    assert report.rows[0][2:6] == (1, 1, 0, 0) and report.rows[0].trivial > 0


@pytest.mark.parametrize("name", ["manifest-1.json", "manifest-2.json", "manifest-3.json"])
def test_manifests(name):
    entries = json.loads((FROZEN / name).read_text())["formulas"]
    known = known_answers([], FROZEN / name, pytest.fail)
    assert known and known == {entry["hash"]: Claim.of_status(entry["status"]) for entry in entries}
