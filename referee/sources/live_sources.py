"""Sources that don't wait: only the newest frame is kept, so there is never a backlog."""

from __future__ import annotations

import atexit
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
from referee.sources.decoder import Capture, grab, retrieve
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
    """A camera or stream, read on its own thread and opened again whenever it fails.

    A first attempt that fails slowly is repeated for `patience_s`. `advice` is for one that has never given a picture.
    """

    def __init__(
        self,
        name: str,
        connect: Callable[[], Capture],
        *,
        patience_s: float = 0,
        advice: str = "",
        while_stalled: Callable[[], object] | None = None,
        config: SourceConfig = DEFAULT_CONFIG,
    ) -> None:
        self._lost = "No new pictures are coming from the camera. I'm keeping the game and trying to reconnect."
        super().__init__(name, f"{self._lost} {advice}".strip(), while_stalled=while_stalled, config=config)
        self._connect = connect
        self._frozen: Picture | None = None  # a sample of a picture that froze, so that it isn't news later
        try:
            capture = self._first_capture(
                patience_s
            )  # on the caller's thread: macOS asks for permission only on the main one
        except cv2.error:
            raise InputError(f"The driver failed while opening {name}. Connect it again, or choose another.") from None
        self._thread = threading.Thread(target=self._run, args=(capture,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        super().close()
        self._thread.join(self._config.closing_s)
        if self._thread.is_alive():  # it is waiting in the driver
            atexit.register(self._thread.join, self._config.leaving_s)

    def _first_capture(self, patience_s: float) -> Capture:
        deadline = time.monotonic() + patience_s
        while True:
            began = time.monotonic()
            try:
                return self._connect()
            except InputError:
                # A refusal is final, as a camera may lock a user out after a few wrong passwords.
                was_refused = time.monotonic() - began < self._config.stream_timeout_ms / 1000
                if was_refused or time.monotonic() > deadline:
                    raise

    def _run(self, capture: Capture | None) -> None:
        while True:
            next_attempt = time.monotonic() + self._config.reconnect_s  # a gap after a long one could hide a key frame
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
            if self._closed.wait(next_attempt - time.monotonic()):
                return

    def _read_until_trouble(self, capture: Capture) -> None:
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
                self._silence = self._lost
                self.push(raw)

    def _pictures(self, capture: Capture) -> Iterator[Picture]:
        """What the capture gives, until it fails or this source is closed. The first may be slow to come."""
        missed = 0
        first_due = time.monotonic() + self._config.first_frame_wait_s
        while not self._closed.is_set() and missed < _MISSED_FRAMES:
            is_grabbed = grab(capture)
            raw = retrieve(capture) if is_grabbed else None
            if raw is not None:
                missed = 0
                first_due = 0
                yield raw
            elif time.monotonic() < first_due:
                self._closed.wait(self._config.grab_again_s)
            elif is_grabbed:
                missed += 1
            else:
                return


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
