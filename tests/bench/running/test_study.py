import hashlib
import json
import lzma
import shutil
import sys

import pytest
from support import EXAMPLES, PLUGINS, ROOT, TESTS, lines_of, run

import shikaku_sat as s
from shikaku_sat.bench.running.study import read_study

FROZEN = TESTS / "frozen"
CONFIGURATION = '[[configuration]]\nbackend = "cadical"\n'
SWEEP = '[[sweep]]\nfamily = "equal-area"\nsizes = 6\n'


def test_the_frozen_study_runs_and_resumes(tmp_path):
    done = run("bench", FROZEN / "study-1.toml", "-o", "r", "--latex", "t.tex", cwd=tmp_path)
    lines = lines_of(tmp_path / "r")
    assert done.returncode == 0 and len(lines) == 2 * 2 * (1 + 8) and "no elimination" in done.stdout
    swept = {
        (line["rows"], line["cols"], line["clues"], line["parameters"]["area"])
        for line in lines
        if line["set"] == "equal-area"
    }
    assert swept == {(6, 6, 12, 3), (6, 6, 6, 6), (6, 9, 18, 3), (6, 9, 9, 6)}
    assert {(line["timeout"], line["max_solutions"]) for line in lines} == {(20, 1)}
    shutil.copy(FROZEN / "puzzle-1.json", tmp_path)
    (tmp_path / "moved.toml").write_text((FROZEN / "study-1.toml").read_text().replace("no elimination", "renamed"))
    report = s.run_study(tmp_path / "moved.toml", tmp_path / "r", repeat=3)
    assert len(lines_of(tmp_path / "r")) == 3 * 2 * 9 and report.warnings == []
    assert {row.configuration for row in report.rows} == {"renamed", "plain", "virtual best"}


def test_the_manual_s_study_is_valid():
    pytest.importorskip("ortools")
    study = read_study(ROOT / "studies" / "comparison.toml")
    assert len(study.configurations()[0]) > 2 and next(study.instances()).parameters["family"] == "equal-area"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("timeout = ", "it is not TOML"),
        ("format_version = 4", "format_version 1 to 3, not 4"),
        ("timout = 3\n" + CONFIGURATION + SWEEP, "did you mean timeout"),
        ('timeout = "3"\n' + CONFIGURATION + SWEEP, "timeout should be a whole number or a decimal, not '3'"),
        (CONFIGURATION, "no [[instances]] and no [[sweep]]"),
        (SWEEP, "no [[configuration]]"),
        ("[configuration]\n" + SWEEP, "double brackets"),
        (CONFIGURATION * 2 + SWEEP, "[[configuration]] number 2: it is the same as number 1"),
        (CONFIGURATION + "options = { elimm = 0 }\n" + SWEEP, "no option 'elimm' (did you mean elim?)"),
        (CONFIGURATION + "options = { elim = 7 }\n" + SWEEP, "from 0 to 1, not 7"),
        (CONFIGURATION + "options = { elim = 0, checkfrozen = 1 }\n" + SWEEP, "with the option checkfrozen: "),
        (CONFIGURATION + SWEEP + "area = 5", "[[sweep]] number 1: rectangles of area 5"),
        (CONFIGURATION + SWEEP + "variation = 5", "unknown key 'variation'"),
        (CONFIGURATION + SWEEP + "seeds = []", "seeds is empty"),
        (CONFIGURATION + '[[instances]]\npaths = ["nowhere"]', "nowhere: cannot read it"),
    ],
)
def test_a_bad_study_names_its_fault_and_writes_nothing(text, why, tmp_path):
    (study := tmp_path / "s.toml").write_text(text)
    with pytest.raises(s.ShikakuError) as caught:
        s.run_study(study, tmp_path / "r")
    assert str(caught.value).startswith(str(study)) and why in str(caught.value) and not (tmp_path / "r").exists()


