"""The server, as other systems and browsers meet it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import cv2
import pytest
import uvicorn
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID
from starlette.responses import Response

from referee.rules.rules import Rules
from referee.server import uploads
from referee.server.guard import Guard
from referee.server.phone import certificate
from tests.support.footage import DATA
from tests.support.servers import fetch
from tests.support.tabletop import tabletop


@pytest.mark.parametrize(
    ("scheme", "port", "host", "status"),
    [
        ("http", 80, "localhost", 200),
        ("http", 80, "localhost:80", 200),
        ("https", 443, "localhost", 200),
        ("http", 443, "localhost", 403),
        ("http", 8080, "localhost", 403),
        ("http", 80, "elsewhere.test", 403),
    ],
)
def test_a_browser_may_leave_out_the_usual_port(scheme, port, host, status):
    headers = [(b"host", host.encode()), (b"origin", f"{scheme}://localhost".encode())]
    sent = []

    async def send(message):
        sent.append(message)

    guard = Guard(Response(), {f"localhost:{port}"}, None)
    with ThreadPoolExecutor() as pool:  # Playwright may have a loop on this thread
        pool.submit(asyncio.run, guard({"type": "http", "scheme": scheme, "path": "/", "headers": headers}, None, send))
    assert sent[0]["status"] == status


def test_it_does_not_serve_on_the_loop_that_uvicorn_would_choose_on_windows(monkeypatch):
    class Proactor(asyncio.SelectorEventLoop):
        """As after a client that dropped while it was being accepted."""

        def _accept_connection(self, _, listener, *__):
            self.remove_reader(listener)
            listener.close()

    monkeypatch.setattr(uvicorn.Config, "get_loop_factory", lambda _: Proactor, raising=False)
    with tabletop(plugged=False) as table, fetch(table.url, timeout=30) as response:
        assert response.status == 200


@pytest.mark.parametrize(
    ("name", "suffix"), [("IMG_1.MOV", ".mov"), ("the recording", ".mp4"), ("a/../b.m3u8", ".mp4")]
)
def test_an_upload_is_opened_with_a_films_suffix(monkeypatch, name, suffix):
    """An Intel Mac's decoder opens nothing else."""
    real_capture, opened = cv2.VideoCapture, []

    async def chunks():
        yield (DATA / "videos" / "plain.mp4").read_bytes()

    monkeypatch.setattr(cv2, "VideoCapture", lambda *given: (opened.extend(given[:1]), real_capture(*given))[1])
    receiving = uploads.receive(chunks(), name, Rules())
    with ThreadPoolExecutor() as pool, pool.submit(asyncio.run, receiving).result() as recording:
        assert (recording.name, opened[0][-4:]) == (name, suffix)


def test_the_certificate_has_what_apple_requires():
    signed = x509.load_pem_x509_certificate(certificate("127.0.0.1").read_bytes())
    names, uses = (
        signed.extensions.get_extension_for_class(kind).value
        for kind in (x509.SubjectAlternativeName, x509.ExtendedKeyUsage)
    )
    assert [str(name.value) for name in names] == ["127.0.0.1"]
    assert (list(uses), signed.signature_hash_algorithm.name) == ([ExtendedKeyUsageOID.SERVER_AUTH], "sha256")
    assert signed.not_valid_after_utc - signed.not_valid_before_utc <= timedelta(days=825)
