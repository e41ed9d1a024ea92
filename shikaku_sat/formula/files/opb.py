"""OPB, the pseudo-Boolean competition's text. Cardinality constraints stay whole."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from shikaku_sat.errors import InputError
from shikaku_sat.formula.boolean import Flat, flat_parts
from shikaku_sat.formula.files.options import PLAIN, FileOptions, under_headings
from shikaku_sat.formula.model import Formula, as_boolean
from shikaku_sat.formula.terms import Cardinality, Clause

_HEADER = re.compile(r"\* #variable= (\d{1,12}) #constraint= (\d{1,12})")
_VARIABLE = re.compile(r"\bx([0-9]{1,12})\b")


def write(formula: Formula, options: FileOptions = PLAIN) -> Iterator[str]:
    wording = options.wording
    clauses, counts = flat = flat_parts(as_boolean(formula))
    yield _header(formula.variables, flat)
    yield from (f"* {line}\n" for line in options.comments)
    yield from under_headings(clauses.count, clauses.runs, clauses.row, _clause, wording, "*")
    yield from under_headings(counts.count, counts.runs, counts.constraint, _cardinality, wording, "*")
    if not clauses.count and not counts.count:
        yield "+1 x1 >= 0 ;\n"


def _header(variables: int, flat: Flat) -> str:
    """The line that must come first in the file, above any other comment, with the fields of 2024."""
    clauses, counts = flat
    constraints = clauses.count + counts.count
    equalities = sum(each.relation == "=" for each in counts.constraints())
    sums = chain(
        (_magnitude(clause, 1) for clause in clauses.each_row()),
        (_magnitude(literals, bound) for literals, _, bound in map(_without_at_most, counts.constraints())),
    )
    # clasp 3.3 refuses the newer fields, but skips the line from a second *. Two words, "* 2024:", also keep
    # readers that go by pairs of words in step.
    return (
        f"* #variable= {max(variables, 1)} #constraint= {constraints or 1} "
        f"* 2024: #equal= {equalities} intsize= {max(sums, default=1).bit_length()}\n"
    )


def _magnitude(literals: Sequence[int], bound: int) -> int:
    """The sum of the magnitudes of the numbers that `_constraint` writes."""
    if not literals:
        return 1 + 2  # It is written "+1 x1 >= 2".
    return len(literals) + abs(_shifted_bound(literals, bound))


def _shifted_bound(literals: Sequence[int], bound: int) -> int:
    # The linear grammar has no negation, so "not x" is written 1 - x.
    return bound - sum(literal < 0 for literal in literals)


def _without_at_most(constraint: Cardinality) -> Cardinality:
    """The grammar has only = and >=. At most k are true just when all but k are false."""
    literals, relation, bound = constraint
    if relation != "<=":
        return constraint
    return Cardinality([-literal for literal in literals], ">=", len(literals) - bound)


def _clause(clause: Clause) -> str:
    return _constraint(clause, ">=", 1)


def _cardinality(constraint: Cardinality) -> str:
    return _constraint(*_without_at_most(constraint))


def _constraint(literals: Sequence[int], relation: str, bound: int) -> str:
    if not literals:
        return "+1 x1 >= 2 ;\n"  # The grammar has no empty sum.
    terms = " ".join(f"+1 x{literal}" if literal > 0 else f"-1 x{-literal}" for literal in literals)
    return f"{terms} {relation} {_shifted_bound(literals, bound)} ;\n"


def variables_in(lines: Iterable[str]) -> set[int]:
    return {int(number) for line in lines if not line.startswith("*") for number in _VARIABLE.findall(line)}


def mismatch(lines: Iterable[str], values: Mapping[int, int]) -> str | None:
    """Why `values` is not a model of the formula in `lines`, if it is not."""
    seen, declared, faults = 0, None, []
    for number, line in enumerate(lines, 1):
        if match := _HEADER.match(line):
            variables, declared = map(int, match.groups())
            if max(values, default=0) > variables:
                faults.append(f"it sets x{max(values)}, but the formula has only {variables} variables")
        if line.startswith("*") or not line.strip():
            continue
        seen += 1
        if faults:
            continue
        try:
            *terms, relation, bound, _ = line.split()
            pairs = zip(terms[::2], terms[1::2], strict=True)
            excess = sum(int(factor) * values.get(int(name[1:]), 0) for factor, name in pairs) - int(bound)
        except ValueError:
            raise InputError(f"line {number} is not OPB") from None
        if excess < 0 or (excess and relation == "="):
            faults.append(f"it does not satisfy constraint {seen}")
    if seen != declared:
        raise InputError(f"it is cut short or altered: {seen} constraints, {declared} declared")
    return faults[0] if faults else None
