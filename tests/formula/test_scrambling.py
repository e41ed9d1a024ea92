import re
import subprocess
from itertools import product

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver
from support import SMALL, as_sets, brute_force, lines_of, program, random_puzzle, run

import shikaku_sat as s
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.result import Progress
from shikaku_sat.solving.solve import make_engine

(EASY,) = s.load(SMALL)


@pytest.mark.parametrize(
    ("backend", "encoding"),
    [
        *product(["glucose"], ["reach", "area", "placement"]),
        *product(["minicard", "dfs", "z3", "cpsat", "auto"], ["cover"]),
        ("z3", "placement"),
        ("cpsat", "packing"),
    ],
)
def test_the_solutions_stay_the_same(backend, encoding):
    if backend != "auto" and (missing := BACKENDS.find(backend).missing()):
        pytest.skip(missing)
    engine = make_engine(SolveOptions(backend, encoding))
    for seed in range(25):
        if len(expected := brute_force(puzzle := random_puzzle(seed, 5))) < 20:
            assert as_sets(engine.seeded(seed, scramble=True).tilings(puzzle, Progress())) == expected


def solved_by_pysat(text):
    with Solver(bootstrap_with=CNF(from_string=text).clauses) as solver:
        return str(solver.get_model()) if solver.solve() else "UNSAT"


@pytest.mark.parametrize("encoding", ["reach", "area", "packing"])
def test_decode_undoes_it(encoding):
    first = s.decode(text := s.export(EASY, encoding=encoding, scramble=True), solved_by_pysat(text))
    text = s.export(EASY, encoding=encoding, scramble=True, seed=4, block=first.solutions[0], annotate=True)
    assert s.decode(text, solved_by_pysat(text)).status == "unique" and "does not name" not in text
    with pytest.raises(s.InputError, match="`renamed` comment"):
        s.decode(re.sub("(?m)^c renamed .*\n", "", text, count=1), "UNSAT")


@pytest.mark.parametrize(("to", "solver"), [("opb", "clasp"), ("smtlib", "z3")])
def test_the_other_formats(to, solver, tmp_path):
    run("export", SMALL, "--to", to, "--scramble", "-o", path := tmp_path / "formula")
    output = subprocess.run([program(solver), path], capture_output=True, text=True).stdout
    assert " renamed " in path.read_text() and s.decode(path.read_text(), output).solutions == s.solve(EASY).solutions


def test_a_flipped_variable_is_named_by_its_negation():
    text = s.export(EASY, encoding="cover", scramble=True, annotate=True)
    before = dict(re.findall(r"c variable (\d+) (.*)", s.export(EASY, encoding="cover", annotate=True)))
    after, renamed = dict(re.findall(r"c variable (\d+) (.*)", text)), re.findall(r"c renamed (\d+) (-?)(\d+)", text)
    assert {sign for _, sign, _ in renamed} == {"", "-"}
    assert all(after[new] == ("not: " if sign else "") + before[old] for old, sign, new in renamed)


def test_scrambling_hides_the_structure_that_shuffling_leaves(tmp_path):
    puzzles = list(s.generate(24, 24, family="trominoes", seed=1))
    for scramble in (False, True, True):
        report = s.run_bench(puzzles, tmp_path / "r", backends=["cadical"], seed=1, repeat=2, scramble=scramble)
    lines = lines_of(tmp_path / "r")
    assert [line["scramble"] for line in lines] == [False, False, True, True]
    assert 10 * max(1, *(line["conflicts"] for line in lines[:2])) < min(line["conflicts"] for line in lines[2:])
    assert {row.configuration.rpartition("[")[2] for row in report.rows} == {"scrambled]", "not scrambled]"}
