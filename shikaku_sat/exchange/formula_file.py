"""Exported formulas: a formula, under comments that are enough to decode its models."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from types import NoneType
from typing import Any, NamedTuple

from shikaku_sat.encoders.support.base import PROJECTIONS, Encoding, Projection, Table, Tabular
from shikaku_sat.encoders.support.glossary import Glossary, rule_in_words
from shikaku_sat.encoders.support.lowering import OnLadders, Renamed
from shikaku_sat.errors import InputError, InternalError
from shikaku_sat.formula.files.options import PLAIN, FileOptions
from shikaku_sat.formula.files.syntaxes import SYNTAXES, Syntax
from shikaku_sat.formula.labels import Label
from shikaku_sat.formula.lowerings.order import Ladder
from shikaku_sat.puzzle.checker import Solution, checked_solution
from shikaku_sat.puzzle.identity import stored_name
from shikaku_sat.puzzle.model import Puzzle, rectangles_from_json, relabelled
from shikaku_sat.runtime.files import MAX_FILE_BYTES, StrPath, inflating, split_suffix
from shikaku_sat.solving.formula import Recipe

FORMAT_VERSION = 4
# Only for a formula with added constraints, which an older release would take for the puzzle's own.
CONSTRAINED_VERSION = 5
# Version 1 keeps each comment on one line, and has no encoder_version. Versions 1 and 2 keep repeated constraints.
# Ladders, renaming, bit-vectors and SMT-LIB's `set-info` begin with version 4.
_READABLE_VERSIONS = ("1", "2", "3", "4", "5")
_ONE_MODEL_EACH = "models each solution has exactly one model"
_SEVERAL_MODELS = "models a solution may have several models, so count only on the variables that are listed below"
_CONSTRAINED = "constrained constraints were added, so the models are only those solutions that meet them"
_LADDER_LEGEND = (
    "ladder INTEGER LOW HIGH SECOND: variable INTEGER says that this integer is at least LOW + 1, "
    "and the variables from SECOND on say the same of LOW + 2 and so on up to HIGH"
)
_RENAMED_LEGEND = (
    "renamed VARIABLE LITERAL: the formula is scrambled, and this literal stands for that variable of the lines above"
)
# lrat-check refuses a line of more than 1,024 characters. This leaves room for the comment's key.
_TEXT_PER_LINE = 960
_SIGNATURE = "shikaku-sat format_version"


class Options(NamedTuple):
    """How the formula was made."""

    encoding: str
    cardinality: str | None
    presolve: bool
    encoder_version: int
    constrained: bool = False


def write(
    syntax: Syntax,
    puzzle: Puzzle,
    recipe: Recipe,
    encoding: Encoding,
    blocked: Sequence[Solution],
    annotate: bool = False,
    options: FileOptions = PLAIN,
) -> Iterator[str]:
    formula, projection = encoding
    comments = chain(
        [f"{_SIGNATURE} {CONSTRAINED_VERSION if recipe.is_constrained else FORMAT_VERSION}"],
        [_CONSTRAINED] if recipe.is_constrained else (),
        _puzzle_comments(puzzle, recipe, blocked),
        _json_comments("license", options.license) if options.license else (),
        [_ONE_MODEL_EACH if recipe.has_one_model_each else _SEVERAL_MODELS],
        _projection_comments(projection),
        _variable_comments(Glossary(puzzle, encoding), formula.variables) if annotate else (),
    )
    return syntax.write(formula, options._replace(comments=comments, wording=_rule_comment if annotate else None))


def _variable_comments(glossary: Glossary, variables: int) -> Iterator[str]:
    yield "legend in the sentences below, rows and columns count from 1"
    for variable in range(1, variables + 1):
        yield f"variable {variable} {_as_comment(str(glossary.meaning(variable).text))}"


def _rule_comment(rule: Label) -> str:
    return _as_comment(rule_in_words(rule))


def _as_comment(label: str) -> str:
    """A plugin's label may hold anything."""
    return _plain_json(label)[1:-1][:_TEXT_PER_LINE]


def _puzzle_comments(puzzle: Puzzle, recipe: Recipe, blocked: Sequence[Solution]) -> Iterator[str]:
    choices, scramble = recipe.choices(), {"scramble": True} if recipe.scramble else {}
    options = {name: choices[name] for name in Options._fields if name in choices}
    yield from _json_comments("name", stored_name(puzzle))
    yield from _json_comments("options", options | {"seed": recipe.seed} | scramble)
    yield from _json_comments("puzzle", puzzle.to_json())
    yield from _json_comments("blocked", [solution.to_json() for solution in blocked])


def _projection_comments(projection: Projection) -> Iterator[str]:
    if isinstance(projection, Renamed):
        yield from _projection_comments(projection.before)
        yield f"meaning {_RENAMED_LEGEND}"
        yield from (f"renamed {variable} {literal}" for variable, literal in projection.literal_of.items())
        return
    if isinstance(projection, OnLadders):
        yield from _projection_comments(projection.integers)
        yield f"meaning {_LADDER_LEGEND}"
        yield from (f"ladder {' '.join(map(str, ladder))}" for ladder in projection.ladder_of.values())
        return
    assert isinstance(projection, Tabular)
    yield f"meaning {projection.tag} {projection.legend} (clues, rows and columns count from 0)"
    for clue, rows in enumerate(projection.table()):
        for numbers in rows:
            yield f"{projection.tag} {clue} {' '.join(map(str, numbers))}"


