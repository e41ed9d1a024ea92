"""What every request passes first: the token or the host name, and the body's size and type."""

import asyncio
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shikaku_sat.service.admission import Admission
from shikaku_sat.service.replies import error_reply
from shikaku_sat.service.settings import BODIES_ARRIVING, BODY_SECONDS, SMALL_BODY, RefusalError, Settings

# What a sandboxed page gives as its origin.
_NOBODY = "null"


def needs_token(path: str) -> bool:
    """On a server that has one."""
    return path.startswith(("/v1", "/metrics"))


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, admission: Admission) -> None:
        self._app, self._settings, self._admission = app, settings, admission
        # The bytes of the bodies that are not yet whole.
        self._arriving = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if scope["method"] == "HEAD":
            # uvicorn keeps the scope that says HEAD, and so leaves out the body of the reply.
            scope = {**scope, "method": "GET"}
        unread: list[Message] = []

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        try:
            headers = Headers(scope=scope)
            self._check_caller(scope["path"], headers)
            if scope["method"] == "POST":
                self._admission.require_not_draining()
                unread.append({"type": "http.request", "body": await self._body(headers, receive)})
        except RefusalError as refusal:
            reply = error_reply(refusal.status, str(refusal))
        else:
            await self._app(scope, replay, send)
            return
        # Outside the handler, whose traceback would keep the refused body in memory.
        await reply(scope, receive, send)

    def _check_caller(self, path: str, headers: Headers) -> None:
        token = self._settings.token
        if not token:
            if name := _foreign_name(headers, self._settings):
                raise RefusalError(
                    403,
                    f"this server has no token, so it does not answer web pages under the name {name[:80]}; "
                    "if that name is yours, start it with --allow-host",
                )
        elif needs_token(path):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer":
                raise RefusalError(401, "this server needs the header 'Authorization: Bearer TOKEN'")
            # Headers are decoded as Latin-1, so this gives back the bytes that were sent.
            if not compare_digest(given.encode("latin-1").strip(), token.encode(errors="surrogateescape")):
                raise RefusalError(401, "the token was not accepted")

    async def _body(self, headers: Headers, receive: Receive) -> bytes:
        self._check_size(int(headers.get("content-length", 0)))
        body, more = bytearray(), True
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while more:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise RefusalError(400, "the body is cut short")
                    body += message.get("body", b"")
                    self._arriving += len(message.get("body", b""))
                    more = message.get("more_body", False)
                    # A chunked body does not say its length.
                    self._check_size(len(body))
        except TimeoutError:
            raise RefusalError(408, f"the body did not arrive within {BODY_SECONDS} s") from None
        finally:
            self._arriving -= len(body)
        # Requiring this also keeps other sites' forms from posting here.
        if body and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise RefusalError(415, 'send JSON such as {"puzzle": "..."} with Content-Type: application/json')
        return bytes(body)

    def _check_size(self, size: int) -> None:
        most = self._settings.max_body
        if size > most:
            raise RefusalError(413, f"the body is over this server's limit of {most:,} bytes")
        if size > SMALL_BODY and self._arriving > BODIES_ARRIVING * most:
            raise RefusalError(503, "too many large requests are arriving at once; try again shortly")


def _foreign_name(headers: Headers, settings: Settings) -> str | None:
    """The name under which a browser made this request, if it is not one of ours.

    A page can point its own host name at this machine (DNS rebinding), and then use a server that has no token. It
    cannot hide that name: the browser sends it as the Origin, and unless a proxy rewrites it, as the Host.
    """
    origin = headers.get("origin")
    if not _is_from_a_browser(headers) or (origin and {origin, "*"} & set(settings.cors_origins)):
        return None
    names = [_host_in(origin)] if origin else []
    names.append(_host_in(f"//{headers.get('host', 'localhost')}"))
    return next((name for name in names if not _is_ours(name, settings)), None)


def _is_from_a_browser(headers: Headers) -> bool:
    # A GET over http has no such header. Some programs call themselves Mozilla, but ask for no language.
    sounds_like_one = headers.get("user-agent", "").startswith("Mozilla/") and "accept-language" in headers
    return "origin" in headers or "sec-fetch-site" in headers or sounds_like_one


def _host_in(address: str) -> str:
    try:
        return urlsplit(address).hostname or _NOBODY
    except ValueError:
        return _NOBODY


def _is_ours(name: str, settings: Settings) -> bool:
    # A name with no dot, such as nginx gives for its upstream, cannot be registered by a stranger.
    if name != _NOBODY and ("." not in name or name.endswith(".localhost")):
        return True
    return name.rstrip(".") in settings.allowed_hosts or _is_address(name)


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
