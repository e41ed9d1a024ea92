"""At most, at least and exactly, by every method and in every solver and format that takes them whole."""

import random
import re
import subprocess
from itertools import product
from random import Random

import pytest
from pysat.solvers import Solver
from support import program, random_puzzle

import shikaku_sat as s
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.cardinality.lowering import Quirks, lowered
from shikaku_sat.formula.cardinality.methods import METHODS
from shikaku_sat.formula.files import opb, smtlib
from shikaku_sat.interfaces import BooleanFormula

HOLDS = {"<=": int.__le__, "=": int.__eq__, ">=": int.__ge__}
INTO_CLAUSES = [name for name in METHODS if name != "native"]


def constraints(sizes):
    """With every bound, including those that cannot be met or say nothing."""
    for size, relation in product(sizes, HOLDS):
        literals = [variable if variable % 3 else -variable for variable in range(1, size + 1)]
        yield from ((literals, relation, bound) for bound in range(-1, size + 2))


def formula_of(literals, relation, bound):
    formula = BooleanFormula(len(literals))
    formula.add_cardinality(literals, relation, bound)
    return formula


def assignments(size):
    return product(*([variable, -variable] for variable in range(1, size + 1)))


def meets(assignment, literals, relation, bound):
    return HOLDS[relation](len(set(assignment) & set(literals)), bound)


@pytest.mark.parametrize("method", INTO_CLAUSES)
def test_the_clauses_allow_just_what_the_constraint_does(method):
    for constraint in constraints([0, 1, 2, 3, 6]):
        literals, _, bound = constraint
        if 1 < bound < len(literals) and not METHODS[method].counts_beyond_one:
            continue
        with Solver(bootstrap_with=lowered(formula_of(*constraint), METHODS[method]).clauses) as solver:
            for assignment in assignments(len(literals)):
                assert solver.solve(assignment) == meets(assignment, *constraint), (constraint, assignment)


@pytest.mark.parametrize("name", ["minicard", "gluecard3", "gluecard4", "z3", "cpsat"])
def test_backends_that_take_constraints_whole(name):
    backend = BACKENDS.find(name)
    if backend.missing():
        pytest.skip(backend.missing())
    for constraint in constraints([3]):
        found = set()
        with backend.start(lowered(formula_of(*constraint), METHODS["native"])) as session:
            while (model := session.solve()) is not None:
                values = list(enumerate(model, 1))
                found.add(tuple(variable if value > 0 else -variable for variable, value in values))
                session.exclude(values)
        assert found == {each for each in assignments(3) if meets(each, *constraint)}, constraint


def test_a_backend_that_knows_only_exactly_gets_the_other_relations_as_clauses():
    formula = formula_of([1, 2, 3, 4], "<=", 2)
    formula.add_cardinality([1, 2, 3], "=", 1)
    formula = lowered(formula, METHODS["native"], Quirks(exactly_only=True))
    assert formula.clauses and (formula.exactly, formula.inequalities) == ([(1, (1, 2, 3))], [])


def test_clasp_counts_the_models_of_each_relation_in_opb():
    for constraint in constraints([4]):
        text = "".join(opb.write(lowered(formula_of(*constraint), METHODS["native"])))
        said = subprocess.run([program("clasp"), "0", "-q"], input=text, capture_output=True, text=True).stdout
        expected = sum(meets(each, *constraint) for each in assignments(4))
        assert int(re.search(r"Models +: (\d+)", said)[1]) == expected, text


def test_z3_reads_each_relation_in_smtlib():
    import z3

    for constraint in constraints([3]):
        solver = z3.SimpleSolver()
        solver.from_string("".join(smtlib.write(lowered(formula_of(*constraint), METHODS["native"]))))
        for assignment in assignments(3):
            values = [z3.Bool(f"x{abs(literal)}") == (literal > 0) for literal in assignment]
            assert (solver.check(values) == z3.sat) == meets(assignment, *constraint), constraint


@pytest.mark.parametrize("encoding", ["cover", "reach", "area", "regular", "walls"])
def test_no_formula_repeats_a_constraint_and_no_constraint_repeats_a_literal(encoding):
    puzzles = [*map(random_puzzle, range(3)), *s.generate(5, 8, family="equal-area", area=4, seed=1)]
    for puzzle, method in product(puzzles, METHODS):
        if encoding != "area" or METHODS[method].counts_beyond_one:
            lines = s.export(puzzle, "opb", encoding=encoding, cardinality=method).splitlines()
            parts = [re.findall(r"\S+ x\d+|[>=].*", line) for line in lines if line[0] != "*"]
            assert len(set(map(frozenset, parts))) == len(parts)
            assert all(len(set(terms)) == len(terms) for terms in parts)


def test_a_repeated_count_gets_no_auxiliaries_of_its_own():
    once, twice = formula_of(range(1, 21), "=", 1), formula_of(range(1, 21), "=", 1)
    twice.add_cardinality(range(20, 0, -1), "=", 1)
    once, twice = (lowered(each, METHODS["seqcounter"]) for each in (once, twice))
    assert twice.size() == once.size()


@pytest.mark.parametrize("method", INTO_CLAUSES)
def test_a_method_knows_its_size_within_a_factor_of_two(method):
    rng = Random(0)
    for size in (20, 50, 130):
        bound = rng.randint(2, size // 2) if METHODS[method].counts_beyond_one else 1
        for constraint in (range(1, size + 1), "=", 1), (range(1, size + 1), "=", bound):
            terms = flat_parts(lowered(formula_of(*constraint), METHODS[method])).clauses.terms
            assert terms / 2 < METHODS[method].terms(size, *constraint[1:]) < 2 * terms, constraint


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if name != "native"])
def test_each_method_says_truly_whether_it_keeps_the_model_count(name):
    method, rng = METHODS[name], random.Random(0)

    def has_a_second_model(size, bound):
        formula = BooleanFormula(size)
        formula.add_cardinality(range(1, size + 1), "=", bound)
        formula = lowered(formula, method)
        true = rng.sample(range(1, size + 1), bound)
        tautologies = [[each, -each] for each in range(1, formula.variables + 1)]
        with Solver(bootstrap_with=[*formula.clauses, *tautologies, *([each] for each in true)]) as solver:
            assert solver.solve()
            solver.add_clause([-literal for literal in solver.get_model()])
            return solver.solve()

    sizes = [*range(2, 34), 50, 65] * 2
    bounds = [rng.choice([1, rng.randrange(1, size)]) if method.counts_beyond_one else 1 for size in sizes]
    assert any(map(has_a_second_model, sizes, bounds)) != method.keeps_model_count
