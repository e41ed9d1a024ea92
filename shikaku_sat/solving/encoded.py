"""A puzzle's formula as an object, for callers who add constraints or bring their own solver.

The formula that the caller holds numbers every variable. Each candidate has a variable in it before any solver gets
it, and the auxiliaries of cardinality methods and of the order encoding are taken from it too. So a number never has
two meanings, in whatever order an Encoded's methods are called.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from shikaku_sat.backends import cpsat, z3
from shikaku_sat.backends.pysat import loader
from shikaku_sat.encoders.support.base import Choices, Encoder, Encoding, Given
from shikaku_sat.encoders.support.glossary import Glossary
from shikaku_sat.encoders.support.lowering import lowered_to
from shikaku_sat.encoders.support.variables import name_choice
from shikaku_sat.errors import InputError, UsageError, WrongAnswerError, require_extra
from shikaku_sat.formats.answers.reader import AnswerLike, AnswerOptions, as_rectangle_of_numbers, right_answers
from shikaku_sat.formula.boolean import Flat, flat_parts, with_parts
from shikaku_sat.formula.cardinality.lowering import lower_in_place, lowered
from shikaku_sat.formula.cardinality.methods import METHODS, NATIVE, CardinalityMethod, able_to_count
from shikaku_sat.formula.flat import Cardinalities
from shikaku_sat.formula.integer import reserve
from shikaku_sat.formula.lowerings.order import OrderEncoding
from shikaku_sat.formula.model import (
    BooleanFormula,
    Formula,
    IntegerFormula,
    Kind,
    as_integer,
    define,
    meaning_of,
    rule_runs,
)
from shikaku_sat.formula.terms import Model, blocking_clause
from shikaku_sat.puzzle.checker import Solution, checked_solution, clue_in, placement_violation
from shikaku_sat.puzzle.model import Clue, Puzzle, Rectangle, name_rectangle, require_puzzle
from shikaku_sat.runtime.limits import plain_int
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.solving.formula import build
from shikaku_sat.solving.options import AUTO, SolveOptions
from shikaku_sat.solving.plan import library_recipe


def encode(
    puzzle: Puzzle,
    *,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    presolve: bool = False,
    logic: str | None = None,
) -> "Encoded":
    """The puzzle's formula, by default the one that `export` writes as DIMACS. `logic` is for Z3 and SMT-LIB.

    If the formula would be too large, this raises CutShortError.
    """
    require_puzzle(puzzle)
    return Encoded(puzzle, SolveOptions(encoding=encoding, cardinality=cardinality, presolve=presolve, logic=logic))


class Encoded:
    """A formula, and what its variables mean. What you add to `formula` goes wherever you take this afterwards."""

    def __init__(self, puzzle: Puzzle, options: SolveOptions) -> None:
        self.puzzle = puzzle
        self._recipe, self._options = library_recipe(options), options
        self._encoding = build(puzzle, self._recipe)
        self._glossary = Glossary(puzzle, self._encoding)
        self.formula.rule("a constraint that was added to the formula")
        self._encoder_s_variables = self.formula.variables
        # The caller has changed the formula if it has ever had another size than the one that we left it with.
        self._own_size = self._size()
        self._was_changed = False
        # How many of the formula's cardinality constraints have their clauses in it.
        self._lowered_constraints = 0
        self._order = OrderEncoding()

    @property
    def formula(self) -> Formula:
        return self._encoding.formula

    def __repr__(self) -> str:
        size = ", ".join(f"{count:,} {what}" for what, count in self.formula.size().items())
        return f"<Encoded {self.puzzle.name!r} as {self._recipe.encoder.name}: {size}>"

    def variable(self, rectangle: Sequence[int]) -> int:
        """The variable that is true just when this rectangle is placed."""
        wanted = as_rectangle_of_numbers(rectangle)
        if violation := placement_violation(self.puzzle, wanted, set()):
            raise InputError(f"only a candidate has a variable, and {violation.message}")
        variable = self._choices.variable_of[clue_in(self.puzzle, wanted)].get(wanted)
        if variable is None:
            by = "presolve" if self._recipe.presolve else "encoder"
            raise InputError(f"the {by} has ruled out {name_rectangle(wanted)}, so it has no variable")
        return variable

    def name(self, variable: int) -> str:
        """What the variable means, in a sentence for people. A negative literal is named with "not"."""
        literal, formula = plain_int(variable), self.formula
        if type(literal) is not int or not 0 < abs(literal) <= formula.variables:
            raise UsageError(f"there is no variable {variable!r}; they are numbered from 1 to {formula.variables}")
        if literal < 0:
            return f"not: {self.name(-literal)}"
        is_unnamed = literal > self._encoder_s_variables and meaning_of(formula, literal) == (None, None)
        text = "a variable that was added to the formula" if is_unnamed else str(self._glossary.meaning(literal).text)
        if isinstance(formula, BooleanFormula):
            return text
        if not formula.is_boolean(literal):
            return f"{text} (in to_pysat: it is at least {formula.bounds[literal - 1][0] + 1})"
        if literal in formula.reserved and literal <= self._order.result.variables:
            in_clauses = Encoding(self._order.result, Choices([{} for _ in self.puzzle.clues]))
            return str(Glossary(self.puzzle, in_clauses).meaning(literal).text)
        return text

    def to_pysat(self) -> Any:
        """A `pysat.formula.CNF`, or a `CNFPlus` if the cardinality method is `native`."""
        return loader.as_cnf(self._as_boolean(), self._is_native)

    def to_z3(self) -> list[Any]:
        """A list of assertions. Variable n is the constant that is named xn."""
        formula = self._for_a_solver()
        return z3.as_assertions(self._without_boxes() if self._kind is Kind.PACKING else formula, self._options.logic)

    def to_cpsat(self) -> Any:
        """A `CpModel`. Variable n is the one with the index n - 1."""
        require_extra("ortools", "cpsat", "to_cpsat")
        formula = self._for_a_solver()
        if isinstance(formula, IntegerFormula):
            with self._adding_our_own():
                reserve(formula, max(0, len(cpsat.helper_bounds(formula)) - len(formula.reserved)))
        return cpsat.as_cp_model(formula)

    def decode(self, model: Any) -> Solution:
        """From PySAT's list of literals, a Z3 model, or a `CpSolver` that has solved it. It passes the rule checker."""
        # Integers are spelt differently for PySAT, but the rectangles' variables are the same everywhere.
        projection = self._choices if isinstance(self.formula, IntegerFormula) else self._encoding.projection
        last = max(projection.variables(), default=0)
        if hasattr(type(model), "response_proto"):
            values = _values_from_cpsat(model, last)
        elif hasattr(model, "decls"):
            values = z3.values_in(model, last)
        else:
            values = _values_of_literals(model, last)
        try:
            return checked_solution(self.puzzle, projection.decode(values))
        except WrongAnswerError as error:
            raise InputError(f"this is not a model of the formula: {error}") from None

    def block(self, solution: AnswerLike, solver: Any = None, *, answer_layout: str | None = None) -> list[int]:
        """The clause that forbids this solution and no other. It is not added to `formula`.

        If you give a PySAT solver, a Z3 solver or a `CpModel`, the clause is added to that.
        """
        solutions = right_answers(self.puzzle, solution, AnswerOptions.of(answer_layout))
        if len(solutions) != 1:
            raise InputError(f"give one solution to block, not {len(solutions)}")
        clause = list(blocking_clause(self._choices.values(solutions[0])))
        if hasattr(solver, "add_bool_or"):
            cpsat.add_clause(solver, clause)
        elif hasattr(solver, "assertions"):
            z3.add_clause(solver, clause)
        elif hasattr(solver, "add_clause"):
            solver.add_clause(clause)
        elif solver is not None:
            raise UsageError(f"expected a PySAT solver, a Z3 solver or a CpModel, not a {type(solver).__name__}")
        return clause

    def propagate(self) -> list[Rectangle] | None:
        """The rectangles that unit propagation alone places, or None if it shows that there is no solution."""
        true = loader.propagated(self._as_boolean())
        if true is None:
            return None
        return [each for own in self._choices.variable_of for each, variable in own.items() if variable in true]

    @cached_property
    def _choices(self) -> Choices:
        """A variable for each candidate. An encoding that has none gets them all at once, since a solver that has
        been loaded would know nothing of one that came later."""
        formula, projection = self._encoding
        # A plugin's choices may be integers, which no clause for Z3 can have.
        has_integers = isinstance(formula, IntegerFormula) and not all(map(formula.is_boolean, projection.variables()))
        if isinstance(projection, Choices) and not has_integers:
            return projection
        variable_of = []
        with self._adding_our_own():
            for index, (clue, own) in enumerate(zip(self.puzzle.clues, find_candidates(self.puzzle), strict=True)):
                values_of = {each: values for each in own if (values := projection.values_of(index, each)) is not None}
                variables = self.formula.new_variables(len(values_of), partial(_name_choice, clue, [*values_of]), clue)
                self.formula.rule("a candidate's variable is true just when it is placed", clue)
                for variable, values in zip(variables, values_of.values(), strict=True):
                    define(self.formula, variable, values)
                variable_of.append(dict(zip(values_of, variables, strict=True)))
        return Choices(variable_of)

    def _for_a_solver(self) -> Formula:
        _ = self._choices
        formula = self._with_its_method()
        if isinstance(formula, BooleanFormula) and self._is_native:
            # This makes no auxiliaries. It settles the corner cases that solvers mishandle.
            return lowered(formula.copy(), METHODS[NATIVE])
        return formula

    def _with_its_method(self) -> Formula:
        """The formula, with clauses in place of its cardinality constraints unless its method is `native`."""
        formula, method = self.formula, self._recipe.method
        if not isinstance(formula, BooleanFormula) or method is None or self._is_native:
            return formula
        clauses, cardinalities = flat_parts(formula)
        with self._adding_our_own():
            lower_in_place(formula, able_to_count(method), first=self._lowered_constraints)
        self._lowered_constraints = cardinalities.count
        return with_parts(formula, Flat(clauses, Cardinalities()))

    def _as_boolean(self) -> BooleanFormula:
        formula = self._for_a_solver()
        if isinstance(formula, BooleanFormula):
            return formula
        # If this is cut short, the next call starts afresh.
        order, self._order = self._order, OrderEncoding()
        order.extend(self._without_boxes(), self._glossary.meaning)
        with self._adding_our_own():
            reserve(formula, order.result.variables - formula.variables)
        self._order = order
        return order.result

    def _without_boxes(self) -> IntegerFormula:
        return as_integer(lowered_to(Kind.INTEGER, self.puzzle, self._encoding, self._kind).formula)

    @contextmanager
    def _adding_our_own(self) -> Iterator[None]:
        """What is added here loses no solution, and leaves the caller's rule in force."""
        self._was_changed = self._is_changed
        rule = rule_runs(self.formula)[-1].latest()
        try:
            yield
        finally:
            self._own_size = self._size()
            self.formula.rule(*rule)

    def _size(self) -> tuple[int, ...]:
        boxes = self.formula.boxes if isinstance(self.formula, IntegerFormula) else ()
        return *self.formula.size().values(), len(boxes)

    @property
    def _is_changed(self) -> bool:
        return self._was_changed or self._size() != self._own_size

    @property
    def _is_native(self) -> bool:
        return self._recipe.method is not None and self._recipe.method.name == NATIVE

    @property
    def _kind(self) -> Kind:
        if isinstance(self.formula, IntegerFormula):
            return Kind.PACKING if self.formula.boxes else Kind.INTEGER
        return Kind.BOOLEAN if self._is_changed else self._recipe.kind

    def _in_options(self, options: SolveOptions, takes_logic: bool, with_labels: bool) -> SolveOptions:
        """With a copy of the formula as it is now, and the choices that it was made with."""
        recipe, cardinality = self._recipe, options.cardinality
        if options.encoder not in (None, recipe.encoder):
            raise _made_already("encoding")
        if options.presolve and not recipe.presolve:
            raise _made_already("presolve")
        if recipe.method and not self._is_native:
            if options.method and options.method.name != recipe.method.name:
                raise _made_already("cardinality")
            cardinality = self._options.cardinality or recipe.method.name
        encoding = Encoding(self._with_its_method().copy(), self._encoding.projection)
        if with_labels:
            Glossary(self.puzzle, encoding).spell_out()
        given = Given(encoding, self._kind, self._is_changed, self._is_native)
        logic = options.logic or (self._options.logic if takes_logic and not recipe.method else None)
        made_with = {"encoding": recipe.encoder, "cardinality": cardinality, "presolve": recipe.presolve}
        return replace(options, logic=logic, given=given, **made_with)  # type: ignore[arg-type]


def puzzle_and_options(
    subject: Puzzle | Encoded, options: SolveOptions, to: str | None = None, *, with_labels: bool = False
) -> tuple[Puzzle, SolveOptions]:
    """For the functions that take either. `to` is the format, if the formula is for a file."""
    if not isinstance(subject, Encoded):
        require_puzzle(subject)
        return subject, options
    is_for_z3 = to is None and options.solver_command is None and options.backend in (AUTO, z3.Z3.name)
    takes_logic = is_for_z3 or "smtlib" in (to, options.solver_format)
    return subject.puzzle, subject._in_options(options, takes_logic, with_labels)


def _made_already(option: str) -> UsageError:
    return UsageError(f"this formula has been made already, so give {option} to `encode` instead")


def _name_choice(clue: Clue, rectangles: Sequence[Rectangle], place: int) -> str:
    return name_choice(clue, rectangles[place])


def _values_from_cpsat(solver: Any, variables: int) -> Model:
    try:
        values = cpsat.values_in(solver, variables)
    except RuntimeError:
        values = []
    if len(values) < variables:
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
