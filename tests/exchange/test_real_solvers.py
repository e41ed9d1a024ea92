"""Each program in the manual's table reads our files, and we read what it prints."""

import re
import shlex
import subprocess
from itertools import product

import pytest
from support import AMBIGUOUS, ROOT, SMALL, as_sets, brute_force, program, random_puzzle, system_file, tool_file

import shikaku_sat as s

_MANUAL = (ROOT / "docs" / "formulas.md").read_text()
ROWS = re.findall(r"^\| ([^|]+) \| `(dimacs|smtlib|opb|QF_BV)` \| `(.+)` \|$", _MANUAL, re.MULTILINE)
each_solver = pytest.mark.parametrize(("name", "language", "command"), ROWS, ids=[f"{a}-{b}" for a, b, _ in ROWS])
# Every clue has room and they add up, so only a search shows that it has no solution.
UNSOLVABLE = next(s.generate(4, 10, family="bottleneck", seed=1))
BOARDS = {"unique": s.load(SMALL)[0], "multiple": s.load(AMBIGUOUS)[0], "unsolvable": UNSOLVABLE}


def installed(command):
    first, *rest = shlex.split(command)
    if "boolector" in command:
        program("boolector")
    return [program(first), *(system_file(word) if word.endswith(".jar") else word for word in rest)]


def format_options(language, key):
    return {key: "smtlib", "logic": language} if language == "QF_BV" else {key: language}


def output_for(formula, words, language, folder):
    suffix = {"dimacs": ".cnf", "opb": ".opb"}.get(language, ".smt2")
    path, result = folder / f"formula{suffix}", folder / "result"
    path.write_text(formula)
    named = [{"{}": path, "{out}": result}.get(word, word) for word in words]
    printed = subprocess.run(named, capture_output=True, text=True, timeout=100, cwd=folder).stdout
    return result.read_text() if "{out}" in words else printed


def test_the_table_has_every_solver():
    assert len(ROWS) == 14


@each_solver
def test_a_round_trip_through_files(name, language, command, tmp_path):
    words = installed(command)

    def ask(puzzle, **options):
        formula = s.export(puzzle, **format_options(language, "to"), annotate=True, license="CC0", **options)
        return s.decode(formula, output_for(formula, words, language, tmp_path))

    for status, puzzle in BOARDS.items():
        result = ask(puzzle)
        assert (ask(puzzle, block=result.solutions[0]) if result.solutions else result).status == status


@pytest.mark.exhaustive
@each_solver
def test_each_is_a_backend(name, language, command):
    options = {"solver_command": shlex.join(installed(command)), **format_options(language, "solver_format")}
    encodings = [None] if language == "QF_BV" else [None, "area", "packing"]
    for puzzle, encoding in product([*BOARDS.values(), s.parse("1"), *map(random_puzzle, range(6))], encodings):
        assert as_sets(s.iter_solutions(puzzle, encoding=encoding, **options)) == brute_force(puzzle)
    (hard,) = s.generate(8, 18, family="bottleneck", seed=1)
    stats = s.solve(hard, **options).stats
    assert name.startswith(("Boolector", "SCIP")) or min(stats["conflicts"], stats["decisions"]) > 0


@pytest.mark.exhaustive
@each_solver
def test_no_output_that_is_cut_short_within_its_model_is_accepted(name, language, command, tmp_path):
    formula = s.export(BOARDS["unique"], **format_options(language, "to"))
    output = output_for(formula, installed(command), language, tmp_path)
    rows = re.finditer(r"(?m)^(?:v .*\d|-?\d.* 0|x\d+ .*| *\((?:=|define-fun) x.*)", output)
    model_end = max(row.end() for row in rows)
    # Without the last line's closing 0, all of the model is still there.
    for length in range(max(0, model_end - 400), model_end - len(" 0")):
        with pytest.raises(s.InputError, match="could not read"):
            s.decode(formula, output[:length])


@pytest.mark.parametrize(
    ("command", "language"),
    [
        ("cadical -q -c 1 {}", "dimacs"),
        ("picosat -l 1 {}", "dimacs"),
        ("cryptominisat5 --maxconfl 1 {}", "dimacs"),
        ("clasp --solve-limit=1 {}", "opb"),
        *(
            pytest.param(*each, marks=pytest.mark.exhaustive)
            for each in [
                ("cadical -t 1 {}", "dimacs"),
                ("minisat -cpu-lim=1 {} {out}", "dimacs"),
                ("/usr/bin/z3 -T:1 {}", "dimacs"),
                ("/usr/bin/z3 -t:100 {}", "smtlib"),
                ("cvc5 --tlimit=300 {}", "smtlib"),
                ("yices-smt2 --timeout=1 {}", "smtlib"),
                ("clasp --time-limit=1 {}", "opb"),
                ("scip -c 'set limits time 0' -c 'read {}' -c optimize -c quit", "opb"),
            ]
        ),
    ],
)
def test_a_solver_that_stops_at_its_own_limit_is_a_timeout(command, language):
    (puzzle,) = s.generate(30, 62, family="bottleneck", seed=1)
    result = s.solve(puzzle, solver_command=shlex.join(installed(command)), solver_format=language, timeout=100)
    assert (result.status, result.cause) == ("unknown", "timeout") and "gave no answer" in result.reason


@pytest.mark.parametrize(
    ("command", "language"),
    [
        ("/usr/bin/z3 smtlib2_compliant=true {}", "smtlib"),
        ("yices-smt2 --smt2-model-format {}", "smtlib"),
        ("yices-smt2 {}", "QF_BV"),
        ("scip -q -c 'read {} optimize write solution {out} quit'", "opb"),
    ],
)
def test_other_ways_to_run_them(command, language):
    options = {"solver_command": shlex.join(installed(command)), **format_options(language, "solver_format")}
    assert [s.solve(puzzle, **options).status for puzzle in BOARDS.values()] == list(BOARDS)


_COUNT_WITH_GANAK = """
import sys, pyganak
for path in sys.argv[1:]:
    counter, shown = pyganak.Counter(), []
    for words in map(str.split, open(path)):
        if words[:2] == ["p", "cnf"]:
            counter.new_vars(int(words[2]))
        elif words[:3] == ["c", "p", "show"]:
            shown += map(int, words[3:-1])
        elif words[0] != "c":
            counter.add_clause(list(map(int, words[:-1])))
    if shown:
        counter.set_sampling_set(shown)
    print("count", counter.count(), flush=True)
"""


def test_ganak_counts_the_solutions(tmp_path):
    boards = {1: BOARDS["unique"], 0: UNSOLVABLE, 281: next(s.generate(4, 6, family="dominoes"))}
    ways = [{}, {"counting": True}, {"counting": True, "cardinality": "totalizer"}]
    ways.append({"counting": True, "encoding": "placement"})
    paths = []
    for puzzle, options in product(boards.values(), ways):
        paths.append(tmp_path / f"{len(paths)}.cnf")
        paths[-1].write_text(s.export(puzzle, **options))
    printed = subprocess.check_output([tool_file("solvers/bin/python"), "-c", _COUNT_WITH_GANAK, *paths], text=True)
    assert re.findall(r"count (\d+)", printed) == [str(count) for count in boards for _ in ways]
