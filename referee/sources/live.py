"""Sources that don't wait: only the newest frame is kept, so there is never a backlog."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from referee.arrays import Picture
from referee.errors import InputError
from referee.sources.frames import Frame, Source, Wanted

_TICK_S = 0.2
_STALLED_S = 1.5
_FROZEN_S = 10.0  # a real sensor's noise never repeats
_RETRY_S = 1.0


class Device(Protocol):
    """The part of `cv2.VideoCapture` that is used here."""

    def read(self) -> tuple[bool, Picture]: ...
    def release(self) -> None: ...


class Pushed(Source):
    """Frames that another thread hands in, such as those from a phone's browser."""

    live = True

    def __init__(self, name: str, silence: str) -> None:
        self.name, self._silence = name, silence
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
                heard = newest[0]
                t = max(t, heard - began)
                if wanted(t):
                    yield Frame(t, newest[1])
            elif time.monotonic() - heard > _STALLED_S:
                t = time.monotonic() - began
                yield Frame(t, None, self._silence)

    def close(self) -> None:
        self._closed.set()


class Reconnecting(Pushed):
    """A camera or stream, read on its own thread and opened again whenever it fails."""

    def __init__(self, name: str, connect: Callable[[], Device]) -> None:
        super().__init__(name, f"No new pictures are coming from {name}. I'm keeping the game and trying to reconnect.")
        self._connect = connect
        # The first open is on the caller's thread: macOS asks for permission only on the main one.
        self._thread = threading.Thread(target=self._run, args=(connect(),), daemon=True)
        self._thread.start()

    def close(self) -> None:
        super().close()
        self._thread.join(6)

    def _run(self, device: Device | None) -> None:
        frozen: Picture | None = None
        while True:
            if device is not None:
                try:
                    frozen = self._read_until_trouble(device, frozen)
                finally:
                    device.release()
            if self._closed.wait(_RETRY_S):
                return
            try:
                device = self._connect()
            except InputError:
                device = None

    def _read_until_trouble(self, device: Device, frozen: Picture | None) -> Picture | None:
        """Returns a sample of the picture if it froze, so that the same one isn't taken for news later."""
        last, changed_at = frozen, time.monotonic()
        while not self._closed.is_set():
            got, picture = device.read()
            if not got:
                break
            sample = picture[::7, ::7]
            if last is None or not np.array_equal(sample, last):
                last, changed_at, frozen = sample, time.monotonic(), None
            elif time.monotonic() - changed_at > _FROZEN_S and sample.any():
                return last
            if frozen is None:
                self.push(picture)
        return frozen
