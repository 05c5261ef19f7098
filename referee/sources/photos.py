"""Reading and writing still pictures."""

from __future__ import annotations

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from referee.arrays import Picture
from referee.errors import InputError
from referee.files import read_bytes

MOST_MEGAPIXELS = 120
MOST_MEGABYTES = 200
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF")
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftyphevc", b"ftypmsf1")


def read_photo(path: Path) -> Picture:
    return decode(read_bytes(path, MOST_MEGABYTES), str(path))


def decode(data: bytes, name: str, most_megapixels: int = MOST_MEGAPIXELS) -> Picture:
    """An upright picture. Its size is checked from the header, before any memory is spent on it."""
    too_big = InputError(f"{name} is larger than the limit of {most_megapixels} megapixels.")
    formats: tuple[str, ...] = _FORMATS
    if data[4:12] in _HEIC_BRANDS:
        formats += (_heic(name),)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=formats) as image:
            if image.width * image.height > most_megapixels * 1e6:
                raise too_big
            ImageOps.exif_transpose(image, in_place=True)
            return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError:
        raise too_big from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a picture that I can read; use JPEG, PNG, WebP or HEIC.") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"{name} is damaged: {error}.") from None


def _heic(name: str) -> str:
    try:
        import pillow_heif  # noqa: PLC0415 - optional, as its wheels are GPL
    except ImportError:
        raise InputError(
            f"{name} is a HEIC photo: install the 'heic' extra (pip install pillow-heif), or save it as JPEG."
        ) from None
    pillow_heif.register_heif_opener()
    return "HEIF"


def jpeg(picture: Picture, quality: int = 85, longest_side: int = 10_000) -> bytes:
    if (scale := longest_side / max(picture.shape)) < 1:
        picture = cv2.resize(
            picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR if scale > 0.5 else cv2.INTER_AREA
        )
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
