"""SMT-LIB 2 text. Variable n is named xn."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from shikaku_sat.errors import InputError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.headings import Wording, line_by_line, under_headings
from shikaku_sat.formula.integer import rules_of
from shikaku_sat.formula.model import BooleanFormula, Formula
from shikaku_sat.formula.terms import Cardinality, Choice, Clause, Linear, Values, blocking_choice, blocking_clause

Term = str | list["Term"]
CardinalityWriter = Callable[[Cardinality], str]

_TOKEN = re.compile(r'[()]|"[^"]*"|;[^\n]*|[^\s()]+')
_OPERATORS: dict[str, Callable[[list[int]], int]] = {
    "and": all,
    "or": any,
    "+": sum,
    "not": lambda args: not args[0],
    "-": lambda args: -args[0],
    "ite": lambda args: args[1] if args[0] else args[2],
    "=": lambda args: args[0] == args[1],
    "<=": lambda args: args[0] <= args[1],
    ">=": lambda args: args[0] >= args[1],
}


def write(
    formula: Formula, comments: Iterable[str] = (), shown: Iterable[int] | None = None, wording: Wording = None
) -> Iterator[str]:
    """A whole script in standard SMT-LIB, which has no way to say which variables are `shown`."""
    propositional = isinstance(formula, BooleanFormula) and not flat_parts(formula).cardinalities.count
    yield from (f"; {line}\n" for line in comments)
    yield "(set-option :produce-models true)\n"
    yield f"(set-logic {'QF_UF' if propositional else 'QF_LIA'})\n"
    yield from declarations(formula)
    yield from assertions(formula, _assert_as_sum, wording)
    yield "(check-sat)\n(get-model)\n"


def declarations(formula: Formula) -> Iterator[str]:
    sort = "Bool" if isinstance(formula, BooleanFormula) else "Int"
    return (f"(declare-fun x{variable} () {sort})\n" for variable in range(1, formula.variables + 1))


def assertions(formula: Formula, assert_cardinality: CardinalityWriter, wording: Wording = None) -> Iterator[str]:
    if isinstance(formula, BooleanFormula):
        clauses, counts = flat_parts(formula)
        yield from under_headings(clauses.count, clauses.runs, line_by_line(clauses.row, _assert_clause), wording, ";")
        lines = line_by_line(counts.constraint, assert_cardinality)
        yield from under_headings(counts.count, counts.runs, lines, wording, ";")
        return
    assert not formula.disjoint_boxes
    if wording:
        yield "; rule each variable stays within its bounds\n"
    for variable, (low, high) in enumerate(formula.bounds, 1):
        yield _assert_choice([(Linear((variable,), ">=", low), Linear((variable,), "<=", high))])
    lines = line_by_line(formula.choices.__getitem__, _assert_choice)
    yield from under_headings(len(formula.choices), rules_of(formula), lines, wording, ";")


def exclusion_writer(formula: Formula) -> Callable[[Values], str]:
    """It gives the assertion that forbids a combination of values of this formula's variables."""
    if isinstance(formula, BooleanFormula):
        return lambda values: _assert_clause(blocking_clause(values))
    return lambda values: _assert_choice(blocking_choice(values))


def _assert_clause(clause: Clause) -> str:
    return f"(assert {_joined('or', list(map(literal, clause)), 'false')})\n"


def _assert_choice(choice: Choice) -> str:
    alternatives = [_joined("and", list(map(_comparison, each)), "true") for each in choice]
    return f"(assert {_joined('or', alternatives, 'false')})\n"


def literal(number: int) -> str:
    return f"x{number}" if number > 0 else f"(not x{-number})"


def _assert_as_sum(constraint: Cardinality) -> str:
    total = _joined("+", [f"(ite {literal(each)} 1 0)" for each in constraint.literals], "0")
    return f"(assert ({constraint.relation} {total} {constraint.bound}))\n"


def _comparison(linear: Linear) -> str:
    terms = [f"x{term}" if term > 0 else f"(- x{-term})" for term in linear.terms]
    bound = linear.bound if linear.bound >= 0 else f"(- {-linear.bound})"
    return f"({linear.relation} {_joined('+', terms, '0')} {bound})"


def _joined(operator: str, terms: list[str], neutral: str) -> str:
    # The standard wants at least two arguments.
    return f"({operator} {' '.join(terms)})" if len(terms) > 1 else terms[0] if terms else neutral


def parse(text: str) -> list[Term]:
    stack: list[list[Term]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "(":
            stack.append([])
        elif token == ")":
            if len(stack) == 1:
                raise InputError("it has a stray closing bracket")
            stack[-2].append(stack.pop())
        elif token[0] != ";":
            stack[-1].append(token)
        if len(stack) > 50:
            raise InputError("its brackets nest more than 50 deep")
    if len(stack) > 1:
        raise InputError("it is cut short: a bracket is never closed")
    return stack[0]


def evaluate(term: Term, values: Mapping[int, int]) -> int:
    """The value of a term of the kind written here. KeyError gives a variable with no value."""
    match term:
        case "true" | "false":
            return term == "true"
        case str() if re.fullmatch(r"x?[0-9]{1,12}", term):
            return values[int(term[1:])] if term[0] == "x" else int(term)
        case [str() as operator, *arguments] if operator in _OPERATORS:
            try:
                return _OPERATORS[operator]([evaluate(argument, values) for argument in arguments])
            except IndexError:
                pass
    raise InputError(f"it has a term that cannot be read: {str(term)[:40]}")


def mismatch(lines: Iterable[str], values: Mapping[int, int]) -> str | None:
    """Why `values` is not a model of the script in `lines`, if it is not."""
    declared, asserted, finished, fault = 0, 0, False, None
    # A solver may leave out a variable whose value does not matter.
    full = dict(values)
    for line in lines:
        for command in parse(line):
            match command:
                case ["declare-fun", *_]:
                    declared += 1
                    full.setdefault(declared, 0)
                case ["assert", term] if not fault:
                    asserted += 1
                    try:
                        if not evaluate(term, full):
                            fault = f"it does not satisfy assertion {asserted}"
                    except KeyError as missing:
                        raise InputError(f"it never declares x{missing}") from None
                case ["check-sat"]:
                    finished = True
    if not finished:
        raise InputError("it is cut short: there is no (check-sat)")
    if len(full) > declared:
        return f"it sets x{max(full)}, but the formula has only {declared} variables"
    return fault
