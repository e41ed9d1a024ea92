"""What the OpenAPI document says of the routes. A reply's schema is made from the fields that its result declares."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Self, Union, get_args, get_origin, get_type_hints

import pydantic
from fastapi import Response, Security
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, create_model

import shikaku_sat as library
from shikaku_sat.exchange.excerpt import Excerpt
from shikaku_sat.puzzle.model import Clue, Position, Puzzle, Shape
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, HasSchema, schema_of
from shikaku_sat.service.gate import needs_token
from shikaku_sat.service.records import REQUEST_ID
from shikaku_sat.service.replies import ERROR_KINDS, OTHER_CODE
from shikaku_sat.service.settings import TOKEN_VARIABLE, TOLD, Settings
from shikaku_sat.solving.catalogue import BACKEND_FIELDS
from shikaku_sat.solving.result import NAME, STATUS

DESCRIPTION = (
    "Solve, explain, convert and generate Shikaku puzzles. Rows and columns count from 0. "
    "A job that a limit or a crash cuts short still answers 200, with a `cause`. `HEAD` works wherever `GET` does."
)
# It only puts the scheme into the document. The gate has checked the token before a route runs.
_BEARER = HTTPBearer(
    scheme_name="bearer", description=f"The value of {TOKEN_VARIABLE} on the server.", auto_error=False
)
_ID_HEADER = {
    "description": "The id of the request in the server's log. A client may choose it: up to 128 characters of ASCII.",
    "schema": {"type": "string"},
}
_RETRY_HEADER = {"description": "The seconds to wait.", "schema": {"type": "integer"}}
_ERROR_CODES = *(kind.code for kind in ERROR_KINDS.values()), OTHER_CODE


class ErrorDetail(BaseModel):
    code: Annotated[str, pydantic.Field(json_schema_extra={"enum": [*_ERROR_CODES]})]
    message: str


class ErrorReply(BaseModel):
    error: ErrorDetail


class JobReply(NamedTuple):
    model: type[BaseModel]
    blank: dict[str, Any]


def described(path: str, name: str, reply: Any, errors: Iterable[int], has_token: bool) -> dict[str, Any]:
    """FastAPI's arguments for a route. `reply` is the type of its JSON, or None if it gives plain text."""
    headers = {REQUEST_ID: _ID_HEADER}
    responses: dict[int, dict[str, Any]] = {200: {"headers": headers}}
    if reply is None:
        responses[200]["content"] = {"text/plain": {"schema": {"type": "string"}}}
    for status in errors:
        own_headers = headers | {"Retry-After": _RETRY_HEADER} if status == 503 else headers
        responses[status] = {"model": ErrorReply, "description": ERROR_KINDS[status].meaning, "headers": own_headers}
    # The empty choice makes the token optional, so that a client made from this server also suits one that has a token.
    other_security: list[dict[str, Any]] = [{}] if needs_token(path) and not has_token else []
    return {
        "path": path,
        "name": name,
        "operation_id": name,
        "response_model": reply,
        "response_class": JSONResponse if reply else Response,
        "responses": responses,
        "dependencies": [Security(_BEARER)] if needs_token(path) else [],
        "openapi_extra": {
            "security": other_security,
            "parameters": [{"name": REQUEST_ID, "in": "header", **_ID_HEADER}],
        },
    }


def _object(name: str, always: Iterable[Field], at_times: Iterable[Field] = ()) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for default, some in ((None, at_times), (..., always)):
        for field in some:
            about = pydantic.Field(default, description=field.meaning or None)
            fields[field.name] = _with_models(field.type, name), about
    return create_model(name, **fields)


def _with_models(kind: Any, within: str) -> Any:
    """The same type, with a model for each object in it. `within` names the model that has the field."""
    if kind is Self:
        return within
    if get_origin(kind) is Literal:
        return kind
    parts = tuple(_with_models(part, within) for part in get_args(kind))
    if get_origin(kind) in (UnionType, Union):
        return reduce(or_, parts)
    if parts:
        return GenericAlias(get_origin(kind), parts)
    is_an_object = isinstance(kind, type) and issubclass(kind, tuple | HasSchema | Puzzle)
    return _model(kind) if is_an_object else kind


