"""Cameras, through a stand-in that behaves as the sources of OpenCV and cv2-enumerate-cameras do."""

import os
import threading
import time
from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee import InputError
from referee.sources import cameras, live
from referee.sources.opening import open_source

MJPG, YUYV = (cv2.VideoWriter.fourcc(*code) for code in ("MJPG", "YUYV"))
UNWRITTEN = 7  # the shade of a buffer that no frame was copied into


def padded_jpeg(picture):
    """Some Logitech cameras leave stray bytes before the restart markers."""
    data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_RST_INTERVAL, 1])[1].tobytes()
    return data.replace(b"\xff\xd1", b"\x12" * 9 + b"\xff\xd1")


class Capture:
    def __init__(self, camera, number):
        self.camera, self.number = camera, number
        self.fail("open")
        camera.opened.append(number)
        camera.held += camera.opens

    def fail(self, call):
        if call in self.camera.raises:
            self.camera.raises.remove(call)
            raise cv2.error("the driver failed")

    def isOpened(self):
        return self.camera.opens

    def set(self, key, value):
        self.fail("set")
        self.camera.asked[key] = value

    def get(self, key):
        return {cv2.CAP_PROP_FOURCC: self.camera.format}[key]

    def grab(self):
        """DirectShow only checks that the camera is plugged in."""
        self.fail("grab")
        return self.camera.plugged and self.number == self.camera.index

    def retrieve(self):
        """DirectShow makes the buffer before it waits for a frame. V4L2 decodes JPEG with OpenCV's libjpeg."""
        camera = self.camera
        self.fail("retrieve")
        time.sleep(0.002)
        if camera.misses:
            camera.misses -= 1
            return False, np.full((48, 64, 3), UNWRITTEN, np.uint8)
        picture = camera.picture()
        converts = camera.asked.get(cv2.CAP_PROP_CONVERT_RGB, 1)
        if camera.format != MJPG:
            return True, picture if converts else picture[..., :2]
        data = np.frombuffer(padded_jpeg(picture)[: camera.most_bytes], np.uint8)[None]
        return True, cv2.imdecode(data, cv2.IMREAD_COLOR) if converts else data

    def read(self):
        """It ignores what `retrieve` returns, and succeeds if the buffer is not empty."""
        return (True, self.retrieve()[1]) if self.grab() else (False, None)

    def release(self):
        self.camera.held -= 1
        self.fail("release")


@pytest.fixture
def webcam(monkeypatch, tmp_path):
    """One camera, whose fields a test may change."""
    (tmp_path / "video2").touch()
    noise = np.random.default_rng(0)
    camera = SimpleNamespace(index=2, name="OBS Virtual Camera", path=str(tmp_path / "video2"), plugged=True)
    vars(camera).update(opens=True, format=YUYV, misses=0, most_bytes=None, raises=[], asked={}, opened=[], held=0)
    camera.picture = lambda: noise.integers(100, 200, size=(48, 64, 3), dtype=np.uint8)
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: [camera] * camera.plugged)
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, _: Capture(camera, number))
    for name, seconds in {"_PERMISSION_WAIT_S": 0, "_FIRST_FRAME_WAIT_S": 0}.items():
        monkeypatch.setattr(cameras, name, seconds)
    for name, seconds in {"_TICK_S": 0.01, "_STALLED_S": 0.05, "_RETRY_S": 0.01}.items():
        monkeypatch.setattr(live, name, seconds)
    return camera


@contextmanager
def running_on(platform):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cameras, "sys", SimpleNamespace(platform=platform))
        yield


def next_picture(frames):
    return next(frame.picture for frame in islice(frames, 2000) if frame.picture is not None)


def next_trouble(frames):
    return next(frame.trouble for frame in islice(frames, 2000) if frame.picture is None)


def test_only_the_newest_frame_is_kept():
    source = live.Pushed("the phone", "")
    for shade in range(50):
        source.push(np.full((2, 2, 3), shade))
    assert next(source.frames()).picture.max() == 49


@pytest.mark.parametrize("wish", [2, "2", "obs virtual camera", "OBS"])
def test_a_camera_by_number_or_name(webcam, wish):
    with open_source(wish) as source:
        assert (source.name, webcam.asked[cv2.CAP_PROP_FRAME_WIDTH]) == (webcam.name, 1280)
        assert next_picture(source.frames()).shape == (48, 64, 3)
    assert webcam.held == 0


def test_the_list_shows_what_is_plugged_in_now(webcam):
    assert [camera.number for camera in cameras.cameras()] == [2]
    webcam.plugged = False
    assert cameras.cameras() == []


@pytest.mark.parametrize("path", ["0x14100000046d0825", None])
def test_a_listed_camera_is_found_again_after_the_numbers_shift(webcam, monkeypatch, path):
    webcam.path = path
    (listed,) = cameras.cameras()
    newcomer, webcam.index = SimpleNamespace(index=2, name="iPhone Camera", path="phone"), 3
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: [newcomer, webcam])
    assert cameras.find(listed.identity).number == 3


def test_no_remembered_camera_does_not_mean_the_one_with_no_path(webcam):
    webcam.path = None
    assert cameras.find("") is None


def test_a_camera_unplugged_and_back_under_another_number(webcam):
    with open_source(2) as source:
        frames, webcam.plugged = source.frames(), False
        assert webcam.name in next_trouble(frames)
        webcam.plugged, webcam.index = True, 4
        while 4 not in webcam.opened:
            next_picture(frames)
    assert webcam.held == 0


