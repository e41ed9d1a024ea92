"""What solvers print, in the forms that no program in CI gives, and what can go wrong with it."""

import sys

import pytest
from support import AMBIGUOUS, lines_of, posix_only, run

import shikaku_sat as s
from shikaku_sat.formula.files.solver_output import read_totals

(PUZZLE,) = s.load(AMBIGUOUS)
FORMULA = s.export(PUZZLE, encoding="cover")


@pytest.mark.parametrize(
    "output",
    [
        "1 -2 3 -4 0\n",
        "v +1 -2 +3 -4 0\nc nof models: 1\n",
        "[1, -2, 3, -4]\n",
        "(1, -2, 3, -4)",
        "SAT\n[1, -2,\n 3, -4]",
        "s SATISFIABLE\r\nv 1 -2\r\nv 3 -4 \r\n",
        "sat\n1 -2 3 -4\n",
    ],
)
def test_forms_of_literals(output):
    assert s.decode(FORMULA, output).solutions == s.decode(FORMULA, "s SATISFIABLE\nv 1 -2 3 -4 0").solutions


@pytest.mark.parametrize(
    "output", ["1 -2 3", "[1, -2, 3, -4", "0", "2", "sat\n", "sat\n(error no)", "1 -2 0\n3 -4 0", "hello", "v 1 -2 3 -"]
)
def test_what_cannot_be_read_is_not_called_wrong(output):
    with pytest.raises(s.InputError, match="could not read"):
        s.decode(FORMULA, output)


@pytest.mark.parametrize("output", ["1 2 3 4 0", "[1, 2, 3, 4]", "sat\n1 2 3 4", "s SATISFIABLE\nv 1 0"])
def test_a_whole_model_that_breaks_the_formula(output):
    with pytest.raises(s.InputError, match="model breaks the formula"):
        s.decode(FORMULA, output)


@pytest.mark.parametrize(
    ("prints", "says", "cause", "is_disagreement"),
    [
        ("my model is 1 -2 3 -4", "could not read", "crash", False),
        ("s SATISFIABLE;v 1 -2", "could not read", "crash", False),
        ("", "gave no answer", "crash", False),
        ("s UNKNOWN", "gave no answer", "timeout", False),
        ("c out of memory;s UNKNOWN", "gave no answer", "memory", False),
        ("FATAL Parsing Error;s UNKNOWN", "gave no answer", "crash", False),
        ("s SATISFIABLE;v 1 2 3 4 0", "breaks the formula", "crash", True),
    ],
)
def test_only_a_wrong_model_is_a_disagreement(prints, says, cause, is_disagreement, tmp_path):
    command = f'"{sys.executable}" -S -c "print(*{prints.split(";")}, sep=chr(10))"'
    report = s.run_bench([PUZZLE], tmp_path / "r.jsonl", solver_commands=[command])
    (line,) = lines_of(tmp_path / "r.jsonl")
    assert says in line["reason"] and line["cause"] == cause and bool(report.disagreements) == is_disagreement


def test_the_command_reads_a_printed_model(tmp_path):
    (path := tmp_path / "f.cnf").write_text(FORMULA)
    assert "solved" in run("decode", path, "-", stdin="[1, -2, 3, -4]").stdout


def test_totals_are_not_taken_from_headings_or_rates():
    text = "c level used conflicts limit\nc 353 conflicts\nc 486 decisions\nc decisions/conflicts : 1.35\n"
    assert read_totals(text) == {"conflicts": 353, "decisions": 486}


@posix_only
@pytest.mark.parametrize(
    "script", ["echo unknown; kill -SEGV $$", 'echo "(error no such logic)"; echo unknown; exit 1']
)
def test_a_solver_that_says_unknown_because_it_failed_has_not_timed_out(script):
    assert s.solve(s.parse("2 ."), solver_command=f"sh -c '{script}'").cause == "crash"
