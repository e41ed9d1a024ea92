"""Seeded random sequences of calls on an `Encoded`, against a brute force that follows the same calls."""

from functools import cache
from itertools import product
from random import Random

import pytest
import z3
from pysat.formula import CNF
from pysat.solvers import Solver
from support import as_sets, brute_force, exhaustive, random_puzzle

import shikaku_sat as s
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.interfaces import find_candidates

HOLDS = {"<=": int.__le__, "=": int.__eq__, ">=": int.__ge__}
# The brute force tries every value of these.
MOST_OWN_VARIABLES = 4


@cache
def boards():
    every = [s.parse("2 . 2 .\n. 2 . 2"), *map(random_puzzle, range(150))]
    return [(puzzle, solutions) for puzzle in every if 1 < len(solutions := brute_force(puzzle)) < 9][:8]


class PySat:
    def __init__(self, encoded):
        self.solver = Solver("minicard", bootstrap_with=encoded.to_pysat())

    def add_clause(self, literals):
        self.solver.add_clause(literals)

    def model(self):
        return self.solver.get_model() if self.solver.solve() else None


class Z3:
    def __init__(self, encoded):
        self.solver = z3.SimpleSolver()
        self.solver.add(encoded.to_z3())

    def add_clause(self, literals):
        self.solver.add(z3.Or([z3.Bool(f"x{each}") if each > 0 else z3.Not(z3.Bool(f"x{-each}")) for each in literals]))

    def model(self):
        return self.solver.model() if self.solver.check() == z3.sat else None


class CpSat:
    def __init__(self, encoded):
        self.cp_model = pytest.importorskip("ortools.sat.python.cp_model")
        self.solver = encoded.to_cpsat()
        self.variables = len(self.solver.proto.variables)

    def add_clause(self, literals):
        variables = [self.solver.get_bool_var_from_proto_index(abs(each) - 1) for each in literals]
        self.solver.add_bool_or([var if each > 0 else ~var for each, var in zip(literals, variables, strict=True)])

    def model(self):
        search = self.cp_model.CpSolver()
        search.parameters.num_workers = 1
        return search if search.solve(self.solver) == self.cp_model.OPTIMAL else None


