"""Giving a file's frames their true shape. OpenCV turns them, but stretches each to the size of the first."""

from __future__ import annotations

import io
import struct
from contextlib import suppress
from pathlib import Path

import cv2
from PIL import Image

from referee.common.arrays import Picture
from referee.sources.decoder import codec_of, grab, has_ffmpeg, retrieve

_UNDECODED = (cv2.CAP_PROP_FORMAT, -1)
_JPEG = "MJPG"
_SELF_CONTAINED = ("h264", "hevc")  # a key frame's packet is a video by itself
_NEEDING_A_HEADER = ("VP80", "VP90")

_Size = tuple[int, int]  # width and height


class Shapes:
    """Follows a file's packets beside its decoder, as a key frame may bring a new size."""

    def __init__(self, path: Path, decoder: cv2.VideoCapture, *, is_mirrored: bool) -> None:
        self._codec = codec_of(decoder)
        self._is_sideways = decoder.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
        self._is_mirrored = is_mirrored
        self._pixel_aspect = pixel_aspect(decoder)
        self._first_wh: _Size | None = None
        self._stored_wh: _Size | None = None
        self._packets: cv2.VideoCapture | None = None
        if has_ffmpeg() and self._codec in (_JPEG, *_SELF_CONTAINED, *_NEEDING_A_HEADER):
            self._packets = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG, _UNDECODED)

    def advance(self) -> None:
        """Moves on by one frame. Any packets before the first key frame give none."""
        while self._packets and grab(self._packets):
            if self._packets.get(cv2.CAP_PROP_LRF_HAS_KEY_FRAME) and (packet := retrieve(self._packets)) is not None:
                self._stored_wh = _size_of(packet.tobytes(), self._codec) or self._stored_wh
                self._first_wh = self._first_wh or self._stored_wh
            elif not self._first_wh:
                continue
            return

    def restored(self, picture: Picture) -> Picture:
        """The present frame as a player would show it."""
        if self._stored_wh and self._stored_wh != self._first_wh:
            width, height = self._stored_wh
            picture = cv2.resize(picture, (height, width) if self._is_sideways else (width, height))
        if self._is_mirrored:  # OpenCV has taken the mirror for a turn, which leaves one axis reversed
            picture = cv2.flip(picture, 1 if self._is_sideways else 0)
        return with_square_pixels(picture, 1 / self._pixel_aspect if self._is_sideways else self._pixel_aspect)

    def close(self) -> None:
        if self._packets:
            self._packets.release()


def pixel_aspect(capture: cv2.VideoCapture) -> float:
    """A stored pixel's width over its height. No format has one beyond 4, so that is damage."""
    width, height = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    return width / height if height > 0 and 1 / 4 <= width / height <= 4 else 1.0


def with_square_pixels(picture: Picture, aspect: float) -> Picture:
    """The picture, enlarged along the axis on which its pixels are longer."""
    return picture if aspect == 1 else cv2.resize(picture, None, fx=max(aspect, 1), fy=max(1 / aspect, 1))


def _size_of(key_frame: bytes, codec: str) -> _Size | None:
    if codec == _JPEG:
        with suppress(OSError, Image.DecompressionBombError), Image.open(io.BytesIO(key_frame)) as image:
            return image.size
        return None
    if codec in _NEEDING_A_HEADER:  # IVF's is the shortest
        key_frame = struct.pack("<4s2xH4s4x3I4xI8x", b"DKIF", 32, codec.encode(), 1, 1, 1, len(key_frame)) + key_frame
    video = io.BytesIO(key_frame)
    capture = cv2.VideoCapture(video, cv2.CAP_FFMPEG, _UNDECODED)  # type: ignore[call-overload]
    width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    capture.release()
    return (width, height) if width > 0 else None
