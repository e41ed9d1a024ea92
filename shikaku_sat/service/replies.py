"""JSON replies, and the one shape of an error."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.service.settings import RefusalError


class ErrorKind(NamedTuple):
    code: str
    meaning: str


ERROR_KINDS = {
    400: ErrorKind("bad_request", "The body is not valid JSON."),
    401: ErrorKind("unauthorized", "The token is missing or wrong."),
    403: ErrorKind("forbidden", "A web page under a foreign host name called a server that has no token."),
    404: ErrorKind("not_found", "There is no such route."),
    405: ErrorKind("method_not_allowed", "The route does not take this method."),
    408: ErrorKind("request_timeout", "The body took too long to arrive."),
    413: ErrorKind("too_large", "The request is over one of the server's limits."),
    415: ErrorKind("unsupported_media_type", "The body was not sent as application/json."),
    422: ErrorKind("bad_input", "A field, the puzzle or a combination of options is wrong."),
    503: ErrorKind("busy", "The server can take no work now. Try again after the seconds in Retry-After."),
}
# For any other status.
OTHER_CODE = "error"
EXPECTED_ERRORS = (RequestValidationError, HTTPException, InputError, UsageError)

# Escaping to ASCII, which is the default, keeps a lone surrogate in someone's text from breaking the reply.
as_json_text = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def json_reply(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(as_json_text(value), status, headers, "application/json")


def error_reply(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    usual = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}.get(status, {})
    code = ERROR_KINDS[status].code if status in ERROR_KINDS else OTHER_CODE
    return json_reply({"error": {"code": code, "message": message}}, status, usual | dict(headers or {}))


async def reply_to_error(_: Request, error: Exception) -> Response:
    """For each of the EXPECTED_ERRORS."""
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            place = f"at character {fault['loc'][-1]}"
            return error_reply(400, f"the body is not valid JSON: {fault['ctx']['error']} {place}")
        # The location starts with "body", and then names the field if the fault is in one.
        field = str(fault["loc"][:2][-1])
        return error_reply(422, f"{field[:40]}: {fault['msg']}")
    if isinstance(error, HTTPException):
        return error_reply(error.status_code, error.detail, error.headers)
    return error_reply(error.status if isinstance(error, RefusalError) else 422, str(error))
