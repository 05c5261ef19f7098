"""From what a user typed to a source."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

import cv2

from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.sources import cameras
from referee.sources.addresses import host_of, is_address, tidied
from referee.sources.decoding import has_ffmpeg
from referee.sources.live import Reconnecting
from referee.sources.recording import Recording
from referee.sources.source import Source, Wanted

_TIMEOUT_MS = 4000
_STALE_S = 1.0  # the age at which a frame of the side view no longer counts
_DECODER_THREADS = 1  # each further one would hold back one more frame
_NETWORK_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "tcp", "udp")
_NO_SCHEME = re.compile(r"\s*(.+@)?\d+(\.\d+){3}(:\d+)?([/?].*)?\s*")  # as camera apps show their address
_NOT_A_STREAM = "A stream's address starts with http:// or rtsp://, as in http://192.168.1.7:8080/video."

Wish = str | int | os.PathLike[str]


def open_source(wish: Wish, *, paced: bool = False) -> Source:
    """A camera's number or name, a stream's URL or a video file."""
    text = str(wish) if isinstance(wish, int) else os.fspath(wish)
    if isinstance(wish, os.PathLike) or (isinstance(wish, str) and os.path.isfile(text)):
        return Recording(Path(text), paced=paced)
    if is_address(text):
        return _stream(tidied(text))
    if _NO_SCHEME.fullmatch(text):
        raise InputError(_NOT_A_STREAM)
    if camera := cameras.find(text):
        return cameras.open_camera(camera)
    if os.path.exists(text) or re.search(r"[/\\]|\.\w{2,4}$", text):
        return Recording(Path(text), paced=paced)
    raise cameras.absent(text if text.isdigit() else f"or file called {text!r}")


def open_stream(address: str) -> Source:
    """For an address typed on the page: unlike `open_source`, it never opens a file on this computer."""
    if not is_address(address) or tidied(address).partition("://")[0] not in _NETWORK_SCHEMES:
        raise InputError(_NOT_A_STREAM)
    return _stream(tidied(address))


def _stream(url: str) -> Source:
    """It is named by its host alone, as passwords are also put in paths and queries."""
    name = host_of(url)
    if not has_ffmpeg():
        raise InputError(
            f"I can't open the stream at {name}, as this computer's OpenCV has no FFmpeg. "
            "Use a webcam, or a phone with `referee --phone`."
        )

    def connect() -> cv2.VideoCapture:
        timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _TIMEOUT_MS]
        capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, [*timeouts, cv2.CAP_PROP_N_THREADS, _DECODER_THREADS])
        if not capture.isOpened():
            raise InputError(
                f"I can't open the stream at {name}; check the address, the password, and that it is running."
            )
        return capture

    return Reconnecting(name, connect)


def in_step(main: Source, side: Source | None, wanted: Wanted) -> Iterator[tuple[Frame, ...]]:
    """Each of the main source's frames, with the side view's latest that is not later."""
    if side is None:
        yield from ((frame,) for frame in main.frames(wanted))
        return
    others = side.frames(wanted)
    current, ahead = Frame(0, None, "The side view hasn't started."), next(others, None)
    for frame in main.frames(wanted):
        while ahead and ahead.t <= frame.t + 1e-3:
            current, ahead = ahead, next(others, None)
        yield frame, current if frame.t - current.t < _STALE_S else Frame(frame.t, None, "The side view has stopped.")
