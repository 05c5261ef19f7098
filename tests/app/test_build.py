import gzip
import hashlib
import json
import ssl
from dataclasses import replace
from http.client import HTTPSConnection
from urllib.parse import urlsplit

import pytest
from PIL import Image

from referee import InputError
from referee.app.builder.bytecode import compiled
from referee.app.builder.parts import JPEG, PARTS, download, fetched
from referee.app.builder.preview import previewing
from referee.app.builder.site import RELEASE, build, write_site
from referee.server.phone import certificate

PART = replace(JPEG, sha256=hashlib.sha256(b"right").hexdigest())


def test_a_part_is_fetched_once_and_again_if_it_is_damaged(tmp_path):
    asked = []

    def fetch(part):
        asked.append(part)
        return b"right"

    path = fetched(PART, tmp_path, fetch)
    assert fetched(PART, tmp_path, fetch) == path
    assert len(asked) == 1
    path.write_bytes(b"torn")
    assert fetched(PART, tmp_path, fetch).read_bytes() == b"right"


def test_a_part_with_another_hash_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"jpeg-js \S+ from npm is not the file that I expect"):
        fetched(PART, tmp_path, lambda _: b"wrong")
    assert not list(tmp_path.iterdir())


def test_a_missing_npm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"I need npm .* install Node\.js"):
        download(JPEG)


def test_building_again_replaces_only_the_apps_own_files(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    write_site(tmp_path, {"index.html": b"1", "old.js": b"1"})
    write_site(tmp_path, {"index.html": b"2"})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["CNAME", "index.html", RELEASE]
    assert (tmp_path / "index.html").read_bytes() == b"2"


def test_somebodys_own_site_is_not_written_over(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match=r"index\.html is not the app's"):
        write_site(tmp_path, {"app.js": b"1", "index.html": b"1"})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_somebodys_own_release_file_is_not_written_over(tmp_path):
    (tmp_path / RELEASE).write_text('{"version": "1", "files": {}}')
    with pytest.raises(InputError, match=r"release\.json"):
        build(tmp_path)


def test_a_preview_serves_the_site_and_nothing_else_in_its_folder(tmp_path):
    folder = tmp_path / "site"
    write_site(folder, {"index.html": b"page", "app/start.js": b"script"})
    (folder / "notes.txt").write_text("private")
    keys = certificate("127.0.0.1")

    def get(url, name):
        connection = HTTPSConnection(urlsplit(url).netloc, context=ssl.create_default_context(cafile=keys))
        connection.request("GET", f"/{name}")
        with connection.getresponse() as response:
            return response.status, response.headers.get_content_type()

    with previewing(folder, "127.0.0.1", 0, keys) as url:
        assert get(url, "") == (200, "text/html")
        assert get(url, "app/start.js?sha256=1") == (200, "text/javascript")
        assert get(url, "notes.txt")[0] == get(url, "app/")[0] == 404


@pytest.mark.slow
def test_the_first_download_is_at_most_22_mb(site):
    listed = json.loads((site / RELEASE).read_text())["files"]
    files = {name: (site / name).read_bytes() for name, file in listed.items() if not file["optional"]}
    assert sum(len(data if name.endswith(".bin") else gzip.compress(data)) for name, data in files.items()) <= 22e6


@pytest.mark.slow
def test_the_site_has_its_licences_and_icons(site):
    licences = (site / "licences.txt").read_text("utf-8-sig")
    for part in PARTS:
        assert len(licences.split(f"{part} ({part.licence})")[1].split("=" * 80)[0]) > 100, part
    for icon in json.loads((site / "manifest.webmanifest").read_text())["icons"]:
        with Image.open(site / icon["src"]) as image:
            assert icon["sizes"] == f"{image.width}x{image.height}"


def test_a_node_that_cant_run_pyodide_is_named():
    with pytest.raises(InputError, match=r"(?s)Node.js couldn't run.*no such thing"):
        compiled({"a.zip": {"a.py": b""}}, {"pyodide.mjs": b"console.error('no such thing'); process.exit(1)"})
