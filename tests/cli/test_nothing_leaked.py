"""What people publish says nothing of their seeds, their folders or their machines."""

import json
import platform
import re
import shutil
import sys

import pytest
from support import AMBIGUOUS, SMALL, TESTS, json_lines, posix_only, run

import shikaku_sat as s
from shikaku_sat.bench.results.lines import read_results
from shikaku_sat.runtime.files import without_folders

PRIVATE = "private-folder"


def everything_in(folder):
    return "\n".join(f"{path.name}\n{path.read_text()}" for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def sets(tmp_path):
    for name, source in (("one/test", SMALL), ("two/test", AMBIGUOUS)):
        (tmp_path / PRIVATE / name).mkdir(parents=True)
        shutil.copy(source, tmp_path / PRIVATE / name / "p.txt")
    return tmp_path / PRIVATE


@pytest.mark.parametrize("to", ["json", "penpa"])
def test_a_drawn_seed_is_long_and_is_printed_once_and_stored_nowhere(to, tmp_path):
    done = run("generate", "5x5", "--count", 2, "--to", to, "-o", "set/", "--picture", "all.svg", cwd=tmp_path)
    word, seed = done.stderr.split()
    # A fair draw of 80 bits is this short once in a billion.
    assert word == "seed" and int(seed).bit_length() > 50 and seed not in everything_in(tmp_path) + done.stdout
    assert s.load(tmp_path / "set") == list(s.generate(5, 5, count=2, seed=int(seed)))


def test_an_instance_of_a_family_keeps_its_seed_and_an_old_pack_opens():
    (line,) = json_lines(run("generate", "4x4", "--family", "dominoes", "--seed", 7, "--json").stdout)
    assert line["seed"] == 7 and "seed7" in next(s.generate(4, 4, family="dominoes", seed=7)).name
    assert s.parse(line).rows == 4


@pytest.mark.parametrize(
    ("arguments", "source", "stored"),
    [
        (["export", "-o", "set/", "--manifest", "manifest.json"], "one", "one/test/p.txt"),
        (["export", "-o", "f.cnf"], "one/test/p.txt", '"p.txt"'),
        (["prove", "-o", "proof"], "one/test/p.txt", '"p.txt"'),
        (["repair", "--picture", "p.svg"], "two/test/p.txt", ">p.txt"),
        (["solve", "--picture", "p.svg"], "one/test/", "test/p.txt"),
    ],
)
@posix_only
def test_a_stored_name_has_no_folder_above_the_set(arguments, source, stored, sets, tmp_path):
    (tmp_path / "out").mkdir()
    assert run(*arguments, f"{sets}/{source}", cwd=tmp_path / "out").returncode == 0
    written = everything_in(tmp_path / "out")
    assert stored in written and PRIVATE not in written


@posix_only
@pytest.mark.parametrize("sources", [["one/test", "two/test"], ["one/test/p.txt", "two/test/p.txt"]])
def test_results_keep_sets_and_machines_apart_without_naming_them(sources, sets, tmp_path):
    puzzles = [puzzle for source in sources for puzzle in s.load(sets / source)]
    report = s.run_bench(puzzles, tmp_path / "results.jsonl", backends=["dfs"])
    lines = json_lines((tmp_path / "results.jsonl").read_text())
    assert [line["instance"] for line in lines] == ["test/p.txt", "test/p.txt"] and not report.warnings
    assert {row["folder"] for row in report.to_json()["rows"]} == {"all", "test/", "test/ (2)"}
    assert platform.node() not in lines[0]["machine"].values() and lines[0]["machine"]["id"]


@posix_only
def test_a_solver_is_named_without_its_folders(sets, tmp_path):
    (sets / "solver").write_text(f"#!{sys.executable}\nprint('s UNKNOWN')")
    (sets / "solver").chmod(0o755)
    run("bench", SMALL, "--solver-command", f"{sets}/solver {{}}", cwd=tmp_path)
    results = (tmp_path / "results.jsonl").read_text()
    assert re.fullmatch(r"command:@\w{4}/solver {}", json.loads(results)["backend"]) and PRIVATE not in results


def test_a_report_on_older_results_names_neither_their_host_nor_their_folders(tmp_path):
    lines = json_lines((TESTS / "frozen" / "results-2.jsonl").read_text())
    with open(tmp_path / "old.jsonl", "w") as file:
        for number, line in enumerate(lines[:1] * 2):
            folder = (f"/{PRIVATE}/easy/", f"C:\\{PRIVATE}\\easy\\")[number % 2]
            own = {"instance": f"{folder}p.txt", "hash": str(number), "set": None}
            print(json.dumps(line | own | {"machine": {"host": "private-host"}}), file=file)
    report = s.report(tmp_path / "old.jsonl", by_machine=True)
    report.save_latex(tmp_path / "table.tex")
    told = json.dumps(report.to_json()) + (tmp_path / "table.tex").read_text()
    assert "private" not in told and "easy/" in told and "easy/ (2)" in told


def test_a_solver_s_folders_in_older_results_are_hidden_as_a_new_bench_hides_them(tmp_path):
    line = json_lines((TESTS / "frozen" / "results-2.jsonl").read_text())[0]
    command = f"/{PRIVATE}/bin/minisat {{}} {{out}}"
    (tmp_path / "old.jsonl").write_text(json.dumps(line | {"backend": f"command:{command}", "label": command}) + "\n")
    (read,) = read_results(tmp_path / "old.jsonl")
    # It is by this name that a bench which resumes knows the run.
    assert read["backend"] == f"command:{without_folders(command)}"
    assert "private" not in json.dumps(s.report(tmp_path / "old.jsonl").to_json())


def test_a_link_is_not_stored_since_it_can_hold_the_answer():
    link = s.convert(s.load(SMALL), "penpa").strip()
    assert "&a=" in link and 'c name "links/' in s.export(s.load(link)[0], "dimacs")


def test_an_empty_answer_asks_for_a_hint_and_not_for_the_solution():
    assert run("explain", SMALL, "--answer", "").stdout == run("explain", SMALL, "--hint").stdout
