"""The replies as OpenAPI describes them. They are made from the fields that each result declares."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Self, Union, get_args, get_origin, get_type_hints

import pydantic
from pydantic import BaseModel, ConfigDict, create_model

import shikaku_sat as library
from shikaku_sat.puzzle.model import Position, Puzzle, Rectangle
from shikaku_sat.puzzle.shapes import Shape
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, HasSchema, schema_of
from shikaku_sat.service.replies import ERROR_KINDS, OTHER_CODE
from shikaku_sat.solving.catalogue import BACKEND_FIELDS
from shikaku_sat.solving.result import NAME, STATUS

_ERROR_CODES = *(kind.code for kind in ERROR_KINDS.values()), OTHER_CODE


class ErrorDetail(BaseModel):
    code: Annotated[str, pydantic.Field(json_schema_extra={"enum": [*_ERROR_CODES]})]
    message: str


class ErrorReply(BaseModel):
    error: ErrorDetail


class Probe(BaseModel):
    status: Literal["ok"]


class Limits(BaseModel):
    timeout: float = pydantic.Field(description="The most seconds that a request gets.")
    memory: int = pydantic.Field(description="The most MiB that a request gets.")
    max_body: int = pydantic.Field(description="The most bytes in a request's body.")
    max_cells: int = pydantic.Field(description="The most cells on a board.")
    max_solutions: int = pydantic.Field(description="The most solutions, or new puzzles, in one reply.")
    max_batch: int = pydantic.Field(description="The most puzzles in one batch.")


class PuzzleClue(BaseModel):
    row: int
    col: int
    area: int | None = pydantic.Field(description="It is null for a `?`.")
    shape: Shape | None = None


class Variable(NamedTuple):
    number: int
    meaning: str


class Rule(NamedTuple):
    text: str
    clauses: list[list[int]]


_WARNINGS = Field("warnings", list[str], "Notes on the puzzle, the answer or a written link.", blank=[])
_TEXT = Field("format", str, "The format of `text`."), Field("text", str, "What the command would write.")


_PUZZLE = (
    Field("format_version", int, "The version of the puzzle JSON format."),
    Field("rows", int, "The height of the board."),
    Field("cols", int, "The width of the board."),
    Field("clues", list[PuzzleClue], "The clues, in reading order."),
    Field("holes", list[Position], "The cells that are not part of the board."),
)
_LABELS = Field("title", str, "Its title."), Field("author", str, "Its author."), Field("id", str | int, "Its id.")


def _object(name: str, always: Iterable[Field], at_times: Iterable[Field] = ()) -> type[BaseModel]:
    described: dict[str, Any] = {}
    for field in at_times:
        described[field.name] = _described(field.type, name), pydantic.Field(None, description=field.meaning)
    for field in always:
        described[field.name] = _described(field.type, name), pydantic.Field(description=field.meaning or None)
    return create_model(name, **described)


def _reply(name: str, always: Sequence[Field], at_times: Sequence[Field] = ()) -> type[BaseModel]:
    """An instance with no arguments is the reply to a job that was cut short before it had a result."""
    described: dict[str, Any] = {}
    for field in (NAME, STATUS, CAUSE, REASON, _WARNINGS, *at_times, *always):
        kind = _described(field.type, name)
        if field.blank is None:
            kind = kind | None
        described[field.name] = kind, pydantic.Field(default_factory=_giving(field.blank), description=field.meaning)
    required: list[Any] = [field.name for field in always]
    return create_model(name, __config__=ConfigDict(json_schema_extra={"required": required}), **described)


def _giving(blank: object) -> Callable[[], object]:
    """Code generators take a field with a plain default to be always present."""
    return lambda: blank


def _described(kind: Any, within: str) -> Any:
    """The same type, with a model for each object in it. `within` names the model that has the field."""
    if kind is Puzzle:
        return _PUZZLE_MODEL
    if get_origin(kind) is Literal:
        return kind
    parts = tuple(_described(part, within) for part in get_args(kind))
    if get_origin(kind) in (UnionType, Union):
        return reduce(or_, parts)
    if parts:
        return GenericAlias(get_origin(kind), parts)
    if kind is Self:
        return within
    is_an_object = isinstance(kind, type) and issubclass(kind, tuple | HasSchema)
    return _model(kind) if is_an_object else kind


@cache
def _model(kind: Any) -> type[BaseModel]:
    fields: Iterable[Field] = (Field(*hint, "") for hint in get_type_hints(kind).items())
    if issubclass(kind, HasSchema):
        fields = schema_of(kind)
    return _object(kind.__name__, fields)


def _explain_reply() -> type[BaseModel]:
    """The route gives an explanation or a hint, so only the fields that both have are always there."""
    explanation, hint = schema_of(library.Explanation), schema_of(library.Hint)
    shared = [field for field in explanation if field.name in {each.name for each in hint}]
    return _reply("ExplainReply", shared, [*hint, *explanation])


_PUZZLE_MODEL = _object("Puzzle", _PUZZLE, _LABELS)
_SEED = Field("seed", int, "The seed that gives these puzzles again.")
_SEED_TEXT = Field("seed_text", str, "Its digits, for languages such as JavaScript that would round the number.")
_LEVEL = _object("Level", [*_PUZZLE, *schema_of(library.Rating)], [*_LABELS, _SEED])

SOLVE = _reply("SolveReply", schema_of(library.Result))
BATCH = _object("BatchReply", [Field("results", GenericAlias(list, SOLVE), "One for each puzzle, in their order.")])
COUNT = _reply("CountReply", schema_of(library.Count))
CHECK = _reply("CheckReply", schema_of(library.Verdict))
EXPLAIN = _explain_reply()
REPAIR = _reply("RepairReply", schema_of(library.Repair))
TEXT = _reply("TextReply", [NAME, *_TEXT, CAUSE, REASON])
CLUE = _reply(
    "ClueReply",
    [
        Field("encoding", str, "The encoding whose clauses these are."),
        Field("candidates", list[Rectangle], "The rectangles that the clue may take.", blank=[]),
        Field("variables", list[Variable], "Those in the listed clauses.", blank=[]),
        Field("rules", list[Rule], "Each rule, with its clauses about this clue.", blank=[]),
        Field("clauses", int, "How many there are in all. Those from `offset` on are listed, up to 300."),
    ],
)
GENERATE = _reply(
    "GenerateReply",
    [
        *_TEXT,
        _SEED,
        _SEED_TEXT,
        Field("puzzles", GenericAlias(list, _LEVEL), "Each as a line of a pack.", blank=[]),
        CAUSE,
        REASON,
    ],
)
BACKENDS = GenericAlias(list, _object("Backend", BACKEND_FIELDS))
