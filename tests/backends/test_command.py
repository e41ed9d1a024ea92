"""Any solver program as a backend."""

import sys
from pathlib import Path

import pytest
from support import SMALL, TINY_PUZZLES as PUZZLES, as_sets, brute_force, program, run

import shikaku_sat as s


@pytest.mark.parametrize(
    ("command", "language", "encoding"),
    [
        ("cadical -q {}", None, None),
        ("cadical", None, None),
        ("minisat {} {out}", "dimacs", None),
        ("clasp {}", "opb", None),
        ("clasp", "opb", "area"),
        ("z3 {}", "smtlib", None),
        ("z3 -in", "smtlib", "cover"),
        ("cvc5 {}", "smtlib", None),
        ("cvc5 --lang smt2", "smtlib", "reach"),
    ],
)
def test_an_outside_solver_is_a_backend(command, language, encoding):
    program(command.split()[0])
    for puzzle in PUZZLES:
        solutions = s.iter_solutions(puzzle, solver_command=command, solver_format=language, encoding=encoding)
        assert as_sets(solutions) == brute_force(puzzle)


@pytest.mark.parametrize(
    ("script", "language"),
    [
        ("print('sat'); print('()')", "smtlib"),
        ("print('(error)'); print('unsat'); exit(1)", "smtlib"),
        ("print('s SATISFIABLE'); print('v x1 x2 x3 x4')", "opb"),
    ],
)
def test_other_formats_are_checked_too(script, language):
    result = s.solve(PUZZLES[0], solver_command=f'{sys.executable} -c "{script}"', solver_format=language)
    assert (result.status, result.cause) == ("unknown", "crash")


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("print('s SATISFIABLE'); print('v 1 0')", "wrong model"),
        ("print('s SATISFIABLE'); print('v 1 2')", "cut short"),
        ("print('s UNSATISFIABLE', flush=True); import os; os.abort()", "signal 6"),
        ("print('hello')", "no verdict"),
    ],
)
def test_a_broken_outside_solver_gives_unknown(script, why):
    result = s.solve(PUZZLES[0], solver_command=f'{sys.executable} -c "{script}" {{}}')
    assert (result.status, result.cause) == ("unknown", "crash") and why in result.reason


def test_a_solver_command_gets_no_shell(tmp_path):
    done = run("solve", SMALL, "--solver-command", f"echo {{}} > {tmp_path}/made; $(true)")
    assert done.returncode == 3 and not list(tmp_path.iterdir())
    assert "no program" in run("solve", SMALL, "--solver-command", "no-such-solver {}").stderr


@pytest.mark.parametrize("command", [["cadical", "-q", "{}"], Path("cadical")])
def test_a_command_that_is_no_text_is_refused(command):
    with pytest.raises(s.UsageError, match="the solver command is one text"):
        s.solve(s.parse("2 ."), solver_command=command)
