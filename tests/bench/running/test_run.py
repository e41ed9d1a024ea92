import os
import re
import shutil
import signal
import subprocess
import time
from dataclasses import replace

import psutil
import pytest
from clock import LIMIT
from faulty import Faulty
from support import (
    COMMAND,
    EXAMPLES,
    SMALL,
    is_gone,
    lines_of,
    posix_only,
    program,
    run,
    wait_for,
    whole_lines,
)

import shikaku_sat as s
from shikaku_sat.backends.command import Command
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.bench.results.lines import ResultsFile
from shikaku_sat.bench.running import measure
from shikaku_sat.bench.running.matrix import combinations
from shikaku_sat.encoders import area
from shikaku_sat.runtime.arrays import BUILD_KIND

EASY = s.load(SMALL)


def test_the_default_matrix_and_its_lines(tmp_path):
    done = run("bench", EXAMPLES, "-o", path := tmp_path / "r.jsonl")
    lines = lines_of(path)
    assert done.returncode == 0 and "virtual best" in done.stdout and len(lines) == 3 * (6 if os.name == "nt" else 8)
    for line in lines:
        assert line["format_version"] == 3 and line["status"] in ("unique", "multiple") and line["cause"] is None
        assert min(line[key] for key in ("variables", "constraints", "encode_seconds", "solve_seconds")) > 0
        # Windows counts CPU time in steps of 16 ms.
        assert line["cpu_seconds"] > 0 or os.name == "nt"
        assert line["seconds"] == pytest.approx(line["encode_seconds"] + line["solve_seconds"], abs=1e-5)
        assert line["peak_mb"] > 5 and "python-sat" in line["versions"]["solver"] and line["machine"]["cpus"]
        assert line["versions"]["core"] == BUILD_KIND
        assert (line["conflicts"] is None) == (line["backend"] == "kissat404")


@pytest.mark.exhaustive
def test_impossible_combinations_get_one_notice(tmp_path):
    matrix = [
        "--backend",
        "dfs",
        "--backend",
        "z3",
        "--encoding",
        "cover",
        "--encoding",
        "placement",
        "--encoding",
        "reach",
    ]
    done = run("bench", SMALL, "-o", tmp_path / "r", *matrix, "--repeat", 2)
    assert done.stderr == "note: skipping impossible combinations: dfs/placement, dfs/reach\n"
    assert sorted(line["seed"] for line in lines_of(tmp_path / "r")) == [0] * 4 + [1] * 4


def test_the_default_backends_get_no_lowered_formula():
    def chosen(*encodings, backends=()):
        configurations, _ = combinations(backends, encodings, (), (), (), None)
        return [f"{each.engine.choices['backend']}/{each.engine.choices['encoding']}" for each in configurations]

    assert len(chosen()) == (6 if os.name == "nt" else 8) and chosen("placement") == ["z3/placement"]
    assert chosen("placement", backends=["glucose"]) == ["glucose4/placement"]


def test_two_backends_or_encoders_may_not_share_a_name(tmp_path):
    twin = Faulty("repeats")
    twin.name = "glucose4"
    for options in ({"backends": ["glucose", twin]}, {"encodings": ["cover", replace(area.ENCODER, name="cover")]}):
        with pytest.raises(s.UsageError, match="two different"):
            s.run_bench(EASY, tmp_path / "r", **options)
    s.run_bench(EASY, tmp_path / "r", backends=["glucose", "glucose4"])
    assert whole_lines(tmp_path / "r") == 1


@pytest.mark.parametrize(("backend", "encodings"), [("glucose", []), ("auto", []), ("auto", ["cover"])])
@pytest.mark.exhaustive
def test_a_seed_changes_the_search_and_repeats_it(backend, encodings, tmp_path):
    puzzles = list(s.generate(18, 18, family="equal-area", seed=1))
    for name in "ab":
        s.run_bench(puzzles, tmp_path / name, backends=[backend], encodings=encodings, repeat=4)
    first, again = ([(line["solution"], line["decisions"]) for line in lines_of(tmp_path / name)] for name in "ab")
    assert first == again and len(set(first)) > 2


