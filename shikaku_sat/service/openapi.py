"""The parts of the OpenAPI document that FastAPI cannot see, such as the token and the request's id."""

import json
from collections.abc import Callable
from typing import Any

from shikaku_sat.service.gate import needs_token
from shikaku_sat.service.records import REQUEST_ID
from shikaku_sat.service.replies import ERROR_KINDS
from shikaku_sat.service.reply_models import ErrorReply
from shikaku_sat.service.settings import TOKEN_VARIABLE

DESCRIPTION = (
    "Solve, explain, convert and generate Shikaku puzzles. Rows and columns count from 0. "
    "A job that a limit or a crash cuts short still answers 200, with a `cause`. `HEAD` works wherever `GET` does."
)
_BEARER = {"type": "http", "scheme": "bearer", "description": f"The value of {TOKEN_VARIABLE} on the server."}
_ID_HEADER = {
    "description": "The id of the request in the server's log. A client may choose it: up to 128 characters of ASCII.",
    "schema": {"type": "string"},
}
_RETRY_HEADER = {"description": "The seconds to wait.", "schema": {"type": "integer"}}


def error_responses(*statuses: int) -> dict[int | str, dict[str, Any]]:
    # FastAPI would give an error the media type of the route's own reply, which for /metrics is not JSON.
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{ErrorReply.__name__}"}}}
    return {status: {"description": ERROR_KINDS[status].meaning, "content": content} for status in statuses}


def completed_document(make_document: Callable[[], dict[str, Any]], has_token: bool) -> dict[str, Any]:
    document = make_document()
    components = document["components"]
    error_schema = ErrorReply.model_json_schema(ref_template="#/components/schemas/{model}")
    components["schemas"] |= error_schema.pop("$defs") | {ErrorReply.__name__: error_schema}
    for schema in components["schemas"].values():
        for field in schema.get("properties", {}).values():
            _move_default_to_description(field)
    components["securitySchemes"] = {"bearer": _BEARER}
    # The empty choice makes the token optional, so that a client made from this server also suits one that has a token.
    security: list[dict[str, list[str]]] = [{"bearer": []}] if has_token else [{"bearer": []}, {}]
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["security"] = security if needs_token(path) else []
            operation["parameters"] = [{"name": REQUEST_ID, "in": "header", **_ID_HEADER}]
            for status, response in operation["responses"].items():
                response["headers"] = {REQUEST_ID: _ID_HEADER}
                if status == "503":
                    response["headers"]["Retry-After"] = _RETRY_HEADER
    return document


def _move_default_to_description(field: dict[str, Any]) -> None:
    """A client generator, such as openapi-typescript, would make a field with a default one that callers must send."""
    if (default := field.pop("default", None)) is not None:
        field["description"] = f"{field.get('description', '')} The default is `{json.dumps(default)}`.".lstrip()
