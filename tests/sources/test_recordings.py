"""Playing and writing video files, on tiny ones."""

import io
import sys
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image
from pillow_heif import from_pillow

from referee import InputError, watch
from referee.sources.config import SourceConfig
from referee.sources.factory import open_source
from referee.sources.live_sources import LiveSource
from referee.sources.photos import decode
from referee.sources.recording import Recording
from referee.storage.video import VideoFile
from tests.support.footage import BEADS, write_video


def shade(value):
    return np.full((48, 64, 3), value, np.uint8)


@pytest.fixture
def film(tmp_path):
    """Two seconds, at ten frames a second."""
    return write_video(tmp_path / "film.avi", [(shade(10 * n), 0.1) for n in range(20)], codec="MJPG")


class StoppedClock:
    """A clock that moves only when it is slept on."""

    now = 100.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 1e-9


@pytest.fixture
def clock():
    return StoppedClock()


@pytest.fixture
def hooks(monkeypatch):
    """Functions by the name of a method of OpenCV's captures. Each is called whenever a decoder's is."""
    hooks = {}
    real_capture = cv2.VideoCapture

    class HookedCapture:
        def __init__(self, *arguments):
            self.capture = real_capture(*arguments)

        def __getattr__(self, name):
            if name in hooks and self.capture.get(cv2.CAP_PROP_FORMAT) != -1:  # which reads packets, undecoded
                hooks[name]()
            return getattr(self.capture, name)

    monkeypatch.setattr(cv2, "VideoCapture", HookedCapture)
    return hooks


def test_unwanted_frames_are_not_converted(film, hooks):
    converted = []
    with Recording(film) as source:
        hooks["retrieve"] = lambda: converted.append(1)  # the first was, on opening
        times = [frame.t for frame in source.frames(lambda t: round(10 * t) % 5 == 0)]
    assert (times, len(converted), source.warning) == (pytest.approx([0, 0.5, 1, 1.5]), 3, "")


@pytest.mark.parametrize("keeps_reading", [True, False])
def test_a_pause_holds_the_picture_and_loses_no_frame(film, clock, keeps_reading):
    with Recording(film, paced=True, clock=clock) as source:
        frames = source.frames()
        *_, last = islice(frames, 5)
        source.pause()
        if keeps_reading:
            assert all(frame is last for frame in islice(frames, 30))
        clock.sleep(60)
        source.pause()
        source.resume()
        source.resume()
        resumed_at = clock.now
        assert [frame.t for frame in frames] == pytest.approx([n / 10 for n in range(5, 20)])
    assert clock.now - resumed_at == pytest.approx(1.5, abs=0.01)


def test_closing_ends_a_pause(film, clock):
    source = Recording(film, paced=True, clock=clock)
    frames = source.frames()
    next(frames)
    source.pause()
    next(frames)
    source.close()
    assert (list(frames), source.warning) == ([], "")


def test_nothing_else_can_be_paused(film):
    for source in (Recording(film), LiveSource("the phone", "")):
        with source, pytest.raises(InputError, match="pause only a recording"):
            source.pause()
        assert (source.can_pause, source.paused) == (False, False)


def test_a_computer_too_slow_for_a_recording_still_sees_it(film, clock, hooks):
    hooks["grab"] = lambda: clock.sleep(0.5)
    with Recording(film, paced=True, clock=clock) as source:
        assert [frame.t for frame in source.frames()] == pytest.approx([0, 0.1, 0.4, 0.7, 1.0, 1.3, 1.6, 1.9])


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "bmp", "tiff", "gif", "avif", "mpo", "heic"])
def test_a_photo_is_not_played(tmp_path, kind, named):
    path = tmp_path / (f"photo.{kind}" if named else "upload")
    image = Image.fromarray(shade(99))
    if kind == "heic":
        from_pillow(image).save(path)
    elif kind == "mpo":
        image.save(path, kind, save_all=True, append_images=[Image.fromarray(shade(50))])
    else:
        image.save(path, kind)
    with pytest.raises(InputError, match="is a photo, not a recording"):
        open_source(path, paced=True)


def test_a_photo_too_big_for_a_video_is_still_called_a_photo():
    with pytest.raises(InputError, match="is a photo"):
        open_source(BEADS / "empty.jpg", paced=True, config=SourceConfig(most_video_megapixels=0.01))


@pytest.mark.slow
def test_watching_a_photo_warns_that_it_is_one():
    assert "is a photo" in next(event.message for event in watch(BEADS / "empty.jpg") if event.event == "warning")


def test_bare_jpeg_frames_are_a_video(tmp_path):
    (tmp_path / "film.mjpeg").write_bytes(b"".join(cv2.imencode(".jpg", shade(9 * n))[1].tobytes() for n in range(9)))
    with Recording(tmp_path / "film.mjpeg") as source:
        assert (len(list(source.frames())), source.warning) == (9, "")


