"""The server: the layers that each request passes, its page, its socket, and what starts and stops with it."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from uvicorn.protocols.http.h11_impl import H11Protocol

from shikaku_sat._version import __version__
from shikaku_sat.runtime.interrupts import on_stop_signals
from shikaku_sat.service.admission import Admission
from shikaku_sat.service.gate import Gate
from shikaku_sat.service.handlers import warm_up
from shikaku_sat.service.openapi import DESCRIPTION
from shikaku_sat.service.records import REQUEST_ID, REQUEST_LOG, BackgroundLog, Metrics, Recorder
from shikaku_sat.service.replies import EXPECTED_ERRORS, reply_to_error
from shikaku_sat.service.routes import add_job_routes, add_status_routes
from shikaku_sat.service.settings import Settings

_FOLDER = Path(__file__).with_name("static")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Modules of two releases must not meet.
    "Cache-Control": "no-cache",
}

_SECONDS_BETWEEN_LOOKS_WHEN_DRAINING = 0.05

_SECONDS_BETWEEN_LOOKS = 0.5
# For a request's head to arrive, and for reading to begin. Browsers and proxies take milliseconds.
SILENT_SECONDS = 10
# Bytes a second, which a poor mobile link still manages.
SLOWEST_READING = 100_000
READING_SECONDS_WHEN_STOPPING = 5
MAX_UNREAD_BYTES = 256 << 20
# With the workers' pipes, this stays within the usual limit of 1,024 open files.
MAX_CONNECTIONS = 800


def create_app(settings: Settings, on_ready: Callable[[], None]) -> FastAPI:
    """Its `state` has the `admission` and the `metrics`."""
    admission, metrics = Admission(settings.jobs, settings.queue, warm_up), Metrics(settings.timeout)
    metrics.busy.set_function(lambda: admission.busy)
    metrics.queued.set_function(lambda: len(admission.waiting))

    async def start() -> None:
        await admission.start()
        on_ready()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # The probes are answered while the workers start.
        starting = asyncio.create_task(start())
        try:
            yield
            await starting
        finally:
            admission.close()

    # FastAPI's own /docs would load its scripts from another host.
    app = FastAPIOffline(
        redoc_url=None,
        static_url="/docs/assets",
        title="shikaku-sat",
        version=__version__,
        description=DESCRIPTION,
        lifespan=lifespan,
    )
    app.state.admission, app.state.metrics = admission, metrics
    app.add_middleware(Gate, settings=settings, admission=admission)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["Authorization", "Content-Type", REQUEST_ID],
            expose_headers=[REQUEST_ID, "Retry-After"],
        )
    for kind in EXPECTED_ERRORS:
        app.add_exception_handler(kind, reply_to_error)
    add_job_routes(app, settings, admission, metrics)
    add_status_routes(app, settings, admission, metrics)
    _add_page(app)
    return app


def _add_page(app: FastAPI) -> None:
    for file in _FOLDER.rglob("*.*"):
        if file.suffix in _MEDIA_TYPES:
            path = file.relative_to(_FOLDER).as_posix().removesuffix("index.html")
            app.get(f"/{path}", include_in_schema=False)(_route_for(file))


def _route_for(file: Path) -> Callable[[], Awaitable[Response]]:
    content = file.read_bytes()

    async def route() -> Response:
        return Response(content, headers=_HEADERS, media_type=_MEDIA_TYPES[file.suffix])

    return route


class _DrainingServer(uvicorn.Server):
    """It listens until its last job is done, so that /readyz can tell a load balancer what is going on."""

    def __init__(self, config: uvicorn.Config, admission: Admission) -> None:
        super().__init__(config)
        self._admission = admission

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._admission.is_draining = True
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        while self._admission.admitted and not self.force_exit:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS_WHEN_DRAINING)
        await super().shutdown(sockets)


def run_server(listener: socket.socket, settings: Settings, on_ready: Callable[[], None], logs_requests: bool) -> None:
    """Until Ctrl-C or a signal to stop, either of which lets running requests finish."""
    log = BackgroundLog()
    logging.getLogger().addHandler(log)
    REQUEST_LOG.setLevel(logging.INFO if logs_requests else logging.WARNING)

    def announce() -> None:
        on_ready()
        log.begin()

    app = create_app(settings, announce)
    routes = {getattr(route, "path", "") for route in app.routes}
    config = uvicorn.Config(
        Recorder(app, routes, app.state.metrics),
        log_config=None,
        log_level="warning",
        access_log=False,
        http=WatchedConnection,
        ws="none",
    )
    server = _DrainingServer(config, app.state.admission)
    # uvicorn raises the signal again once it has shut down, and that is a clean end.
    on_stop_signals(server.handle_exit)
    try:
        server.run([listener])
    finally:
        log.finish()


class WatchedConnection(H11Protocol):
    """A client that goes quiet holds nothing for long. uvicorn has a deadline only for the time between requests."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._is_stopping = False
        # What it is waiting for, since when, and the most bytes that it has had still to send.
        self._phase: tuple[str, object] = ("request", None)
        self._since, self._most_unsent = self.loop.time(), 0
        self._timer = self.loop.call_later(_SECONDS_BETWEEN_LOOKS, self._look)
        if len(self.connections) > MAX_CONNECTIONS:
            # Refusing the newcomer would let silent connections lock everyone out.
            longest_silent = min((each for each in self._all() if each._is_silent()), key=lambda each: each._since)
            longest_silent._drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self._is_stopping = True
        super().shutdown()

    def _all(self) -> list[Any]:
        return list(self.connections)

    def _unsent(self) -> int:
        return self.transport.get_write_buffer_size()

    def _is_silent(self) -> bool:
        return not self._unsent() and (self.cycle is None or self.cycle.response_complete)

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()

    def _look(self) -> None:
        # A pipelined request is a new cycle, but earns no more time for an answer that is still unread.
        phase = ("reader", None) if self._unsent() else ("request" if self._is_silent() else "job", self.cycle)
        if phase != self._phase:
            self._phase, self._since, self._most_unsent = phase, self.loop.time(), 0
        self._most_unsent = max(self._most_unsent, self._unsent())
        if self.loop.time() - self._since > self._allowance() or self._hoards():
            self._drop()
        else:
            self._timer = self.loop.call_later(_SECONDS_BETWEEN_LOOKS, self._look)

    def _allowance(self) -> float:
        """Seconds. A body and a job have limits of their own."""
        if self._phase[0] == "reader":
            usual = SILENT_SECONDS + self._most_unsent / SLOWEST_READING
            return READING_SECONDS_WHEN_STOPPING if self._is_stopping else usual
        return SILENT_SECONDS if self._phase[0] == "request" else float("inf")

    def _hoards(self) -> bool:
        """Whether unread answers take too much memory, and this one has been unread the longest."""
        if self._phase[0] != "reader":
            return False
        unread = [each for each in self._all() if each._phase[0] == "reader"]
        is_too_much = sum(each._unsent() for each in unread) > MAX_UNREAD_BYTES
        return is_too_much and self is min(unread, key=lambda each: each._since)
