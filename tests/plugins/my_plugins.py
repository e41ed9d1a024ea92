"""An encoder and a backend as a researcher would write them."""

from itertools import combinations

from shikaku_sat.interfaces import Backend, BooleanFormula, Choices, Encoder, Encoding, Kind, Session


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
        formula.clauses += [variables, *((-one, -other) for one, other in combinations(variables, 2))]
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


def divide(puzzle, candidates):
    return 1 / 0


BUGGY = Encoder("buggy", Kind.BOOLEAN, divide)
NAMESAKE = Encoder("cover", Kind.BOOLEAN, encode)
