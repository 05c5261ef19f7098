"""Sources that don't wait: only the newest frame is kept, so there is never a backlog."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.sources.config import DEFAULT_CONFIG, SourceConfig
from referee.sources.decoder import grab, retrieve
from referee.sources.photos import decode
from referee.sources.source import FrameFilter, Source

_SAMPLE_STEP = 7  # pixels between those that are compared to see whether a picture has frozen
_MISSED_FRAMES = 3  # in a row, before a device is opened again; DirectShow waits a second for each

_log = logging.getLogger(__name__)


class _Arrival(NamedTuple):
    """A picture as it was handed in, and when."""

    at: float
    raw: Picture


class LiveSource(Source):
    """Frames that another thread hands in, such as those from a phone's browser.

    While none are coming, `silence` is given as the trouble, and `while_stalled` is called on the thread that reads.
    """

    live = True

    def __init__(
        self,
        name: str,
        silence: str,
        *,
        while_stalled: Callable[[], object] | None = None,
        config: SourceConfig = DEFAULT_CONFIG,
    ) -> None:
        self.name = name
        self._silence = silence
        self._while_stalled = while_stalled
        self._config = config
        self._arrived = threading.Condition()
        self._newest: _Arrival | None = None
        self._closed = threading.Event()

    def push(self, picture: Picture) -> None:
        with self._arrived:
            self._newest = _Arrival(time.monotonic(), picture)
            self._arrived.notify()

    def frames(self, wanted: FrameFilter = lambda _: True) -> Iterator[Frame]:
        began = time.monotonic()
        heard_at = began
        t = 0.0
        while not self._closed.is_set():
            if arrival := self._take_newest():
                t = max(t, arrival.at - began)
                if not wanted(t):
                    heard_at = arrival.at
                    continue
                picture = _in_colour(arrival.raw)
                if picture is not None:
                    heard_at = arrival.at
                    yield Frame(t, picture)
                    continue
            if time.monotonic() - heard_at > self._config.stalled_s:
                if self._while_stalled:
                    self._while_stalled()
                t = time.monotonic() - began
                yield Frame(t, None, self._silence)

    def close(self) -> None:
        self._closed.set()

    def _take_newest(self) -> _Arrival | None:
        """The picture that is waiting, or one that comes within a tick."""
        with self._arrived:
            arrival = self._arrived.wait_for(lambda: self._newest, self._config.tick_s)
            self._newest = None
        return arrival


class ReconnectingSource(LiveSource):
    """A camera or stream, read on its own thread and opened again whenever it fails."""

    def __init__(
        self,
        name: str,
        connect: Callable[[], cv2.VideoCapture],
        *,
        while_stalled: Callable[[], object] | None = None,
        config: SourceConfig = DEFAULT_CONFIG,
    ) -> None:
        silence = "No new pictures are coming from the camera. I'm keeping the game and trying to reconnect."
        super().__init__(name, silence, while_stalled=while_stalled, config=config)
        self._connect = connect
        self._frozen: Picture | None = None  # a sample of a picture that froze, so that it isn't news later
        try:
            capture = connect()  # on the caller's thread: macOS asks for permission only on the main one
        except cv2.error:
            raise InputError(f"The driver failed while opening {name}. Connect it again, or choose another.") from None
        self._thread = threading.Thread(target=self._run, args=(capture,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        super().close()
        self._thread.join(self._config.closing_s)

    def _run(self, capture: cv2.VideoCapture | None) -> None:
        while True:
            try:
                if capture is None:
                    capture = self._connect()
                self._read_until_trouble(capture)
            except Exception as error:  # whatever a driver raises, nothing else would reconnect
                _log.info("%s failed with %s", self.name, type(error).__name__)  # its text may hold a password
            if capture is not None:
                with suppress(cv2.error):
                    capture.release()
            capture = None
            if self._closed.wait(self._config.reconnect_s):
                return

    def _read_until_trouble(self, capture: cv2.VideoCapture) -> None:
        """Hands in pictures until they end or freeze."""
        last_sample = self._frozen
        changed_at = time.monotonic()
        for raw in self._pictures(capture):
            sample = raw[::_SAMPLE_STEP, ::_SAMPLE_STEP]
            if last_sample is None or not np.array_equal(sample, last_sample):
                last_sample = sample
                changed_at = time.monotonic()
                self._frozen = None
            elif time.monotonic() - changed_at > self._config.frozen_s:
                if not _is_black(raw):  # a closed shutter has no noise either
                    self._frozen = last_sample
                    return
                changed_at = time.monotonic()
            if self._frozen is None:
                self.push(raw)

    def _pictures(self, capture: cv2.VideoCapture) -> Iterator[Picture]:
        """What the capture gives, until it fails or this source is closed."""
        missed = 0
        while not self._closed.is_set() and missed < _MISSED_FRAMES and grab(capture):
            raw = retrieve(capture)
            if raw is None:
                missed += 1
            else:
                missed = 0
                yield raw


def _is_black(raw: Picture) -> bool:
    picture = _in_colour(raw)
    return picture is not None and not picture.any()


def _in_colour(raw: Picture) -> Picture | None:
    """The picture in colour, or None if it is damaged. A camera may give grey, or one row of undecoded JPEG."""
    if raw.ndim == 3:
        return raw
    if len(raw) > 1:
        return cv2.cvtColor(raw, cv2.COLOR_GRAY2BGR)
    try:
        return decode(raw.tobytes(), "a frame")
    except InputError:
        return None
