"""Exported formulas: a formula, under comments that are enough to decode its models."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.projections import PROJECTIONS, Projection, Table
from shikaku_sat.errors import InputError, InternalError
from shikaku_sat.formats import json_form
from shikaku_sat.formula import dimacs, opb, smtlib
from shikaku_sat.formula.cardinality import METHODS, NATIVE
from shikaku_sat.formula.model import BOOLEAN_KINDS, BooleanFormula, Kind
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Solution, renamed
from shikaku_sat.puzzle.rules import checked_solution
from shikaku_sat.solving.plan import Recipe

FORMAT_VERSION = 1
_SIGNATURE = "shikaku-sat format_version"
_AS_CLAUSES = [method for method in METHODS if method != NATIVE]


class Syntax(NamedTuple):
    name: str
    suffix: str
    comment: str
    kinds: frozenset[Kind]
    default_encoding: str
    # The default comes first.
    cardinality: list[str]
    mismatch: Callable[[Iterable[str], Mapping[int, int]], str | None]


DIMACS = Syntax("dimacs", ".cnf", "c", BOOLEAN_KINDS, "reach", _AS_CLAUSES, dimacs.mismatch)
SMTLIB = Syntax(
    "smtlib", ".smt2", ";", BOOLEAN_KINDS | {Kind.INTEGER}, "placement", [*_AS_CLAUSES, NATIVE], smtlib.mismatch
)
OPB = Syntax("opb", ".opb", "*", BOOLEAN_KINDS, "cover", [NATIVE, *_AS_CLAUSES], opb.mismatch)
SYNTAXES = {syntax.name: syntax for syntax in (DIMACS, SMTLIB, OPB)}


def write(
    syntax: Syntax, puzzle: Puzzle, recipe: Recipe, encoding: Encoding, blocked: Sequence[Solution]
) -> Iterator[str]:
    formula, projection = encoding
    comments = (f"{syntax.comment} {line}\n" for line in _comments(puzzle, recipe, projection, blocked))
    if syntax is OPB:
        assert isinstance(formula, BooleanFormula)
        yield opb.header(formula)
        body = opb.write(formula)
    elif syntax is DIMACS:
        assert isinstance(formula, BooleanFormula)
        body = dimacs.write(formula, projection.variables())
    else:
        body = smtlib.write(formula)
    yield from comments
    yield from body


def _comments(puzzle: Puzzle, recipe: Recipe, projection: Projection, blocked: Sequence[Solution]) -> Iterator[str]:
    options = {"encoding": recipe.encoder.name, "cardinality": recipe.cardinality, "presolve": recipe.presolve}
    yield f"{_SIGNATURE} {FORMAT_VERSION}"
    # JSON keeps a name on one line and in ASCII, whatever it holds.
    yield f"name {json.dumps(puzzle.name)}"
    yield f"options {json.dumps(options)}"
    yield f"puzzle {json.dumps(json_form.puzzle_json(puzzle))}"
    yield f"blocked {json.dumps([solution.to_json() for solution in blocked])}"
    yield f"meaning {projection.tag} {projection.legend} (clues, rows and columns count from 0)"
    for clue, rows in enumerate(projection.table()):
        for numbers in rows:
            yield f"{projection.tag} {clue} {' '.join(map(str, numbers))}"


@dataclass
class FormulaFile:
    syntax: Syntax
    lines: list[str]
    puzzle: Puzzle
    options: dict[str, Any]
    blocked: list[Solution]
    projection: Projection


def read(text: str) -> FormulaFile:
    """Meanings come from the comments, not from encoding again, so old files outlive changes to an encoder."""
    lines = text.splitlines()
    for syntax in SYNTAXES.values():
        for line in lines[:2]:
            if line.startswith(f"{syntax.comment} {_SIGNATURE} "):
                if line.split()[-1] != str(FORMAT_VERSION):
                    raise InputError(f"this release reads format_version {FORMAT_VERSION}, not {line.split()[-1][:20]}")
                try:
                    return _read(syntax, lines)
                except (ValueError, LookupError, TypeError, RecursionError, InternalError):
                    raise InputError("its comments are cut short or damaged") from None
    raise InputError("it was not written by `shikaku-sat export`, or has lost its comments")


def _read(syntax: Syntax, lines: list[str]) -> FormulaFile:
    comments: dict[str, list[str]] = {}
    for line in lines:
        if line.startswith(f"{syntax.comment} "):
            key, _, value = line[2:].partition(" ")
            comments.setdefault(key, []).append(value)
    name, options, puzzle_json, blocked = (
        json.loads(comments[key][0]) for key in ("name", "options", "puzzle", "blocked")
    )
    puzzle = renamed(json_form.from_value(puzzle_json), str(name))
    tag = comments["meaning"][0].split()[0]
    table: Table = [[] for _ in puzzle.clues]
    for row in comments.get(tag, ()):
        clue, *numbers = map(int, row.split())
        table[clue].append(numbers)
    solutions = [checked_solution(puzzle, (Rectangle(**each) for each in answer)) for answer in blocked]
    options = {key: options[key] for key in ("encoding", "cardinality", "presolve")}
    return FormulaFile(syntax, lines, puzzle, options, solutions, PROJECTIONS[tag].from_table(table))
