"""Plugins that treat a formula as a pair of plain lists, as they could when it was one. Never edit this file."""

import copy
import dataclasses
import pickle
from collections import defaultdict

from pysat.formula import CNF
from pysat.solvers import Solver

from shikaku_sat.interfaces import Backend, BooleanFormula, Choices, Encoder, Encoding, Kind, Session


def _choices_and_cells(puzzle, candidates, formula):
    choices = Choices([dict(zip(own, formula.new_variables(len(own)), strict=True)) for own in candidates])
    on_cell = defaultdict(list)
    for own in choices.variable_of:
        for rectangle, variable in own.items():
            for cell in rectangle.cells():
                on_cell[cell].append(variable)
    cells = [(row, col) for row in range(puzzle.rows) for col in range(puzzle.cols)]
    return choices, [on_cell[cell] for cell in cells if cell not in puzzle.holes]


def appending(puzzle, candidates):
    formula = BooleanFormula()
    clauses, exactly = formula.clauses, formula.exactly
    choices, cells = _choices_and_cells(puzzle, candidates, formula)
    for own in choices.variable_of:
        clauses.append(list(own.values()))
    for variables in cells:
        exactly.append((1, variables))
    # A false clause, which is taken back.
    formula.clauses += [()]
    assert formula.clauses.pop() == () and type(clauses) is type(exactly) is list
    return Encoding(formula, choices)


def constructing(puzzle, candidates):
    clauses, exactly = [], []
    formula = BooleanFormula(0, clauses, exactly)
    choices, cells = _choices_and_cells(puzzle, candidates, formula)
    exactly.extend((1, tuple(variables)) for variables in cells)
    formula.variables += 1
    clauses.append((formula.variables,))
    for same in (copy.copy(formula), copy.deepcopy(formula), pickle.loads(pickle.dumps(formula))):
        assert same == formula
    assert dataclasses.asdict(formula)["exactly"] == exactly
    return Encoding(dataclasses.replace(formula, clauses=clauses + clauses), choices)


APPENDING = Encoder("appending", Kind.BOOLEAN, appending, shapes=True)
CONSTRUCTING = Encoder("constructing", Kind.BOOLEAN, constructing, shapes=True)


class PassingSession(Session):
    def __init__(self, formula):
        self.formula = formula

    def solve(self):
        formula = self.formula
        with Solver("minicard", bootstrap_with=CNF(from_clauses=formula.clauses[:]).clauses) as solver:
            for k, literals in formula.exactly:
                solver.add_atmost(list(literals), k)
                solver.add_atmost([-literal for literal in literals], len(literals) - k)
            return solver.get_model() + [0] * formula.variables if solver.solve() else None


class Passing(Backend):
    name = "passing"
    native_cardinality = True

    def start(self, formula):
        assert isinstance(formula, BooleanFormula) and isinstance(formula.clauses, list)
        return PassingSession(formula)
