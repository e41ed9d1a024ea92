"""JSON replies, and the one shape of an error."""

import json
from collections.abc import Mapping

from starlette.responses import Response

_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    408: "request_timeout",
    413: "too_large",
    415: "unsupported_media_type",
    422: "bad_input",
    503: "busy",
}


def json_reply(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # Escaping to ASCII keeps a lone surrogate in someone's text from breaking the reply.
    return Response(json.dumps(value, separators=(",", ":")), status, headers, "application/json")


def error_reply(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    usual = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}.get(status, {})
    error = {"code": _CODES.get(status, "error"), "message": message}
    return json_reply({"error": error}, status, usual | dict(headers or {}))
