"""The replies as OpenAPI describes them. They are made from the fields that each result declares."""

from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Any, NamedTuple, Self, get_args, get_origin, get_type_hints

import pydantic
from pydantic import BaseModel, ConfigDict, create_model

import shikaku_sat as library
from shikaku_sat.puzzle.model import Rectangle
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, HasSchema, schema_of
from shikaku_sat.solving.result import NAME, STATUS


class ErrorDetail(BaseModel):
    code: str
    message: str


class ErrorReply(BaseModel):
    error: ErrorDetail


class Variable(NamedTuple):
    number: int
    meaning: str


class Rule(NamedTuple):
    text: str
    clauses: list[list[int]]


_WARNINGS = Field("warnings", list[str], "Any guessed reading, ignored text or missing answer check.", blank=[])
_TEXT = Field("format", str, "The format of `text`."), Field("text", str, "What the command would write.")


def _reply(name: str, *fields: Field) -> type[BaseModel]:
    """Any field may be blank, because a job can be cut short before it has a result."""
    described: dict[str, Any] = {}
    for field in (NAME, STATUS, CAUSE, REASON, _WARNINGS, *fields):
        kind = _described(field.type, name)
        if field.blank is None:
            kind = kind | None
        described[field.name] = kind, pydantic.Field(field.blank, description=field.meaning)
    return create_model(name, __config__=ConfigDict(extra="allow"), **described)


def _described(kind: Any, within: str) -> Any:
    """The same type, with a model for each object in it. `within` names the model that has the field."""
    parts = tuple(_described(part, within) for part in get_args(kind))
    if get_origin(kind) is UnionType:
        return reduce(or_, parts)
    if parts:
        return GenericAlias(get_origin(kind), parts)
    if kind is Self:
        return within
    is_an_object = isinstance(kind, type) and issubclass(kind, tuple | HasSchema)
    return _model(kind) if is_an_object else kind


@cache
def _model(kind: Any) -> type[BaseModel]:
    # Clients that were generated from the schema know a rectangle by this name.
    name = "Placed" if kind is Rectangle else kind.__name__
    fields: Iterable[Field] = (Field(*hint, "") for hint in get_type_hints(kind).items())
    if issubclass(kind, HasSchema):
        fields = schema_of(kind)
    described: dict[str, Any] = {
        each.name: (_described(each.type, name), pydantic.Field(description=each.meaning or None)) for each in fields
    }
    return create_model(name, **described)


SOLVE = _reply("SolveReply", *schema_of(library.Result))
COUNT = _reply("CountReply", *schema_of(library.Count))
CHECK = _reply("CheckReply", *schema_of(library.Verdict))
EXPLAIN = _reply("ExplainReply", *schema_of(library.Hint), *schema_of(library.Explanation))
REPAIR = _reply("RepairReply", *schema_of(library.Repair))
TEXT = _reply("TextReply", *_TEXT)
CLUE = _reply(
    "ClueReply",
    Field("encoding", str, "The encoding whose clauses these are."),
    Field("candidates", list[Rectangle], "The rectangles that the clue may take.", blank=[]),
    Field("variables", list[Variable], "Those in the listed clauses.", blank=[]),
    Field("rules", list[Rule], "Each rule, with its clauses about this clue.", blank=[]),
    Field("clauses", int, "How many there are; not all may be listed."),
)
GENERATE = _reply(
    "GenerateReply",
    *_TEXT,
    Field("seed", int, "The seed that gives these puzzles again."),
    Field("puzzles", list[dict[str, Any]], "Each as a line of a pack.", blank=[]),
)
