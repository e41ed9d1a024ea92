"""The routes."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from shikaku_sat._version import __version__
from shikaku_sat.errors import Cause, CutShortError, InputError, InternalError, UsageError
from shikaku_sat.formats.choice import MayBeGridError
from shikaku_sat.service import bodies, reply_models
from shikaku_sat.service.admission import Admission
from shikaku_sat.service.gate import Gate
from shikaku_sat.service.handlers import Handlers, Json, cut_short, warm_up
from shikaku_sat.service.metrics import Metrics
from shikaku_sat.service.replies import error_reply, json_reply
from shikaku_sat.service.settings import RefusalError, Settings
from shikaku_sat.solving.catalogue import list_backends

_PAGE = Path(__file__).with_name("static")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Modules of two releases must not meet.
    "Cache-Control": "no-cache",
}
_ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": reply_models.ErrorReply} for status in (400, 401, 403, 408, 413, 415, 422, 503)
}
_REFUSALS: dict[int | str, dict[str, Any]] = {status: _ERRORS[status] for status in (401, 403)}


def create_app(settings: Settings, on_ready: Callable[[], None]) -> FastAPI:
    admission, handlers, metrics = Admission(settings.jobs, settings.queue, warm_up), Handlers(settings), Metrics()
    metrics.busy.set_function(lambda: admission.busy)
    metrics.queued.set_function(lambda: admission.waiting)
    backends = list_backends()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            await admission.start()
            on_ready()
            yield
        finally:
            admission.close()

    # FastAPI's own documentation pages load scripts from other hosts.
    app = FastAPI(title="shikaku-sat", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(Gate, settings=settings, metrics=metrics)
    if settings.cors_origins:
        allowed = ["Authorization", "Content-Type"]
        app.add_middleware(
            CORSMiddleware, allow_origins=settings.cors_origins, allow_methods=["GET", "POST"], allow_headers=allowed
        )
    for kind in (RequestValidationError, HTTPException, InputError, UsageError):
        app.add_exception_handler(kind, _as_error_reply)

    def add_job(handler: Callable[[Any], Json], body_type: type[bodies.Body], reply: type[BaseModel]) -> None:
        async def route(request: Request, body: body_type) -> Response:  # type: ignore[valid-type]
            return await _while_connected(request, admission, partial(_answer, handler, body, reply, metrics))

        name = handler.__name__
        app.post(f"/v1/{name}", name=name, operation_id=name, response_model=reply, responses=_ERRORS)(route)

    add_job(handlers.solve, bodies.SolveBody, reply_models.SOLVE)
    add_job(handlers.count, bodies.PuzzleBody, reply_models.COUNT)
    add_job(handlers.check, bodies.CheckBody, reply_models.CHECK)
    add_job(handlers.explain, bodies.ExplainBody, reply_models.EXPLAIN)
    add_job(handlers.repair, bodies.RepairBody, reply_models.REPAIR)
    add_job(handlers.clue, bodies.ClueBody, reply_models.CLUE)
    add_job(handlers.export, bodies.ExportBody, reply_models.TEXT)
    add_job(handlers.convert, bodies.ConvertBody, reply_models.TEXT)
    add_job(handlers.generate, bodies.GenerateBody, reply_models.GENERATE)

    @app.get("/v1/backends", operation_id="backends", responses=_REFUSALS)
    async def available_backends() -> list[dict[str, Any]]:
        return backends

    @app.get("/v1/limits", operation_id="limits", responses=_REFUSALS)
    async def limits() -> dict[str, Any]:
        return {
            name: getattr(settings, name) for name in ("timeout", "memory", "max_body", "max_cells", "max_solutions")
        }

    @app.get("/healthz", operation_id="health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/metrics", operation_id="metrics", response_class=Response, responses=_REFUSALS)
    async def prometheus_metrics() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    for file in _PAGE.rglob("*.*"):
        if file.suffix in _MEDIA_TYPES:
            path = file.relative_to(_PAGE).as_posix().removesuffix("index.html")
            app.get(f"/{path}", include_in_schema=False)(_page_file(file))
    return app


def _page_file(file: Path) -> Callable[[], Response]:
    content = file.read_bytes()
    return lambda: Response(content, headers=_PAGE_HEADERS, media_type=_MEDIA_TYPES[file.suffix])


def _answer(handler: Callable[[Any], Json], body: bodies.Body, shape: type[BaseModel], metrics: Metrics) -> Response:
    try:
        reply = handler(body)
    except (CutShortError, InternalError, OSError) as error:
        if not isinstance(error, CutShortError):
            logging.getLogger(__name__).exception("a request failed")
            error = CutShortError(f"the server could not do the job: {error}", Cause.CRASH)
        reply = shape(name="puzzle").model_dump() | cut_short(error)
    if body._warnings:
        reply["warnings"] = body._warnings
    if reply.get("cause"):
        metrics.cut_short.labels(reply["cause"]).inc()
    return json_reply(reply)


async def _while_connected(request: Request, admission: Admission, job: Callable[[], Response]) -> Response:
    """A client that leaves gives up its place in the queue, or its worker."""
    work, leaving = asyncio.ensure_future(admission.run(job)), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait((work, leaving), return_when=asyncio.FIRST_COMPLETED)
        return work.result() if work.done() else error_reply(499, "the client went away")
    finally:
        work.cancel()
        leaving.cancel()


async def _as_error_reply(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            return error_reply(
                400, f"the body is not valid JSON: {fault['ctx']['error']} at character {fault['loc'][-1]}"
            )
        return error_reply(422, f"{str(fault['loc'][:2][-1])[:40]}: {fault['msg']}")
    if isinstance(error, HTTPException):
        return error_reply(error.status_code, error.detail, error.headers)
    if isinstance(error, MayBeGridError):
        return error_reply(422, error.advising('set the format to "grid"'))
    return error_reply(error.status if isinstance(error, RefusalError) else 422, str(error))
