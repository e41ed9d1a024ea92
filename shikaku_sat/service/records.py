"""What is recorded of each request: its metrics, its id, and its line in a log that never waits for its reader."""

import json
import logging
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPMethod
from queue import Full, Queue
from secrets import token_hex
from threading import Thread
from time import perf_counter
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shikaku_sat.runtime.limits import LONGEST_TIMEOUT

# A request may wait for a worker, have its puzzle read, and only then use up its time limit.
_LONGEST_IN_TIMEOUTS = 4

REQUEST_ID = "X-Request-ID"
REQUEST_LOG = logging.getLogger("shikaku_sat.requests")

# Printable ASCII is safe in a header and in a log. The length leaves room for the trace ids that proxies make.
_USABLE_ID = re.compile(r"[ -~]{1,128}")
# It stands for a method or a path that is not ours, since the client could have put anything there.
_OTHER = "other"

_STANDARD_ERROR = 2
# Some 2 MB, or several seconds of the busiest traffic.
_MOST_LINES_WAITING = 10_000
_SECONDS_TO_FINISH = 1


def _buckets(timeout: float) -> list[float]:
    """The library's own, which end at 10 s, and then doubling."""
    bounds = list(Histogram.DEFAULT_BUCKETS[:-1])
    while bounds[-1] < _LONGEST_IN_TIMEOUTS * min(timeout, LONGEST_TIMEOUT):
        bounds.append(2 * bounds[-1])
    return bounds


class Metrics:
    def __init__(self, timeout: float) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("shikaku_requests", "Requests answered.", ["route", "code"], registry=registry)
        self._seconds = Histogram(
            "shikaku_request_seconds", "Time to answer.", ["route"], registry=registry, buckets=_buckets(timeout)
        )
        self.cut_short = Counter("shikaku_cut_short", "Jobs ended by a limit or a crash.", ["cause"], registry=registry)
        self.busy = Gauge("shikaku_workers_busy", "Workers not free for a request.", registry=registry)
        self.queued = Gauge("shikaku_queue_length", "Requests waiting for a worker.", registry=registry)

    def observe(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)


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


class BackgroundLog(logging.Handler):
    """If nobody reads standard error, a write to it blocks. That must cost lines of the log, and not the service."""

    def __init__(self) -> None:
        super().__init__()
        # None tells the writer to stop.
        self._lines: Queue[str | None] = Queue(_MOST_LINES_WAITING)
        self._dropped = 0
        self._writer = Thread(target=self._write_lines, daemon=True)

    def begin(self) -> None:
        """Lines wait until this is called, so that the server's address can be the first thing that it prints."""
        if self._writer.ident is None:
            self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        notice = f'{{"dropped_lines":{self._dropped}}}\n' if self._dropped else ""
        try:
            self._lines.put_nowait(f"{notice}{self.format(record)}\n")
            self._dropped = 0
        except Full:
            self._dropped += 1

    def finish(self) -> None:
        """Gives the last lines a moment to be written."""
        self.begin()
        with suppress(Full):
            self._lines.put(None, timeout=_SECONDS_TO_FINISH)
            self._writer.join(_SECONDS_TO_FINISH)

    def _write_lines(self) -> None:
        # A thread that is stuck inside sys.stderr would hold a lock that Python needs in order to exit.
        while line := self._lines.get():
            with suppress(OSError):
                os.write(_STANDARD_ERROR, line.encode(errors="backslashreplace"))
