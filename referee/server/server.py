"""Listening: on loopback for this computer and, if asked, over HTTPS on one address for a phone."""

from __future__ import annotations

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from referee.common.errors import InputError
from referee.server.guard import Guard
from referee.server.loop import FrameLoop
from referee.server.phone import certificate
from referee.server.web import application

USUAL_PORT = 8642
_LOOPBACK = "127.0.0.1"
_LAST_ANSWERS_S = 2  # for requests that are under way when the referee stops


@contextmanager
def serving(loop: FrameLoop, port: int | None, phone_address: str | None = None) -> Iterator[str]:
    """Serves the page from other threads, and gives its URL. A phone's address needs the loop to have a pairing."""
    app = application(loop)
    pairing = loop.pairing
    with ExitStack() as running:
        local = running.enter_context(_listener(_LOOPBACK, USUAL_PORT if port is None else port, or_any=port is None))
        port = local.getsockname()[1]
        running.enter_context(_server(Guard(app, {f"{_LOOPBACK}:{port}", f"localhost:{port}"}, pairing), local))
        if phone_address and pairing:
            secure = running.enter_context(_listener(phone_address, (port + 1) % 65536, or_any=True))
            pairing.host = f"{phone_address}:{secure.getsockname()[1]}"
            running.enter_context(_server(Guard(app, {pairing.host}, pairing), secure, certificate(phone_address)))
        try:
            yield f"http://{_LOOPBACK}:{port}/" + (f"{pairing.token}/" if pairing else "")
        finally:
            loop.feed.close()


def _listener(address: str, port: int, *, or_any: bool) -> socket.socket:
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        if or_any and port:
            return _listener(address, 0, or_any=False)
        raise InputError(
            f"I can't listen on port {port} of {address} ({error.strerror}); try another --port."
        ) from None
    with suppress(OSError):  # a call is a small packet, and must not wait for the next
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _server(app: ASGIApp, listener: socket.socket, keys: Path | None = None) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="critical",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=_LAST_ANSWERS_S,
        ssl_certfile=keys,
    )
    server = uvicorn.Server(config)

    def run() -> None:
        # Windows' usual loop closes the listener for good if a client drops while it is being accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([listener]))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(2 * _LAST_ANSWERS_S)
