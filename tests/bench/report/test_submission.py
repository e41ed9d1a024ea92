"""A set for a competition: picking by a bench's times, and what the manifest claims."""

import json
import subprocess

import pytest
from support import PLUGINS, ROOT, program, run, write_results

import shikaku_sat as s
from shikaku_sat.bench.report.submission import Span, picked
from shikaku_sat.bench.results.manifest import Known, answers_in
from shikaku_sat.bench.results.verdicts import Claim
from shikaku_sat.puzzle.identity import content_hash

BOARDS = {"unique": "7 . . . . . .", "five": "2 . 2 .\n. 2 . 2", "none": "1 2 2 . .", "two": "2 .\n. 2"}
SAT, UNSAT, OPEN = Claim(2, complete=False), Claim(0, complete=True), Claim(0, complete=False)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "set").mkdir()
    for name, text in BOARDS.items():
        (tmp_path / "set" / f"{name}.txt").write_text(text + "\n")
    return tmp_path


def exported(folder, *options, code=0):
    done = run("export", "set", "-o", "out", *options, cwd=folder)
    assert done.returncode == code, done.stderr
    manifest = json.loads((folder / "out" / "manifest.json").read_text())
    return {each["file"].partition(".")[0]: each for each in manifest["formulas"]}


def write_times(folder):
    def by_reference(name, seconds, status="multiple"):
        outcome = {"status": status} if seconds else {}
        return content_hash(s.parse(BOARDS[name])), "slow", seconds, outcome | {"label": "Reference", "verified": True}

    runs = [by_reference("unique", 1, "unique"), by_reference("five", 4), by_reference("none", 5, "unsolvable")]
    runs += [by_reference("two", None), (content_hash(s.parse(BOARDS["two"])), "fast", 1)]
    write_results(folder / "r.jsonl", runs)


def times_picked(wanted, span=Span(), **times):  # noqa: B008
    claims = {"sat": SAT, "unsat": UNSAT, "open": OPEN}
    known = {f"{kind} {time}": Known(claims[kind], seconds=time) for kind, own in times.items() for time in own}
    return picked(known, wanted, span, blocked=0)


def test_a_pick_is_balanced_and_spread():
    crowded = [1, 1.1, 1.2, 1.3, 9, 11, 12, 100]
    expected = {"sat 1", "sat 11", "sat 100", "unsat 2", "unsat 4", "unsat 8"}
    assert times_picked(6, sat=crowded, unsat=[2, 3, 4, 7, 8], open=[5]) == expected
    assert times_picked(4, sat=crowded, unsat=[2], open=[5]) == {"sat 1", "sat 11", "sat 100", "unsat 2"}
    assert times_picked(3, sat=[1], unsat=[1, 2, 3]) == {"sat 1", "unsat 1", "unsat 3"}
    assert times_picked(9, Span(2, 50), sat=[1, 2, 100], unsat=[50], open=[5]) == {"sat 2", "unsat 50", "open 5"}


def test_a_timeout_is_picked_only_if_it_is_sure_to_lie_in_the_range():
    known = {"late": Known(SAT, seconds=60, timed_out=True)}
    spans = map(Span.parse, ["60:", "61:", "10:3600", ":"])
    assert [bool(picked(known, 1, span, blocked=0)) for span in spans] == [True, False, False, True]


def test_one_command_makes_a_set(folder):
    write_times(folder)
    options = "--results", "r.jsonl", "--seconds", "3:", "--reference", "Reference"
    formulas = exported(folder, *options, "--pick", 3)
    found = {
        name: (each["answer"], each["verified"], each["seconds"], each["timed_out"]) for name, each in formulas.items()
    }
    assert found == {
        "five": ("sat", True, 4, False),
        "none": ("unsat", False, 5, False),
        "two": ("sat", True, 10, True),
    }
    assert {each.name for each in (folder / "out").iterdir()} == {
        "five.cnf",
        "none.cnf",
        "two.cnf",
        "manifest.json",
        "table.tex",
    }
    assert r"two.cnf & 2$\times$2 & 4 & 8 & SAT & $>$10 \\" in (folder / "out" / "table.tex").read_text()
    # One solver's word confirms no later bench.
    assert answers_in(folder / "out" / "manifest.json")[formulas["none"]["hash"]] == OPEN
    too_few = "--results", "r.jsonl", "--seconds", "4.5:", "--reference", "Reference", "--pick", 3
    assert exported(folder, *too_few, code=1) == formulas and "five.cnf" in (folder / "out" / "table.tex").read_text()
    assert len(json.loads((folder / "out" / "manifest.partial.json").read_text())["formulas"]) == 2
    fewer = run("export", "set", "-o", "out", *options, "--pick", 2, cwd=folder)
    assert "also holds 1 formula that this set has not" in fewer.stderr


