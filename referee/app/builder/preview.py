"""Serving a built site as plain files, as any host would."""

from __future__ import annotations

import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any, ClassVar

import msgspec

from referee.app.builder.site import RELEASE, Release
from referee.common.errors import InputError


class _Files(SimpleHTTPRequestHandler):
    """The site's own files, and nothing else that its folder holds."""

    # Windows' registry may call a script plain text, which browsers refuse to run.
    extensions_map: ClassVar[dict[str, str]] = {".js": "text/javascript", ".css": "text/css"}  # type: ignore[misc]

    def send_head(self) -> Any:
        release = msgspec.json.decode((Path(self.directory) / RELEASE).read_bytes(), type=Release)
        if self.path.partition("?")[0].removeprefix("/") in {"", RELEASE, *release.files}:
            return super().send_head()
        return self.send_error(404)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = not hasattr(socket, "SO_EXCLUSIVEADDRUSE")  # on Windows it would share a port that is in use
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser hangs up on a certificate that it has not yet been told to accept."""


@contextmanager
def previewing(folder: Path, address: str, port: int, keys: Path | None = None) -> Iterator[str]:
    """Serves the site from other threads, over HTTPS if there are `keys`, and gives its URL."""
    try:
        server = _Server((address, port), partial(_Files, directory=str(folder)))
    except OSError as error:
        raise InputError(
            f"I can't listen on port {port} of {address} ({error.strerror}); try another --port."
        ) from None
    with server:
        if keys:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(keys)
            server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{'https' if keys else 'http'}://{address}:{server.server_address[1]}/"
        finally:
            server.shutdown()
