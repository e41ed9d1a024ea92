"""Exports, read by programs that we did not write, and their answers read back."""

import bz2
import gzip
import lzma
import re
import signal
import subprocess
from dataclasses import replace
from functools import partial
from itertools import product

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver
from support import (
    AMBIGUOUS,
    EXAMPLES,
    SMALL,
    TINY_PUZZLES as PUZZLES,
    as_sets,
    brute_force,
    is_gone,
    json_lines,
    posix_only,
    program,
    random_puzzle,
    run,
    start,
    wait_for,
    workers_of,
)

import shikaku_sat as s
from shikaku_sat.formula.cardinality.methods import METHODS
from shikaku_sat.runtime import files

BOOLEAN = ["cover", "reach", "area", "regular", "walls"]
WITH_INTEGERS = ["placement", "packing"]
INTO_CLAUSES = [name for name in METHODS if name != "native"]
ONLY_EXACTLY_ONE = [name for name, method in METHODS.items() if not method.counts_beyond_one]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout


def minisat(path):
    output_of(program("minisat"), path, result := path.with_suffix(".out"))
    return result.read_text()


def z3(path):
    import z3

    context = z3.Context()
    try:
        return z3.Z3_eval_smtlib2_string(context.ref(), path.read_text())
    except z3.Z3Exception as error:
        # (get-model) after unsat.
        return error.value.decode()


def cvc5(path):
    cvc5 = pytest.importorskip("cvc5")
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
    said = ""
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, parser.getSymbolManager())
    return said


SOLVERS = {
    "cadical": ("dimacs", lambda path: output_of(program("cadical"), "--strict", path)),
    "minisat": ("dimacs", minisat),
    "clasp": ("opb", lambda path: output_of(program("clasp"), path)),
    "z3": ("smtlib", z3),
    "cvc5": ("smtlib", cvc5),
}


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.exhaustive
def test_round_trips(name, tmp_path):
    (to, solver), path = SOLVERS[name], tmp_path / "formula"
    recipes = [{"encoding": encoding} for encoding in BOOLEAN + WITH_INTEGERS]
    if to == "smtlib":
        native = {"encoding": "area", "cardinality": "native"}
        recipes += [native, native | {"logic": "QF_BV"}, {"logic": "QF_BV"}]
    elif to == "opb":
        recipes += [{"encoding": "reach", "cardinality": "totalizer"}]

    def ask(puzzle, **options):
        path.write_text(formula := s.export(puzzle, to, **options))
        return s.decode(formula, solver(path))

    for recipe, presolve, puzzle in product(recipes, [False, True], PUZZLES):
        options, solutions = recipe | {"presolve": presolve}, brute_force(puzzle)
        first = ask(puzzle, **options)
        assert (first.status, first.verified) == (("solved", True) if solutions else ("unsolvable", False)), options
        if solutions:
            second = ask(puzzle, **options, block=first.solutions[0])
            assert (second.status, second.verified) == (
                ("unique", False) if len(solutions) == 1 else ("multiple", True)
            )
            assert as_sets(second.solutions) <= solutions


@pytest.mark.exhaustive
@pytest.mark.parametrize(("encoding", "method"), [*product(BOOLEAN, INTO_CLAUSES), *product(WITH_INTEGERS, [None])])
def test_the_projected_model_count_is_the_number_of_solutions(encoding, method):
    if encoding == "area" and method in ONLY_EXACTLY_ONE:
        with pytest.raises(s.UsageError, match="exactly-k"):
            s.export(PUZZLES[0], encoding=encoding, cardinality=method)
        return
    for puzzle in [*map(random_puzzle, range(25)), next(s.generate(4, 5, family="dominoes"))]:
        text = s.export(puzzle, encoding=encoding, cardinality=method, counting=True)
        shown = {int(word) for line in text.splitlines() if line.startswith("c p show") for word in line.split()[3:]}
        assert count_models(text, shown) == len(brute_force(puzzle))
        if "c models each solution has exactly one model" in text:
            assert count_models(text) == len(brute_force(puzzle))


def count_models(text, shown=None):
    variables = range(1, int(re.search(r"(?m)^p cnf (\d+)", text)[1]) + 1)
    models = 0
    with Solver(bootstrap_with=CNF(from_string=text).clauses + [[each, -each] for each in variables]) as solver:
        while solver.solve():
            models += 1
            solver.add_clause([-literal for literal in solver.get_model() if shown is None or abs(literal) in shown])
    return models