@pytest.mark.exhaustive
def test_a_hang_a_crash_and_a_memory_hog_each_cost_one_run(tmp_path, clock):
    backends = [Faulty("hangs", clock=clock), Faulty("aborts"), Faulty("eats_memory"), "glucose"]
    report = s.run_bench(EASY, tmp_path / "r", backends=backends, timeout=LIMIT, memory=150)
    lines = {line["backend"]: line for line in lines_of(tmp_path / "r")}
    causes = {"hangs": "timeout", "aborts": "crash", "eats_memory": "memory", "glucose4": None}
    assert {name: line["cause"] for name, line in lines.items()} == causes
    assert lines["eats_memory"]["peak_mb"] > 150 and lines["hangs"]["variables"] > 0
    best = report.rows[-1]
    assert (best.configuration, best.solved, report.disagreements) == ("virtual best", 1, [])
    assert [row.par2 for row in report.rows[1:4]] == [2 * LIMIT] * 3
    failures = [(row.timeouts, row.out_of_memory, row.errors) for row in report.rows]
    assert list(map(sum, zip(*failures, strict=True))) == [1, 1, 1]


@pytest.mark.parametrize(
    ("mischief", "why"), [("says_unsat", "says unsolvable"), ("gives_nonsense", "breaks the rules")]
)
def test_a_disagreement_is_loud(mischief, why, tmp_path):
    s.run_bench(EASY, tmp_path / "r", backends=[Faulty(mischief), "glucose"])
    done = run("report", tmp_path / "r")
    assert done.returncode == 1 and "DISAGREEMENT" in done.stderr and why in done.stderr


@pytest.mark.parametrize("stop", ["kill", pytest.param("interrupt", marks=posix_only)])
@pytest.mark.exhaustive
def test_kill_and_resume(stop, tmp_path):
    arguments = [
        "bench",
        str(EXAMPLES),
        "-o",
        str(path := tmp_path / "r"),
        "--repeat",
        "200",
        "--backend",
        "dfs",
        "--jobs",
        "2",
    ]
    process = subprocess.Popen([*COMMAND, *arguments])
    wait_for(lambda: whole_lines(path) > 20)
    family = psutil.Process(process.pid).children(recursive=True)
    process.kill() if stop == "kill" else process.send_signal(signal.SIGINT)
    process.wait()
    wait_for(lambda: all(map(is_gone, family)))
    before = path.read_text()
    assert whole_lines(path) < 600
    path.write_text(before + before[:90])
    assert run("report", path).returncode == run(*arguments).returncode == 0
    keys = [(line["instance"], line["backend"], line["encoding"], line["seed"]) for line in lines_of(path)]
    assert path.read_text().startswith(before) and len(keys) == len(set(keys)) == 600


@pytest.mark.exhaustive
def test_other_limits_and_changed_instances_are_not_done(tmp_path):
    def bench(puzzles, **limits):
        report = s.run_bench(puzzles, tmp_path / "r", backends=["dfs"], **limits)
        return whole_lines(tmp_path / "r"), len(report.warnings)

    assert bench(EASY) == bench(EASY, timeout=60.0) == (1, 0)
    assert bench(EASY, timeout=90) == (2, 1)
    assert bench(EASY, memory=500) == (3, 1)
    assert bench([replace(s.parse("2 ."), name=EASY[0].name)]) == (4, 2)


@pytest.mark.parametrize("content", ["my notes", "my notes\n", '{"rows": 1}', '{"format_version": 4}\n'])
@pytest.mark.exhaustive
def test_another_file_is_left_alone(content, tmp_path):
    (path := tmp_path / "r").write_text(content)
    done = run("bench", SMALL, "-o", path)
    assert done.returncode == 2 and "line 1" in done.stderr and path.read_text() == content


