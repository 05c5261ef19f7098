"""A camera feed is private: what every request must pass before it reaches the referee."""

from __future__ import annotations

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = {"/frame": 4_000_000, "/recording": 2_000_000_000}
_MOST_BYTES_OTHERWISE = 20_000
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    """The token, if there is one, is the first part of every path, so the page's own links carry it."""

    def __init__(self, app: ASGIApp, hosts: set[str], token: str | None) -> None:
        self._app, self._hosts, self._token = app, hosts, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        root = f"/{self._token}" if self._token else ""
        if refusal := self._refusal(scope, root):
            response = JSONResponse({"error": refusal[1]}, refusal[0], {"connection": "close"})
            await response(scope, receive, send_guarded)
        else:
            await self._app({**scope, "root_path": root}, receive, send_guarded)

    def _refusal(self, scope: Scope, root: str) -> tuple[int, str] | None:
        headers, path = Headers(scope=scope), scope["path"]
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return 403, "That is not this referee's address."
        own = f"{scope['scheme']}://{host}"
        from_elsewhere = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-dest") != "document"
        )
        if headers.get("origin", own) != own or from_elsewhere:
            return 403, "Only the referee's own page may ask that."
        if not secrets.compare_digest(path[: len(root)].encode(), root.encode()):
            return 403, "Open the referee by its QR code, or by the address that it printed."
        if "transfer-encoding" in headers:
            return 411, "An upload must say how long it is."
        most = MOST_BYTES.get(path[len(root) :], _MOST_BYTES_OTHERWISE)
        if int(headers.get("content-length", 0)) > most:
            return 413, f"That is larger than the limit of {most / 1e6:g} MB."
        return None
