"""Cameras, through a stand-in that behaves as the sources of OpenCV and cv2-enumerate-cameras do."""

import os
import sys
import threading
import time
from copy import copy
from dataclasses import replace
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee import InputError
from referee.sources import cameras as cameras_module
from referee.sources.cameras import Cameras
from referee.sources.config import SourceConfig
from referee.sources.factory import open_source
from referee.sources.live_sources import LiveSource

MJPG, YUYV = (cv2.VideoWriter.fourcc(*code) for code in ("MJPG", "YUYV"))
UNWRITTEN = 7  # the shade of a buffer that no frame was copied into
HASTY = SourceConfig(
    tick_s=0.01, stalled_s=0.05, reconnect_s=0.01, permission_wait_s=0, first_frame_wait_s=0, grab_again_s=0
)


def padded_jpeg(picture):
    """Some Logitech cameras leave stray bytes before the restart markers."""
    data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_RST_INTERVAL, 1])[1].tobytes()
    return data.replace(b"\xff\xd1", b"\x12" * 9 + b"\xff\xd1")


class Device:
    """One camera, whose fields a test may change."""

    def __init__(self, path):
        self.index = 2
        self.name = "OBS Virtual Camera"
        self.path = path
        self.plugged = True
        self.opens = True
        self.format = YUYV
        self.misses = 0  # frames that are still to fail
        self.most_bytes = None  # of each JPEG
        self.raises = []  # the calls that are to fail, once each
        self.asked = {}  # the settings that it was given
        self.opened = []  # the numbers that it was opened by
        self.held = 0  # captures not yet released
        self.noise = np.random.default_rng(0)

    def picture(self):
        return self.noise.integers(100, 200, size=(48, 64, 3), dtype=np.uint8)

    def listed(self):
        return [self] if self.plugged else []


class Capture:
    def __init__(self, camera, number):
        self.camera = camera
        self.number = number
        self.fail("open")
        camera.opened.append(number)
        if camera.opens:
            camera.held += 1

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
    (tmp_path / "video2").touch()
    device = Device(str(tmp_path / "video2"))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, _: Capture(device, number))
    return device


def cameras(listed, platform="linux", **timings):
    """The cameras of a computer whose devices are those that `listed` gives."""
    return Cameras(replace(HASTY, **timings), platform=platform, list_devices=lambda _: listed())


def opened(listed, platform="linux", **timings):
    return open_source(2, cameras=cameras(listed, platform, **timings))


def next_picture(frames):
    return next(frame.picture for frame in islice(frames, 2000) if frame.picture is not None)


def next_trouble(frames):
    return next(frame.trouble for frame in islice(frames, 2000) if frame.picture is None)


def test_only_the_newest_frame_is_kept():
    source = LiveSource("the phone", "")
    for shade in range(50):
        source.push(np.full((2, 2, 3), shade))
    assert next(source.frames()).picture.max() == 49


@pytest.mark.parametrize("name", [2, "2", "obs virtual camera", "OBS"])
def test_a_camera_by_number_or_name(webcam, name):
    with open_source(name, cameras=cameras(webcam.listed)) as source:
        assert (source.name, webcam.asked[cv2.CAP_PROP_FRAME_WIDTH]) == (webcam.name, 1280)
        assert next_picture(source.frames()).shape == (48, 64, 3)
    assert webcam.held == 0


def test_the_list_shows_what_is_plugged_in_now(webcam):
    attached = cameras(webcam.listed)
    assert [each.number for each in attached.all()] == [2]
    webcam.plugged = False
    assert attached.all() == []


@pytest.mark.parametrize("path", ["0x14100000046d0825", None])
def test_a_listed_camera_is_found_again_after_the_numbers_shift(webcam, path):
    webcam.path = path
    (listed,) = cameras(webcam.listed).all()
    newcomer = SimpleNamespace(index=2, name="iPhone Camera", path="phone")
    webcam.index = 3
    assert cameras(lambda: [newcomer, webcam]).find(listed.identity).number == 3


def test_no_remembered_camera_does_not_mean_the_one_with_no_path(webcam):
    webcam.path = None
    assert cameras(webcam.listed).find("") is None


def test_a_camera_unplugged_and_back_under_another_number(webcam):
    with opened(webcam.listed) as source:
        frames = source.frames()
        webcam.plugged = False
        assert "from the camera" in next_trouble(frames)
        webcam.index = 4
        webcam.plugged = True
        while 4 not in webcam.opened:
            next_picture(frames)
    assert webcam.held == 0


def test_another_camera_of_the_same_model_is_not_taken_for_an_unplugged_one(webcam):
    twin = SimpleNamespace(index=0, name=webcam.name, path="another port")
    with opened(lambda: [twin, *webcam.listed()]) as source:
        frames = source.frames()
        webcam.plugged = False
        for _ in range(10):
            next_trouble(frames)
    assert set(webcam.opened) == {2}


def test_macos_hears_of_a_camera_only_when_the_main_run_loop_turns(webcam):
    known = [webcam]

    def listed():
        if threading.current_thread() is threading.main_thread():
            known[:] = map(copy, webcam.listed())
        return list(known)

    with opened(listed, "darwin") as source:
        frames = source.frames()
        webcam.plugged = False
        next_trouble(frames)
        webcam.index = 0
        webcam.plugged = True
        while 0 not in webcam.opened:
            next_picture(frames)