class Walk:
    """Each constraint is kept here as (literals, relation, bound)."""

    def __init__(self, seed, options, loader):
        self.rng, self.loader = Random(seed), loader
        self.puzzle, self.solutions = self.rng.choice(boards())
        self.encoded = s.encode(self.puzzle, **options)
        self.candidates = [each for own in find_candidates(self.puzzle) for each in own]
        if options.get("presolve"):
            self.candidates = sorted(set().union(*self.solutions))
        self.rectangle_of, self.own, self.constraints, self.names = {}, [], [], {}
        # A solver that was loaded earlier, with the constraints that the formula had then.
        self.loaded = None

    def expected(self, constraints):
        def meets(true):
            counts = ((sum((abs(each) in true) == (each > 0) for each in row), *rest) for row, *rest in constraints)
            return all(HOLDS[relation](count, bound) for count, relation, bound in counts)

        def has_a_model(solution):
            placed = {variable for variable, rectangle in self.rectangle_of.items() if rectangle in solution}
            return any(meets(placed.union(chosen)) for chosen in product(*([0, each] for each in self.own)))

        return set(filter(has_a_model, self.solutions))

    def rectangle_literal(self):
        rectangle = self.rng.choice(self.candidates)
        variable = self.encoded.variable(rectangle)
        assert variable not in self.own and self.rectangle_of.setdefault(variable, rectangle) == rectangle
        return self.rng.choice([1, -1]) * variable

    def literals(self, least, most):
        def one():
            is_own = self.own and self.rng.random() < 0.4
            return self.rng.choice([1, -1]) * self.rng.choice(self.own) if is_own else self.rectangle_literal()

        return [one() for _ in range(self.rng.randint(least, most))]

    def blocking_clause(self, solution):
        clause = self.encoded.block(sorted(solution))
        self.rectangle_of |= {self.encoded.variable(each): each for each in solution}
        return clause

    def new_variable(self):
        if len(self.own) < MOST_OWN_VARIABLES:
            self.own += self.encoded.formula.new_variables(1, "mine")
            if self.loaded and self.loader is CpSat:
                assert self.own[-1] > self.loaded[0].variables
            elif self.loaded:
                # To the earlier solver it is new too, so this changes nothing there.
                self.loaded[0].add_clause([self.rng.choice([1, -1]) * self.own[-1]])

    def add_clause(self):
        self.encoded.formula.add_clause(literals := self.literals(1, 4))
        self.constraints.append((literals, ">=", 1))

    def add_cardinality(self):
        literals = self.literals(0, 6)
        constraint = literals, self.rng.choice(list(HOLDS)), len(literals) // 2 + self.rng.choice([-1, 0, 0, 0, 1])
        self.encoded.formula.add_cardinality(*constraint)
        self.constraints.append(constraint)

    def block(self):
        before, solution = self.expected(self.constraints), self.rng.choice(sorted(self.solutions, key=sorted))
        self.encoded.formula.add_clause(clause := self.blocking_clause(solution))
        self.constraints.append((clause, ">=", 1))
        assert self.expected(self.constraints) == before - {solution}

    def make_a_mistake(self):
        with pytest.raises(s.UsageError, match="no variable"):
            self.encoded.formula.add_clause([*self.literals(0, 2), self.encoded.formula.variables + 1])

    def name(self):
        for variable in self.rng.choices(range(1, self.encoded.formula.variables + 1), k=20):
            self.names.setdefault(variable, self.encoded.name(variable))
        assert self.names == {variable: self.encoded.name(variable) for variable in self.names}
        assert all(self.encoded.name(variable) == "mine" for variable in self.own)

    def load(self):
        self.count_in_the_earlier_solver()
        self.loaded = self.loader(self.encoded), list(self.constraints)

    def count_in_the_earlier_solver(self):
        if self.loaded:
            solver, constraints = self.loaded
            solver.add_clause(clause := [self.rectangle_literal() for _ in range(3)])
            assert self.found_by(solver) == self.expected([*constraints, (clause, ">=", 1)])
            self.loaded = None

    def found_by(self, solver):
        found = []
        while (model := solver.model()) is not None:
            found.append(self.encoded.decode(model))
            assert len(found) <= len(self.solutions)
            if self.rng.random() < 0.5:
                self.encoded.block(found[-1], solver.solver)
            else:
                solver.add_clause(self.encoded.block(found[-1]))
        return as_sets(found)

    def solve(self):
        backend = self.rng.choice(["auto", "glucose", "minicard", "z3"])
        result = s.solve(self.encoded, backend=backend, max_solutions=0)
        assert result.complete and as_sets(result.solutions) == self.expected(self.constraints)
        assert result.constrained or as_sets(result.solutions) == self.solutions

    def export(self):
        text = s.export(self.encoded, seed=self.rng.randrange(3), scramble=self.rng.random() < 0.5)
        expected = self.expected(self.constraints)
        with Solver(bootstrap_with=CNF(from_string=text)) as solver:
            output = f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0" if solver.solve() else "UNSAT"
        found = as_sets(s.decode(text, output).solutions)
        assert found <= expected and bool(found) == bool(expected)

    def run(self):
        """Whether the added constraints left some of the solutions, but not all."""
        grow = [self.new_variable, self.add_clause, self.add_cardinality, self.block]
        look = [self.load, self.load, self.encoded.propagate, self.name, self.make_a_mistake, self.solve, self.export]
        for step in self.rng.choices([*grow, self.new_variable, *look], k=9):
            step()
        self.count_in_the_earlier_solver()
        expected = self.expected(self.constraints)
        assert self.found_by(self.loader(self.encoded)) == expected
        return bool(expected) and expected != self.solutions


OPTIONS = [
    *({"encoding": each.name} for each in ENCODERS.built_in),
    {"encoding": "cover", "cardinality": "native"},
    {"encoding": "regular", "cardinality": "ladder", "presolve": True},
    {"encoding": "packing", "logic": "QF_BV"},
]


@pytest.mark.parametrize("seeds", [range(6), *exhaustive(range(6, 26))], ids=len)
@pytest.mark.parametrize("loader", [PySat, Z3, CpSat])
@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: "-".join(map(str, options.values())))
def test_any_order_of_calls_gives_the_right_solutions(options, loader, seeds):
    assert sum(Walk(f"{seed} {options} {loader.__name__}", options, loader).run() for seed in seeds)
