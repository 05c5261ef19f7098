"""Writing an MP4 that plays even if it is never closed.

OpenCV writes a file's index last, and passes no options to FFmpeg's muxer. So it encodes short pieces, and each is
added to the file as a fragment with an index of its own (ISO/IEC 14496-12, section 8.8).
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2

from referee.common.arrays import Picture
from referee.common.files import retried

_PIECE_FRAMES = 24  # two of OpenCV's groups of pictures, so a piece costs no further key frame
_TRACK = 1
_CONTAINERS = (b"moov", b"trak", b"mdia", b"minf", b"stbl")
_LEFT_OUT = (b"edts", b"stss", b"udta")
_EMPTY_TABLE_BYTES = {b"stts": 8, b"stsc": 8, b"stsz": 12, b"stco": 8}
_DURATION_AT = {b"mvhd": 16, b"tkhd": 20, b"mdhd": 16}
_OFFSETS_FROM_FRAGMENT = 0x020000
_HAS_OFFSET_FIRST_FLAGS_AND_SIZES = 0x000205
_KEY_FRAME, _LATER_FRAME = 0x02000000, 0x01010000


class FragmentedWriter:
    """As `cv2.VideoWriter`, for a codec whose frames are stored in the order in which they are shown."""

    def __init__(self, path: Path, codec: int, rate: int, size_wh: tuple[int, int]) -> None:
        self._path = path
        self._piece = path.with_name(f".{path.name}.part.mp4")
        self._settings = codec, rate, size_wh
        self._frames = 0
        self._writer = cv2.VideoWriter(str(self._piece), *self._settings)

    def isOpened(self) -> bool:
        return self._writer.isOpened()

    def write(self, picture: Picture) -> bool:
        """Returns whether it could."""
        if not self._writer.write(picture):
            return False
        self._frames += 1
        if self._frames % _PIECE_FRAMES:
            return True
        try:
            self._add_piece()
        except (OSError, KeyError):  # on a full disk a piece has no index
            return False
        self._writer = cv2.VideoWriter(str(self._piece), *self._settings)
        return True

    def release(self) -> None:
        if self._frames % _PIECE_FRAMES:
            with suppress(OSError, KeyError):
                self._add_piece()
        self._writer.release()
        with suppress(OSError):
            retried(self._piece.unlink)

    def _add_piece(self) -> None:
        self._writer.release()
        piece = self._piece.read_bytes()
        number = (self._frames - 1) // _PIECE_FRAMES
        with self._path.open("ab" if number else "wb") as file:
            file.write((b"" if number else _header(piece)) + _fragment(piece, number))


def _header(piece: bytes) -> bytes:
    """The start of the file: the first piece's description of its track, with no frames in it."""
    defaults = _box(b"trex", struct.pack(">6I", 0, _TRACK, 1, _frame_ticks(piece), 0, _LATER_FRAME))
    movie = _box(b"moov", _emptied(_inside(piece, b"moov")) + _box(b"mvex", defaults))
    return _box(b"ftyp", b"iso5" + bytes(4) + b"iso5iso6mp41") + movie


def _emptied(boxes: bytes) -> bytes:
    kept = b""
    for kind, body in _boxes(boxes):
        if kind in _CONTAINERS:
            body = _emptied(body)
        elif kind in _EMPTY_TABLE_BYTES:
            body = bytes(_EMPTY_TABLE_BYTES[kind])
        elif at := _DURATION_AT.get(kind):
            body = body[:at] + bytes(4) + body[at + 4 :]
        if kind not in _LEFT_OUT:
            kept += _box(kind, body)
    return kept


def _fragment(piece: bytes, number: int) -> bytes:
    """A piece's frames and their index. `number` counts the pieces before it."""
    table = _inside(piece, *_CONTAINERS, b"stsz")
    common_size, count = struct.unpack_from(">2I", table, 4)
    sizes = struct.pack(">I", common_size) * count if common_size else table[12:]
    start_ticks = number * _PIECE_FRAMES * _frame_ticks(piece)

    def index(frames_at: int) -> bytes:
        track = _box(b"tfhd", struct.pack(">2I", _OFFSETS_FROM_FRAGMENT, _TRACK))
        start = _box(b"tfdt", struct.pack(">B3xQ", 1, start_ticks))
        run = _box(b"trun", struct.pack(">4I", _HAS_OFFSET_FIRST_FLAGS_AND_SIZES, count, frames_at, _KEY_FRAME) + sizes)
        return _box(b"moof", _box(b"mfhd", struct.pack(">2I", 0, number + 1)) + _box(b"traf", track + start + run))

    return index(len(index(0)) + 8) + _box(b"mdat", _inside(piece, b"mdat"))


def _frame_ticks(piece: bytes) -> int:
    """How long a frame lasts, on the track's own clock."""
    (ticks,) = struct.unpack_from(">I", _inside(piece, *_CONTAINERS, b"stts"), 12)
    return int(ticks)


def _inside(boxes: bytes, *path: bytes) -> bytes:
    for kind in path:
        boxes = dict(_boxes(boxes))[kind]
    return boxes


def _boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The kind and the body of each box."""
    at = 0
    while at + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        end = at + size if size else len(data)
        yield kind, data[at + 8 : end]
        at = end


def _box(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I4s", 8 + len(body), kind) + body
