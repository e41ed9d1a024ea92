import json
import os
import re
from dataclasses import replace

import pytest
from support import AMBIGUOUS, EXAMPLES, SMALL, json_lines, on_a_terminal, posix_only, random_puzzle, run

import shikaku_sat as s


def test_the_json_contract():
    (line,) = json_lines(run("solve", "-", "--backend", "glucose", "--json", stdin="2 .\n").stdout)
    assert isinstance(line.pop("stats"), dict)
    assert line == {
        "name": "stdin",
        "id": None,
        "rows": 1,
        "cols": 2,
        "status": "unique",
        "solutions": [[{"top": 0, "left": 0, "height": 1, "width": 2}]],
        "complete": True,
        "cause": None,
        "reason": None,
        "backend": "glucose4",
        "winner": None,
        "encoding": "reach",
        "encoder_version": 2,
        "cardinality": "adaptive",
        "presolve": False,
        "constrained": False,
        "verified": True,
    }
    assert json_lines(run("count", AMBIGUOUS, "--json").stdout)[0]["count"] == "2"
    glucose = next(b for b in json_lines(run("backends", "--json").stdout) if b["name"] == "glucose4")
    assert glucose["aliases"] == ["glucose"] and glucose["available"] and "reach" in glucose["encodings"]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ([SMALL], 0, "unique"),
        ([SMALL, "--max-solutions", 1], 0, "solved, uniqueness not settled"),
        ([AMBIGUOUS], 0, "at least 2 solutions"),
        ([AMBIGUOUS, "--max-solutions", 0], 0, "exactly 2 solutions"),
        ([AMBIGUOUS, "--require-unique"], 1, "multiple"),
        (["2x2:3b2", "--backend", "z3"], 1, "add up to 5 but the board has 4"),
        (["3x2:3a1a2a", "--backend", "minisat"], 1, "the 3 at row 1, column 1 has no room"),
        ([SMALL, "--require-unique", "--max-solutions", 1], 2, "--require-unique"),
        ([SMALL, "--backend", "glucos"], 2, "did you mean glucose"),
        ([SMALL, "--backend", "dfs", "--encoding", "placement"], 2, "it takes cover, and placement runs on"),
        ([SMALL, "--backend", "cadical", "--cardinality", "native"], 2, "minicard"),
        ([SMALL, "--encoding", "area", "--cardinality", "ladder"], 2, "totalizer"),
        ([SMALL, "--timeout", 0], 2, "above 0"),
        ([SMALL, "--picture", "x.gif"], 2, ".svg"),
        (["nowhere.txt"], 2, "nowhere.txt: cannot read it"),
    ],
)
def test_exit_codes_and_messages(arguments, code, said):
    done = run("solve", *arguments)
    assert done.returncode == code and said in (done.stderr if code == 2 else done.stdout)


def test_a_bad_puzzle_does_not_stop_the_rest(tmp_path):
    (tmp_path / "a.txt").write_text("2 .\n\n2 . 2\n. .\n. . 2\n\n3 .\n")
    (tmp_path / "b.bin").write_bytes(bytes(range(256)))
    (tmp_path / "c.txt").write_text("")
    (tmp_path / "README.md").write_text("Not a puzzle.")
    done = run("solve", tmp_path, "--json")
    lines = json_lines(done.stdout)
    assert [os.path.basename(line["name"]) for line in lines] == ["a.txt", "a.txt#2", "a.txt#3", "b.bin", "c.txt"]
    assert [line["status"] for line in lines] == ["unique", "error", "unsolvable", "error", "error"]
    assert done.returncode == 2 and lines[1]["cause"] == "input"
    assert re.search(r"a\.txt: line 4: ragged.*\n.*binary.*\n.*empty", done.stderr)
    assert run("solve", tmp_path).stdout.endswith("5 puzzles: 1 unique, 1 unsolvable, 3 error\n")


