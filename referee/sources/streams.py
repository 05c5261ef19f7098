"""Video streams, such as those of network cameras."""

from __future__ import annotations

import cv2

from referee.common.errors import InputError
from referee.sources.addresses import host_of, is_address, scheme_of, tidied
from referee.sources.config import DEFAULT_CONFIG, SourceConfig
from referee.sources.decoder import has_ffmpeg
from referee.sources.live_sources import ReconnectingSource
from referee.sources.source import Source

_NETWORK_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "tcp", "udp")


def open_stream(address: str, *, config: SourceConfig = DEFAULT_CONFIG) -> Source:
    """The network stream at that address. It never opens a file on this computer, so the page may ask for it."""
    if not is_address(address) or scheme_of(address) not in _NETWORK_SCHEMES:
        raise not_a_stream()
    return open_any_stream(address, config)


def open_any_stream(address: str, config: SourceConfig) -> Source:
    """The stream at an address of any scheme. It is named by its host, as paths and queries hold passwords too."""
    name = host_of(address)
    if not has_ffmpeg():
        raise InputError(
            f"I can't open the stream at {name}, as this computer's OpenCV has no FFmpeg. "
            "Use a webcam, or a phone with `referee --phone`."
        )
    settings = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, config.stream_timeout_ms),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, config.stream_timeout_ms),
        *(cv2.CAP_PROP_N_THREADS, config.stream_threads),
    ]

    def connect() -> cv2.VideoCapture:
        capture = cv2.VideoCapture(tidied(address), cv2.CAP_FFMPEG, settings)
        if not capture.isOpened():
            raise InputError(
                f"I can't open the stream at {name}; check the address, the password, and that it is running."
            )
        return capture

    return ReconnectingSource(name, connect, config=config)


def not_a_stream() -> InputError:
    """The error for a text that is no stream's address. It doesn't repeat the text, which may hold a password."""
    return InputError("A stream's address starts with http:// or rtsp://, as in http://192.168.1.7:8080/video.")
