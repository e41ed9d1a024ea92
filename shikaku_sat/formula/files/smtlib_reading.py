"""Reading SMT-LIB 2 text: a solver's model, and the scripts that `smtlib.py` writes."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import prod

from shikaku_sat.errors import InputError
from shikaku_sat.formula.lowerings.bit_vectors import signed

Term = str | list["Term"]

_TOKEN = re.compile(r'[()]|"[^"]*"|;[^\n]*|[^\s()]+')
# Terms are evaluated by recursion, which a deeper text could exhaust. Our own scripts nest far less.
_MAX_NESTING = 50
# No sum in our scripts wraps around, so a bit-vector can be treated as the integer that it stands for.
_OPERATORS: dict[str, Callable[[list[int]], int]] = {
    "and": all,
    "or": any,
    "not": lambda args: not args[0],
    "ite": lambda args: args[1] if args[0] else args[2],
    "=": lambda args: args[0] == args[1],
    **dict.fromkeys(["+", "bvadd"], sum),
    **dict.fromkeys(["*", "bvmul"], prod),
    **dict.fromkeys(["-", "bvneg"], lambda args: -args[0]),
    **dict.fromkeys(["<=", "bvsle"], lambda args: args[0] <= args[1]),
    **dict.fromkeys([">=", "bvsge"], lambda args: args[0] >= args[1]),
}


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
        if len(stack) > _MAX_NESTING:
            raise InputError(f"its brackets nest more than {_MAX_NESTING} deep")
    if len(stack) > 1:
        raise InputError("it is cut short: a bracket is never closed")
    return stack[0]


def evaluate(term: Term, values: Mapping[int, int]) -> int:
    """The value of a term of the kind written here. KeyError gives a variable with no value."""
    match term:
        case "true" | "false":
            return term == "true"
        case str() if re.fullmatch(r"x[0-9]{1,12}", term):
            return values[int(term[1:])]
        case str() if re.fullmatch(r"-?[0-9]{1,99}", term):
            return int(term)
        case str() if re.fullmatch(r"#b[01]+|#x[0-9a-fA-F]+", term):
            return vector_value(term)
        case ["_", str() as bits, str() as width] if re.fullmatch(r"bv[0-9]{1,99} [1-9][0-9]{0,2}", f"{bits} {width}"):
            return signed(int(bits[2:]), int(width))
        case [["_", "sign_extend", _], argument]:
            return evaluate(argument, values)
        case [str() as operator, *arguments] if operator in _OPERATORS:
            try:
                return _OPERATORS[operator]([evaluate(argument, values) for argument in arguments])
            except IndexError:
                pass
    raise InputError(f"it has a term that cannot be read: {str(term)[:40]}")


def vector_value(text: str) -> int:
    """Of a bit-vector in binary, such as #b101, or in hexadecimal, such as #x0f."""
    digits, bits_per_digit = text[2:], 1 if text[1] == "b" else 4
    return signed(int(digits, 2**bits_per_digit), len(digits) * bits_per_digit)


def _without_information(lines: Iterable[str]) -> Iterator[str]:
    """Each other command has one line. The text of `:source` has several, between bars."""
    is_between_bars = False
    for line in lines:
        if is_between_bars or line.startswith("(set-info :source"):
            if line.count("|") % 2:
                is_between_bars = not is_between_bars
        elif not line.startswith("(set-info "):
            yield line


def variables_in(lines: Iterable[str]) -> set[int]:
    assertions = (line for line in lines if line.startswith("(assert "))
    return {int(number) for line in assertions for number in re.findall(r"\bx([0-9]{1,12})\b", line)}


def mismatch(lines: Iterable[str], values: Mapping[int, int]) -> str | None:
    """Why `values` is not a model of the script in `lines`, if it is not."""
    declared, asserted, finished, fault = 0, 0, False, None
    # A solver may leave out a variable whose value does not matter.
    full = dict(values)
    for line in _without_information(lines):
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
