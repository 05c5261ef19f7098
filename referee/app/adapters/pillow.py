"""`PIL`, for the JPEG files that the referee stores. The page decodes a player's photo, and sends it as a frame."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from types import SimpleNamespace
from typing import Any, BinaryIO

import numpy as np

from referee.app.adapters.bridge import LibraryError, call
from referee.common.arrays import Array

_JPEG_START = b"\xff\xd8\xff"


class UnidentifiedImageError(OSError):
    pass


class _DecompressionBombError(Exception):
    pass


class _Image:
    mode = "RGB"

    def __init__(self, pixels: Array) -> None:
        self._pixels = pixels
        self.height, self.width, _ = pixels.shape
        self.size = self.width, self.height

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self._pixels


def _open(file: BinaryIO, formats: Sequence[str]) -> AbstractContextManager[_Image]:
    data = file.read()
    if not data.startswith(_JPEG_START):
        raise UnidentifiedImageError
    try:
        return nullcontext(_Image(call("jpeg.decode", np.frombuffer(data, np.uint8))))
    except LibraryError as error:
        raise OSError(str(error)) from None


def _exif_transpose(image: _Image, *, in_place: bool) -> None:
    """The referee's own pictures are stored upright."""


Image = SimpleNamespace(Image=_Image, open=_open, DecompressionBombError=_DecompressionBombError)
ImageOps = SimpleNamespace(exif_transpose=_exif_transpose)
