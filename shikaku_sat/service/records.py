"""What is recorded of each request: its id, its line in the log, and its metrics."""

import json
import logging
import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from http import HTTPMethod
from secrets import token_hex
from time import perf_counter
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shikaku_sat.service.metrics import Metrics

REQUEST_ID = "X-Request-ID"
REQUEST_LOG = logging.getLogger("shikaku_sat.requests")

# Printable ASCII is safe in a header and in a log. The length leaves room for the trace ids that proxies make.
_USABLE_ID = re.compile(r"[ -~]{1,128}")
# It stands for a method or a path that is not ours, since the client could have put anything there.
_OTHER = "other"


class Recorder:
    """It goes around the whole application, so that it also sees refusals, preflights and failures."""

    def __init__(self, app: ASGIApp, routes: Collection[str], metrics: Metrics) -> None:
        self._app, self._routes, self._metrics = app, routes, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, request_id = perf_counter(), _request_id(scope)
        route = scope["path"] if scope["path"] in self._routes else _OTHER
        # A route leaves its verdict here.
        outcome = scope.setdefault("state", {})

        async def send_and_record(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (REQUEST_ID.encode(), request_id.encode())]
                seconds = perf_counter() - started
                self._metrics.observe(route, message["status"], seconds)
                line = {
                    "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
                    "id": request_id,
                    "method": scope["method"] if scope["method"] in HTTPMethod.__members__ else _OTHER,
                    "route": route,
                    "status": message["status"],
                    "seconds": round(seconds, 4),
                    "verdict": outcome.get("verdict"),
                }
                REQUEST_LOG.info(json.dumps(line, separators=(",", ":")))
            await send(message)

        await self._app(scope, receive, send_and_record)


def _request_id(scope: Scope) -> str:
    given = Headers(scope=scope).get(REQUEST_ID, "")
    return given if _USABLE_ID.fullmatch(given) else token_hex(16)


def verdict_of(reply: Mapping[str, Any]) -> str | None:
    """One word for the log. A reply that judges nothing, such as an export, has none."""
    if "status" in reply:
        return str(reply["status"])
    if "valid" in reply:
        return "valid" if reply["valid"] else "invalid"
    if "count" in reply:
        return {None: "unknown", "0": "unsolvable", "1": "unique"}.get(reply["count"], "multiple")
    return None
