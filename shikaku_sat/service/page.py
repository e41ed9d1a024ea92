"""Serving the files of the page."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Response

_FOLDER = Path(__file__).with_name("static")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Modules of two releases must not meet.
    "Cache-Control": "no-cache",
}


def add_page(app: FastAPI) -> None:
    for file in _FOLDER.rglob("*.*"):
        if file.suffix in _MEDIA_TYPES:
            path = file.relative_to(_FOLDER).as_posix().removesuffix("index.html")
            app.get(f"/{path}", include_in_schema=False)(_route_for(file))


def _route_for(file: Path) -> Callable[[], Awaitable[Response]]:
    content = file.read_bytes()

    async def route() -> Response:
        return Response(content, headers=_HEADERS, media_type=_MEDIA_TYPES[file.suffix])

    return route