def test_the_default_formula_has_one_model_for_each_solution():
    for puzzle in [*map(random_puzzle, range(60)), *s.generate(12, 12, family="equal-area", area=12, count=3, seed=1)]:
        text = s.export(puzzle)
        assert "c models each solution has exactly one model" in text and count_models(text) == s.count(puzzle).count


def test_the_default_formula_s_auxiliaries_add_no_models():
    """Only a cell that more than 12 clues can reach gets auxiliaries. Such a board has too many solutions to list."""
    diamond = [(row, col, None) for row, col in product(range(9), repeat=2) if abs(row - 4) + abs(col - 4) == 4]
    encoded = s.encode(puzzle := s.Puzzle(9, 9, diamond))
    assert encoded.formula.variables > s.encode(puzzle, cardinality="pairwise").formula.variables
    with Solver(bootstrap_with=encoded.to_pysat()) as solver:
        for solution in s.iter_solutions(puzzle, max_solutions=200):
            assert solver.solve(placed := list(map(encoded.variable, solution)))
            solver.add_clause([-literal for literal in solver.get_model()])
            assert not solver.solve(placed)


@pytest.mark.parametrize("options", [{"cardinality": "totalizer"}, {"encoding": "placement"}])
def test_a_file_says_when_a_solution_may_have_several_models(options):
    text = s.export(s.parse("2 . 2 .\n. 2 . 2"), **options)
    assert "c models a solution may have several models" in text and count_models(text) > 5


@pytest.mark.parametrize("damage", ["c ladder 1 0 0", "c ladder 1 0 99999999999999 9", "c ladder 9999 0 1 9", "c"])
def test_a_damaged_ladder_is_refused(damage):
    text = re.sub("(?m)^c ladder 1 .*", damage, s.export(s.load(SMALL)[0], encoding="placement"))
    with pytest.raises(s.InputError, match="`ladder` comment"):
        s.decode(text, "UNSAT")


def test_a_logic_goes_with_smtlib_and_z3():
    assert "(set-logic QF_BV)" in run("export", SMALL, "--logic", "qf_bv").stdout
    (line,) = json_lines(run("solve", SMALL, "--backend", "z3", "--logic", "QF_BV", "--json").stdout)
    assert (line["backend"], line["encoding"], line["status"]) == ("z3 (QF_BV)", "placement", "unique")
    (puzzle,) = s.load(SMALL)
    outside = s.solve(puzzle, solver_command=f"{program('z3')} {{}}", logic="QF_BV")
    assert outside.status == "unique" and outside.backend.endswith("(smtlib QF_BV)")
    for call in partial(s.export, puzzle, "dimacs"), partial(s.solve, puzzle, backend="glucose"):
        with pytest.raises(s.UsageError, match="a logic goes with z3 or with the smtlib format"):
            call(logic="QF_BV")
    with pytest.raises(s.UsageError, match="choose from QF_LIA, QF_BV"):
        s.export(puzzle, "smtlib", logic="QF_NIA")


@pytest.mark.parametrize("name", ["cadical", "minisat", "clasp", "z3"])
def test_damaged_input_to_decode_is_refused(name, tmp_path):
    (to, solver), path = SOLVERS[name], tmp_path / "formula"
    path.write_text(formula := s.export(s.load(SMALL)[0], to))
    output = solver(path)
    model_end = max(output.rfind(mark) for mark in {"dimacs": [" 0\n"], "opb": ["x1"], "smtlib": [")"]}[to])
    with pytest.raises(s.InputError, match="cut short"):
        s.decode(formula, output[: model_end - 3])
    with pytest.raises(s.InputError, match="another formula"):
        s.decode(s.export(s.load(EXAMPLES)[2], to), output)
    with pytest.raises(s.InputError, match="cut short"):
        s.decode(formula[: formula.rindex("\n", 0, -60) + 1], "s UNSATISFIABLE\n")
    with pytest.raises(s.InputError, match="not written by"):
        s.decode("p cnf 1 1\n1 0\n", output)
    assert s.decode(formula, "s UNKNOWN\n").status == "unknown"


