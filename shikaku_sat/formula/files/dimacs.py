"""DIMACS CNF text."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.files.options import PLAIN, FileOptions, by_rule
from shikaku_sat.formula.model import Formula, as_boolean
from shikaku_sat.formula.terms import Clause

# With eight digits a variable, this keeps a line within the 1,024 characters that lrat-check reads.
_SHOWN_PER_LINE = 100


class Cnf(NamedTuple):
    """Clauses just as a file has them, with any repeats, which a proof may delete one at a time."""

    variables: int
    clauses: list[Clause]

    def text(self) -> str:
        lines = (_template(len(clause)) % tuple(clause) for clause in self.clauses)
        return f"p cnf {self.variables} {len(self.clauses)}\n" + "".join(lines)


def write(formula: Formula, options: FileOptions = PLAIN) -> Iterator[str]:
    """The text of a formula that has only clauses. Sat4j and Yices stop at a comment below the header."""
    clauses, cardinalities = flat_parts(as_boolean(formula))
    assert not cardinalities.count
    yield from (f"c {line}\n" for line in options.comments)
    if options.wording:
        for rule, rows in by_rule(clauses.count, clauses.runs, options.wording):
            which = f"clauses {rows.start + 1}-{rows.stop}" if len(rows) > 1 else f"clause {rows.stop}"
            yield f"c rule {which}: {rule}\n"
    yield f"p cnf {formula.variables} {clauses.count}\n"
    if options.shown is not None:
        yield from _lines_for_counters(list(options.shown))
    # One `%` for thousands of clauses is several times faster than one for each.
    for literals, lengths in clauses.batches(0, clauses.count):
        templates = {length: _template(length) for length in set(lengths)}
        yield "".join(map(templates.__getitem__, lengths)) % tuple(literals)


def _lines_for_counters(variables: list[int]) -> Iterator[str]:
    """Some counters read these only below the header."""
    yield "c t pmc\n"
    for start in range(0, max(1, len(variables)), _SHOWN_PER_LINE):
        some = tuple(variables[start : start + _SHOWN_PER_LINE])
        yield "c p show " + _template(len(some)) % some


def _template(length: int) -> str:
    return "%d " * length + "0\n"


def read(lines: Iterable[str]) -> Cnf:
    variables, declared = 0, None
    clauses: list[Clause] = []
    clause: list[int] = []
    for number, line in enumerate(lines, 1):
        words = line.split()
        if not words or words[0] == "c":
            continue
        try:
            if words[0] == "p":
                variables, declared = map(int, words[2:])
                continue
            for literal in map(int, words):
                if literal:
                    clause.append(literal)
                else:
                    clauses.append(clause)
                    clause = []
        except ValueError:
            raise InputError(f"line {number} is not DIMACS") from None
    if clause or declared != len(clauses):
        raise InputError(f"it is cut short or altered: {len(clauses)} clauses, {declared} declared")
    return Cnf(variables, clauses)


def variables_in(lines: Iterable[str]) -> set[int]:
    return {abs(literal) for clause in read(lines).clauses for literal in clause}


def mismatch(lines: Iterable[str], values: Mapping[int, int]) -> str | None:
    """Why `values` is not a model of the formula in `lines`, if it is not."""
    formula = read(lines)
    return clause_mismatch(formula.variables, formula.clauses, values)


def clause_mismatch(variables: int, clauses: Iterable[Clause], values: Mapping[int, int]) -> str | None:
    if max(values, default=0) > variables:
        return f"it sets variable {max(values)}, but the formula has only {variables}"
    true = {variable if value else -variable for variable, value in values.items()}
    for number, clause in enumerate(clauses, 1):
        if true.isdisjoint(clause):
            return f"it does not satisfy clause {number}"
    return None
