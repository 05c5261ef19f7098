"""A stream's password is never shown or saved, wherever and however its address is typed."""

import json
from urllib.request import Request

import pytest

from referee import RefereeError
from referee.storage.settings import Settings
from tests.support.evening import command
from tests.support.footage import referee, scene
from tests.support.servers import Stream, fetch, next_event, page_server, started, state_of

PASSWORD = "hunter2"
NO_SCHEME = [
    "me:hunter2@{host}/video",
    "me:hunter2@localhost",
    "//me:hunter2@{host}",
    "http:/me:hunter2@{host}/video.mp4",
    "http//me:hunter2@{host}",
    "{host}/me/hunter2/video",
    "localhost:{port}/me/hunter2/video",
    "localhost/video?pwd=hunter2",
]
WHOLE = ["http://me:hunter2@{host}/video.mp4", " HTTP://{host}/me/hunter2/video", "http://{host}/video?id=hunter2"]
MISPLACED = [
    "watch {0} {0}",
    "{0} {0}",
    "read {0} --json",
    "review {0}",
    "replay {0}",
    "export {0} -o game.html",
    "check {0} {0}",
    "hint {0} --player A",
    "calibrate {0} {0} -o set.json",
    "benchmark {0}",
    "games --delete {0}",
    "mat -o {0}",
    "mat -o{0}",
    "watch --record {0}",
    "watch --record={0}",
    "watch --games {0}",
    "watch --seat {0}",
    "watch --url={0}",
    "watch --{0}",
    "serve --port {0}",
]


@pytest.fixture(scope="module")
def stream():
    with Stream(scene(0), PASSWORD) as running:
        yield running


def typed(form, stream):
    return form.format(host=f"127.0.0.1:{stream.server_port}", port=stream.server_port)


def refusal(*arguments):
    try:
        done = command(*arguments)
    except RefereeError as error:
        return str(error)
    assert done.exit_code == 2
    return done.output


def files_with_password(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path for path in files if PASSWORD in str(path) or PASSWORD.encode() in path.read_bytes()]


@pytest.mark.parametrize("line", MISPLACED)
def test_an_address_in_the_wrong_place_is_refused_and_not_repeated(stream, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for form in WHOLE + NO_SCHEME:
        said = refusal(*(word.format(typed(form, stream)) for word in line.split()))
        assert said
        assert PASSWORD not in said.lower(), form
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("form", NO_SCHEME)
def test_a_source_with_no_scheme_gets_an_example(stream, form):
    assert "starts with http://" in refusal("watch", typed(form, stream))


def test_a_file_that_only_looks_like_an_address_is_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.local").mkdir()
    assert command("games", "--games", "games.local/.").exit_code == 0


@pytest.mark.slow
def test_a_wrong_password_is_not_repeated(stream):
    done = referee("watch", stream.url.replace("//", "//me:not-hunter2@"))
    assert (done.returncode, "can't open the stream" in done.stderr) == (2, True)
    assert PASSWORD not in done.stdout + done.stderr


@pytest.mark.slow
def test_an_address_with_no_command_is_watched_on_the_page(home):
    with (
        Stream(scene(0), PASSWORD) as stream,
        started(typed(WHOLE[0], stream), "--json", "--port", 0, "--no-browser") as server,
    ):
        url = next(word for word in server.stderr.readline().split() if word.startswith("http"))
        next_event(server, "ready")
        stream.picture = scene(1)
        next_event(server, "move")
        assert PASSWORD not in json.dumps(state_of(url))
    assert list(home.glob("games/*/game.json"))
    assert not files_with_password(home)


@pytest.mark.slow
def test_a_password_in_the_path_or_query_reaches_neither_the_settings_nor_the_page(home):
    with Stream(scene(0)) as stream, page_server(stream.url) as server:
        for form in WHOLE:
            fetch(Request(f"{server.url}stream", json.dumps({"address": typed(form, stream)}).encode())).close()
        state = state_of(server.url)
    assert len(state["streams"]) == len(WHOLE)
    assert PASSWORD not in json.dumps(state)
    assert not files_with_password(home)


def test_a_password_that_a_release_saved_is_taken_out_of_the_settings(home):
    Settings(names=("Ann", "Bo"), streams=("rtsp://cam.test/me/hunter2/live",)).save()
    assert Settings.load() == (Settings(names=("Ann", "Bo"), streams=("rtsp://cam.test/",)), "")
    assert not files_with_password(home)
