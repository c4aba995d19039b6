"""Which names the server answers to, and which sites' pages may call it.

A browser lets any page send requests to this computer. The page's site then shows in `Origin`, or, if the site has
pointed its own name at this computer, in `Host`.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from sumwise.errors import SumwiseError
from sumwise.web.limits import refusal

ANY = "*"
_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_USUAL_PORTS = {"http": 80, "https": 443}
# The origin of a page that was opened from a file, or runs in a sandbox.
_OPAQUE = "null"


class _Site(NamedTuple):
    scheme: str
    name: str
    # None for the scheme's usual one.
    port: int | None

    def __str__(self) -> str:
        """As a browser writes it."""
        name = f"[{self.name}]" if ":" in self.name else self.name
        return f"{self.scheme}://{name}{f':{self.port}' if self.port else ''}"


def _site(url: str) -> _Site | None:
    """None unless the URL is a scheme, a name and perhaps a port."""
    try:
        parts = urlsplit(url)
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return None
    if not (parts.scheme and name) or parts.path.strip("/") or any(sign in url for sign in "@*?#, "):
        return None
    return _Site(parts.scheme, name, None if port == _USUAL_PORTS.get(parts.scheme) else port)


def _host_name(host: str) -> str | None:
    site = _site(f"http://{host}") or _site(f"http://[{host}]")
    return site.name if site else None


@dataclass(frozen=True)
class Access:
    hosts: frozenset[str] = _LOOPBACK
    # Besides the server's own.
    origins: frozenset[str] = frozenset()

    @classmethod
    def allowing(cls, hosts: Iterable[str], origins: Iterable[str]) -> Self:
        """From what a user typed."""
        return cls(_LOOPBACK.union(map(_typed_host, hosts)), frozenset(map(_typed_origin, origins)))

    def objection(self, headers: Headers) -> str | None:
        host, origin = headers.get("host"), headers.get("origin")
        if host and not _is_among(_host_name(host), self.hosts):
            return f"This server does not answer to the name {host}. To allow it, start it with --allow-host {host}"
        if origin is not None and not _is_among(origin, self.origins) and not _is_own_page(headers):
            return f"Pages of {origin} may not call this server. To allow them, start it with --allow-origin {origin}"
        return None


def _typed_host(host: str) -> str:
    if name := ANY if host == ANY else _host_name(host):
        return name
    raise SumwiseError(f"--allow-host takes one name, such as maths.example.org, or {ANY}; not {host!r}.")


def _typed_origin(origin: str) -> str:
    if site := origin if origin in (ANY, _OPAQUE) else _site(origin):
        return str(site)
    raise SumwiseError(f"--allow-origin takes one site, such as https://example.org:8443, or {ANY}; not {origin!r}.")


def _is_among(value: str | None, allowed: Collection[str]) -> bool:
    return ANY in allowed or value in allowed


def _is_own_page(headers: Headers) -> bool:
    # Only the browser can set this, and it still holds behind a proxy that rewrites Host.
    if headers.get("sec-fetch-site") == "same-origin":
        return True
    page = _site(headers["origin"])
    server = page and _site(f"{page.scheme}://{headers.get('host', '')}")
    if not (page and server):
        return False
    return page.port == server.port and (page.name == server.name or {page.name, server.name} <= _LOOPBACK)


class Guarded:
    """Starlette's CORS middleware only hides the reply from another site, and its host check cannot name our flag."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = scope["type"] == "http" and self._access.objection(Headers(scope=scope))
        await (refusal(403, cause) if cause else self._app)(scope, receive, send)