def test_text_is_not_a_video(tmp_path):
    (tmp_path / "notes.txt").write_text("b2 a1 c3\n" * 2000)
    with pytest.raises(InputError, match="not a video"):
        open_source(tmp_path / "notes.txt")


@pytest.fixture
def no_ffmpeg(monkeypatch):
    """As on an Intel Mac. OpenCV's own MJPEG reader stands in for the system's: both refuse FFmpeg's settings."""
    capture, writer = cv2.VideoCapture, cv2.VideoWriter
    codecs = []

    def read(name, backend, settings=()):
        return capture(name, cv2.CAP_OPENCV_MJPEG, settings) if backend == cv2.CAP_ANY else capture()

    def write(name, codec, *rest):
        codecs.append(codec.to_bytes(4, "little"))
        return writer(name, cv2.CAP_OPENCV_MJPEG, writer.fourcc(*"MJPG"), *rest)

    write.fourcc = writer.fourcc
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda backend: backend != cv2.CAP_FFMPEG)
    monkeypatch.setattr(cv2, "VideoCapture", read)
    monkeypatch.setattr(cv2, "VideoWriter", write)
    return codecs


def test_without_ffmpeg_files_are_written_and_read(no_ffmpeg, tmp_path):
    video = VideoFile(tmp_path / "kept.avi")
    for n in range(15):
        video.add(n / 15, shade(10 * n))
    video.close()
    with Recording(tmp_path / "kept.avi") as source:
        assert [round(frame.picture.mean() / 10) for frame in source.frames()] == list(range(15))


def test_without_ffmpeg_an_mp4_is_asked_for_in_h264_and_failure_is_not_silent(no_ffmpeg, tmp_path):
    with pytest.raises(InputError, match="can't record pictures of 64x48"):
        VideoFile(tmp_path / "kept.mp4").add(0, shade(0))
    assert no_ffmpeg == [b"avc1"]


def test_a_full_disk_is_not_recorded_to_in_silence(tmp_path, monkeypatch):
    video = VideoFile(tmp_path / "kept.avi")
    full = SimpleNamespace(isOpened=lambda: True, write=lambda picture: False)
    monkeypatch.setattr(cv2, "VideoWriter", lambda *_: full)
    with pytest.raises(InputError, match="the disk may be full"):
        video.add(0, shade(0))


def test_without_ffmpeg_the_rest_is_refused_with_that_cause(no_ffmpeg, tmp_path):
    (tmp_path / "film.mkv").write_bytes(b"\x1aE\xdf\xa3" + bytes(99))
    for name in (tmp_path / "film.mkv", "rtsp://127.0.0.1/video"):
        with pytest.raises(InputError, match="has no FFmpeg"):
            open_source(name)
    with pytest.raises(InputError, match=r"record to \.mp4 or \.avi,"):
        VideoFile(tmp_path / "kept.mkv")


def test_one_capture_converts_colours_and_it_starts_on_opening(film, monkeypatch):
    """For an HDR film, each capture's first conversion takes seconds."""
    real_capture, converters = cv2.VideoCapture, set()

    class Capture:
        def __init__(self, *arguments):
            self.capture = real_capture(*arguments)

        def __getattr__(self, name):
            if name == "retrieve" and self.capture.get(cv2.CAP_PROP_FORMAT) != -1:
                converters.add(self)
            return getattr(self.capture, name)

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    with Recording(film) as source:
        assert len(converters) == 1
        assert [round(frame.picture.mean() / 10) for frame in source.frames()] == list(range(20))
    assert len(converters) == 1


@pytest.mark.parametrize(("kind", "depth"), [("png", "<u2"), ("tiff", "<u2"), ("tiff", ">u2"), ("tiff", "<f4")])
def test_a_deep_grey_photo_is_read_as_its_plain_copy(kind, depth):
    grey = np.arange(256, dtype=np.uint8).reshape(8, 32)
    turned = Image.Exif()
    turned[0x0112] = 6
    file = io.BytesIO()
    levels = grey / 255 if "f" in depth else grey * 257.0
    Image.fromarray(levels.astype(depth)).save(file, kind, exif=turned)
    assert np.array_equal(decode(file.getvalue(), "it"), np.dstack([np.rot90(grey, -1)] * 3))


def test_the_advice_for_heic_names_this_python(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    monkeypatch.setattr(sys, "executable", "/my games/.venv/bin/python")
    with pytest.raises(InputError, match=r'"/my games/\.venv/bin/python" -m pip install pillow-heif'):
        decode(bytes(4) + b"ftypheic", "it")
