"""Bounds on what the server takes in, so that overload is refused rather than queued without end."""

import asyncio
import json
from typing import Any

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sumwise.web.stopping import serve_while_connected

MAX_BODY_BYTES = 2_000_000
MAX_WAITING = 64
_BODY_SECONDS = 30


class AsciiJSON(JSONResponse):
    """A user's text may hold half a surrogate pair, which UTF-8 cannot carry but a JSON escape can."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def refusal(status: int, cause: str, **headers: str) -> AsciiJSON:
    return AsciiJSON({"detail": cause}, status, {name.replace("_", "-"): value for name, value in headers.items()})


class Bounded:
    """Admits a bounded number of POST requests at once, each with a bounded body that must arrive in time."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self._app(scope, receive, send)
        elif self._admitted >= MAX_WAITING:
            await refusal(503, "The server is busy. Try again shortly.", retry_after="1")(scope, receive, send)
        else:
            self._admitted += 1
            try:
                await self._serve(scope, receive, send)
            finally:
                self._admitted -= 1

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        body, size = bytearray(), 0
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                message: Message = {"more_body": True}
                # Some excess is read and dropped, since a client that is cut off mid-send never sees the refusal.
                while message.get("more_body") and size < 50 * MAX_BODY_BYTES:
                    message = await receive()
                    size += len(piece := message.get("body", b""))
                    body += piece if size <= MAX_BODY_BYTES else b""
        except TimeoutError:
            await refusal(408, f"The request did not arrive within {_BODY_SECONDS} seconds.")(scope, receive, send)
            return
        if message["type"] == "http.disconnect":
            return
        if size > MAX_BODY_BYTES:
            cause = f"The request is larger than the limit of {MAX_BODY_BYTES // 10**6} MB."
            await refusal(413, cause)(scope, receive, send)
            return
        await serve_while_connected(self._app, scope, bytes(body), receive, send)
