"""Running the server."""

from collections.abc import Callable

import uvicorn

from shikaku_sat.errors import UsageError
from shikaku_sat.runtime.interrupts import on_stop_signals
from shikaku_sat.runtime.limits import LONGEST_TIMEOUT, checked_limits, whole_number
from shikaku_sat.service.app import create_app
from shikaku_sat.service.connections import WatchedConnection
from shikaku_sat.service.listener import listen
from shikaku_sat.service.settings import Settings


def run_server(
    host: str, port: int, settings: Settings, allow_unauthenticated: bool, on_ready: Callable[[str], None]
) -> None:
    """Until Ctrl-C or a signal to stop, either of which lets running requests finish."""
    checked_limits(settings.timeout, settings.memory)
    if settings.timeout >= LONGEST_TIMEOUT:
        raise UsageError("a server needs a finite timeout")
    for option, least in (("jobs", 1), ("queue", 0), ("max_body", 1), ("max_cells", 1), ("max_solutions", 2)):
        whole_number(f"--{option.replace('_', '-')}", getattr(settings, option), least)
    with listen(host, port, open_to_all=bool(settings.token) or allow_unauthenticated) as listener:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            create_app(settings, lambda: on_ready(url)), log_level="warning", http=WatchedConnection, ws="none"
        )
        server = uvicorn.Server(config)
        # uvicorn raises the signal again once it has shut down, and that is a clean end.
        on_stop_signals(server.handle_exit)
        server.run([listener])
