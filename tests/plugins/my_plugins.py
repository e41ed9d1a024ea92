"""Plugins as a researcher would write them."""

from itertools import combinations

from shikaku_sat import Puzzle
from shikaku_sat.interfaces import (
    Backend,
    BooleanFormula,
    CardinalityMethod,
    Choices,
    Encoder,
    Encoding,
    Family,
    Kind,
    Session,
)


def encode(puzzle, candidates):
    formula = BooleanFormula()
    choices = Choices([dict(zip(own, formula.new_variables(len(own)), strict=True)) for own in candidates])
    cells = ((row, col) for row in range(puzzle.rows) for col in range(puzzle.cols))
    covering = {cell: [] for cell in cells if cell not in puzzle.holes}
    for own in choices.variable_of:
        for rectangle, variable in own.items():
            for cell in rectangle.cells():
                covering[cell].append(variable)
    for variables in covering.values():
        formula.add_clause(variables)
        for one, other in combinations(variables, 2):
            formula.add_clause([-one, -other])
    return Encoding(formula, choices)


CONFLICTS = Encoder("conflicts", Kind.BOOLEAN, encode)


class MineSession(Session):
    def __init__(self, formula):
        self.formula = formula

    def solve(self):
        from pysat.solvers import Solver

        with Solver(bootstrap_with=self.formula.clauses) as solver:
            return solver.get_model() + [0] * self.formula.variables if solver.solve() else None


class Mine(Backend):
    name = "mine"

    def start(self, formula):
        return MineSession(formula)


def forbid_each_subset(formula, literals, bound):
    for too_many in combinations(literals, bound + 1):
        formula.add_clause([-literal for literal in too_many])


def count_in_sequence(formula, literals, bound):
    """Row i says, for each j, that more than j of the first i + 1 literals are true."""
    before = None
    for literal in literals:
        row = formula.new_variables(bound)
        formula.add_clause([-literal, row[0]])
        if before:
            formula.add_clause([-literal, -before[-1]])
            for j in range(bound):
                formula.add_clause([-before[j], row[j]])
                if j:
                    formula.add_clause([-literal, -before[j - 1], row[j]])
        before = row


SUBSETS = CardinalityMethod("subsets", forbid_each_subset)
SEQUENCE = CardinalityMethod("sequence", count_in_sequence, counts_beyond_one=True)


def divide(puzzle, candidates):
    return 1 / 0


BUGGY = Encoder("buggy", Kind.BOOLEAN, divide)
NAMESAKE = Encoder("cover", Kind.BOOLEAN, encode)


def strips(rows, cols, rng, length, upright):
    clues = [(row, start + rng.randrange(length), length) for row in range(rows) for start in range(0, cols, length)]
    return Puzzle(cols, rows, [(col, row, area) for row, col, area in clues]) if upright else Puzzle(rows, cols, clues)


STRIPS = Family("strips", strips, {"length": 3, "upright": False})
