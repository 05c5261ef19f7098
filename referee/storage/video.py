"""Keeping the video."""

from __future__ import annotations

from pathlib import Path

import cv2

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.files import blaming
from referee.sources.decoder import has_ffmpeg
from referee.storage.mp4 import FragmentedWriter

RATE = 15
_CODECS = {".mp4": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}  # the Linux build of OpenCV can't write H.264
_CODECS_WITHOUT_FFMPEG = {".mp4": "avc1", ".avi": "MJPG"}  # by the system's encoder, and by OpenCV's own
_LONGEST_GAP_S = 10


class VideoFile:
    """Frames are repeated or dropped to keep their times, whatever rate they come at.

    A file has one size, that of its first frame. Any other is fitted into that, and keeps its shape.
    """

    def __init__(self, path: Path) -> None:
        codecs = _CODECS if has_ffmpeg() else _CODECS_WITHOUT_FFMPEG
        if path.suffix.lower() not in codecs:
            *others, last = codecs
            raise InputError(f"I can record to {', '.join(others)} or {last}, but not to {path}.")
        with blaming("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._codec = cv2.VideoWriter.fourcc(*codecs[path.suffix.lower()])
        self._writer: cv2.VideoWriter | FragmentedWriter | None = None
        self._size = (0, 0)
        self._due = 0.0

    def add(self, t: float, picture: Picture) -> None:
        if self._writer is None:
            self._size = (picture.shape[1] // 2 * 2, picture.shape[0] // 2 * 2)
            self._due = t
            self._writer = self._new_writer()
            if not self._writer.isOpened():  # it would drop every frame in silence
                raise InputError(f"I can't record pictures of {self._size[0]}x{self._size[1]} to {self._path}.")
        if abs(t - self._due) > _LONGEST_GAP_S:
            self._due = t
        picture = _fitted(picture, self._size)
        while self._due <= t + 0.5 / RATE:
            if not self._writer.write(picture):
                raise InputError(f"I can't write {self._path}; the disk may be full.")
            self._due += 1 / RATE

    def close(self) -> None:
        if self._writer is not None:
            self._writer.release()

    def _new_writer(self) -> cv2.VideoWriter | FragmentedWriter:
        path = self._path.absolute()
        if path.suffix.lower() == ".mp4" and has_ffmpeg():  # the other kinds need no index to be played
            return FragmentedWriter(path, self._codec, RATE, self._size)
        return cv2.VideoWriter(str(path), self._codec, RATE, self._size)


def _fitted(picture: Picture, size_wh: tuple[int, int]) -> Picture:
    """The picture in the middle of a frame of that size. The bars take its mean colour, so the light seems the same."""
    width, height = size_wh
    rows, columns = picture.shape[:2]
    if (columns // 2 * 2, rows // 2 * 2) == size_wh:
        return picture[:height, :width]
    scale = min(width / columns, height / rows)
    columns, rows = max(1, round(columns * scale)), max(1, round(rows * scale))
    picture = cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    top, left = (height - rows) // 2, (width - columns) // 2
    bottom, right = height - rows - top, width - columns - left
    return cv2.copyMakeBorder(picture, top, bottom, left, right, cv2.BORDER_CONSTANT, value=cv2.mean(picture))
