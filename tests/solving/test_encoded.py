"""`encode`, as someone with a solver of their own would use it."""

from itertools import islice, product

import pytest
import z3
from pysat.formula import CNF, CNFPlus
from pysat.solvers import Solver
from support import CORPUS, SMALL, as_sets, brute_force, needs_corpus, random_puzzle

import shikaku_sat as s
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.interfaces import Choices, Encoder, Encoding, IntegerFormula, Kind, Linear, find_candidates

ENCODINGS = [each.name for each in ENCODERS.built_in]
FIVE_WAYS = s.parse("2 . 2 .\n. 2 . 2")
FLAT = s.Rectangle(0, 0, 1, 2)
PUZZLES = [FIVE_WAYS, *(each for each in map(random_puzzle, range(12)) if len(brute_force(each)) < 9)]


def by_pysat(encoded):
    with Solver(name="minicard", bootstrap_with=encoded.to_pysat()) as solver:
        while solver.solve():
            yield (solution := encoded.decode(solver.get_model()))
            solver.add_clause(encoded.block(solution))


def by_z3(encoded):
    solver = z3.SimpleSolver()
    solver.add(encoded.to_z3())
    while solver.check() == z3.sat:
        yield (solution := encoded.decode(solver.model()))
        encoded.block(solution, solver)


def by_cpsat(encoded):
    cp_model = pytest.importorskip("ortools.sat.python.cp_model")
    model, solver = encoded.to_cpsat(), cp_model.CpSolver()
    solver.parameters.num_workers = 1
    while solver.solve(model) == cp_model.OPTIMAL:
        yield (solution := encoded.decode(solver))
        encoded.block(solution, model)


LOOPS = [by_pysat, by_z3, by_cpsat]


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize(
    "options",
    [
        *({"encoding": each} for each in ENCODINGS),
        {"encoding": "area", "cardinality": "native"},
        {"presolve": True},
        {"logic": "QF_BV"},
    ],
    ids=str,
)
def test_the_blocking_loop_on_your_own_solver(loop, options):
    for puzzle in PUZZLES:
        assert as_sets(loop(s.encode(puzzle, **options))) == brute_force(puzzle), s.convert(puzzle)


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("sign", [1, -1])
def test_a_constraint_of_your_own_on_a_rectangle(loop, encoding, sign):
    encoded = s.encode(FIVE_WAYS, encoding=encoding)
    encoded.formula.add_clause([sign * encoded.variable(FLAT)])
    assert encoded.name(encoded.variable((0, 0, 1, 2))) == "the 2 at row 1, column 1 takes row 1, columns 1-2"
    assert as_sets(loop(encoded)) == {each for each in brute_force(FIVE_WAYS) if (FLAT in each) == (sign > 0)}


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("options", [{}, {"cardinality": "native"}, {"encoding": "packing"}], ids=str)
def test_a_count_of_your_own(loop, options):
    encoded = s.encode(FIVE_WAYS, **options)
    tall = [encoded.variable(each) for own in find_candidates(FIVE_WAYS) for each in own if each.height == 2]
    if "encoding" in options:
        encoded.formula.require(Linear(tuple(tall), "=", 2))
    else:
        encoded.formula.add_cardinality(tall, "=", 2)
    assert len(list(loop(encoded))) == len(list(loop(encoded))) == 3


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_it_is_the_exported_formula_if_that_has_the_rectangles_and_each_variable_has_a_name(encoding):
    (puzzle,) = s.load(SMALL)
    encoded, exported = s.encode(puzzle, encoding=encoding), CNF(from_string=s.export(puzzle, encoding=encoding))
    cnf = encoded.to_pysat()
    assert type(cnf) is CNF
    if encoding in ("cover", "reach", "walls"):
        assert (cnf.clauses, cnf.nv) == (exported.clauses, exported.nv)
    assert not any("does not name" in encoded.name(variable) for variable in range(1, cnf.nv + 1))
    assert encoded.name(-1) == f"not: {encoded.name(1)}"


def with_integers_for_choices(puzzle, candidates):
    formula = IntegerFormula()
    choices = Choices([{each: formula.new_variable(0, 1) for each in own} for own in candidates])
    for cell in product(range(puzzle.rows), range(puzzle.cols)):
        on_it = tuple(own[each] for own in choices.variable_of for each in own if each.contains(*cell))
        formula.require(Linear(on_it, "=", 1))
    return Encoding(formula, choices)


@pytest.mark.parametrize("loop", LOOPS)
def test_a_plugin_whose_choices_are_integers(loop):
    encoded = s.encode(FIVE_WAYS, encoding=Encoder("linear", Kind.INTEGER, with_integers_for_choices))
    assert as_sets(islice(loop(encoded), 6)) == brute_force(FIVE_WAYS)


def test_the_helpers_of_one_solver_add_no_models_to_another_and_are_not_taken_twice():
    pytest.importorskip("ortools")
    encoded, solver, sizes = s.encode(FIVE_WAYS, encoding="packing"), z3.Solver(), []
    encoded.formula.add_cardinality([], "<=", 1)
    for _ in range(3):
        encoded.to_pysat()
        assert len(encoded.to_cpsat().proto.variables) == encoded.formula.variables
        sizes.append(encoded.formula.variables)
    solver.from_string(s.export(encoded, "smtlib", scramble=True))
    for _ in range(5):
        assert solver.check() == z3.sat
        model = solver.model()
        assert len(model) == sizes[0]
        solver.add(z3.Or([each() != model[each] for each in model]))
    assert solver.check() == z3.unsat and sizes == sizes[:1] * 3


