"""Frames that the page sends."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from referee.common.frame import Frame
from referee.sources.source import FrameFilter, Source


class SentFrames(Source):
    """A worker can't wait for a frame. So `put` one, and only then ask `frames` for its next.

    The page's clock may start anywhere: that of `frames` starts with its first frame.
    """

    def __init__(self, name: str, *, live: bool = False, seconds: float | None = None, paced: bool = False) -> None:
        self.name = name
        self.live = live
        self.seconds = seconds
        self.can_pause = paced
        self._frame: Frame | None = None
        self._wanted: FrameFilter = lambda _: True

    def wants(self, t: float) -> bool:
        return self._wanted(t)

    def put(self, frame: Frame) -> None:
        self._frame = frame

    def frames(self, wanted: FrameFilter = lambda _: True) -> Iterator[Frame]:
        """They end if the next is asked for when none has been put."""
        began = self._frame.t if self._frame else 0.0
        self._wanted = lambda t: wanted(t - began)
        while frame := self._frame:
            self._frame = None
            yield replace(frame, t=frame.t - began)

    def pause(self) -> None:
        """The page sees this in the state, and holds its player."""
        if not self.can_pause:
            super().pause()
        self.paused = True

    def close(self) -> None:
        self._frame = None
