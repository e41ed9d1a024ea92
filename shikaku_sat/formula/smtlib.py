"""SMT-LIB 2 text. Variable n is named xn."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from shikaku_sat.errors import InputError
from shikaku_sat.formula.legend import Legend, lines_of
from shikaku_sat.formula.model import BooleanFormula, Choice, Clause, Formula, Linear

Term = str | list["Term"]
ExactlyWriter = Callable[[int, Sequence[int]], str]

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


def write(formula: Formula, legend: Legend | None = None) -> Iterator[str]:
    """A whole script in standard SMT-LIB."""
    propositional = isinstance(formula, BooleanFormula) and not formula.exactly
    yield "(set-option :produce-models true)\n"
    yield f"(set-logic {'QF_UF' if propositional else 'QF_LIA'})\n"
    yield from declarations(formula)
    yield from assertions(formula, _exactly_as_sum, legend)
    yield "(check-sat)\n(get-model)\n"


def declarations(formula: Formula) -> Iterator[str]:
    sort = "Bool" if isinstance(formula, BooleanFormula) else "Int"
    return (f"(declare-fun x{variable} () {sort})\n" for variable in range(1, formula.variables + 1))


def assertions(formula: Formula, exactly: ExactlyWriter, legend: Legend | None = None) -> Iterator[str]:
    if isinstance(formula, BooleanFormula):
        yield from lines_of(formula.clauses, assert_clause, legend, ";")
        yield from lines_of(formula.exactly, lambda count: f"(assert {exactly(*count)})\n", legend, ";")
        return
    assert not formula.disjoint_boxes
    if legend:
        yield "; rule each variable stays within its bounds\n"
    for variable, (low, high) in enumerate(formula.bounds, 1):
        yield assert_choice([(Linear((variable,), ">=", low), Linear((variable,), "<=", high))])
    yield from lines_of(formula.choices, assert_choice, legend, ";")


def assert_clause(clause: Clause) -> str:
    return f"(assert {_joined('or', list(map(literal, clause)), 'false')})\n"


def assert_choice(choice: Choice) -> str:
    alternatives = [_joined("and", list(map(_comparison, each)), "true") for each in choice]
    return f"(assert {_joined('or', alternatives, 'false')})\n"


def literal(number: int) -> str:
    return f"x{number}" if number > 0 else f"(not x{-number})"


def _exactly_as_sum(k: int, literals: Sequence[int]) -> str:
    return f"(= {_joined('+', [f'(ite {literal(each)} 1 0)' for each in literals], '0')} {k})"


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