@pytest.mark.exhaustive
def test_an_instance_is_its_content_wherever_it_lies(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "inst")
    for folder, results in (("inst", "a"), (tmp_path / "inst", "b"), ("./inst", "a")):
        done = run("bench", folder, "-o", results, "--backend", "dfs", cwd=tmp_path)
    assert "3 of 3 runs are already" in done.stderr and whole_lines(tmp_path / "a") == 3
    joined = s.report(tmp_path / "a", tmp_path / "b")
    assert [(row.runs, row.solved) for row in joined.rows] == [(3, 3), (3, 3)]
    assert len(joined.warnings) == 1 and re.search("3 runs .* made before", joined.warnings[0])
    notices = []
    s.run_bench([*EASY, replace(EASY[0], name="twin")], tmp_path / "c", backends=["dfs"], on_notice=notices.append)
    assert whole_lines(tmp_path / "c") == 1 and "twin is" in notices[0]


@pytest.mark.parametrize("launcher", ["", "sh "])
@pytest.mark.exhaustive
def test_a_changed_program_runs_again_and_gets_its_own_row(launcher, tmp_path):
    solver = tmp_path / "solver.sh"
    for number in (1, 1, 2):
        solver.write_text(f'#!/bin/sh\n# build {number}\nexec {program("cadical")} "$@"\n')
        solver.chmod(0o644 if launcher else 0o755)
        report = s.run_bench(EASY, tmp_path / "r", solver_commands=[f"{launcher}{solver} {{}}"])
        assert whole_lines(tmp_path / "r") == number
    assert [row.runs for row in report.rows] == [1, 1, 1] and "2 versions" in report.warnings[0]


