"""A camera feed is private."""

import json
import os
import re
import socket
import ssl
from http.client import HTTPConnection, HTTPSConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from referee.server import phone
from referee.server.pairing import Pairing
from tests.support.footage import referee, scene
from tests.support.players import OPENING
from tests.support.servers import Stream, page_server, state_of
from tests.support.tabletop import tabletop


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


def order(name, **details):
    return json.dumps({"command": name} | details)


@pytest.fixture
def table():
    with tabletop() as table:
        yield table


@pytest.mark.slow
def test_it_listens_on_loopback_alone_and_names_a_busy_port():
    with Stream(scene(0)) as stream, page_server(stream.url) as server:
        parent = psutil.Process(server.pid)
        listening = [
            each.laddr.ip
            for process in (parent, *parent.children())
            for each in process.net_connections()
            if each.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        done = referee("serve", "--no-browser", "--port", urlsplit(server.url).port)
    assert (done.returncode, "another --port" in done.stderr) == (2, True)


def test_only_its_own_page_is_answered(table):
    url = table.url
    assert status(url) == status(url, "do", "POST", order("pause", paused=False), origin=url.rstrip("/")) == 200
    assert status(url, "pictures/live", host="rebound.example") == 403
    assert status(url, "do", "POST", order("start-again"), origin="http://elsewhere.example") == 403
    assert status(url, "do", "POST", order("start-again"), origin="null") == 403
    assert status(url, "pictures/live", sec_fetch_site="cross-site", sec_fetch_dest="image") == 403
    assert status(url, "..%2Fserver.py") == status(url, "..%5Cserver.py") == 404


def test_oversized_uploads_are_refused_before_they_are_sent_and_nonsense_does_no_harm(table):
    url = table.url
    for path, size in (("frame", 5 * 10**6), ("file", 3 * 10**9), ("do", 10**5)):
        assert status(url, path, "POST", content_length=str(size)) == 413
    assert status(url, "frame", "POST", transfer_encoding="chunked") == 411
    unnamed = {"text": "", "colour": None}
    nonsense = [
        ("frame", "junk"),
        ("file", "junk"),
        ("do", "[1]"),
        ("do", "{"),
        ("do", order("nothing")),
        ("do", order("AskMove", player="A", move="a1")),
        ("do", order("seat", seat="up")),
        ("do", order("corners", corners=[[1]])),
        ("do", order("correct", position=["C"] * 9, to_move="A")),
        ("do", order("phone")),
        ("do", order("camera", identity="")),
        ("do", order("save-clip", clip="", position=[""] * 9)),
        ("do", order("settings", rules={"line": "wavy"})),
        ("do", order("settings", names=[unnamed | {"text": "x" * 99}, unnamed])),
    ]
    for path, body in nonsense:
        assert status(url, path, "POST", body) == 400, body
    assert {status(url, f"mat?tile_mm={size}") for size in ("", "nan", "0", "1e9")} == {400}
    assert (state_of(url)["source"]["live"], state_of(url)["notices"]) == (True, [])


def test_a_tab_that_never_reads_does_not_stall_the_referee(table):
    address = urlsplit(table.url)
    with socket.create_connection((address.hostname, address.port)) as tab:
        tab.sendall(f"GET /pictures/live HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode() * 300)
        table.play(*OPENING)
        assert len(state_of(table.url)["history"]) == 2


def test_with_a_phone_every_request_needs_the_token(home):
    with tabletop(phone=True) as table:
        secure = state_of(table.url)["phone"]["url"].removesuffix("phone")
        trusting = ssl.create_default_context()
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
        trusting.load_verify_locations(home / "certificates" / "127.0.0.1.pem")
        for url, context in ((table.url, None), (secure, trusting)):
            assert status(url, "phone", context=context) == 200
            for token in ("/", "/" + "x" * 22 + "/"):
                without = re.sub(r"/[^/]+/$", token, url)
                assert {
                    status(without, path, context=context) for path in ("", "app.js", "state", "qr", "pictures/live")
                } == {403}
                assert status(without, "frame", "POST", context=context) == 403
        assert status(secure, "unpair", "POST", context=trusting) == 400  # or it would learn the new token


@pytest.mark.parametrize("damage", ["", "[]", '{"format": "walkabout-pairing", "version": 1, "token": ""}'])
def test_the_token_is_kept_in_private_and_a_damaged_one_is_replaced(home, damage):
    first = Pairing()
    assert (Pairing().token, first.warning) == (first.token, "")
    assert os.name == "nt" or (home / "pairing.json").stat().st_mode & 0o077 == 0
    (home / "pairing.json").write_text(damage)
    fresh = Pairing()
    assert (len(fresh.token), "scan the QR code again" in fresh.warning) == (22, True)
    assert fresh.token != first.token


def test_the_address_comes_from_the_interfaces(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlp2s0": "192.168.1.7"}
    interfaces = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in addresses.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: interfaces)
    monkeypatch.setattr(psutil, "net_if_stats", dict)
    assert phone.lan_address() == "192.168.1.7"
