"""Opening a video file with whichever decoder this OpenCV has, and saying why one can't be read."""

from __future__ import annotations

import os
import subprocess
import sys
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.files import blaming

MOST_MEGAPIXELS = 36  # 8K
_MOST_PICTURES_IN_A_PHOTO = 3  # a phone adds a preview and an HDR gain map
_HEAVY_PIXELS_A_SECOND = 1920 * 1080 * 31
_USUAL_RATE, _HIGHEST_RATE = 30, 1000  # frames a second; past the second, the header gives a time base instead
_CODEC_NAMES = {"AV01": "AV1"}
_CONVERT = "Convert it with HandBrake, or with `ffmpeg -i THE_FILE {}-pix_fmt yuv420p converted.mp4`."
_READ_ONE_FRAME = "import cv2, sys; cv2.VideoCapture(sys.argv[1], cv2.CAP_FFMPEG).read()"


@dataclass(frozen=True)
class Video:
    """What a file's header and first frames tell."""

    step_s: float
    seconds: float | None
    pixels: float
    is_photo: bool


def has_ffmpeg() -> bool:
    """The wheel for Intel Macs has none. There the system's decoder reads files, and nothing reads streams."""
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)


def open_capture(path: Path, video: Video | None = None) -> cv2.VideoCapture:
    name = str(path.absolute())  # which can't be taken for one of FFmpeg's protocols
    if not has_ffmpeg():
        return cv2.VideoCapture(name, cv2.CAP_ANY)
    # A second thread decodes while vision works. The default of one to a core mostly adds CPU and memory.
    threads = 1 if video is None else 4 if video.pixels / video.step_s > _HEAVY_PIXELS_A_SECOND else 2
    return cv2.VideoCapture(name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, min(threads, os.cpu_count() or 1)])


def grab(capture: cv2.VideoCapture) -> bool:
    """Decodes the next frame, without converting its colours."""
    try:
        return capture.grab()
    except cv2.error:
        return False


def retrieve(capture: cv2.VideoCapture) -> Picture | None:
    """The frame last grabbed. Unlike `read`, this heeds a failure that leaves a stale picture behind."""
    try:
        got, picture = capture.retrieve()
    except cv2.error:
        return None
    return picture if got else None


def photo_advice(path: Path) -> str:
    return f"{path} is a photo, not a recording. Choose a video of the game, or read the photo with `referee read`."


def examine(path: Path) -> Video:
    """Raises InputError, with the true cause, unless the file's pictures can be had."""
    with blaming("read", path), path.open("rb"):
        pass
    capture = open_capture(path)
    try:
        return _examine(path, capture)
    finally:
        capture.release()


def _examine(path: Path, capture: cv2.VideoCapture) -> Video:
    pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    rate, count = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
    codec = (int(capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little").decode("latin-1")
    too_big = pixels > MOST_MEGAPIXELS * 1e6
    # FFmpeg would show a text file as a film of a terminal.
    if too_big or codec == "ansi" or not grab(capture):
        raise InputError(_why_unreadable(path, codec, too_big=too_big))
    first, frames = retrieve(capture), 1 + grab(capture)
    second = retrieve(capture) if frames == 2 else None
    if first is not None and second is not None and np.array_equal(first, second) and _is_interlaced(path):
        raise InputError(f"{path} is interlaced video, which OpenCV can't read here. {_CONVERT.format('-vf yadif ')}")
    frames += sum(grab(capture) for _ in range(_MOST_PICTURES_IN_A_PHOTO - 1))
    is_photo = count <= 1 and (frames == 1 or (frames <= _MOST_PICTURES_IN_A_PHOTO and _is_picture(path)))
    step = 1 / (rate if 0 < rate <= _HIGHEST_RATE else _USUAL_RATE)
    return Video(step, count * step if count > 0 else None, pixels, is_photo)


def _why_unreadable(path: Path, codec: str, *, too_big: bool) -> str:
    if _is_picture(path):
        return photo_advice(path)
    if too_big:
        return f"{path} has frames larger than the limit of {MOST_MEGAPIXELS} megapixels."
    if codec in _CODEC_NAMES:
        return f"{path} is {_CODEC_NAMES[codec]} video, which OpenCV can't decode here. {_CONVERT.format('')}"
    unreadable = f"{path} is not a video that I can read, or was cut short before its index was written."
    if has_ffmpeg():
        return unreadable
    return f"{unreadable} This computer's OpenCV has no FFmpeg, and needs MP4 or MOV. {_CONVERT.format('')}"


def _is_picture(path: Path) -> bool:
    formats = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF")
    with suppress(OSError, ValueError, Image.DecompressionBombError), warnings.catch_warnings(action="ignore"):
        Image.open(path, formats=formats).close()
        return True
    return False


def _is_interlaced(path: Path) -> bool:
    """FFmpeg 8 refuses to convert such frames, and OpenCV hands over the same unwritten memory for each.

    A still scene looks alike. Only FFmpeg's log tells them apart, and that is set once for a whole process.
    """
    if not has_ffmpeg():
        return False
    done = subprocess.run(
        [sys.executable, "-P", "-c", _READ_ONE_FRAME, str(path.absolute())],
        env=os.environ | {"OPENCV_FFMPEG_LOGLEVEL": "16"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    return b"Cannot convert interlaced" in done.stdout + done.stderr