def test_another_camera_of_the_same_model_is_not_taken_for_an_unplugged_one(webcam, monkeypatch):
    twin = SimpleNamespace(index=0, name=webcam.name, path="another port")
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: [twin] + [webcam] * webcam.plugged)
    with open_source(2) as source:
        frames, webcam.plugged = source.frames(), False
        for _ in range(10):
            next_trouble(frames)
    assert set(webcam.opened) == {2}


def test_macos_hears_of_a_camera_only_when_the_main_run_loop_turns(webcam, monkeypatch):
    known = [webcam]

    def enumerate_cameras(_):
        if threading.current_thread() is threading.main_thread():
            known[:] = [SimpleNamespace(**vars(webcam))] * webcam.plugged
        return list(known)

    monkeypatch.setattr(cameras, "enumerate_cameras", enumerate_cameras)
    with running_on("darwin"), open_source(2) as source:
        frames, webcam.plugged = source.frames(), False
        next_trouble(frames)
        webcam.index, webcam.plugged = 0, True
        while 0 not in webcam.opened:
            next_picture(frames)


def test_directshows_unwritten_buffer_is_never_taken_for_a_frame(webcam):
    with running_on("win32"), open_source(2) as source:
        frames, webcam.misses = source.frames(), 10**9
        seen = list(islice(frames, 10))
        assert "No new pictures" in seen[-1].trouble
        assert not any(frame.picture is not None and frame.picture.max() == UNWRITTEN for frame in seen)
        webcam.misses = 0
        assert next_picture(frames).max() > UNWRITTEN


def test_a_camera_that_is_slow_to_start_or_misses_a_frame_stays_open(webcam, monkeypatch):
    monkeypatch.setattr(cameras, "_FIRST_FRAME_WAIT_S", 60)
    webcam.misses = 3
    with running_on("win32"), open_source(2) as source:
        frames, webcam.misses = source.frames(), 2
        while webcam.misses:
            next_picture(frames)
        next_picture(frames)
    assert webcam.opened == [2]


@pytest.mark.parametrize("calls", [["grab"], ["grab", "open"], ["grab", "set"], ["grab", "release"], ["retrieve"] * 5])
def test_it_reconnects_after_a_driver_raises(webcam, calls):
    with open_source(2) as source:
        frames = source.frames()
        webcam.raises += calls
        while webcam.raises or len(webcam.opened) < 2:
            next_picture(frames)
        for _ in range(3):
            next_picture(frames)
    assert webcam.held == 0


@pytest.mark.parametrize("call", ["open", "set"])
def test_a_driver_that_raises_at_the_start_gets_a_sentence(webcam, call):
    webcam.raises.append(call)
    with pytest.raises(InputError, match="driver failed while opening OBS"):
        open_source(2)
    assert webcam.held == 0


def test_padded_jpeg_frames_are_read_in_silence(webcam, capfd):
    webcam.format = MJPG
    cv2.imdecode(np.frombuffer(padded_jpeg(webcam.picture()), np.uint8), cv2.IMREAD_COLOR)
    assert "Corrupt JPEG data" in capfd.readouterr().err
    shades = iter(range(10**6))
    webcam.picture = lambda: np.full((48, 64, 3), (200, 30, 30 + 8 * (next(shades) % 2)), np.uint8)
    with running_on("linux"), open_source(2) as source:
        assert np.allclose(next_picture(source.frames()), (200, 30, 34), atol=8)
    assert capfd.readouterr().err == ""


def test_jpeg_frames_that_are_cut_short_count_as_no_picture(webcam):
    webcam.format, webcam.most_bytes = MJPG, 900
    with running_on("linux"), open_source(2) as source:
        assert "No new pictures" in next(source.frames()).trouble


@pytest.mark.parametrize("format", [MJPG, YUYV])
def test_a_closed_shutter_is_black_and_not_frozen(webcam, monkeypatch, format):
    monkeypatch.setattr(live, "_FROZEN_S", 0)
    webcam.format, webcam.picture = format, lambda: np.zeros((48, 64, 3), np.uint8)
    with running_on("linux"), open_source(2) as source:
        frames = source.frames()
        assert not any(next_picture(frames).any() for _ in range(10))
    assert webcam.opened == [2]


def test_a_grey_camera_gives_three_channels(webcam):
    colour = webcam.picture
    webcam.picture = lambda: colour()[..., 0]
    with open_source(2) as source:
        assert next_picture(source.frames()).shape == (48, 64, 3)


@pytest.mark.parametrize(
    ("platform", "fault", "allowed", "advice"),
    [
        ("linux", {"plugged": False}, True, "plug one in"),
        ("linux", {"opens": False}, True, "is busy"),
        ("linux", {"opens": False}, False, "'video' group"),
        ("darwin", {"opens": False}, True, "Privacy & Security"),
        ("win32", {"opens": False}, True, "desktop apps"),
        ("win32", {"misses": 10**9}, True, "is busy"),
    ],
)
def test_each_refusal_has_its_own_advice(webcam, monkeypatch, platform, fault, allowed, advice):
    vars(webcam).update(fault)
    with monkeypatch.context() as patch, running_on(platform), pytest.raises(InputError, match=advice):
        patch.setattr(os, "access", lambda *_: allowed)
        open_source(2)
    assert webcam.held == 0
