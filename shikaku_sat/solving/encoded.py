"""A puzzle's formula as an object, for callers who bring their own solver."""

from collections.abc import Iterable, Sequence
from typing import Any

from shikaku_sat.backends import cpsat_model, pysat_formula, z3
from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.encoders.choices import name_choice
from shikaku_sat.encoders.glossary import Glossary
from shikaku_sat.encoders.lowering import kind_for, lowered_to
from shikaku_sat.encoders.projections import OnLadders, Projection
from shikaku_sat.errors import InputError, UsageError, WrongAnswerError, require_extra
from shikaku_sat.formats.answers import AnswerLike, AnswerOptions, as_rectangle_of_numbers, right_answers
from shikaku_sat.formula.boolean import flat_parts, tidied
from shikaku_sat.formula.cardinality import lowered
from shikaku_sat.formula.lowerings.ladders import ladders_for
from shikaku_sat.formula.methods import NATIVE, CardinalityMethod
from shikaku_sat.formula.model import (
    BOOLEAN_KINDS,
    Formula,
    Kind,
    as_boolean,
    as_integer,
    each_of,
    new_boolean,
    not_all_of,
)
from shikaku_sat.formula.terms import Model, Values, blocking_clause
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Solution, name_rectangle, require_puzzle
from shikaku_sat.puzzle.rules import checked_solution, clue_in, placement_violation
from shikaku_sat.runtime.limits import plain_int
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.solving.building import build
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import library_recipe


def encode(
    puzzle: Puzzle,
    *,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    presolve: bool = False,
    logic: str | None = None,
) -> "Encoded":
    """The puzzle's formula, by default the one that `export` writes as DIMACS. `logic` is for `to_z3`.

    If the formula would be too large, this raises CutShortError.
    """
    require_puzzle(puzzle)
    return Encoded(puzzle, SolveOptions(encoding=encoding, cardinality=cardinality, presolve=presolve, logic=logic))


