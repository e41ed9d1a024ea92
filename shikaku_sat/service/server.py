"""Running the server."""

import asyncio
import logging
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn

from shikaku_sat.runtime.interrupts import on_stop_signals
from shikaku_sat.service.admission import Admission
from shikaku_sat.service.app import create_app
from shikaku_sat.service.connections import WatchedConnection
from shikaku_sat.service.log import BackgroundLog
from shikaku_sat.service.records import REQUEST_LOG, Recorder
from shikaku_sat.service.settings import Settings

_SECONDS_BETWEEN_LOOKS = 0.05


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
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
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
