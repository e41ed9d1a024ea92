"""serve."""

import os
from typing import Annotated

from typer import Option

from shikaku_sat.cli.exits import Exit
from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import require_extra
from shikaku_sat.service.settings import TOKEN_VARIABLE, Settings

_DEFAULT = Settings()


def serve(
    host: Annotated[str, Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 8000,
    jobs: Annotated[int, Option("--jobs", "-j", metavar="N", help="Requests worked on at a time.")] = _DEFAULT.jobs,
    queue: Annotated[int, Option(metavar="N", help="Requests that may wait; more get 503.")] = _DEFAULT.queue,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The most time a request gets.")] = _DEFAULT.timeout,
    memory: Annotated[int, Option(metavar="MIB", help="The most memory a request gets.")] = _DEFAULT.memory,
    max_body: Annotated[int, Option(metavar="BYTES", help="The largest request body.")] = _DEFAULT.max_body,
    max_cells: Annotated[int, Option(metavar="N", help="The largest board.")] = _DEFAULT.max_cells,
    max_solutions: Annotated[
        int, Option(metavar="N", help="The most solutions, or generated puzzles, in one answer.")
    ] = _DEFAULT.max_solutions,
    cors_origin: Annotated[
        list[str] | None, Option(metavar="ORIGIN", help="Let pages from this origin call the API. Repeatable.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="With no token: let browsers reach the server under this host name. Repeatable."),
    ] = None,
    allow_unauthenticated: Annotated[
        bool, Option("--allow-unauthenticated", help=f"Listen beyond loopback with no {TOKEN_VARIABLE} set.")
    ] = False,
) -> Exit:
    """Run the HTTP API and its page. If SHIKAKU_SAT_TOKEN is set, calls need it as a bearer token.

    Example: shikaku-sat serve --port 8000
    """
    for module in ("fastapi", "uvicorn", "prometheus_client"):
        require_extra(module, "service", "serve")
    from shikaku_sat.service.server import run_server

    # Workers have no need of the secret.
    token = os.environ.pop(TOKEN_VARIABLE, "").strip() or None
    origins = tuple(cors_origin or ())
    hosts = tuple(map(_host_name, [host, *(allow_host or ())]))
    settings = Settings(jobs, queue, timeout, memory, max_body, max_cells, max_solutions, token, origins, hosts)
    run_server(host, port, settings, allow_unauthenticated, lambda url: warn(f"listening on {url}"))
    return Exit.DONE


def _host_name(given: str) -> str:
    """People also write it with a scheme or a port."""
    return given.lower().rpartition("://")[2].partition(":")[0].rstrip("./")