@pytest.mark.parametrize("to", ["dimacs", "smtlib", "opb"])
@pytest.mark.exhaustive
def test_exports_are_reproducible_and_keep_names_as_text(to):
    assert len({run("export", SMALL, "--to", to, env={"PYTHONHASHSEED": seed}).stdout for seed in "12"}) == 1
    name = "a\n0\np cnf 1 1\r(assert false)\u2028é"
    text = s.export(replace(PUZZLES[0], name=name), to)
    assert text.isascii() and len(text.splitlines()) == len(s.export(PUZZLES[0], to).splitlines())
    assert s.decode(text, "unsat").puzzle.name == name


@pytest.mark.parametrize("to", ["dimacs", "smtlib", "opb"])
def test_comments_are_short_and_still_read_back(to):
    puzzle = replace(next(s.generate(30, 20, seed=1)), name="a long name " * 200 + "x cnf 1 2 \xecnf")
    text = s.export(puzzle, to, block=s.solve(puzzle).solutions[0])
    comments = [line for line in text.splitlines() if line[0] in "c;*"]
    assert max(map(len, comments)) <= 1000 and not any("cnf" in line for line in comments)
    result = s.decode(text, "unsat")
    assert (result.puzzle, result.puzzle.name, result.status) == (puzzle, puzzle.name, "unique")


def test_only_the_lines_for_model_counters_stand_below_the_header():
    def comments_below(**options):
        return re.findall("(?m)^c.*", s.export(PUZZLES[0], annotate=True, **options).split("\np cnf ")[1])

    assert comments_below() == [] and "c p show" not in s.export(PUZZLES[0])
    assert comments_below(counting=True) == ["c t pmc", "c p show 1 2 3 4 0"]
    with pytest.raises(s.UsageError, match="counters read DIMACS"):
        s.export(PUZZLES[0], "opb", counting=True)


def test_smtlib_files_follow_the_rules_for_benchmarks(tmp_path):
    def facts(text):
        return dict(re.findall(r"(?m)^\(set-info :(\S+) (.+?)\)?$", text))

    text = s.export(PUZZLES[0], "smtlib")
    assert facts(text) == {"smt-lib-version": "2.6", "source": "|", "category": '"crafted"', "status": "unknown"}
    assert re.search(r"(?m)^[^;].*", text)[0] == "(set-info :smt-lib-version 2.6)" and text.endswith("(exit)\n")
    assert facts(s.export(s.parse("3 ."), "smtlib"))["status"] == "unsat"
    (path := tmp_path / "f.smt2").write_text(text := s.export(PUZZLES[0], "smtlib", license='a") (assert false) |é'))
    assert facts(text)["license"] == '"a"") (assert false) |é"' and s.decode(text, z3(path)).status == "solved"
    with pytest.raises(s.UsageError, match="one line of text"):
        s.export(PUZZLES[0], license="a\n0")
    run("export", SMALL, "-o", path, "--manifest", tmp_path / "manifest.json", "--licence", "CC0")
    assert facts(path.read_text()).items() >= {"status": "sat", "license": '"CC0"'}.items()


@pytest.mark.parametrize("encoding", BOOLEAN)
def test_the_opb_header_counts_what_follows(encoding):
    for puzzle in PUZZLES:
        header, *lines = s.export(puzzle, "opb", encoding=encoding).splitlines()
        constraints = [line.split() for line in lines if not line.startswith("*")]
        largest = max(sum(abs(int(word)) for word in each if word.lstrip("+-").isdigit()) for each in constraints)
        equal = sum("=" in each for each in constraints)
        assert header.endswith(f"= {len(constraints)} * 2024: #equal= {equal} intsize= {largest.bit_length()}")


@pytest.fixture
def slow_export(tmp_path):
    """The arguments of an export that takes many seconds and hundreds of megabytes, over an earlier file."""
    puzzle = s.convert(s.generate(60, 60, family="equal-area", area=12, seed=1), "tatham").strip()
    (path := tmp_path / "f.cnf").write_text("earlier")
    yield ["export", puzzle, "--encoding", "regular", "--annotate", "-o", path]
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


@pytest.mark.parametrize(("limit", "why"), [("--timeout=0.3", "time limit"), ("--memory=60", "memory limit")])
@pytest.mark.exhaustive
def test_an_export_stops_at_its_limit(limit, why, slow_export):
    done = run(*slow_export, limit)
    assert done.returncode == 3 and why in done.stderr


def test_the_library_s_export_stops_at_its_limit():
    (puzzle,) = s.generate(60, 60, family="equal-area", area=12, seed=1)
    with pytest.raises(s.CutShortError, match="time limit"):
        s.export(puzzle, encoding="regular", timeout=0.2)
    assert s.export(PUZZLES[0], timeout=60) == s.export(PUZZLES[0])