@posix_only
@pytest.mark.parametrize("call", ['"$(dirname "$0")/real"', "exec real", "{folder}/real"])
def test_so_does_a_solver_behind_a_wrapper(call, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    (wrapper := tmp_path / "wrapper").write_text(f'#!/bin/sh\n# not minisat\n{call.format(folder=tmp_path)} "$@"\n')
    versions, solver = [], tmp_path / "real"
    for build in (b"\0one", b"\0one", b"\0other"):
        solver.write_bytes(build)
        for path in wrapper, solver:
            path.chmod(0o755)
        versions.append(Command(f"{wrapper} {{}}").version())
    assert versions[0] == versions[1] != versions[2] and Command("wrapper {}").files() == [str(wrapper), str(solver)]


def test_a_program_is_named_and_measured_and_its_files_are_listed_on_resuming(tmp_path):
    cadical, notices = program("cadical"), []
    printed = subprocess.check_output([cadical, "--version"], text=True).strip()
    for _ in range(2):
        options = {"backends": ["cadical153"], "solver_commands": [f"{cadical} {{}}"], "on_notice": notices.append}
        rows = {row.configuration: row for row in s.run_bench(EASY, tmp_path / "r", **options).rows}
    assert rows[f"cadical {printed} / reach / adaptive"].trivial > 0 < rows["cadical153 / reach / adaptive"].trivial
    assert f"only if one of these files changes: {cadical};" in notices[-1]


def test_scrambling_is_off_the_clock(tmp_path, clock, monkeypatch):
    """The whole limit passes while the formula is scrambled, and the worker says that this took as long."""
    hear = measure._Clock.hear

    def hearing(self, pass_on, note):
        if "scramble_seconds" in note:
            note = note | {"scramble_seconds": note["scramble_seconds"] + LIMIT}
        hear(self, pass_on, note)
        if "scrambling" in note:
            clock.run_out()
            time.sleep(0.1)

    monkeypatch.setattr(measure._Clock, "hear", hearing)
    s.run_bench(EASY, tmp_path / "r", backends=[Faulty("loads_slowly")], scramble=True, timeout=LIMIT)
    (line,) = lines_of(tmp_path / "r")
    parts = sum(line[f"{part}_seconds"] for part in ("encode", "load", "solver", "check"))
    assert line["cause"] is None and line["scramble_seconds"] > 0 and parts == pytest.approx(line["seconds"], abs=1e-5)


@pytest.mark.parametrize(
    ("backend", "options", "cause"),
    [
        ("z3", {"max_conflicts": 1}, "timeout"),
        ("cpsat", {"max_deterministic_time": 1e-9}, "timeout"),
        ("cpsat", {"num_search_workers": 2}, None),
    ],
)
def test_a_solver_s_own_limit_is_a_timeout_and_no_crash(backend, options, cause):
    if missing := BACKENDS.find(backend).missing():
        pytest.skip(missing)
    (board,) = s.generate(6, 14, family="bottleneck", seed=1)
    assert s.solve(board, backend=BACKENDS.find(backend).with_options(options)).cause == cause


def test_an_option_that_aborts_only_on_large_formulas_is_refused():
    with pytest.raises(s.UsageError, match="option factor"):
        BACKENDS.find("cadical300").with_options({"factor": 1})


@pytest.mark.exhaustive
def test_a_wrong_sum_is_no_solver_s_success(tmp_path):
    wrong = replace(s.parse("3 ."), name="wrong")
    assert s.run_bench([wrong], tmp_path / "r", backends=["glucose", "auto"]).rows == []
    assert run("report", "r", "--csv", "c", "--html", "h", "--latex", "t", "--plots", "p", cwd=tmp_path).returncode == 0
    report = s.run_bench([wrong, *EASY], tmp_path / "r", backends=["glucose", "auto"])
    assert [row.solved for row in report.rows] == [1, 1, 1] and "no solver ran" in report.warnings[0]


@pytest.mark.exhaustive
def test_the_parts_of_the_time_add_up_and_only_the_calls_are_the_solver_s(tmp_path):
    backends = ["glucose", "lingeling" if os.name == "nt" else "kissat", "z3", Faulty("loads_slowly")]
    s.run_bench(EASY, tmp_path / "r", backends=backends, solver_commands=[f"{program('cadical')} {{}}"])
    for line in lines_of(tmp_path / "r"):
        parts = [line[f"{part}_seconds"] for part in ("encode", "load", "solver", "check")]
        assert min(parts) > 0 and sum(parts) == pytest.approx(line["seconds"], abs=1e-5)
        assert 0 < line["first_call_seconds"] < line["solver_seconds"]
        assert line["backend"] != "loads_slowly" or line["load_seconds"] >= 0.1


@pytest.mark.exhaustive
def test_max_solutions_is_part_of_a_run(tmp_path):
    for most in (1, 2, 1, 0):
        report = s.run_bench(s.load(EXAMPLES)[:1], tmp_path / "r", backends=["glucose"], max_solutions=most)
    assert [line["status"] for line in lines_of(tmp_path / "r")] == ["solved", "multiple", "multiple"]
    assert [row.solved for row in report.rows] == [1] * 6 and "[all solutions]" in report.rows[-1].configuration


@pytest.mark.exhaustive
def test_outside_solvers_of_each_format_and_their_conflicts(tmp_path):
    commands = {
        "cadical {}": "dimacs",
        "minisat {} {out}": "dimacs",
        "clasp --stats {}": "opb",
        "z3 -st {}": "smtlib",
        "cvc5 --stats --stats-internal {}": "smtlib",
    }
    options = []
    for command, language in commands.items():
        program(command.split()[0])
        options += ["--solver-command", command, "--solver-format", language]
    board = s.convert(next(s.generate(6, 14, family="bottleneck", seed=1)))
    assert run("bench", "-", "-o", tmp_path / "r", "--encoding", "reach", *options, stdin=board).returncode == 0
    lines = lines_of(tmp_path / "r")
    assert [(line["status"], line["conflicts"] > 5) for line in lines] == [("unsolvable", True)] * 5
    assert "or one for each" in run("bench", SMALL, "-o", tmp_path / "r", *options[:-2]).stderr


@pytest.mark.exhaustive
def test_a_results_file_has_one_writer_and_any_number_of_readers(tmp_path):
    s.run_bench(EASY, path := tmp_path / "r", backends=["dfs"])
    with ResultsFile(path):
        assert "another bench is writing" in run("bench", SMALL, "-o", path).stderr
        assert s.report(path).rows[0].solved == 1
    assert list(path.parent.iterdir()) == [path], "the lock's file was left behind"