def _json_comments(key: str, value: object) -> Iterator[str]:
    """A long value continues under the same key."""
    text = _plain_json(value)
    for start in range(0, len(text), _TEXT_PER_LINE):
        yield f"{key} {text[start : start + _TEXT_PER_LINE]}"


def _plain_json(value: object) -> str:
    """JSON keeps any text on one line and in ASCII. drat-trim takes "cnf" for the header, even in a comment."""
    return json.dumps(value).replace("cnf", "cn\\u0066")


@dataclass
class FormulaFile:
    syntax: Syntax
    lines: list[str]
    puzzle: Puzzle
    options: Options
    blocked: list[Solution]
    projection: Projection
    keeps_repeats: bool


def read(text: str) -> FormulaFile:
    """Meanings come from the comments, not from encoding again, so a file can be decoded whatever made it."""
    lines = text.splitlines()
    for syntax in SYNTAXES.values():
        for line in lines[:2]:
            if line.startswith(f"{syntax.comment} {_SIGNATURE} "):
                if (version := line.split()[-1]) not in _READABLE_VERSIONS:
                    raise InputError(
                        f"this release reads format_version 1 to {CONSTRAINED_VERSION}, not {version[:20]}"
                    )
                return _read(syntax, lines, int(version))
    raise InputError("it was not written by `shikaku-sat export`, or has lost its comments")


def puzzle_in(path: StrPath) -> Puzzle | None:
    """None unless it is a formula of ours, with no added constraints. Only its first comments are read."""
    with suppress(OSError, ValueError), open(path, "rb") as file, inflating(file, split_suffix(path)[1]) as plain:
        # Version 1 has the whole puzzle on one line.
        lines = (line.decode().rstrip("\r\n")[2:] for line in iter(partial(plain.readline, MAX_FILE_BYTES), b""))
        signature = next((line for line in islice(lines, 2) if line.startswith(_SIGNATURE)), None)
        if signature and signature != f"{_SIGNATURE} {CONSTRAINED_VERSION}":
            head = takewhile(lambda line: not line.startswith("blocked "), lines)
            pieces = [line.removeprefix("puzzle ") for line in head if line.startswith("puzzle ")]
            return Puzzle.from_json("".join(pieces))
    return None


def _read(syntax: Syntax, lines: list[str], version: int) -> FormulaFile:
    comments: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        if line.startswith(f"{syntax.comment} "):
            key, _, value = line[2:].partition(" ")
            comments[key].append(value)

    def value_of(key: str) -> Any:
        return json.loads("".join(comments[key]))

    with _blaming("name"):
        name = str(value_of("name"))
    with _blaming("options"):
        options = _checked_options(value_of("options"))._replace(constrained=version == CONSTRAINED_VERSION)
    with _blaming("puzzle"):
        puzzle = relabelled(Puzzle.from_json(value_of("puzzle")), name=name)
    with _blaming("blocked"):
        blocked = [checked_solution(puzzle, rectangles_from_json(each)) for each in value_of("blocked")]
    with _blaming("meaning"):
        kind = PROJECTIONS[comments["meaning"][0].split()[0]]
    with _blaming(kind.tag):
        table: Table = [[] for _ in puzzle.clues]
        for row in comments[kind.tag]:
            clue, *numbers = map(int, row.split())
            table[clue].append(numbers)
        projection: Projection = kind.from_table(table)
    layers, most_variables = [meaning.partition(" ")[0] for meaning in comments["meaning"]], sum(map(len, lines))
    if "ladder" in layers:
        with _blaming("ladder"):
            projection = _on_ladders(projection, comments["ladder"], most_variables)
    if "renamed" in layers:
        with _blaming("renamed"):
            projection = _renamed(projection, comments["renamed"], most_variables)
    return FormulaFile(syntax, lines, puzzle, options, blocked, projection, keeps_repeats=version < 3)


def _on_ladders(integers: Projection, rows: list[str], most_variables: int) -> OnLadders:
    ladders = {ladder.variable: ladder for ladder in (Ladder(*map(int, row.split())) for row in rows)}
    rungs = sum(max(0, ladder.high - ladder.low) for ladder in ladders.values())
    if set(ladders) != set(integers.variables()) or max([rungs, *ladders]) > most_variables:
        raise ValueError
    return OnLadders(integers, ladders)


def _renamed(before: Projection, rows: list[str], most_variables: int) -> Renamed:
    literal_of = {int(variable): int(literal) for variable, literal in map(str.split, rows)}
    numbers = [*literal_of, *map(abs, literal_of.values())]
    if set(literal_of) != set(before.variables()) or not all(0 < number <= most_variables for number in numbers):
        raise ValueError
    return Renamed(before, literal_of)


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, RecursionError, InternalError):
        raise InputError(f"its `{key}` comment is missing, cut short or damaged") from None


def _checked_options(value: Any) -> Options:
    options = Options(value["encoding"], value["cardinality"], value["presolve"], value.get("encoder_version", 1))
    if list(map(type, options)) not in ([str, str, bool, int, bool], [str, NoneType, bool, int, bool]):
        raise TypeError
    return options