@posix_only
@pytest.mark.exhaustive
def test_ctrl_c_stops_an_export_while_it_writes(slow_export, tmp_path):
    process = start(*slow_export)
    # The worker comes first, because the check that the folder can be written also makes a file for a moment.
    workers = wait_for(lambda: workers_of(process.pid))
    wait_for(lambda: len(list(tmp_path.iterdir())) > 1)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=30)[1] and process.returncode == 130
    assert wait_for(lambda: all(map(is_gone, workers)))


def test_the_commands(tmp_path):
    assert run("export", EXAMPLES, EXAMPLES, "-o", tmp_path / "set").returncode == 0
    assert len(list((tmp_path / "set").glob("*.cnf"))) == 6
    assert run("export", EXAMPLES).returncode == 2
    run("export", SMALL, "-o", tmp_path / "by-suffix.opb")
    assert (tmp_path / "by-suffix.opb").read_text().startswith("* #variable=")
    (answer := tmp_path / "answer").write_text(run("solve", SMALL).stdout)
    formula = tmp_path / "f.cnf"
    assert run("export", SMALL, "--block", answer, "-o", formula).returncode == 0
    done = run("decode", formula, "-", "--json", stdin=output_of(program("cadical"), formula))
    assert (
        done.returncode == 0 and json_lines(done.stdout)[0].items() >= {"status": "unique", "verified": False}.items()
    )
    before = formula.read_text()
    answer.write_text("a a\na a\n")
    wrong = run("export", AMBIGUOUS, "--block", answer, "-o", formula)
    assert wrong.returncode == 2 and "two clues" in wrong.stderr and formula.read_text() == before


@pytest.mark.parametrize(
    ("name", "module", "to"), [("f.cnf.xz", lzma, "dimacs"), ("f.opb.gz", gzip, "opb"), ("f.smt2.bz2", bz2, "smtlib")]
)
@pytest.mark.exhaustive
def test_compressed_files(name, module, to, tmp_path):
    run("export", SMALL, "-o", path := tmp_path / name)
    assert module.decompress(path.read_bytes()).decode() == s.export(*s.load(SMALL), to)
    (output := tmp_path / f"output{path.suffix}").write_bytes(module.compress(b"unsat"))
    assert run("decode", path, output).returncode == 1
    (puzzle := tmp_path / f"p{path.suffix}").write_bytes(packed := module.compress(SMALL.read_bytes()))
    assert s.load(puzzle) == s.load(SMALL)
    for damaged in (packed[:-9], packed[:20] + bytes(10) + packed[30:]):
        puzzle.write_bytes(damaged)
        with pytest.raises(s.InputError, match="cut short or damaged"):
            s.load(puzzle)


@pytest.mark.parametrize(("module", "name"), [(lzma, "p.xz"), (gzip, "p.gz"), (bz2, "p.bz2")])
def test_the_size_limit_holds_for_what_a_file_inflates_to(module, name, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1 << 20)
    (path := tmp_path / name).write_bytes(module.compress(b". " * (1 << 20)))
    with pytest.raises(s.InputError, match="over the limit of 1 MiB once it is decompressed"):
        s.load(path)


def test_a_strict_export_looks_for_no_other_layout_of_the_blocked_answer(tmp_path):
    (tmp_path / "p").write_text("2 2\n. .\n")
    arguments, mirrored = ("export", tmp_path / "p", "--block", "-"), "[[0, 0, 1, 2], [1, 0, 1, 2]]"
    assert "would be right as" in run(*arguments, stdin=mirrored).stderr
    strict = run(*arguments, "--strict", stdin=mirrored)
    assert strict.returncode == 2 and "the answer is wrong: " in strict.stderr


@pytest.mark.parametrize("to", ["dimacs", "opb", "smtlib"])
def test_a_formula_is_not_taken_for_a_puzzle_nor_its_file_s_name_for_its_text(to, tmp_path):
    (path := tmp_path / "formula").write_text(s.export(s.parse("4 . 2\n. . ."), to))
    with pytest.raises(s.InputError, match="this looks like a formula"):
        s.load(path)
    for given in (path, str(path)):
        with pytest.raises(s.UsageError, match=r"read .* first"):
            s.decode(given, "unsat")
