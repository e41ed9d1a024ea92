"""What every request passes first: the token, the body's size and type, and the metrics."""

import asyncio
from hmac import compare_digest
from time import perf_counter

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shikaku_sat.service.metrics import Metrics
from shikaku_sat.service.replies import error_reply
from shikaku_sat.service.settings import BODY_SECONDS, RefusalError, Settings


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app, self._settings, self._metrics = app, settings, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = perf_counter()
        unread: list[Message] = []

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")
                self._metrics.observe(route, message["status"], perf_counter() - started)
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._check_token(scope["path"], headers)
            if scope["method"] == "POST":
                unread.append({"type": "http.request", "body": await self._body(headers, receive)})
        except RefusalError as refusal:
            await error_reply(refusal.status, str(refusal))(scope, receive, counted)
        else:
            await self._app(scope, replay, counted)

    def _check_token(self, path: str, headers: Headers) -> None:
        if self._settings.token and path.startswith(("/v1", "/metrics")):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if not (
                compare_digest(given.encode("latin-1"), self._settings.token.encode()) and scheme.lower() == "bearer"
            ):
                raise RefusalError(401, "this server needs the header 'Authorization: Bearer TOKEN'")

    async def _body(self, headers: Headers, receive: Receive) -> bytes:
        most = self._settings.max_body
        too_large = RefusalError(413, f"the body is over this server's limit of {most:,} bytes")
        if int(headers.get("content-length", 0)) > most:
            raise too_large
        body, more = bytearray(), True
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while more:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise RefusalError(400, "the body is cut short")
                    body += message.get("body", b"")
                    more = message.get("more_body", False)
                    # A chunked body does not say its length.
                    if len(body) > most:
                        raise too_large
        except TimeoutError:
            raise RefusalError(408, f"the body did not arrive within {BODY_SECONDS} s") from None
        # Requiring this also keeps other sites' forms from posting here.
        if body and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise RefusalError(415, 'send JSON such as {"puzzle": "..."} with Content-Type: application/json')
        return bytes(body)
