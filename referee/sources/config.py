"""The sources' timings and limits."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SourceConfig:
    # Any live source
    tick_s: float = 0.2  # the longest wait for a frame, before looking for trouble
    stalled_s: float = 1.5  # without a frame, before that is reported
    frozen_s: float = 10.0  # of one unchanging picture, before reconnecting: a real sensor's noise never repeats
    reconnect_s: float = 1.0  # between attempts
    closing_s: float = 1.0  # the wait for the reading thread, which holds up the table
    leaving_s: float = 5.0  # the further wait as the program ends: longer than any source's wait for a frame

    # Webcams
    permission_wait_s: float = 15.0  # macOS fails every open while its question is on the screen
    open_again_s: float = 0.5
    first_frame_wait_s: float = 5.0  # before it is opened again
    grab_again_s: float = 0.1

    # Streams
    stream_timeout_ms: int = 4000  # for each frame
    key_frame_wait_s: float = 15.0  # to open, which takes a key frame: they may be 10 s apart
    stream_threads: int = 1  # in the decoder; each further one would hold back one more frame

    # Files
    most_video_megapixels: float = 36  # 8K
    enough_photo_megapixels: float = 13  # a larger photo is reduced; a phone's usual one is read whole


DEFAULT_CONFIG = SourceConfig()
