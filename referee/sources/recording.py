"""A video file."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.sources.decoding import examine, grab, open_capture, photo_advice, retrieve
from referee.sources.source import Source, Wanted

_DAMAGED_FRAMES = 30  # in a row, before the file is taken to have ended
_WHOLE_SHARE, _WHOLE_SLACK_S = 0.97, 1.0  # a header's length is only an estimate
_TICK_S = 0.1  # the longest wait, so that a pause is heeded at once
_LONGEST_SKIP_S = 0.25  # a computer too slow for the file plays it late, rather than show nothing


class Recording(Source):
    """Read as fast as it can be or, if `paced`, as a camera would give it: late frames are dropped."""

    def __init__(self, path: Path, *, paced: bool = False) -> None:
        video = examine(path)
        if video.is_photo:
            if paced:
                raise InputError(photo_advice(path))
            self.warning = photo_advice(path)  # `watch` still says whether it shows a mat
        self.name, self.seconds, self.can_pause = str(path), video.seconds, paced
        self.began = time.monotonic()  # moved on by the length of each pause
        self._paced, self._step, self._paused_at = paced, video.step_s, 0.0
        self._capture, self._closed = open_capture(path, video), False

    def pause(self) -> None:
        if not self.can_pause:
            super().pause()
        elif not self.paused:
            self._paused_at, self.paused = time.monotonic(), True

    def resume(self) -> None:
        if self.paused:
            self.began += time.monotonic() - max(self._paused_at, self.began)
            self.paused = False

    def frames(self, wanted: Wanted = lambda _: True) -> Iterator[Frame]:
        t, shown = 0.0, None
        self.began = time.monotonic()
        for t in self._grabbed_times():
            if self._paced:
                yield from self._wait_for(t, shown)
                if shown and self._early_s(t) < -2 * self._step and t - shown.t < _LONGEST_SKIP_S:
                    continue
            if wanted(t) and (picture := retrieve(self._capture)) is not None:
                yield (shown := Frame(t, picture))
        if self.seconds and t < _WHOLE_SHARE * self.seconds - _WHOLE_SLACK_S and not self._closed:
            self.warning = f"{self.name} is cut short: I refereed the {t:.0f} of {self.seconds:.0f} seconds there are."

    def close(self) -> None:
        self._closed = True
        self._capture.release()

    def _grabbed_times(self) -> Iterator[float]:
        first: float | None = None
        t = -self._step
        while any(grab(self._capture) for _ in range(_DAMAGED_FRAMES)):
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC)
            first = stamp if first is None else first
            t = since if (since := (stamp - first) / 1000) > t else t + self._step
            yield t

    def _early_s(self, t: float) -> float:
        return t - (time.monotonic() - self.began)

    def _wait_for(self, t: float, shown: Frame | None) -> Iterator[Frame]:
        """While paused it repeats the last frame, as the reader may be the very thread that is to resume it."""
        while not self._closed:
            if self.paused and shown:
                time.sleep(_TICK_S)
                yield shown
            elif (early := self._early_s(t)) > 0:
                time.sleep(min(early, _TICK_S))
            else:
                return
