"""The application: what starts and stops with it, and the layers that each request passes."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from shikaku_sat._version import __version__
from shikaku_sat.service.admission import Admission
from shikaku_sat.service.gate import Gate
from shikaku_sat.service.handlers import warm_up
from shikaku_sat.service.metrics import Metrics
from shikaku_sat.service.openapi import DESCRIPTION, completed_document
from shikaku_sat.service.page import add_page
from shikaku_sat.service.records import REQUEST_ID
from shikaku_sat.service.replies import EXPECTED_ERRORS, reply_to_error
from shikaku_sat.service.routes import add_job_routes, add_status_routes
from shikaku_sat.service.settings import Settings


def create_app(settings: Settings, on_ready: Callable[[], None]) -> FastAPI:
    """Its `state` has the `admission` and the `metrics`."""
    admission, metrics = Admission(settings.jobs, settings.queue, warm_up), Metrics(settings.timeout)
    metrics.busy.set_function(lambda: admission.busy)
    metrics.queued.set_function(lambda: admission.waiting)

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
    add_page(app)
    app.openapi = partial(completed_document, app.openapi, bool(settings.token))  # type: ignore[method-assign]
    return app