def test_a_study_of_version_3():
    assert read_study(FROZEN / "study-3.toml").settings == {"timeout": 5, "check_timeout": 50}


def test_a_submission(tmp_path):
    (tmp_path / "s.toml").write_text('[[sweep]]\nfamily = "trominoes"\nsizes = 8\nsolvable = [true, false]')
    options = ["-o", "out/", "--compress", "xz", "--seed", 3, "--manifest", "out/manifest.json"]
    assert run("export", "s.toml", EXAMPLES / "small-5x5.txt", *options, cwd=tmp_path).returncode == 0
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    frozen = json.loads((FROZEN / "manifest-1.json").read_text())
    assert set(frozen) <= set(manifest) and set(frozen["formulas"][0]) <= set(manifest["formulas"][0])
    answers = [(each["answer"], each["parameters"].get("solvable")) for each in manifest["formulas"]]
    assert manifest["seed"] == 3 and answers == [("sat", None), ("sat", True), ("unsat", False)]
    for each in manifest["formulas"]:
        stored = (tmp_path / "out" / each["file"]).read_bytes()
        assert (hashlib.sha256(stored).hexdigest(), len(stored)) == (each["sha256"], each["bytes"])
        assert f"p cnf {each['variables']} {each['constraints']}\n" in lzma.decompress(stored).decode()


def test_a_seed_exports_the_very_formula_that_a_bench_run_got(tmp_path):
    (puzzle,) = s.generate(6, 6, family="equal-area", seed=1)
    command = f'"{sys.executable}" -c "import shutil, sys; shutil.copy(*sys.argv[1:])" {{}} "{tmp_path}/seen.cnf"'
    s.run_bench([puzzle], tmp_path / "r", solver_commands=[command], seed=7)
    formulas = [(tmp_path / "seen.cnf").read_text(), s.export(puzzle, seed=7), s.export(puzzle)]
    seen, same, other = ([line for line in text.splitlines() if line[0] != "c"] for text in formulas)
    assert seen == same != other


@pytest.mark.exhaustive
def test_a_study_crosses_its_factors_and_shows_a_phase_transition(tmp_path):
    notices = []
    report = s.run_study(TESTS / "frozen" / "study-2.toml", tmp_path / "r", on_notice=notices.append)
    assert "glucose / reach / native, glucose / cover / native" in notices[0] and not report.disagreements
    assert len(report.rows) == 6 + 1 and all(line["scramble"] for line in lines_of(tmp_path / "r"))
    assert [each.factor for each in report.effects] == ["backend", "encoding", "cardinality", "seed"]
    (comparison,) = report.comparisons
    assert {comparison.better, comparison.worse} == {"glucose / reach / pairwise", "minicard / cover / native"}
    (transition,) = report.transitions
    assert (transition.points[0], transition.points[-1]) == ((0, 1, 1, 0), (0.3, 2, 0, 2))
    assert "transition-share" in report._charts()


def test_a_pair_that_names_no_configuration_is_refused_before_any_run(tmp_path):
    text = (TESTS / "frozen" / "study-2.toml").read_text().replace("minicard / cover / native", "minicard / cover")
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(s.UsageError, match="compare: unknown label 'minicard / cover'"):
        s.run_study(tmp_path / "study.toml", tmp_path / "r")
    assert not (tmp_path / "r").exists()


def test_a_sweep_takes_a_family_of_your_own(tmp_path):
    sweep = f"family = '{PLUGINS}/my_plugins.py:STRIPS'\nsizes = '2x6'\nlength = [2, 3]\n"
    (tmp_path / "study.toml").write_text(f"[[configuration]]\nbackend = 'dfs'\n[[sweep]]\n{sweep}")
    s.run_study(tmp_path / "study.toml", tmp_path / "r")
    found = [(line["set"], line["parameters"]["length"], line["clues"]) for line in lines_of(tmp_path / "r")]
    assert found == [("strips", 2, 6), ("strips", 3, 4)]
