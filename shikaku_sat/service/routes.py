"""The routes of the API."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from shikaku_sat.errors import Cause, CutShortError, InternalError
from shikaku_sat.service import bodies, reply_models
from shikaku_sat.service.admission import Admission
from shikaku_sat.service.batch import Batch
from shikaku_sat.service.handlers import Handlers, Json, cut_short
from shikaku_sat.service.metrics import Metrics
from shikaku_sat.service.openapi import error_responses
from shikaku_sat.service.records import verdict_of
from shikaku_sat.service.replies import error_reply, json_reply
from shikaku_sat.service.settings import Settings
from shikaku_sat.solving.catalogue import list_backends

_JOB_ERRORS = error_responses(400, 401, 403, 408, 413, 415, 422, 503)
_CALLER_ERRORS = error_responses(401, 403)


def add_job_routes(app: FastAPI, settings: Settings, admission: Admission, metrics: Metrics) -> None:
    def add_job(handler: Callable[[Any], Json], body_type: type[bodies.Body], reply: type[BaseModel]) -> None:
        async def route(request: Request, body: body_type) -> Response:  # type: ignore[valid-type]
            job = partial(_answer, handler, body, reply, request, metrics)
            return await _admitted(request, admission, partial(admission.run, job))

        name = handler.__name__
        described = {"name": name, "operation_id": name, "description": handler.__doc__}
        app.post(f"/v1/{name}", response_model=reply, responses=_JOB_ERRORS, **described)(route)  # type: ignore[arg-type]

    handlers = Handlers(settings)
    add_job(handlers.solve, bodies.SolveBody, reply_models.SOLVE)
    add_job(handlers.count, bodies.PuzzleBody, reply_models.COUNT)
    add_job(handlers.check, bodies.CheckBody, reply_models.CHECK)
    add_job(handlers.explain, bodies.ExplainBody, reply_models.EXPLAIN)
    add_job(handlers.repair, bodies.RepairBody, reply_models.REPAIR)
    add_job(handlers.clue, bodies.ClueBody, reply_models.CLUE)
    add_job(handlers.export, bodies.ExportBody, reply_models.TEXT)
    add_job(handlers.convert, bodies.ConvertBody, reply_models.TEXT)
    add_job(handlers.generate, bodies.GenerateBody, reply_models.GENERATE)

    @app.post("/v1/batch", operation_id="batch", response_model=reply_models.BATCH, responses=_JOB_ERRORS)
    async def batch(request: Request, body: bodies.BatchBody) -> Response:
        """Solve many puzzles, and give a result for each, in order. A bad puzzle does not fail the others."""
        work = Batch(body, settings)

        async def take_turns() -> Response:
            while not work.is_done:
                await admission.run(work.take_turn)
            for cause in work.causes():
                metrics.cut_short.labels(cause).inc()
            request.state.verdict = ", ".join(f"{count} {status}" for status, count in work.statuses().items())
            return Response(work.reply_text(), media_type="application/json")

        return await _admitted(request, admission, take_turns)


def add_status_routes(app: FastAPI, settings: Settings, admission: Admission, metrics: Metrics) -> None:
    """None of these needs a worker, so they answer however busy the server is."""
    described = list_backends()

    @app.get("/v1/backends", operation_id="backends", response_model=reply_models.BACKENDS, responses=_CALLER_ERRORS)
    async def backends() -> Response:
        """List the backends, and what each can do."""
        return json_reply(described)

    @app.get("/v1/limits", operation_id="limits", responses=_CALLER_ERRORS)
    async def limits() -> reply_models.Limits:
        """Give this server's limits."""
        return reply_models.Limits(**settings._asdict())

    @app.get("/healthz", operation_id="health", responses=error_responses(403))
    async def health() -> reply_models.Probe:
        """Say that the server is alive, even if it can take no work."""
        return reply_models.Probe(status="ok")

    @app.get("/readyz", operation_id="ready", responses=error_responses(403, 503))
    async def ready() -> reply_models.Probe:
        """Say whether the server can take work now. It cannot while it starts or drains, or with a full queue."""
        admission.require_ready()
        return reply_models.Probe(status="ok")

    @app.get(
        "/metrics", name="metrics", operation_id="metrics", response_class=PlainTextResponse, responses=_CALLER_ERRORS
    )
    async def prometheus_metrics() -> Response:
        """Give the metrics, in Prometheus' text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)


def _answer(
    handler: Callable[[Any], Json], body: bodies.Body, shape: type[BaseModel], request: Request, metrics: Metrics
) -> Response:
    try:
        reply = handler(body)
    except (CutShortError, InternalError, OSError) as error:
        if not isinstance(error, CutShortError):
            logging.getLogger(__name__).exception("a request failed")
            error = CutShortError(f"the server could not do the job: {error}", Cause.CRASH)
        reply = shape().model_dump() | cut_short(error)
    if body._warnings:
        reply["warnings"] = body._warnings
    if reply.get("cause"):
        metrics.cut_short.labels(reply["cause"]).inc()
    request.state.verdict = verdict_of(reply)
    return json_reply(reply)


async def _admitted(request: Request, admission: Admission, answer: Callable[[], Awaitable[Response]]) -> Response:
    """A client that leaves gives up its place in the queue, or its worker."""
    async with admission.place():
        work, leaving = asyncio.ensure_future(answer()), asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait((work, leaving), return_when=asyncio.FIRST_COMPLETED)
            return work.result() if work.done() else error_reply(499, "the client went away")
        finally:
            work.cancel()
            leaving.cancel()
