"""A video file."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Protocol

import cv2

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.sources.config import DEFAULT_CONFIG, SourceConfig
from referee.sources.decoder import codec_of, examine, grab, open_capture, photo_advice, refuse_interlaced, retrieve
from referee.sources.shapes import Shapes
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
        self._promised_s = facts.promised_s
        self._capture = open_capture(path, facts)
        self._shapes = Shapes(path, self._capture, is_mirrored=facts.is_mirrored)
        self._times = self._grabbed_times()
        # The first conversion of an HDR film takes seconds, which the thread that referees can't spare.
        self._opening = [(t, self._picture()) for t in islice(self._times, 2)]
        try:
            if len(self._opening) == 2:
                refuse_interlaced(path, codec_of(self._capture), *(picture for _, picture in self._opening))
        except InputError:
            self._release()
            raise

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
        for t, converted in self._grabbed():
            if self._paced:
                yield from self._wait_for(t, shown)
                if shown and self._is_too_late(t, shown):
                    continue
            if self._closed or not wanted(t):
                continue
            picture = self._picture() if converted is None else converted
            if picture is not None:
                shown = Frame(t, picture)
                yield shown
        if t < _WHOLE_SHARE * self._promised_s - _WHOLE_SLACK_S and not self._closed:
            self.warning = f"{self.name} is cut short: I refereed the {t:.0f} of {self.seconds:.0f} seconds there are."

    def close(self) -> None:
        self._closed = True
        self._release()

    def _release(self) -> None:
        self._capture.release()
        self._shapes.close()

    def _grabbed(self) -> Iterator[tuple[float, Picture | None]]:
        """Each frame's time, and its picture if that was converted on opening."""
        while self._opening:
            yield self._opening.pop(0)
        for t in self._times:
            yield t, None

    def _picture(self) -> Picture | None:
        picture = retrieve(self._capture)
        return None if picture is None else self._shapes.restored(picture)

    def _grabbed_times(self) -> Iterator[float]:
        """The time of each frame as it is grabbed: by its stamp or, where that doesn't advance, by the frame rate."""
        first_ms: float | None = None
        t = -self._step_s
        while any(grab(self._capture) for _ in range(_DAMAGED_FRAMES)):
            self._shapes.advance()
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
