"""A video file."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import cv2

from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.sources.config import DEFAULT_CONFIG, SourceConfig
from referee.sources.decoder import examine, grab, open_capture, photo_advice, retrieve
from referee.sources.source import FrameFilter, Source

_DAMAGED_FRAMES = 30  # in a row, before the file is taken to have ended
_WHOLE_SHARE, _WHOLE_SLACK_S = 0.97, 1.0  # a header's length is only an estimate
_TICK_S = 0.1  # the longest wait, so that a pause is heeded at once
_LONGEST_SKIP_S = 0.25  # a computer too slow for the file plays it late, rather than show nothing


class Clock(Protocol):
    """The part of the `time` module that paces a recording."""

    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class Recording(Source):
    """A video file, read as fast as it can be or, if `paced`, as a camera would give it: late frames are dropped."""

    def __init__(
        self, path: Path, *, paced: bool = False, config: SourceConfig = DEFAULT_CONFIG, clock: Clock = time
    ) -> None:
        facts = examine(path, config.most_video_megapixels)
        if facts.is_photo:
            if paced:
                raise InputError(photo_advice(path))
            self.warning = photo_advice(path)  # `watch` still says whether it shows a mat
        self.name = str(path)
        self.seconds = facts.seconds
        self.can_pause = paced
        self.began = clock.monotonic()  # moved on by the length of each pause
        self._paced = paced
        self._clock = clock
        self._step_s = facts.step_s
        self._paused_at = 0.0
        self._closed = False
        self._capture = open_capture(path, facts)

    def pause(self) -> None:
        if not self.can_pause:
            super().pause()
        elif not self.paused:
            self._paused_at = self._clock.monotonic()
            self.paused = True

    def resume(self) -> None:
        if self.paused:
            self.began += self._clock.monotonic() - max(self._paused_at, self.began)
            self.paused = False

    def frames(self, wanted: FrameFilter = lambda _: True) -> Iterator[Frame]:
        t = 0.0
        shown = None
        self.began = self._clock.monotonic()
        for t in self._grabbed_times():
            if self._paced:
                yield from self._wait_for(t, shown)
                if shown and self._is_too_late(t, shown):
                    continue
            picture = retrieve(self._capture) if wanted(t) else None
            if picture is not None:
                shown = Frame(t, picture)
                yield shown
        if self.seconds and t < _WHOLE_SHARE * self.seconds - _WHOLE_SLACK_S and not self._closed:
            self.warning = f"{self.name} is cut short: I refereed the {t:.0f} of {self.seconds:.0f} seconds there are."

    def close(self) -> None:
        self._closed = True
        self._capture.release()

    def _grabbed_times(self) -> Iterator[float]:
        """The time of each frame as it is grabbed: by its stamp or, where that doesn't advance, by the frame rate."""
        first_ms: float | None = None
        t = -self._step_s
        while any(grab(self._capture) for _ in range(_DAMAGED_FRAMES)):
            stamp_ms = self._capture.get(cv2.CAP_PROP_POS_MSEC)
            if first_ms is None:
                first_ms = stamp_ms
            stamped = (stamp_ms - first_ms) / 1000
            t = stamped if stamped > t else t + self._step_s
            yield t

    def _early_s(self, t: float) -> float:
        """How long it is until the frame at `t` is due."""
        return t - (self._clock.monotonic() - self.began)

    def _is_too_late(self, t: float, shown: Frame) -> bool:
        """Whether to drop the frame at `t`, so as to catch up."""
        return self._early_s(t) < -2 * self._step_s and t - shown.t < _LONGEST_SKIP_S

    def _wait_for(self, t: float, shown: Frame | None) -> Iterator[Frame]:
        """Waits until `t` is due. While paused it repeats `shown`, as the reader may be the thread that resumes it."""
        while not self._closed:
            if self.paused and shown:
                self._clock.sleep(_TICK_S)
                yield shown
                continue
            early_s = self._early_s(t)
            if early_s <= 0:
                return
            self._clock.sleep(min(early_s, _TICK_S))