@pytest.mark.parametrize(
    "command",
    [["solve"], ["solve", "--timeout", 60], ["solve", "--draw", "--max-solutions", 3], ["count"], ["explain"]],
)
@pytest.mark.exhaustive
def test_several_jobs_print_what_one_does(command):
    slow = s.convert(s.generate(12, 14, family="mixed", seed=1))
    text = "\n".join([slow, *(s.convert(random_puzzle(seed)) for seed in range(150)), "2 . 2\n. .\n. . 2\n", slow])
    one, three = (run(*command, "-", "--jobs", jobs, stdin=text) for jobs in (1, 3))
    untimed = [re.sub(r"[\d.]+ m?s\)", "", done.stdout) for done in (one, three)]
    assert untimed[0] == untimed[1] and "stdin#153" in one.stdout
    assert (one.returncode, one.stderr) == (three.returncode, three.stderr) and "ragged" in one.stderr


@posix_only
@pytest.mark.exhaustive
def test_terminal_output():
    assert "\x1b[38;5;16;48;5;" in on_a_terminal("solve", SMALL)
    assert "\x1b" not in on_a_terminal("solve", SMALL, NO_COLOR="1") + run("solve", SMALL).stdout
    assert "3/3" in (many := on_a_terminal("solve", EXAMPLES)) or "2/3" in many


@posix_only
def test_a_name_cannot_steer_the_terminal(tmp_path):
    (path := tmp_path / "a\x1b[2J\nb.txt").write_text("2 .")
    assert "a\\x1b[2J\\nb.txt: unique" in run("solve", path).stdout


def test_convert(tmp_path):
    assert run("convert", SMALL, AMBIGUOUS, "--to", "grid").stdout == f"{SMALL.read_text()}\n{AMBIGUOUS.read_text()}"
    assert run("convert", EXAMPLES, "--to", "json", "-o", f"{tmp_path}/out/").returncode == 0
    assert s.load(tmp_path / "out") == s.load(EXAMPLES)
    refused = run("convert", "-", "--to", "tatham", stdin="? .\n")
    assert refused.returncode == 2 and "cannot hold a ? clue" in refused.stderr
    (path := tmp_path / "p.txt").write_text("2 .\n")
    assert run("convert", path, "--to", "json", "-o", path).returncode == 2 and path.read_text() == "2 .\n"


@pytest.mark.exhaustive
def test_each_help_has_an_example():
    listing = run("--help").stdout
    commands = re.findall(r"^  ([a-z]+)  ", listing, re.MULTILINE)
    assert len(commands) == 17 and "\nCompare solvers:\n  bench " in listing
    for command in commands:
        assert re.search(rf"Example: .*shikaku-sat {command}\b", run(command, "--help").stdout)


