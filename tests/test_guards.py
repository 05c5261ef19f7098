"""A camera feed is private."""

import json
import re
import socket
import ssl
from http.client import HTTPConnection, HTTPSConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from footage import referee, scene
from serving import Stream, next_event, page_server, state_of

from referee.web import phone


def status(url, path="", method="GET", body=None, context=None, **headers):
    parts = urlsplit(url)
    connection = HTTPSConnection(parts.netloc, context=context) if context else HTTPConnection(parts.netloc)
    connection.request(
        method, parts.path + path, body, {name.replace("_", "-"): value for name, value in headers.items()}
    )
    try:
        return connection.getresponse().status
    finally:
        connection.close()


@pytest.fixture
def server():
    with Stream(scene(0)) as stream, page_server(stream.url, "--seat", "left") as process:
        process.stream = stream
        yield process


def test_only_its_own_page_on_loopback_is_answered(server):
    url = server.url
    parent = psutil.Process(server.pid)
    listening = [
        each.laddr.ip
        for process in (parent, *parent.children())
        for each in process.net_connections()
        if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert status(url) == status(url, "do/pause", "POST", '{"paused": false}', origin=url.rstrip("/")) == 200
    assert status(url, "pictures/live", host="rebound.example") == 403
    assert status(url, "do/new-game", "POST", origin="http://elsewhere.example") == 403
    assert status(url, "do/new-game", "POST", origin="null") == 403
    assert status(url, "pictures/live", sec_fetch_site="cross-site", sec_fetch_dest="image") == 403
    assert status(url, "..%2Fserver.py") == status(url, "..%5Cserver.py") == 404


def test_oversized_uploads_are_refused_before_they_are_sent_and_nonsense_does_no_harm(server):
    url = server.url
    for path, size in (("frame", 5 * 10**6), ("recording", 3 * 10**9), ("do/settings", 10**5)):
        assert status(url, path, "POST", content_length=str(size)) == 413
    assert status(url, "frame", "POST", transfer_encoding="chunked") == 411
    nonsense = [
        ("frame", "junk"),
        ("recording", "junk"),
        ("do/nothing", "{}"),
        ("do/correct", "[1]"),
        ("do/seat", "{"),
        ("do/corners", '{"corners": [[1]]}'),
    ]
    for path, body in [*nonsense, ("do/settings", json.dumps({"names": ["x" * 99, ""]}))]:
        assert status(url, path, "POST", body) == 400
    assert state_of(url)["source"]["live"]


def test_a_tab_that_never_reads_does_not_stall_the_referee(server):
    address = urlsplit(server.url)
    next_event(server, "ready")
    with (
        socket.create_connection((address.hostname, address.port)) as pictures,
        socket.create_connection((address.hostname, address.port)) as events,
    ):
        pictures.sendall(f"GET /pictures/live HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode() * 300)
        events.sendall(f"GET /events HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
        server.stream.picture = scene(1)
        next_event(server, "move")
        assert len(state_of(server.url)["moves"]) == 1


def test_a_busy_port(server):
    done = referee("serve", "--no-browser", "--port", urlsplit(server.url).port)
    assert (done.returncode, "another --port" in done.stderr) == (2, True)


def test_with_a_phone_every_request_needs_the_token(home):
    with page_server("--phone", "--phone-address", "127.0.0.1") as server:
        secure = state_of(server.url)["phone"]["url"].removesuffix("phone")
        trusting = ssl.create_default_context()
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
        trusting.load_verify_locations(home / "certificates" / "127.0.0.1.pem")
        for url, context in ((server.url, None), (secure, trusting)):
            assert status(url, "phone", context=context) == 200
            for token in ("/", "/" + "x" * 22 + "/"):
                without = re.sub(r"/[^/]+/$", token, url)
                assert {
                    status(without, path, context=context) for path in ("", "app.js", "events", "qr", "pictures/live")
                } == {403}
                assert status(without, "frame", "POST", context=context) == 403


def test_the_address_comes_from_the_interfaces(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlp2s0": "192.168.1.7"}
    interfaces = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in addresses.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: interfaces)
    monkeypatch.setattr(psutil, "net_if_stats", dict)
    assert phone.lan_address() == "192.168.1.7"
