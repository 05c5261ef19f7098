"""What the page's server does to the players' game, with no browser."""

import json
import socket
import tempfile
import time
from base64 import b64encode
from datetime import timedelta
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request

import pytest
from msgspec import structs

from referee import Rules
from referee.host.options import Equipment, Options
from referee.server.phone_camera import PhoneCamera
from referee.sources import cameras
from referee.sources.recording import Recording
from referee.storage.settings import Settings
from tests.support.footage import write_video
from tests.support.players import DIAGONAL, EMPTY, OPENING, WIN, sighting
from tests.support.servers import fetch, state_of
from tests.support.tabletop import Camera, MadeUpObserver, PluggedCameras, drawn, tabletop


def eventually(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never came true")


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def play_recording(table, tmp_path, seconds=30, options=None):
    video = write_video(tmp_path / "game.avi", [(drawn(EMPTY), seconds)], rate=2, codec="MJPG")
    table.loop.ask(lambda: table.loop.room.play(Recording(video, paced=True), options)).result()


def test_a_recording_has_its_own_rules_and_never_touches_the_players_game(home, tmp_path):
    with tabletop(*OPENING, rules=Rules(line="bent"), names=("Ada", "Bo")) as table:
        before, files, stale = table.state.game, files_in(home), state_of(table.url)
        play_recording(table, tmp_path)
        shown = state_of(table.url)
        assert (shown["preferences"]["rules"]["line"], shown["history"], shown["unfinished"]) == ("straight", [], None)
        for order, details in (("seat", {"seat": "far"}), ("settings", {"rules": {"height": "carried"}})):
            assert table.order(order, **details)[0] == 200
        assert table.order("correct", position=["A"] + [""] * 8, to_move="B")[0] == 200
        assert table.order("new-game", screen=stale["screen"])[0] == 400
        assert (table.state.game, files_in(home), table.camera.closed) == (before, files, False)
        table.order("back")
        table.play(WIN[2])
        assert len(state_of(table.url)["history"]) == 3
    with tabletop(plugged=False) as table:
        table.order("resume", yes=True)
        assert (table.position, table.state.setup.rules.line) == (WIN[2], "bent")


@pytest.mark.parametrize(
    "options",
    [None, Options(equipment=Equipment(observer=MadeUpObserver))],
    ids=["from the page", "from the command line"],
)
def test_a_recording_is_printed_only_if_the_command_named_it_and_its_pictures_touch_no_disk(
    options, home, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    with tabletop(plugged=False) as table:
        play_recording(table, tmp_path, options=options)
        eventually(lambda: state_of(table.url)["status"]["kind"] == "playing")
        table.order("correct", position=["A", "", ""] * 3, to_move="B")
        assert "resync" in [call["event"] for call in state_of(table.url)["calls"]]
        assert ("resync" in [event.event for event in table.said]) == bool(options)
        with fetch(f"{table.url}games/replay") as response:
            name = json.load(response)["calls"][0]["picture"]
        with fetch(f"{table.url}games/picture?name={name}") as response, fetch(f"{table.url}games/export") as export:
            assert b64encode(jpeg := response.read()) in export.read()
        assert (jpeg[:2], home.exists()) == (b"\xff\xd8", False)


def test_a_seat_that_was_chosen_on_another_day_is_not_trusted():
    with tabletop(seat=None) as table:
        table.order("seat", seat="far")
    chosen = Settings.load()[0]
    assert chosen.recent_seat == "far"
    structs.replace(chosen, seat_chosen=chosen.seat_chosen - timedelta(hours=20)).save()
    with tabletop(seat=None) as table:
        assert not table.state.setup.seats_sure


def test_choosing_the_camera_that_is_open_does_not_open_it_again():
    plugged = PluggedCameras()
    with tabletop(*OPENING, cameras=plugged) as table:
        for number in (0, 1):
            plugged.plugged = [cameras.Webcam(number, Camera.name, "usb-1")]
            assert table.order("camera", identity="usb-1") == (200, {})
        table.play(WIN[2])


def test_a_recording_ends_and_says_so(tmp_path):
    with tabletop(plugged=False) as table:
        play_recording(table, tmp_path, 1)
        eventually(lambda: state_of(table.url)["source"]["ended"])
        assert table.order("pause", paused=False)[0] == 200


def test_resuming_and_flags_leave_the_saved_settings_alone(home):
    with tabletop(*OPENING, rules=Rules(line="bent"), names=("Ada", "Bo")):
        pass
    with tabletop(plugged=False, rules=Rules(backtrack="no-reverse")) as table:
        table.order("resume", yes=True)
        table.order("settings", rules={"height": "carried"}, move_sound=True)
        assert table.state.setup.rules == Rules(line="bent", height="carried")
    assert Settings.load()[0] == Settings(rules=Rules(height="carried"), move_sound=True)


def test_the_offer_to_resume_goes_once_another_game_is_under_way():
    with tabletop(*OPENING):
        pass
    with tabletop() as table:
        assert state_of(table.url)["unfinished"]
        table.play(*OPENING)
        assert table.order("resume", yes=True)[0] == 400


def test_two_devices_that_undo_at_once_undo_one_move():
    with tabletop(*OPENING) as table:
        moment = state_of(table.url)["moment"]
        assert [table.order("undo", moment=moment)[0] for _ in range(2)] == [200, 400]
        assert table.position == OPENING[0]


@pytest.mark.parametrize("broken", [(MadeUpObserver, "see"), (MadeUpObserver, "overlay"), (Camera, "hand_over")])
def test_a_fault_anywhere_in_the_loop_is_logged_and_told_and_the_game_goes_on(broken, monkeypatch, caplog):
    with tabletop(OPENING[0]) as table:
        with monkeypatch.context() as fault:
            fault.setattr(*broken, lambda *_: 1 / 0)
            table.make(OPENING[1], 1)
            eventually(lambda: "ZeroDivisionError" in caplog.text)
        table.wait(sighting(OPENING[1]), 2)
        assert "illegal" in table.make(DIAGONAL)
        assert [event.event for event in table.said].count("move") == 2
        assert "ZeroDivisionError" in state_of(table.url)["notices"][0]


def test_a_fault_in_an_order_is_answered(monkeypatch):
    monkeypatch.setattr(MadeUpObserver, "place_mat", lambda *_: 1 / 0)
    with tabletop(*OPENING) as table:
        status, answer = table.order("corners", corners=[[0.5, 0.5]] * 4)
        assert (status, "fault of my own" in answer["error"]) == (400, True)
        table.play(WIN[2])


def test_settings_that_cannot_be_saved_still_hold(home):
    with tabletop() as table:
        (home / "settings.json").mkdir(parents=True)
        assert table.order("seat", seat="far")[0] == 200
        eventually(lambda: "won't remember" in " ".join(state_of(table.url)["notices"]))
        assert table.state.seat == "far"


def test_an_upload_that_breaks_off_or_is_no_video_leaves_no_file(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with tabletop(plugged=False) as table:
        address = urlsplit(table.url)
        with socket.create_connection((address.hostname, address.port)) as line:
            line.sendall(f"POST /file HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: 99\r\n\r\nab".encode())
            eventually(lambda: any(scratch.iterdir()))
        eventually(lambda: not any(scratch.iterdir()))
        with pytest.raises(HTTPError) as refusal:
            fetch(Request(f"{table.url}file?name=notes.txt", b"not a video"))
        with refusal.value as answer:
            assert b"notes.txt" in answer.read()
        assert not any(scratch.iterdir())


def test_frames_from_a_second_phone_are_refused():
    camera = PhoneCamera()
    assert [camera.offer(sender, drawn(position)) for sender, position in (("a", EMPTY), ("b", DIAGONAL))] == [
        True,
        False,
    ]
    assert next(camera.frames()).picture is drawn(EMPTY)
