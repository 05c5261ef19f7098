"""What a video file's container says and OpenCV doesn't pass on."""

from __future__ import annotations

import math
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

_MATROSKA, _AVI = b"\x1aE\xdf\xa3", b"RIFF"
_FIRST_MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")

_Span = tuple[int, int]  # the start and the end of a box's body


@dataclass(frozen=True)
class Container:
    """OpenCV's frame count includes those that a trim has hidden, or else comes from the length of the longest track.

    So pictures that end before that count are missing only as far as `promised_s`.
    """

    promised_s: float = 0.0
    is_mirrored: bool = False


def read_container(file: BinaryIO) -> Container:
    if not file.seekable():
        return Container()
    head = file.read(8)
    size = file.seek(0, os.SEEK_END)
    with suppress(struct.error, StopIteration, ZeroDivisionError):  # damage is for the decoder to find
        if head.startswith(_AVI) or (head.startswith(_MATROSKA) and _matroska_size(file) > size):
            return Container(promised_s=math.inf)
        if head[4:] in _FIRST_MP4_BOXES:
            return _mp4(file, size)
    return Container()


def _matroska_size(file: BinaryIO) -> int:
    """Where its header and its segment end (RFC 8794, section 6). One that was written live doesn't say."""
    end = 0
    for _ in ("header", "segment"):
        file.seek(end + 4)
        (field,) = struct.unpack(">Q", file.read(8))
        width = min(8, 65 - field.bit_length())  # in bytes
        unknown = 2 ** (7 * width) - 1
        length = (field >> 8 * (8 - width)) & unknown
        if length == unknown:
            return 0
        end += 4 + width + length
    return end


def _mp4(file: BinaryIO, size: int) -> Container:
    """From the header of its first video track (ISO/IEC 14496-12, section 8.3.2)."""
    movie = next(_boxes(file, (0, size), b"moov"))
    movie_header = _body(file, movie, b"mvhd")
    (ticks_a_second,) = struct.unpack_from(">20xI" if movie_header.startswith(b"\1") else ">12xI", movie_header)
    for track in _boxes(file, movie, b"trak"):
        if _body(file, next(_boxes(file, track, b"mdia")), b"hdlr")[8:12] == b"vide":
            header = _body(file, track, b"tkhd")
            layout = ">28xQ16x2i4x2i" if header.startswith(b"\1") else ">20xI16x2i4x2i"
            ticks, a, b, c, d = struct.unpack_from(layout, header)  # the length, and the display matrix
            is_fragmented = any(_boxes(file, movie, b"mvex"))  # its header then covers only the first fragment
            return Container(0 if is_fragmented else ticks / ticks_a_second, is_mirrored=a * d < b * c)
    return Container()


def _boxes(file: BinaryIO, within: _Span, wanted: bytes) -> Iterator[_Span]:
    at, end = within
    while at + 8 <= end:
        file.seek(at)
        size, kind = struct.unpack(">I4s", file.read(8))
        if size == 1:  # over 4 GB
            (size,) = struct.unpack(">Q", file.read(8))
        if size < 8:
            return
        if kind == wanted:
            yield file.tell(), min(at + size, end)
        at += size


def _body(file: BinaryIO, within: _Span, kind: bytes) -> bytes:
    """The start of a box's body: enough for any header."""
    start, _ = next(_boxes(file, within, kind))
    file.seek(start)
    return file.read(96)