def test_solving_imports_nothing_heavy():
    imports = run("solve", SMALL, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "shikaku_sat.solving" in imports
    assert not re.search(r"\| +(numpy|z3|matplotlib|ortools|fastapi|psutil|rich\.console)$", imports, re.MULTILINE)
    assert not re.search(r"shikaku_sat\.(formula|encoders|backends|formats\.registry|bench|generation)\b", imports)


def test_converted_neighbours_stay_apart(tmp_path):
    run("convert", "2x1:3a", "2x1:1a", "-o", tmp_path / "both")
    assert s.load(tmp_path / "both") == [s.parse("2x1:3a"), s.parse("2x1:1a")]


def test_a_link_for_a_wrong_clue_sum_is_made_once():
    assert run("convert", "2x1:3a", "--to", "penpa").stderr.count("no answer check") == 1


def test_a_level_with_a_wrong_clue_sum_keeps_its_seed(tmp_path):
    (tmp_path / "own.py").write_text(
        "from shikaku_sat import Puzzle\n"
        "from shikaku_sat.interfaces import Family\n"
        "def short(rows, cols, rng):\n"
        "    return Puzzle(rows, cols, [(0, 0, 1)])\n"
        "SHORT = Family('short', short)\n"
    )
    run("generate", "2x2", "--family", "own.py:SHORT", "--seed", 7, "--json", "-o", "pack.jsonl", cwd=tmp_path)
    assert json.loads((tmp_path / "pack.jsonl").read_text())["seed"] == 7


@pytest.mark.parametrize("arguments", [["prove", "-o", "c"], ["repair"], ["check", "a"], ["decode", "a"], ["count"]])
@pytest.mark.exhaustive
def test_an_unreadable_puzzle_still_gets_its_line(arguments):
    done = run(arguments[0], "nowhere", *arguments[1:], "--json")
    assert done.returncode == 2 and json_lines(done.stdout)[0].items() >= {"name": "nowhere", "status": "error"}.items()


def test_a_line_of_many_solutions_is_the_text_that_json_would_write(tmp_path):
    puzzle = replace(next(s.generate(4, 5, family="dominoes")), id='"solutions": []')
    (tmp_path / "p.json").write_text(s.convert(puzzle, "json"))
    text = run("solve", tmp_path / "p.json", "--max-solutions", 0, "--json").stdout
    line = json.loads(text)
    assert text == json.dumps(line) + "\n" and line["id"] == puzzle.id
    assert line["solutions"] == s.solve(puzzle, max_solutions=0).to_json()["solutions"]


def test_only_some_statuses_are_printed_and_all_are_counted(tmp_path):
    for name, text in {"good": "2 .", "loose": "2 .\n. 2", "wrong": "3 .", "broken": "2 .\n. . 2"}.items():
        (tmp_path / name).write_text(text)
    count = "4 puzzles: 1 unique, 1 multiple, 1 unsolvable, 1 error"
    done = run("solve", ".", "--only", "Multiple, unsolvable", cwd=tmp_path)
    *lines, last = done.stdout.splitlines()
    assert ([os.path.basename(line.split(":")[0]) for line in lines], last, done.returncode) == (
        ["loose", "wrong"],
        count,
        2,
    )
    for only, statuses in (("unique", ["unique"]), ("error,multiple", ["error", "multiple"])):
        done = run("solve", ".", "--only", only, "--json", cwd=tmp_path)
        assert [line["status"] for line in json_lines(done.stdout)] == statuses and count in done.stderr
    assert run("solve", SMALL, "--only", "multiple", "--max-solutions", 0).stdout == "1 puzzle: 1 unique\n"
    assert "did you mean multiple" in run("solve", SMALL, "--only", "multipel").stderr


@posix_only
def test_a_terminal_is_told_the_command_that_helps_next(tmp_path):
    (path := tmp_path / "my puzzle").write_text("3 .")
    assert f"shikaku-sat repair '{path}' --choices 5" in on_a_terminal("solve", path, exit_code=1)
    assert "--only multiple" in on_a_terminal("solve", SMALL, AMBIGUOUS)
    assert "repair" not in run("solve", path).stdout + on_a_terminal("solve", SMALL)


@pytest.mark.parametrize("command", ["solve", "count", "explain", "explain --hint", "explain --pointer", "repair"])
def test_a_puzzle_that_cannot_be_read_gets_a_line_with_the_same_fields(command, tmp_path):
    (bad := tmp_path / "bad.txt").write_text("2 x y\n")
    read, unread = (json.loads(run(*command.split(), path, "--json").stdout) for path in (SMALL, bad))
    assert unread.keys() == {*read, "status"} and (read["cause"], unread["cause"]) == (None, "input")


def test_the_name_of_one_puzzle_in_a_file_selects_it(tmp_path):
    pack = "2 .\n\nfour x y\n1 1\n\n3 . . 2\n"
    (tmp_path / "pack.txt").write_text(pack)
    for name, shown, status in (("pack.txt#1", "pack.txt", "unique"), ("pack.txt#3", "pack.txt#3", "unsolvable")):
        (line,) = json_lines(run("solve", name, "--json", "--timeout", 60, cwd=tmp_path).stdout)
        assert (line["name"], line["status"]) == (shown, status)
    (tmp_path / "two.txt").write_text("1\n\n2 .\n")
    assert "takes one, such as two.txt#2" in run("repair", "two.txt", cwd=tmp_path).stderr
    assert "has only 3 puzzles" in run("solve", "pack.txt#4", cwd=tmp_path).stderr
    assert "* marks the cells" in run("repair", "pack.txt#3", cwd=tmp_path).stdout
    assert "is also an input" in run("repair", "pack.txt#3", "-o", "pack.txt", cwd=tmp_path).stderr
    assert (tmp_path / "pack.txt").read_text() == pack
    (tmp_path / "pack.txt#3").write_text("1\n")
    assert s.load(tmp_path / "pack.txt#3") == [s.parse("1")]
