"""Sources that don't wait: only the newest frame is kept, so there is never a backlog."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import cv2
import numpy as np

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.sources.decoding import grab, retrieve
from referee.sources.photos import decode
from referee.sources.source import Source, Wanted

_TICK_S = 0.2
_STALLED_S = 1.5
_FROZEN_S = 10.0  # a real sensor's noise never repeats
_SAMPLE_STEP = 7  # pixels between those that are compared for that
_RETRY_S = 1.0
_CLOSING_S = 6.0  # longer than a stream's or a camera's own timeout
_MISSED_FRAMES = 3  # in a row, before a device is opened again; DirectShow waits a second for each

_log = logging.getLogger(__name__)


class Pushed(Source):
    """Frames that another thread hands in, such as those from a phone's browser."""

    live = True

    def __init__(self, name: str, silence: str, while_stalled: Callable[[], object] = lambda: None) -> None:
        """`while_stalled` is called now and then, on the thread that takes the frames, when none are coming."""
        self.name, self._silence, self._while_stalled = name, silence, while_stalled
        self._arrived = threading.Condition()
        self._newest: tuple[float, Picture] | None = None
        self._closed = threading.Event()

    def push(self, picture: Picture) -> None:
        with self._arrived:
            self._newest = (time.monotonic(), picture)
            self._arrived.notify()

    def frames(self, wanted: Wanted = lambda _: True) -> Iterator[Frame]:
        began = heard = time.monotonic()
        t = 0.0
        while not self._closed.is_set():
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest, _TICK_S)
                newest, self._newest = self._newest, None
            if newest:
                t = max(t, newest[0] - began)
                if not wanted(t):
                    heard = newest[0]
                    continue
                if (picture := _in_colour(newest[1])) is not None:
                    heard = newest[0]
                    yield Frame(t, picture)
                    continue
            if time.monotonic() - heard > _STALLED_S:
                self._while_stalled()
                t = time.monotonic() - began
                yield Frame(t, None, self._silence)

    def close(self) -> None:
        self._closed.set()


class Reconnecting(Pushed):
    """A camera or stream, read on its own thread and opened again whenever it fails."""

    def __init__(
        self, name: str, connect: Callable[[], cv2.VideoCapture], while_stalled: Callable[[], object] = lambda: None
    ) -> None:
        silence = f"No new pictures are coming from {name}. I'm keeping the game and trying to reconnect."
        super().__init__(name, silence, while_stalled)
        self._connect = connect
        self._frozen: Picture | None = None  # a sample of a picture that froze, so that it isn't news later
        try:
            device = connect()  # on the caller's thread: macOS asks for permission only on the main one
        except cv2.error:
            raise InputError(f"The driver failed while opening {name}. Connect it again, or choose another.") from None
        self._thread = threading.Thread(target=self._run, args=(device,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        super().close()
        self._thread.join(_CLOSING_S)

    def _run(self, device: cv2.VideoCapture | None) -> None:
        while True:
            try:
                device = self._connect() if device is None else device
                self._read_until_trouble(device)
            except Exception as error:  # whatever a driver raises, nothing else would reconnect
                _log.info("%s failed with %s", self.name, type(error).__name__)  # its text may hold a password
            if device is not None:
                with suppress(cv2.error):
                    device.release()
            device = None
            if self._closed.wait(_RETRY_S):
                return

    def _read_until_trouble(self, device: cv2.VideoCapture) -> None:
        last, changed_at, missed = self._frozen, time.monotonic(), 0
        while not self._closed.is_set() and missed < _MISSED_FRAMES and grab(device):
            if (raw := retrieve(device)) is None:
                missed += 1
                continue
            sample, missed = raw[::_SAMPLE_STEP, ::_SAMPLE_STEP], 0
            if last is None or not np.array_equal(sample, last):
                last, changed_at, self._frozen = sample, time.monotonic(), None
            elif time.monotonic() - changed_at > _FROZEN_S:
                if (picture := _in_colour(raw)) is None or picture.any():  # a closed shutter is truly black
                    self._frozen = last
                    return
                changed_at = time.monotonic()
            if self._frozen is None:
                self.push(raw)


def _in_colour(raw: Picture) -> Picture | None:
    """A camera may give grey, or one row of undecoded JPEG; None if that is damaged."""
    if raw.ndim == 3:
        return raw
    if len(raw) > 1:
        return cv2.cvtColor(raw, cv2.COLOR_GRAY2BGR)
    try:
        return decode(raw.tobytes(), "a frame")
    except InputError:
        return None
