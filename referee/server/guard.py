"""What every request must pass before it reaches the referee, as a camera feed is private."""

from __future__ import annotations

import html
import secrets
from typing import NamedTuple

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from referee.server.pairing import Pairing

_MOST_BYTES = {"/frame": 4_000_000, "/file": 2_000_000_000}
_MOST_BYTES_OTHERWISE = 20_000
_USUAL_PORTS = {"http": ":80", "https": ":443"}
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
# It can load no style sheet, as the request for that would be refused too.
_REFUSED = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Walkabout referee</title>
<h1>Walkabout referee</h1><p>{}</p>"""


def refusal(asked: Headers, status: int, sentence: str) -> Response:
    """A page for a person, or JSON for the page's script."""
    if "text/html" in asked.get("accept", ""):
        return HTMLResponse(_REFUSED.format(html.escape(sentence)), status)
    return JSONResponse({"error": sentence}, status)


class _Objection(NamedTuple):
    status: int
    sentence: str


class Guard:
    """An app that lets through only its own page's requests.

    The token, if there is one, is the first part of every path, so the page's own links carry it.
    """

    def __init__(self, app: ASGIApp, hosts: set[str], pairing: Pairing | None) -> None:
        self._app = app
        self._hosts = hosts
        self._pairing = pairing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        root = f"/{self._pairing.token}" if self._pairing else ""
        if objection := self._objection(scope, root):
            response = refusal(Headers(scope=scope), objection.status, objection.sentence)
            response.headers["connection"] = "close"
            await response(scope, receive, send_guarded)
        else:
            await self._app({**scope, "root_path": root}, receive, send_guarded)

    def _objection(self, scope: Scope, root: str) -> _Objection | None:
        """Why the request is refused, if it is."""
        headers = Headers(scope=scope)
        path = scope["path"]
        usual_port = _USUAL_PORTS[scope["scheme"]]  # browsers leave it out
        host = headers.get("host", "").lower().removesuffix(usual_port)
        if host not in self._hosts and host + usual_port not in self._hosts:
            return _Objection(403, "That is not this referee's address.")
        own = f"{scope['scheme']}://{host}"
        from_elsewhere = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-dest") != "document"
        )
        if headers.get("origin", own) != own or from_elsewhere:
            return _Objection(403, "Only the referee's own page may ask that.")
        if not secrets.compare_digest(path[: len(root)].encode(), root.encode()):
            return _Objection(
                403, "This link isn't paired with the referee. Scan its QR code, or open the address that it printed."
            )
        if "transfer-encoding" in headers:
            return _Objection(411, "An upload must say how long it is.")
        most = _MOST_BYTES.get(path[len(root) :], _MOST_BYTES_OTHERWISE)
        if int(headers.get("content-length", 0)) > most:
            return _Objection(413, f"That is larger than the limit of {most / 1e6:g} MB.")
        return None
