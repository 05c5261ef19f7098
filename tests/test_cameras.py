"""Live sources: real streams on loopback, and stand-ins for OpenCV's camera calls."""

import os
import signal
import sys
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from footage import POSITIONS, referee, scene
from serving import Stream, next_event, started

from referee import InputError
from referee.sources import cameras, live
from referee.sources.opening import open_source

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and terminals")


def until(frames, wanted):
    return next(frame for frame, _ in zip(frames, range(2000), strict=False) if wanted(frame))


@pytest.mark.parametrize("trouble", ["stall", "drop"])
def test_a_stream_that_fails_keeps_the_game_and_catches_up(trouble):
    with Stream(np.zeros_like(scene(0))) as stream, started("watch", stream.url, "--seat", "left", "--json") as process:
        assert "black" in next_event(process, "unclear")["message"]
        stream.picture = scene(0)
        next_event(process, "ready")
        stream.picture = scene(1)
        next_event(process, "move")
        stream.trouble = trouble
        assert "reconnect" in next_event(process, "unclear")["message"]
        stream.picture, stream.trouble = cv2.resize(scene(3), (800, 600)), None
        assert [next_event(process, "move")["position"] for _ in range(2)] == POSITIONS[2:4]


def test_a_frozen_stream_is_noticed_and_opened_again(monkeypatch):
    monkeypatch.setattr(live, "_FROZEN_S", 0.5)
    with Stream(scene(0)) as stream, open_source(stream.url) as source:
        frames, stream.trouble = source.frames(), "freeze"
        assert "No new pictures" in until(frames, lambda frame: frame.picture is None).trouble
        stream.trouble = None
        until(frames, lambda frame: frame.picture is not None)
        assert stream.connections > 1


def test_only_the_newest_frame_is_kept():
    source = live.Pushed("the phone", "")
    for shade in range(50):
        source.push(np.full((2, 2, 3), shade))
    assert next(source.frames()).picture.max() == 49


def test_passwords_are_used_but_never_shown_or_kept(home):
    with Stream(scene(0), password="hunter2") as stream:
        refused = referee("watch", stream.url.replace("//", "//me:hunter3@") + "?key=hunter4")
        assert (refused.returncode, "hunter" in refused.stdout + refused.stderr) == (2, False)
        with started("watch", stream.url.replace("//", "//me:hunter2@"), "--json") as process:
            next_event(process, "ready")
            stream.picture = scene(1)
            next_event(process, "move")
            stream.trouble = "drop"
            said = str(next_event(process, "unclear"))
            process.kill()
            said += process.stderr.read() + next(home.glob("games/*/game.json")).read_text()
    assert "reconnect" in said
    assert "hunter" not in said


@posix_only
@pytest.mark.parametrize("how", ["ctrl-c", "closed pipe"])
def test_it_ends_cleanly(how):
    with Stream(scene(0)) as stream, started("watch", stream.url, "--json") as process:
        next_event(process, "ready")
        if how == "ctrl-c":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            stream.picture = scene(1)
        assert (process.wait(), process.stderr.read()) == (0, "")


@posix_only
def test_keys_and_the_bell_in_a_real_terminal():
    def expect(text):
        seen = b""
        while text not in seen:
            seen += os.read(terminal, 1)

    terminal, other_end = os.openpty()
    with Stream(scene(0)) as stream, started("watch", stream.url, "--seat", "left", terminal=other_end) as process:
        os.close(other_end)
        expect(b"I can see the mat")
        stream.picture = scene(1)
        expect(b"placed")
        os.write(terminal, b"u")
        expect(b"taken back")
        stream.picture = scene(7)
        expect(b"FOUL")
        expect(b"\a")
        os.write(terminal, b"a")
        expect(b"Allowed")
        os.write(terminal, b"n")
        expect(b"A new game")
        os.write(terminal, b"q")
        assert process.wait() == 0
    os.close(terminal)


@pytest.fixture
def webcam(monkeypatch, tmp_path):
    """One camera, whose fields a test may change."""
    (tmp_path / "video2").touch()
    camera = SimpleNamespace(
        index=2,
        name="OBS Virtual Camera",
        path=str(tmp_path / "video2"),
        plugged=True,
        opens=True,
        reads=True,
        asked={},
        held=0,
    )

    class Capture:
        def __init__(self, number, _backend):
            self.number, self.set, self.isOpened = number, camera.asked.__setitem__, lambda: camera.opens
            camera.held += camera.opens

        def read(self):
            time.sleep(0.01)
            return camera.reads and camera.plugged and self.number == camera.index, np.random.default_rng().integers(
                255, size=(8, 8, 3)
            )

        def release(self):
            camera.held -= 1

    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: [camera] * camera.plugged)
    monkeypatch.setattr(cameras, "_PERMISSION_WAIT_S", 0)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    return camera


@pytest.mark.parametrize("wish", [2, "2", "obs virtual camera", "OBS"])
def test_a_camera_by_number_or_name(webcam, wish):
    with open_source(wish) as source:
        assert (source.name, webcam.asked[cv2.CAP_PROP_FRAME_WIDTH]) == (webcam.name, 1280)
    assert webcam.held == 0


def test_a_camera_unplugged_and_back_under_another_number(webcam):
    with open_source(2) as source:
        frames, webcam.plugged = source.frames(), False
        assert webcam.name in until(frames, lambda frame: frame.picture is None).trouble
        webcam.plugged, webcam.index = True, 4
        until(frames, lambda frame: frame.picture is not None)
    assert webcam.held == 0


@pytest.mark.parametrize(
    ("platform", "fault", "allowed", "advice"),
    [
        ("linux", "plugged", True, "plug one in"),
        ("linux", "opens", True, "is busy"),
        ("linux", "opens", False, "'video' group"),
        ("darwin", "opens", True, "Privacy & Security"),
        ("win32", "opens", True, "desktop apps"),
        ("win32", "reads", True, "is busy"),
    ],
)
def test_each_refusal_has_its_own_advice(webcam, monkeypatch, platform, fault, allowed, advice):
    setattr(webcam, fault, False)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=advice):
        patch.setattr(sys, "platform", platform)
        patch.setattr(os, "access", lambda *_: allowed)
        open_source(2)


def test_listing_cameras_works_with_or_without_any():
    done = referee("cameras")
    assert (done.returncode, bool(done.stdout)) == (0, True)