def test_each_solver_gets_the_richest_form_that_it_takes():
    assert type(s.encode(FIVE_WAYS, cardinality="native").to_pysat()) is CNFPlus
    assert s.encode(FIVE_WAYS, encoding="packing").to_z3()[0].arg(0).arg(0).eq(z3.Int("x1"))
    assert "bvsle" in s.encode(FIVE_WAYS, logic="QF_BV").to_z3()[0].sexpr()
    pytest.importorskip("ortools")
    assert "no_overlap_2d" in str(s.encode(FIVE_WAYS, encoding="packing").to_cpsat().proto)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_solver_that_was_loaded_first_knows_each_rectangle(encoding):
    encoded, z3_solver = s.encode(FIVE_WAYS, encoding=encoding), z3.Solver()
    z3_solver.add(encoded.to_z3())
    with Solver(bootstrap_with=encoded.to_pysat()) as solver:
        assert not solver.solve([encoded.variable(FLAT), encoded.variable((0, 0, 2, 1))])
    neither = [z3.Not(z3.Bool(f"x{encoded.variable(each)}")) for each in (FLAT, (0, 0, 2, 1))]
    assert (z3_solver.check(neither[0]), z3_solver.check(*neither)) == (z3.sat, z3.unsat)


@pytest.mark.parametrize("name", ["lingeling", "cryptominisat5"])
def test_your_own_solver_can_assume_a_variable_that_is_in_no_clause(name):
    if missing := BACKENDS.find(name).missing():
        pytest.skip(missing)
    encoded = s.encode(FIVE_WAYS)
    first, used, last = encoded.formula.new_variables(3)
    encoded.formula.add_clause([used])
    with Solver(name, bootstrap_with=encoded.to_pysat()) as solver:
        assert all(solver.solve([each]) and each in solver.get_model() for each in (used, first, -first, last))


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (lambda encoded: encoded.variable((0, 0, 1, 3)), "has two clues"),
        (lambda encoded: encoded.variable((0, 0, 1)), "four whole numbers"),
        (lambda encoded: encoded.name(0), "numbered from 1 to"),
        (lambda encoded: encoded.name(10**6), "numbered from 1 to"),
        (lambda encoded: encoded.decode(None), "no model to decode"),
        (lambda encoded: encoded.decode([1, 2, 3]), "not a model of the formula"),
        (lambda encoded: encoded.decode("1 -2"), "a list of literals"),
        (lambda encoded: encoded.decode([True, False]), "a list of literals"),
        (lambda encoded: encoded.block([FLAT]), "the answer is wrong"),
        (lambda encoded: encoded.block(s.solve(FIVE_WAYS).solutions[0], "glucose"), "expected a PySAT solver"),
        (lambda encoded: s.encode(s.parse("2 . 1\n. 2 1"), encoding="area", cardinality="product"), "exactly-k"),
        (lambda encoded: s.encode(s.parse("2 . . .\n. 4 . 2"), presolve=True).variable(FLAT), "presolve has ruled"),
    ],
)
def test_a_mistake_gets_a_message(call, why):
    with pytest.raises(s.ShikakuError, match=why):
        call(s.encode(FIVE_WAYS))


def test_a_cpsolver_with_no_solution():
    cp_model = pytest.importorskip("ortools.sat.python.cp_model")
    encoded, solver = s.encode(s.parse("3 . 1\n. 2 .")), cp_model.CpSolver()
    for _ in "before solving", "after it":
        with pytest.raises(s.InputError, match="found no solution"):
            encoded.decode(solver)
        solver.solve(encoded.to_cpsat())


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_propagation_places_only_what_every_solution_has(encoding):
    placed = 0
    for puzzle in map(random_puzzle, range(60)):
        rectangles, solutions = s.encode(puzzle, encoding=encoding).propagate(), brute_force(puzzle)
        assert all(rectangles is not None and each.issuperset(rectangles) for each in solutions)
        placed += len(rectangles or ())
    assert placed > 50 and s.encode(FIVE_WAYS, encoding=encoding).propagate() == []


@needs_corpus
def test_propagation_strength_on_published_puzzles():
    puzzles = s.load(CORPUS / "simonis")
    for options, solved in ({}, 14), ({"encoding": "cover"}, 9), ({"encoding": "cover", "cardinality": "native"}, 9):
        assert sum(len(s.encode(each, **options).propagate()) == len(each.clues) for each in puzzles) == solved


def test_a_rectangle_s_variable_has_one_name_in_every_encoding():
    for encoding in ("cover", "area", "placement", "packing"):
        encoded = s.encode(s.parse("2 . 2 .\n. 2 . 2"), encoding=encoding)
        variable = encoded.variable((0, 0, 1, 2))
        encoded.to_pysat()
        assert encoded.name(variable) == "the 2 at row 1, column 1 takes row 1, columns 1-2"