def test_directshows_unwritten_buffer_is_never_taken_for_a_frame(webcam):
    with opened(webcam.listed, "win32") as source:
        frames = source.frames()
        webcam.misses = 10**9
        seen = list(islice(frames, 10))
        assert "No new pictures" in seen[-1].trouble
        assert not any(frame.picture is not None and frame.picture.max() == UNWRITTEN for frame in seen)
        webcam.misses = 0
        assert next_picture(frames).max() > UNWRITTEN


def test_a_camera_that_is_slow_to_start_or_misses_a_frame_stays_open(webcam):
    webcam.misses = 3
    with opened(webcam.listed, "win32", first_frame_wait_s=60) as source:
        frames = source.frames()
        webcam.misses = 2
        while webcam.misses:
            next_picture(frames)
        next_picture(frames)
    assert webcam.opened == [2]


@pytest.mark.parametrize("calls", [["grab"], ["grab", "open"], ["grab", "set"], ["grab", "release"], ["retrieve"] * 5])
def test_it_reconnects_after_a_driver_raises(webcam, calls):
    with opened(webcam.listed) as source:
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
        opened(webcam.listed)
    assert webcam.held == 0


def test_padded_jpeg_frames_are_read_in_silence(webcam, capfd):
    webcam.format = MJPG
    cv2.imdecode(np.frombuffer(padded_jpeg(webcam.picture()), np.uint8), cv2.IMREAD_COLOR)
    assert "Corrupt JPEG data" in capfd.readouterr().err
    shades = iter(range(10**6))
    webcam.picture = lambda: np.full((48, 64, 3), (200, 30, 30 + 8 * (next(shades) % 2)), np.uint8)
    with opened(webcam.listed) as source:
        assert np.allclose(next_picture(source.frames()), (200, 30, 34), atol=8)
    assert capfd.readouterr().err == ""


def test_jpeg_frames_that_are_cut_short_count_as_no_picture(webcam):
    webcam.format = MJPG
    webcam.most_bytes = 900
    with opened(webcam.listed) as source:
        assert "No new pictures" in next(source.frames()).trouble


@pytest.mark.parametrize("format", [MJPG, YUYV])
def test_a_closed_shutter_is_black_and_not_frozen(webcam, format):
    webcam.format = format
    webcam.picture = lambda: np.zeros((48, 64, 3), np.uint8)
    with opened(webcam.listed, frozen_s=0) as source:
        frames = source.frames()
        assert not any(next_picture(frames).any() for _ in range(10))
    assert webcam.opened == [2]


def test_a_grey_camera_gives_three_channels(webcam):
    colour = webcam.picture
    webcam.picture = lambda: colour()[..., 0]
    with opened(webcam.listed) as source:
        assert next_picture(source.frames()).shape == (48, 64, 3)


@pytest.mark.parametrize(
    ("platform", "fault", "allowed", "advice"),
    [
        ("linux", {"plugged": False}, True, "plug one in"),
        ("linux", {"opens": False}, True, "is busy"),
        ("linux", {"opens": False}, False, "'video' group"),
        ("darwin", {"opens": False}, True, "Privacy & Security"),
        ("win32", {"opens": False}, True, "is busy.*desktop apps"),
    ],
)
def test_each_refusal_has_its_own_advice(webcam, monkeypatch, platform, fault, allowed, advice):
    vars(webcam).update(fault)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=advice):
        patch.setattr(os, "access", lambda *_: allowed)
        opened(webcam.listed, platform)
    assert webcam.held == 0


def test_linux_remembers_a_camera_by_its_name_and_tells_twins_apart():
    def plugged(*names):
        devices = [SimpleNamespace(index=n, name=name, path=f"/dev/video{n}") for n, name in enumerate(names)]
        return cameras(lambda: devices)

    remembered = plugged("Integrated", "C920").all()[1].identity
    assert plugged("C920", "Integrated").find(remembered).name == "C920"
    assert plugged("Integrated", "Capture card").find(remembered) is None
    assert plugged("C920", "C920").find(remembered).number == 1
    assert plugged("Integrated", "C920").find("/dev/video1").name == "C920"  # as 580fd14 saved it


def test_macos_cameras_get_the_numbers_that_opencv_opens_them_by(monkeypatch):
    """OpenCV also counts muxed devices, such as a DV camcorder, and has no Continuity type of its own."""
    ids = {"video": ["C", "B"], "muxed": ["A"]}
    capture_device = SimpleNamespace(
        devicesWithMediaType_=lambda kind: [SimpleNamespace(uniqueID=lambda id=id: id) for id in ids[kind]]
    )
    framework = SimpleNamespace(AVMediaTypeVideo="video", AVMediaTypeMuxed="muxed", AVCaptureDevice=capture_device)
    listed = [SimpleNamespace(index=n, name=id, path=id) for n, id in enumerate("BCD")]
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    monkeypatch.setattr(cameras_module, "enumerate_cameras", lambda _: listed)
    assert [(each.number, each.name) for each in Cameras(platform="darwin").all()] == [(1, "B"), (2, "C")]


def test_a_camera_that_gives_nothing_holds_up_neither_opening_nor_closing(webcam, monkeypatch):
    freed = threading.Event()
    monkeypatch.setattr(Capture, "grab", lambda _: freed.wait(60) and False)  # V4L2's select
    try:
        with opened(webcam.listed, closing_s=0.01) as source:
            assert "video call" in next_trouble(source.frames())
        assert webcam.held == 1
    finally:
        freed.set()
