"""Telling a foreign web page from our own.

A page can point its own host name at this machine (DNS rebinding), and then use a server that has no token. It
cannot hide that name: the browser sends it as the Origin, and unless a proxy rewrites it, as the Host.
"""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from shikaku_sat.service.settings import Settings

# What a sandboxed page gives as its origin.
_NOBODY = "null"


def foreign_name(headers: Headers, settings: Settings) -> str | None:
    """The name under which a browser made this request, if it is not one of ours."""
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
