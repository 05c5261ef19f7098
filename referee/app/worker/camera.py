"""Frames that the page sends."""

from __future__ import annotations

from collections.abc import Iterator

from referee.common.arrays import Picture
from referee.common.frame import Frame
from referee.sources.source import FrameFilter, Source


class SentFrames(Source):
    """A worker can't wait for a frame. So `put` one, and only then ask `frames` for its next.

    The page's clock may start anywhere: this source's starts with its first frame.
    """

    def __init__(self, name: str, *, live: bool) -> None:
        self.name = name
        self.live = live
        self._began: float | None = None
        self._frame: Frame | None = None
        self._wanted: FrameFilter = lambda _: True

    def wants(self, t: float) -> bool:
        return self._began is None or self._wanted(t - self._began)

    def put(self, t: float, picture: Picture | None, trouble: str = "") -> None:
        if self._began is None:
            self._began = t
        self._frame = Frame(t - self._began, picture, trouble)

    def frames(self, wanted: FrameFilter = lambda _: True) -> Iterator[Frame]:
        """They end if the next is asked for when none has been put."""
        self._wanted = wanted
        while frame := self._frame:
            self._frame = None
            yield frame

    def close(self) -> None:
        self._frame = None