@cache
def _model(kind: Any) -> type[BaseModel]:
    if kind is Puzzle:
        return _object("Puzzle", _PUZZLE, _LABELS)
    if issubclass(kind, HasSchema):
        return _object(kind.__name__, schema_of(kind))
    return _object(kind.__name__, _fields_of(kind))


def _fields_of(named_tuple: type) -> list[Field]:
    return [Field(name, kind, "") for name, kind in get_type_hints(named_tuple).items()]


def _reply(name: str, always: Sequence[Field], at_times: Sequence[Field] = ()) -> JobReply:
    """A job may be cut short before it has a result. Its reply then has a status, and the blank value of each field."""
    own, others = (
        [each._replace(type=each.type | None) if each.blank is None else each for each in fields]
        for fields in (always, (NAME, STATUS, CAUSE, REASON, _WARNINGS, *at_times))
    )
    return JobReply(_object(name, own, others), {each.name: each.blank for each in (*others, *own)})


_WARNINGS = Field("warnings", list[str], "Notes on the puzzle, the answer or a written link.", blank=[])
_TEXT = Field("format", str, "The format of `text`."), Field("text", str, "What the command would write.")
_CLUE = _object("PuzzleClue", _fields_of(Clue), [Field("shape", Shape | None, "")])
_PUZZLE = (
    Field("format_version", int, "The version of the puzzle JSON format."),
    Field("rows", int, "The height of the board."),
    Field("cols", int, "The width of the board."),
    Field("clues", GenericAlias(list, _CLUE), "The clues, in reading order. A `?` has null for its area."),
    Field("holes", list[Position], "The cells that are not part of the board."),
)
_LABELS = Field("title", str, "Its title."), Field("author", str, "Its author."), Field("id", str | int, "Its id.")
_SEED = Field("seed", int, "The seed that gives these puzzles again.")
_SEED_TEXT = Field("seed_text", str, "Its digits, for languages such as JavaScript that would round the number.")
_LEVEL = _object("Level", [*_PUZZLE, *schema_of(library.Rating)], [*_LABELS, _SEED])
_LEVELS = Field("puzzles", GenericAlias(list, _LEVEL), "Each as a line of a pack.", blank=[])
# `explain` gives an explanation or a hint, so only the fields that both have are always there.
_EXPLANATION, _HINT = schema_of(library.Explanation), schema_of(library.Hint)
_IN_BOTH = [field for field in _EXPLANATION if field.name in {each.name for each in _HINT}]

SOLVE = _reply("SolveReply", schema_of(library.Result))
COUNT = _reply("CountReply", schema_of(library.Count))
CHECK = _reply("CheckReply", schema_of(library.Verdict))
EXPLAIN = _reply("ExplainReply", _IN_BOTH, [*_HINT, *_EXPLANATION])
REPAIR = _reply("RepairReply", schema_of(library.Repair))
CLUE = _reply("ClueReply", schema_of(Excerpt))
TEXT = _reply("TextReply", [NAME, *_TEXT, CAUSE, REASON])
GENERATE = _reply("GenerateReply", [*_TEXT, _SEED, _SEED_TEXT, _LEVELS, CAUSE, REASON])
BATCH = _object("BatchReply", [Field("results", GenericAlias(list, SOLVE.model), "One for each puzzle, in order.")])
BACKENDS = GenericAlias(list, _object("Backend", BACKEND_FIELDS))
LIMITS = _object("Limits", [Field(name, get_type_hints(Settings)[name], meaning) for name, meaning in TOLD.items()])
QUEUE = _object("Queue", [Field("place", int | None, "1 is next. It is null if no such request waits.")])
PROBE = _object("Probe", [Field("status", Literal["ok"], "")])
