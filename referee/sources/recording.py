"""A video file."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from referee.errors import InputError
from referee.files import blaming
from referee.sources.frames import Frame, Source, Wanted

MOST_MEGAPIXELS = 36  # 8K
_DAMAGED_FRAMES = 30  # in a row, before the file is taken to have ended


class Recording(Source):
    """Read as fast as it can be or, if `paced`, as a camera would give it: late frames are dropped."""

    def __init__(self, path: Path, *, paced: bool = False) -> None:
        with blaming("read", path), path.open("rb"):
            pass
        self.name, self._paced = str(path), paced
        self.began = time.monotonic()
        # An absolute path can't be taken for one of FFmpeg's protocols.
        self._capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        if (
            self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
            > MOST_MEGAPIXELS * 1e6
        ):
            self.close()
            raise InputError(f"{path} has frames larger than the limit of {MOST_MEGAPIXELS} megapixels.")
        if not self._capture.grab():
            self.close()
            raise InputError(f"{path} is not a video that I can read, or was cut short before its index was written.")
        rate, count = self._capture.get(cv2.CAP_PROP_FPS), self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self._step = 1 / rate if 0 < rate <= 1000 else 1 / 30
        self.seconds = count * self._step if count > 0 else None

    def frames(self, wanted: Wanted = lambda _: True) -> Iterator[Frame]:
        first, t = self._capture.get(cv2.CAP_PROP_POS_MSEC), 0.0
        self.began = time.monotonic()
        while True:
            early = t - (time.monotonic() - self.began) if self._paced else 0.0
            if early > 0:
                time.sleep(early)
            if early > -2 * self._step and wanted(t):
                decoded, picture = self._capture.retrieve()
                if decoded:
                    yield Frame(t, picture)
            if not any(self._capture.grab() for _ in range(_DAMAGED_FRAMES)):
                break
            stamp = (self._capture.get(cv2.CAP_PROP_POS_MSEC) - first) / 1000
            t = stamp if stamp > t else t + self._step
        if self.seconds and t < 0.97 * self.seconds - 1:
            self.warning = f"{self.name} is cut short: I refereed the {t:.0f} of {self.seconds:.0f} seconds there are."

    def close(self) -> None:
        self._capture.release()