def test_a_set_that_is_lopsided_or_was_timed_on_other_files_gets_a_note(folder):
    write_times(folder)
    command = "export", "set", "--results", "r.jsonl", "--reference", "Reference", "--pick", 2
    as_timed = run(*command, "-o", "even", cwd=folder).stderr
    assert "satisfiable" not in as_timed and "seed" not in as_timed
    other = run(*command, "-o", "odd", "--seconds", ":4", "--seed", 7, cwd=folder).stderr
    assert "2 satisfiable and 0 unsatisfiable" in other and "with --seed 0, but these files have seed 7" in other


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("--pick 2", "add --results"),
        ("--results r.jsonl --pick 2", "with --reference: Reference, fast"),
        ("--results r.jsonl --pick 2 --reference Referee", "did you mean Reference"),
        ("--results r.jsonl --seconds 60 --reference fast", "a range such as"),
        ("--results r.jsonl --seconds 60: --reference Reference", "go from 1 to 10 s, none can be picked"),
        ("--results r.jsonl --pick 2 --reference Reference --manifest m.json", "table.tex holds something else"),
        ("--manifest set/manifest.json", "is no manifest of formulas"),
        ("--results r.jsonl -o set/", "is no manifest of formulas"),
    ],
)
@pytest.mark.exhaustive
def test_a_mistake_is_named_and_nothing_is_written(folder, options, why):
    write_times(folder)
    (folder / "table.tex").write_text("mine")
    (folder / "set" / "manifest.json").write_text('{"format_version": 2, "instances": [], "formulas": []}')
    before = sorted(folder.rglob("*"))
    done = run("export", "set", "-o", "out", *options.split(), cwd=folder)
    assert done.returncode == 2 and why in done.stderr and sorted(folder.rglob("*")) == before


def test_a_solver_program_s_word_is_no_known_answer_and_its_own_limit_is_no_time(folder):
    five, two = (content_hash(s.parse(BOARDS[name])) for name in ("five", "two"))
    runs = [(five, "command:liar {}", 5, {"status": "unsolvable"}), (two, "command:liar {}", None, {"seconds": 0.1})]
    write_results(folder / "r.jsonl", runs)
    (formula,) = exported(folder, "--results", "r.jsonl", "--seconds", "1:", "--scramble").values()
    assert (formula["file"], formula["answer"]) == ("five.cnf", "sat")
    assert (
        "was timed with scrambling off, but these files have scrambling on"
        in (folder / "out" / "table.tex").read_text()
    )


def test_a_folder_s_own_answers_are_used(tmp_path):
    options = "-o", tmp_path, "--manifest", tmp_path / "m.json", "--timeout", 1e-6
    assert run("export", ROOT / "instances" / "punched", *options).returncode == 0
    formulas = json.loads((tmp_path / "m.json").read_text())["formulas"]
    assert [each["answer"] for each in formulas] == ["sat"] * 5 + ["unsat"] * 5


def test_a_set_that_asks_for_uniqueness_has_its_counts(folder):
    formulas = exported(folder, "--manifest", "out/manifest.json", "--uniqueness", "--counting")
    found = {name: (each["answer"], each["blocked"], each["count"]) for name, each in formulas.items()}
    assert found == {
        "unique": ("unsat", 1, "0"),
        "five": ("sat", 1, "4"),
        "none": ("unsat", 0, "0"),
        "two": ("sat", 1, "1"),
    }
    assert s.decode((folder / "out" / "unique.cnf").read_text(), "UNSAT").status == "unique"


def test_a_plugin_s_formula_gets_its_own_answer(folder):
    options = "--manifest", "out/manifest.json", "--counting", "--encoding", f"{PLUGINS}/wrong_plugins.py:LONG"
    found = {name: (each["answer"], each["status"], each["count"]) for name, each in exported(folder, *options).items()}
    assert found["unique"] == ("unsat", "unique", None) and found["two"] == ("sat", "multiple", None)


def test_z3_takes_each_file_of_a_set_without_an_error(folder):
    for name, each in exported(folder, "--manifest", "out/manifest.json", "--to", "smtlib").items():
        done = subprocess.run([program("z3"), folder / "out" / f"{name}.smt2"], capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, each["answer"] + "\n")
