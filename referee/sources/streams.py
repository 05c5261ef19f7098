"""Video streams, such as those of network cameras."""

from __future__ import annotations

import os
import sys
from functools import partial

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.common.errors import InputError
from referee.sources.addresses import Destination, destination_of, is_address, scheme_of
from referee.sources.config import DEFAULT_CONFIG, SourceConfig
from referee.sources.decoder import codec_of, grab, has_ffmpeg, retrieve
from referee.sources.live_sources import ReconnectingSource
from referee.sources.shapes import pixel_aspect, with_square_pixels
from referee.sources.source import Source

_NETWORK_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "rist", "tcp", "udp")
_MAC_ONLY_SCHEMES = ("srt", "rist")  # of OpenCV's wheels, only the one for Apple silicon is built with their libraries
_THUMBNAIL_WH = (16, 16)
_SAMPLE_STEP = 7
_LEAST_CHANGE = 2  # in levels, between thumbnails; less may be noise


def open_stream(address: str, *, config: SourceConfig = DEFAULT_CONFIG) -> Source:
    """The network stream at that address. It never opens a file on this computer, so the page may ask for it."""
    if not is_address(address) or scheme_of(address) not in _NETWORK_SCHEMES:
        raise not_a_stream()
    return open_any_stream(address, config)


def open_any_stream(address: str, config: SourceConfig) -> Source:
    """The stream at an address of any scheme. It is named by its host, as paths and queries hold passwords too."""
    destination = destination_of(address)
    scheme = scheme_of(address)
    if destination.is_local:
        _bypass_proxy(destination.host)  # before FFmpeg is loaded: on Windows it copies the environment then
    if not has_ffmpeg():
        raise InputError(
            f"I can't open the stream at {destination.name}, as this computer's OpenCV has no FFmpeg. "
            "Use a webcam, or a phone with `referee --phone`."
        )
    if scheme in _MAC_ONLY_SCHEMES and sys.platform != "darwin":
        raise InputError(f"This computer's OpenCV is built without {scheme}://. Have the camera send RTSP or MJPEG.")
    connect = partial(_connect, destination, config)
    return ReconnectingSource(destination.name, connect, patience_s=config.key_frame_wait_s, config=config)


def not_a_stream() -> InputError:
    """The error for a text that is no stream's address. It doesn't repeat the text, which may hold a password."""
    return InputError("A stream's address starts with http:// or rtsp://, as in http://192.168.1.7:8080/video.")


def _bypass_proxy(host: str) -> None:
    """FFmpeg asks `http_proxy` even for a host on this network, and hands it the password."""
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    hosts = dict.fromkeys(filter(None, [*exempt.split(","), host]))
    if os.environ.get("http_proxy"):
        os.environ["no_proxy"] = "*" if "*" in hosts else ",".join(hosts)


def _connect(destination: Destination, config: SourceConfig) -> _Connection:
    settings = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(1000 * config.key_frame_wait_s)),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, config.stream_timeout_ms),
        *(cv2.CAP_PROP_N_THREADS, config.stream_threads),
    ]
    for address in destination.spellings:
        connection = _Connection(cv2.VideoCapture(address, cv2.CAP_FFMPEG, settings))
        if connection.start():
            return connection
        connection.release()
    raise InputError(
        f"I can't open the stream at {destination.name}; check the address, the password, and that it is running."
    )


class _Connection:
    """A stream's capture whose frames keep their own shape, where OpenCV would stretch each to that of the first.

    JPEG frames are handed on undecoded. With any other codec a turn ends the connection, and the next has the new size.
    """

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self._is_jpeg = codec_of(capture) == "MJPG" and capture.set(cv2.CAP_PROP_FORMAT, -1)
        self._pixel_aspect = pixel_aspect(capture)
        self._is_endless = capture.get(cv2.CAP_PROP_FRAME_COUNT) <= 0  # a file would start again
        self._thumbnail: Array | None = None
        self._is_first_waiting = False
        self._has_turned = False

    def start(self) -> bool:
        """Whether a first frame came. A capture whose search found no key frame is open, but has no size."""
        self._is_first_waiting = self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) > 0 and grab(self._capture)
        return self._is_first_waiting

    def grab(self) -> bool:
        was_waiting = self._is_first_waiting
        self._is_first_waiting = False
        return was_waiting or (not self._has_turned and self._capture.grab())

    def retrieve(self) -> tuple[bool, Picture | None]:
        picture = retrieve(self._capture)
        if picture is None or self._is_jpeg:
            return picture is not None, picture
        before = self._thumbnail
        sample = picture[::_SAMPLE_STEP, ::_SAMPLE_STEP]
        self._thumbnail = cv2.resize(sample, _THUMBNAIL_WH, interpolation=cv2.INTER_AREA).astype(np.float32)
        self._has_turned = self._is_endless and before is not None and _is_quarter_turn(before, self._thumbnail)
        return not self._has_turned, with_square_pixels(picture, self._pixel_aspect)

    def release(self) -> None:
        self._capture.release()


def _is_quarter_turn(before: Array, after: Array) -> bool:
    """Whether a square thumbnail is far more like the last one turned than like the last one."""
    still, left, right = (float(np.abs(np.rot90(before, quarters) - after).mean()) for quarters in (0, 1, 3))
    return still > _LEAST_CHANGE and min(left, right) < still / 2
