"""`serve`: the HTTP API and its page."""

import os
from collections.abc import Iterable
from typing import Annotated, Any

from typer import Context, Option

from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import warn
from shikaku_sat.errors import UsageError, require_extra
from shikaku_sat.runtime.limits import LONGEST_TIMEOUT
from shikaku_sat.service.settings import TOKEN_VARIABLE, Settings

_DEFAULT = Settings()


def _variable_for(option: str) -> str:
    return f"SHIKAKU_SAT_{option.upper()}"


def _option(name: str, *flags: str, **settings: Any) -> Any:
    """An option that the environment can also give. Typer names the variable when it refuses a value."""
    return Option(*flags, envvar=_variable_for(name), **settings)


def serve(
    context: Context,
    host: Annotated[str, _option("host", metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, _option("port", metavar="N", min=0, max=65535, help="The port. 0 picks a free one.")] = 8000,
    jobs: Annotated[
        int, _option("jobs", "--jobs", "-j", metavar="N", min=1, help="How many requests to work on at a time.")
    ] = _DEFAULT.jobs,
    queue: Annotated[
        int, _option("queue", metavar="N", min=0, help="How many requests may wait. Any more are refused with 503.")
    ] = _DEFAULT.queue,
    timeout: Annotated[
        float, _option("timeout", metavar="SECONDS", help="The most time that a request gets.")
    ] = _DEFAULT.timeout,
    memory: Annotated[
        int, _option("memory", metavar="MIB", min=1, help="The most memory that a request gets.")
    ] = _DEFAULT.memory,
    max_body: Annotated[
        int, _option("max_body", metavar="BYTES", min=1, help="The largest request body.")
    ] = _DEFAULT.max_body,
    max_cells: Annotated[
        int, _option("max_cells", metavar="N", min=1, help="The most cells on a board.")
    ] = _DEFAULT.max_cells,
    max_solutions: Annotated[
        int, _option("max_solutions", metavar="N", min=2, help="The most solutions, or new puzzles, in one reply.")
    ] = _DEFAULT.max_solutions,
    max_batch: Annotated[
        int, _option("max_batch", metavar="N", min=1, help="The most puzzles in one call of /v1/batch.")
    ] = _DEFAULT.max_batch,
    cors_origin: Annotated[
        list[str] | None,
        _option("cors_origin", metavar="ORIGIN", help="Let pages from this origin call the API. You can repeat it."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        _option(
            "allow_host",
            metavar="NAME",
            help="Let browsers reach a server that has no token under this host name. You can repeat it.",
        ),
    ] = None,
    allow_unauthenticated: Annotated[
        bool,
        _option(
            "allow_unauthenticated",
            "--allow-unauthenticated",
            help=f"Listen on an address that other machines can reach, although {TOKEN_VARIABLE} is not set.",
        ),
    ] = False,
    request_log: Annotated[
        bool, _option("request_log", help="Write a line of JSON to standard error for each request.")
    ] = True,
) -> Exit:
    """Run the HTTP API and its page. If SHIKAKU_SAT_TOKEN is set, calls need it as a bearer token.

    Example: shikaku-sat serve --port 8000
    """
    for module in ("fastapi", "fastapi_offline", "uvicorn", "prometheus_client"):
        require_extra(module, "service", "serve")
    from shikaku_sat.service.listener import listen
    from shikaku_sat.service.server import run_server

    if not 0 < timeout < LONGEST_TIMEOUT:
        raise UsageError(f"a server needs a finite timeout above 0, not {timeout:g}{_set_by(context, 'timeout')}")
    settings = Settings(
        jobs=jobs,
        queue=queue,
        timeout=timeout,
        memory=memory,
        max_body=max_body,
        max_cells=max_cells,
        max_solutions=max_solutions,
        max_batch=max_batch,
        # Workers have no need of the secret.
        token=os.environ.pop(TOKEN_VARIABLE, "").strip() or None,
        cors_origins=tuple(_listed(cors_origin)),
        allowed_hosts=tuple(map(_host_name, [host, *_listed(allow_host)])),
    )
    try:
        listener = listen(host, port, open_to_all=bool(settings.token) or allow_unauthenticated)
    except UsageError as error:
        raise UsageError(f"{error}{_set_by(context, 'host', 'port')}") from None
    with listener:
        shown_host = f"[{host}]" if ":" in host else host
        url = f"http://{shown_host}:{listener.getsockname()[1]}"
        run_server(listener, settings, lambda: warn(f"listening on {url}"), request_log)
    return Exit.DONE


def _set_by(context: Context, *options: str) -> str:
    """The end of a message, which names the variables that gave any of these options."""
    sources = {option: context.get_parameter_source(option) for option in options}
    variables = [_variable_for(option) for option, source in sources.items() if source and source.name == "ENVIRONMENT"]
    return f" (set by {' and '.join(variables)})" if variables else ""


def _listed(values: Iterable[str] | None) -> list[str]:
    """Typer splits a variable at spaces, and people also part its values with commas."""
    return [part for value in values or () for part in value.replace(",", " ").split()]


def _host_name(given: str) -> str:
    """People also write it with a scheme or a port."""
    return given.lower().rpartition("://")[2].partition(":")[0].rstrip("./")
