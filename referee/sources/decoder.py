"""Whichever video decoder this OpenCV has, and the reasons why it can't read a file."""

from __future__ import annotations

import os
import subprocess
import sys
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
from PIL import Image

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.files import blaming
from referee.sources.containers import Container, read_container
from referee.sources.photos import PHOTO_FORMATS

_MOST_PICTURES_IN_A_PHOTO = 3  # a phone adds a preview and an HDR gain map
_HEAVY_PIXELS_A_SECOND = 1920 * 1080 * 31
_USUAL_RATE = 30  # frames a second
_HIGHEST_RATE = 1000  # past this, the header gives a time base instead
_CODEC_NAMES = {"AV01": "AV1"}
_PROGRESSIVE_CODECS = ("hevc", "VP80", "VP90", "AV01")
_READ_ONE_FRAME = "import cv2, sys; cv2.VideoCapture(sys.argv[1], cv2.CAP_FFMPEG).read()"


class Capture(Protocol):
    """The part of `cv2.VideoCapture` that reads frames."""

    def grab(self) -> bool: ...

    def retrieve(self) -> tuple[bool, Picture | None]: ...

    def release(self) -> None: ...


@dataclass(frozen=True)
class VideoFacts:
    """What a file's header and first frames tell."""

    step_s: float  # between frames
    seconds: float | None
    promised_s: float  # pictures that end before this are cut short
    pixels: float  # in a frame
    is_mirrored: bool
    is_photo: bool


def has_ffmpeg() -> bool:
    """Whether OpenCV has FFmpeg. On Intel Macs it hasn't: the system's decoder reads files, and none reads streams."""
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)


def open_capture(path: Path, facts: VideoFacts | None = None) -> cv2.VideoCapture:
    name = str(path.absolute())  # which can't be taken for one of FFmpeg's protocols
    if not has_ffmpeg():
        return cv2.VideoCapture(name, cv2.CAP_ANY)
    threads = 1 if facts is None else _threads_for(facts)
    return cv2.VideoCapture(name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, threads])


def _threads_for(facts: VideoFacts) -> int:
    """How many threads decode while vision works. The default of one to a core mostly adds CPU and memory."""
    is_heavy = facts.pixels / facts.step_s > _HEAVY_PIXELS_A_SECOND
    return min(4 if is_heavy else 2, os.cpu_count() or 1)


def grab(capture: Capture) -> bool:
    """Whether there was a next frame. It is decoded, but its colours are not converted."""
    try:
        return capture.grab()
    except cv2.error:
        return False


def retrieve(capture: Capture) -> Picture | None:
    """The frame last grabbed. Unlike `read`, this heeds a failure that leaves a stale picture behind."""
    try:
        got, picture = capture.retrieve()
    except cv2.error:
        return None
    return picture if got else None


def photo_advice(path: Path) -> str:
    return f"{path} is a photo, not a recording. Choose a video of the game, or read the photo with `referee read`."


def examine(path: Path, most_megapixels: float) -> VideoFacts:
    """The facts of a video file. Raises InputError, with the true cause, unless its pictures can be had.

    No frame is converted: for an HDR film each capture would first spend seconds on a colour table.
    """
    with blaming("read", path), path.open("rb") as file:
        container = read_container(file)
    capture = open_capture(path)
    try:
        return _examine(path, capture, container, most_megapixels)
    finally:
        capture.release()


def _examine(path: Path, capture: cv2.VideoCapture, container: Container, most_megapixels: float) -> VideoFacts:
    pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    rate = capture.get(cv2.CAP_PROP_FPS)
    stated_frames = capture.get(cv2.CAP_PROP_FRAME_COUNT)
    codec = codec_of(capture)
    if pixels > most_megapixels * 1e6:
        too_big = f"{path} has frames larger than the limit of {most_megapixels} megapixels."
        raise InputError(photo_advice(path) if _is_picture(path) else too_big)
    if codec == "ansi" or not grab(capture):  # FFmpeg would show a text file as a film of a terminal
        raise InputError(_why_unreadable(path, codec))
    frames = 1 + sum(grab(capture) for _ in range(_MOST_PICTURES_IN_A_PHOTO))
    step_s = 1 / (rate if 0 < rate <= _HIGHEST_RATE else _USUAL_RATE)
    stated_s = max(stated_frames, 0) * step_s
    promised_s = min(stated_s, container.promised_s)
    return VideoFacts(
        step_s=step_s,
        seconds=promised_s or stated_s or None,
        promised_s=promised_s,
        pixels=pixels,
        is_mirrored=container.is_mirrored,
        is_photo=stated_frames <= 1 and (frames == 1 or (frames <= _MOST_PICTURES_IN_A_PHOTO and _is_picture(path))),
    )


def codec_of(capture: cv2.VideoCapture) -> str:
    """The codec's four letters."""
    code = int(capture.get(cv2.CAP_PROP_FOURCC)) % 2**32
    return code.to_bytes(4, "little").decode("latin-1")


def refuse_interlaced(path: Path, codec: str, first: Picture | None, second: Picture | None) -> None:
    """Raises InputError if a file's first two pictures are alike because it is interlaced."""
    are_alike = first is not None and second is not None and np.array_equal(first, second)
    if are_alike and codec not in _PROGRESSIVE_CODECS and _is_interlaced(path):
        advice = _conversion_advice("-vf yadif ")
        raise InputError(f"{path} is interlaced video, which OpenCV can't read here. {advice}")


def _why_unreadable(path: Path, codec: str) -> str:
    if _is_picture(path):
        return photo_advice(path)
    if codec in _CODEC_NAMES:
        return f"{path} is {_CODEC_NAMES[codec]} video, which OpenCV can't decode here. {_conversion_advice()}"
    unreadable = f"{path} is not a video that I can read, or was cut short before its index was written."
    if has_ffmpeg():
        return unreadable
    return f"{unreadable} This computer's OpenCV has no FFmpeg, and needs MP4 or MOV. {_conversion_advice()}"


def _conversion_advice(options: str = "") -> str:
    return f"Convert it with HandBrake, or with `ffmpeg -i THE_FILE {options}-pix_fmt yuv420p converted.mp4`."


def _is_picture(path: Path) -> bool:
    with suppress(OSError, ValueError, Image.DecompressionBombError), warnings.catch_warnings(action="ignore"):
        Image.open(path, formats=PHOTO_FORMATS).close()
        return True
    return False


def _is_interlaced(path: Path) -> bool:
    """Whether FFmpeg refuses the file's frames as interlaced, as version 8 does.

    OpenCV then hands over the same unwritten memory for each, which looks like a still scene. Only FFmpeg's log tells
    them apart, and that is set once for a whole process.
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
