"""Writing SMT-LIB 2 text. Variable n is named xn."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.files.options import PLAIN, FileOptions, Wording, under_headings
from shikaku_sat.formula.integer import IntegerFormula, rules_of
from shikaku_sat.formula.lowerings.bit_vectors import BitVectors
from shikaku_sat.formula.model import BooleanFormula, Formula
from shikaku_sat.formula.terms import (
    Cardinality,
    Choice,
    Linear,
    MixedClause,
    Relation,
    as_comparison,
    as_literal,
    weighted_terms,
)


class Arithmetic(Protocol):
    """How one logic writes the integers of one formula."""

    def sort(self, variable: int) -> str:
        """Of a variable that is no Boolean."""

    def comparison(self, linear: Linear) -> str: ...

    def count(self, literals: Sequence[str], relation: Relation, bound: int) -> str: ...


class _Integers:
    def __init__(self, formula: IntegerFormula) -> None:
        self._is_boolean = formula.is_boolean

    def sort(self, variable: int) -> str:
        return "Int"

    def comparison(self, linear: Linear) -> str:
        terms = [self._product(*term) for term in weighted_terms(linear)]
        return f"({linear.relation} {_joined('+', terms, '0')} {_number(linear.bound)})"

    def count(self, literals: Sequence[str], relation: Relation, bound: int) -> str:
        total = _joined("+", [f"(ite {literal} 1 0)" for literal in literals], "0")
        return f"({relation} {total} {_number(bound)})"

    def _product(self, coefficient: int, variable: int) -> str:
        value = f"(ite x{variable} 1 0)" if self._is_boolean(variable) else f"x{variable}"
        if abs(coefficient) == 1:
            return value if coefficient == 1 else f"(- {value})"
        return f"(* {_number(coefficient)} {value})"


DEFAULT_LOGIC = "QF_LIA"
LOGICS: dict[str, Callable[[IntegerFormula], Arithmetic]] = {DEFAULT_LOGIC: _Integers, "QF_BV": BitVectors}


def write(formula: Formula, options: FileOptions = PLAIN) -> Iterator[str]:
    """A whole script in standard SMT-LIB."""
    is_propositional = isinstance(formula, BooleanFormula) and not flat_parts(formula).cardinalities.count
    script = Script(formula, options.logic)
    yield from (f"; {line}\n" for line in options.comments)
    yield from _header(options.logic or ("QF_UF" if is_propositional else DEFAULT_LOGIC), options)
    yield from script.declarations(range(1, formula.variables + 1))
    yield from script.assertions(formula, options.wording)
    yield "(check-sat)\n(exit)\n" if options.is_benchmark else "(check-sat)\n(get-model)\n(exit)\n"


def _header(logic: str, options: FileOptions) -> Iterator[str]:
    """As the SMT-LIB library asks of its benchmarks. The standard wants options to be set before the logic."""
    yield "(set-info :smt-lib-version 2.6)\n"
    if not options.is_benchmark:
        yield "(set-option :produce-models true)\n"
    yield f"(set-logic {logic})\n"
    yield "(set-info :source |\nGenerator: shikaku-sat\nApplication: Shikaku puzzles\n|)\n"
    if options.license:
        quoted = options.license.replace('"', '""')
        yield f'(set-info :license "{quoted}")\n'
    yield f'(set-info :category "{"random" if options.is_random else "crafted"}")\n'
    yield f"(set-info :status {options.answer})\n"


class Script:
    """The commands about one formula's variables. Any variable beyond those is Boolean."""

    def __init__(self, formula: Formula, logic: str | None) -> None:
        integers = formula if isinstance(formula, IntegerFormula) else IntegerFormula()
        self._integers = {each for each in range(1, integers.variables + 1) if not integers.is_boolean(each)}
        self._arithmetic = LOGICS[logic or DEFAULT_LOGIC](integers)

    def declarations(self, variables: range) -> Iterator[str]:
        for variable in variables:
            sort = self._arithmetic.sort(variable) if variable in self._integers else "Bool"
            yield f"(declare-fun x{variable} () {sort})\n"

    def assertions(self, formula: Formula, wording: Wording = None) -> Iterator[str]:
        if isinstance(formula, BooleanFormula):
            clauses, counts = flat_parts(formula)
            yield from under_headings(clauses.count, clauses.runs, clauses.row, _assert_literals, wording, ";")
            yield from under_headings(
                counts.count, counts.runs, counts.constraint, self.assert_cardinality, wording, ";"
            )
            return
        assert not formula.boxes
        if wording:
            yield "; rule each variable stays within its bounds\n"
        for variable, (low, high) in enumerate(formula.bounds, 1):
            if variable in formula.reserved:
                yield _assert_literals([-variable])
            elif variable in self._integers:
                yield self._assert_choice([(Linear((variable,), ">=", low), Linear((variable,), "<=", high))])
        choices, rules = formula.choices, rules_of(formula)
        yield from under_headings(len(choices), rules, choices.__getitem__, self._assert_choice, wording, ";")

    def assert_clause(self, clause: MixedClause) -> str:
        return f"(assert {_joined('or', list(map(self._member, clause)), 'false')})\n"

    def assert_cardinality(self, constraint: Cardinality) -> str:
        literals, relation, bound = constraint
        return f"(assert {self._arithmetic.count(list(map(literal, literals)), relation, bound)})\n"

    def _member(self, member: int | Linear) -> str:
        if isinstance(member, Linear):
            return self._comparison(member)
        return self._comparison(as_comparison(member)) if abs(member) in self._integers else literal(member)

    def _comparison(self, linear: Linear) -> str:
        number = as_literal(linear)
        is_plain = number and abs(number) not in self._integers
        return literal(number) if is_plain else self._arithmetic.comparison(linear)

    def _assert_choice(self, choice: Choice) -> str:
        alternatives = [_joined("and", list(map(self._comparison, each)), "true") for each in choice]
        return f"(assert {_joined('or', alternatives, 'false')})\n"


def literal(number: int) -> str:
    return f"x{number}" if number > 0 else f"(not x{-number})"


def _assert_literals(clause: Sequence[int]) -> str:
    return f"(assert {_joined('or', list(map(literal, clause)), 'false')})\n"


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _joined(operator: str, terms: list[str], neutral: str) -> str:
    # The standard wants at least two arguments.
    if len(terms) > 1:
        return f"({operator} {' '.join(terms)})"
    return terms[0] if terms else neutral
