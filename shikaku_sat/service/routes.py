"""The routes of the API."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from shikaku_sat.errors import Cause, CutShortError, InternalError
from shikaku_sat.service import bodies, openapi
from shikaku_sat.service.admission import Admission
from shikaku_sat.service.batch import Batch
from shikaku_sat.service.handlers import Handlers, Json, cut_short
from shikaku_sat.service.records import REQUEST_ID, Metrics, verdict_of
from shikaku_sat.service.replies import error_reply, json_reply
from shikaku_sat.service.settings import TOLD, Settings
from shikaku_sat.solving.catalogue import list_backends

_JOB_ERRORS = 400, 401, 403, 408, 413, 415, 422, 503
_CALLER_ERRORS = 401, 403


def add_job_routes(app: FastAPI, settings: Settings, admission: Admission, metrics: Metrics) -> None:
    described = partial(openapi.described, has_token=bool(settings.token))

    def add_job(handler: Callable[[Any], Json], body_type: type[bodies.Body], reply: openapi.JobReply) -> None:
        async def route(request: Request, body: body_type) -> Response:  # type: ignore[valid-type]
            job = partial(_answer, handler, body, reply, request, metrics)
            return await _admitted(request, admission, partial(admission.run, job, request.headers.get(REQUEST_ID)))

        name = handler.__name__
        app.post(**described(f"/v1/{name}", name, reply.model, _JOB_ERRORS), description=handler.__doc__)(route)

    handlers = Handlers(settings)
    add_job(handlers.solve, bodies.SolveBody, openapi.SOLVE)
    add_job(handlers.count, bodies.PuzzleBody, openapi.COUNT)
    add_job(handlers.check, bodies.CheckBody, openapi.CHECK)
    add_job(handlers.explain, bodies.ExplainBody, openapi.EXPLAIN)
    add_job(handlers.repair, bodies.RepairBody, openapi.REPAIR)
    add_job(handlers.clue, bodies.ClueBody, openapi.CLUE)
    add_job(handlers.export, bodies.ExportBody, openapi.TEXT)
    add_job(handlers.convert, bodies.ConvertBody, openapi.TEXT)
    add_job(handlers.generate, bodies.GenerateBody, openapi.GENERATE)

    @app.post(**described("/v1/batch", "batch", openapi.BATCH, _JOB_ERRORS))
    async def batch(request: Request, body: bodies.BatchBody) -> Response:
        """Solve many puzzles, and give a result for each, in order. A bad puzzle does not fail the others."""
        work = Batch(body, settings)

        async def take_turns() -> Response:
            while not work.is_done:
                await admission.run(work.take_turn, request.headers.get(REQUEST_ID))
            for cause in work.causes():
                metrics.cut_short.labels(cause).inc()
            request.state.verdict = ", ".join(f"{count} {status}" for status, count in work.statuses().items())
            return Response(work.reply_text(), media_type="application/json")

        return await _admitted(request, admission, take_turns)


def add_status_routes(app: FastAPI, settings: Settings, admission: Admission, metrics: Metrics) -> None:
    """None of these needs a worker, so they answer however busy the server is."""
    described, listed = partial(openapi.described, has_token=bool(settings.token)), list_backends()

    @app.get(**described("/v1/backends", "backends", openapi.BACKENDS, _CALLER_ERRORS))
    async def backends() -> Response:
        """List the backends, and what each can do."""
        return json_reply(listed)

    @app.get(**described("/v1/limits", "limits", openapi.LIMITS, _CALLER_ERRORS))
    async def limits() -> Response:
        """Give this server's limits."""
        return json_reply({name: getattr(settings, name) for name in TOLD})

    @app.get(**described("/v1/queue", "queue", openapi.QUEUE, [*_CALLER_ERRORS, 422]))
    async def queue(request_id: str) -> Response:
        """Say whether the request that you sent with this X-Request-ID still waits for a worker."""
        waiting = admission.waiting
        return json_reply({"place": waiting.index(request_id) + 1 if request_id in waiting else None})

    @app.get(**described("/healthz", "health", openapi.PROBE, [403]))
    async def health() -> Response:
        """Say that the server is alive, even if it can take no work."""
        return json_reply({"status": "ok"})

    @app.get(**described("/readyz", "ready", openapi.PROBE, [403, 503]))
    async def ready() -> Response:
        """Say whether the server can take work now. It cannot while it starts or drains, or with a full queue."""
        admission.require_ready()
        return json_reply({"status": "ok"})

    @app.get(**described("/metrics", "metrics", None, _CALLER_ERRORS))
    async def prometheus_metrics() -> Response:
        """Give the metrics, in Prometheus' text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)


def _answer(
    handler: Callable[[Any], Json], body: bodies.Body, shape: openapi.JobReply, request: Request, metrics: Metrics
) -> Response:
    try:
        reply = handler(body)
    except (CutShortError, InternalError, OSError) as error:
        if not isinstance(error, CutShortError):
            logging.getLogger(__name__).exception("a request failed")
            error = CutShortError(f"the server could not do the job: {error}", Cause.CRASH)
        reply = shape.blank | cut_short(error)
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