class Encoded:
    """A formula, and what its variables mean. What you add to `formula` goes into each later `to_` method."""

    def __init__(self, puzzle: Puzzle, options: SolveOptions) -> None:
        self.puzzle = puzzle
        self._recipe, self._logic = library_recipe(options), options.logic
        self._encoding = build(puzzle, self._recipe)
        self._glossary = Glossary(puzzle, self._encoding)
        self._variable_of: dict[Rectangle, int] = {}
        self._is_handed_over = False
        # What `to_pysat` last gave. It may have variables beyond those of `formula`.
        self._for_pysat: Encoding | None = None

    @property
    def formula(self) -> Formula:
        return self._encoding.formula

    def __repr__(self) -> str:
        size = ", ".join(f"{count:,} {what}" for what, count in self.formula.size().items())
        return f"<Encoded {self.puzzle.name!r} as {self._recipe.encoder.name}: {size}>"

    def variable(self, rectangle: Sequence[int]) -> int:
        """The variable that is true just when this rectangle is placed.

        An encoding such as `area` has none, so one is added to the formula. Ask for it before a `to_` method.
        """
        wanted = as_rectangle_of_numbers(rectangle)
        if wanted not in self._variable_of:
            self._variable_of[wanted] = self._find_variable(wanted)
        return self._variable_of[wanted]

    def name(self, variable: int) -> str:
        """What the variable means, in a sentence for people. A negative literal is named with "not"."""
        literal = plain_int(variable)
        largest = max(self.formula.variables, self._for_pysat.formula.variables if self._for_pysat else 0)
        if type(literal) is not int or not 0 < abs(literal) <= largest:
            raise UsageError(f"there is no variable {variable!r}; they are numbered from 1 to {largest}")
        if literal < 0:
            return f"not: {self.name(-literal)}"
        # An integer's number is also that of its first rung. Once the caller has clauses, the rung is meant.
        # A rectangle's variable has only one rung, and that means the same as the variable does.
        is_rectangle = literal in self._variable_of.values()
        if self._for_pysat and literal <= self._for_pysat.formula.variables and not is_rectangle:
            return str(self._pysat_glossary.meaning(literal).text)
        return str(self._glossary.meaning(literal).text)

    def to_pysat(self) -> Any:
        """A `pysat.formula.CNF`, or a `CNFPlus` if the cardinality method is `native`."""
        self._is_handed_over, self._for_pysat = True, self._as(BOOLEAN_KINDS)
        self._pysat_glossary = Glossary(self.puzzle, self._for_pysat)
        is_native = self._recipe.method is not None and self._recipe.method.name == NATIVE
        return pysat_formula.as_cnf(as_boolean(self._for_pysat.formula), is_native)

    def to_z3(self) -> list[Any]:
        """A list of assertions. Variable n is the constant that is named xn."""
        self._is_handed_over = True
        return z3.as_assertions(self._as(z3.Z3.kinds).formula, self._logic)

    def to_cpsat(self) -> Any:
        """A `CpModel`. Variable n is the one with the index n - 1."""
        require_extra("ortools", "cpsat", "to_cpsat")
        self._is_handed_over = True
        return cpsat_model.as_cp_model(self._as(Kind).formula)

    def decode(self, model: Any) -> Solution:
        """From PySAT's list of literals, a Z3 model, or a `CpSolver` that has solved it. It passes the rule checker."""
        projection, variables = self._encoding.projection, self.formula.variables
        if hasattr(type(model), "response_proto"):
            values = self._values_from_cpsat(model)
        elif hasattr(model, "decls"):
            values = z3.values_in(model, variables)
        else:
            projection = self._projection_for_pysat()
            values = _values_of_literals(model, max(projection.variables(), default=0))
        try:
            return checked_solution(self.puzzle, projection.decode(values))
        except WrongAnswerError as error:
            raise InputError(f"this is not a model of the formula: {error}") from None

    def block(self, solution: AnswerLike, solver: Any = None, *, answer_layout: str | None = None) -> list[int]:
        """The clause that forbids this solution and no other, for the formula that `to_pysat` gives.

        If you give a PySAT solver, a Z3 solver or a `CpModel`, the solution is also forbidden in that.
        """
        solutions = right_answers(self.puzzle, solution, AnswerOptions.of(answer_layout))
        if len(solutions) != 1:
            raise InputError(f"give one solution to block, not {len(solutions)}")
        values = self._encoding.projection.values(solutions[0])
        clause = list(blocking_clause(self._projection_for_pysat().values(solutions[0])))
        if hasattr(solver, "add_bool_or"):
            cpsat_model.exclude(solver, values, self._is_boolean)
        elif hasattr(solver, "assertions"):
            solver.add(z3.as_assertions(self.formula, self._logic, not_all_of(self.formula, values), solver.ctx))
        elif hasattr(solver, "add_clause"):
            solver.add_clause(clause)
        elif solver is not None:
            raise UsageError(f"expected a PySAT solver, a Z3 solver or a CpModel, not a {type(solver).__name__}")
        return clause

    def propagate(self) -> list[Rectangle] | None:
        """The rectangles that unit propagation alone places, or None if it shows that there is no solution."""
        formula, projection = self._as(BOOLEAN_KINDS)
        true = pysat_formula.propagated(as_boolean(formula))
        if true is None:
            return None

        def hold(values: Values | None) -> bool:
            return values is not None and all(-literal in true for literal in blocking_clause(values))

        candidates = enumerate(find_candidates(self.puzzle))
        return [each for clue, own in candidates for each in own if hold(projection.values_of(clue, each))]

    @property
    def _is_boolean(self) -> bool:
        return self._recipe.method is not None

    def _as(self, taken: Iterable[Kind]) -> Encoding:
        """The formula as it is now, with what the caller has added, in a form that a solver of these kinds takes."""
        kind, method = self._recipe.kind, self._recipe.method
        if method is None:
            wanted = kind_for(kind, set(taken))
            assert wanted
            return lowered_to(wanted, self.puzzle, self._encoding, kind)
        formula = as_boolean(self.formula)
        if flat_parts(formula).cardinalities.count:
            formula = lowered(tidied(formula), method)
        return Encoding(formula, self._encoding.projection)

    def _projection_for_pysat(self) -> Projection:
        formula, projection = self._encoding
        if self._for_pysat:
            return self._for_pysat.projection
        return projection if self._is_boolean else OnLadders.over(projection, ladders_for(as_integer(formula).bounds))

    def _find_variable(self, rectangle: Rectangle) -> int:
        if violation := placement_violation(self.puzzle, rectangle, set()):
            raise InputError(f"only a candidate has a variable, and {violation.message}")
        clue = clue_in(self.puzzle, rectangle)
        values = self._encoding.projection.values_of(clue, rectangle)
        if values is None:
            by = "presolve" if self._recipe.presolve else "encoder"
            raise InputError(f"the {by} has ruled out {name_rectangle(rectangle)}, so it has no variable")
        if len(values) == 1 and values[0][1] == 1:
            return values[0][0]
        if self._is_handed_over:
            raise UsageError(
                f"the {self._recipe.encoder.name} encoding must add a variable for this rectangle to its formula, "
                "so call `variable` before `to_pysat`, `to_z3` or `to_cpsat`"
            )
        return self._new_variable(clue, rectangle, values)

    def _new_variable(self, clue: int, rectangle: Rectangle, values: Values) -> int:
        formula, owner = self.formula, self.puzzle.clues[clue]
        variable = new_boolean(formula, name_choice(owner, rectangle), owner)
        for clause in each_of(formula, values):
            formula.add_clause([-variable, *clause])
        formula.add_clause([variable, *not_all_of(formula, values)])
        return variable

    def _values_from_cpsat(self, solver: Any) -> Model:
        try:
            values = cpsat_model.values_in(solver, self.formula.variables)
        except RuntimeError:
            values = []
        if len(values) < max(self._encoding.projection.variables(), default=0):
            raise InputError("this CpSolver has found no solution of the formula")
        return values


def _values_of_literals(literals: Any, variables: int) -> Model:
    if literals is None:
        raise InputError("there is no model to decode; a solver has one only after it has found a solution")
    listed = list(map(plain_int, literals)) if isinstance(literals, Iterable) else [literals]
    if any(type(literal) is not int for literal in listed):
        raise InputError("a model is a list of literals such as [1, -2, 3], a Z3 model, or a CpSolver")
    true = set(listed)
    return [int(variable in true) for variable in range(1, variables + 1)]
