"""Reading and writing still pictures."""

from __future__ import annotations

import io
import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.files import read_bytes

MOST_MEGAPIXELS = 120
MOST_MEGABYTES = 200
_ENOUGH_MEGAPIXELS = 13  # a phone's usual photo is read whole
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF")
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftyphevc", b"ftypmsf1")

Photo = str | PathLike[str] | Picture


@dataclass(frozen=True, eq=False)
class Still:
    """A photo from a file or an array. A large one is reduced, so its own pixels may not be the picture's."""

    picture: Picture
    whole_wh: tuple[int, int]
    path: Path | None = None

    @classmethod
    def of(cls, photo: Photo) -> Still:
        if not isinstance(photo, np.ndarray):
            return cls(*read_reduced(Path(photo)), Path(photo))
        if photo.dtype != np.uint8 or photo.shape[2:] != (3,) or not photo.size:
            raise InputError("A picture must be an array of rows x columns x (blue, green, red), 8 bits each.")
        return cls(photo, (photo.shape[1], photo.shape[0]))

    @property
    def scale(self) -> float:
        return float(self.picture.shape[1] / self.whole_wh[0])

    @property
    def label(self) -> str:
        return self.path.stem if self.path else ""

    def __str__(self) -> str:
        return str(self.path or "the picture")


def read_reduced(path: Path) -> tuple[Picture, tuple[int, int]]:
    """A large photo at a half, a quarter or an eighth of its size, with its whole width and height when upright."""
    return _decoded(read_bytes(path, MOST_MEGABYTES), str(path), MOST_MEGAPIXELS, _ENOUGH_MEGAPIXELS)


def decode(data: bytes, name: str, most_megapixels: int = MOST_MEGAPIXELS) -> Picture:
    return _decoded(data, name, most_megapixels, most_megapixels)[0]


def _decoded(data: bytes, name: str, most_megapixels: int, enough_megapixels: int) -> tuple[Picture, tuple[int, int]]:
    """An upright picture. Its size is checked from the header, before any memory is spent on it."""
    too_big = InputError(f"{name} is larger than the limit of {most_megapixels} megapixels.")
    formats: tuple[str, ...] = _FORMATS
    if data[4:12] in _HEIC_BRANDS:
        formats += (_heic(name),)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=formats) as image:
            width, height = image.size
            if width * height > most_megapixels * 1e6:
                raise too_big
            factor = next(n for n in (1, 2, 4, 8) if width * height <= enough_megapixels * 1e6 * n**2)
            small = _reduced(image, factor)
            was_wide = small.width > small.height
            ImageOps.exif_transpose(small, in_place=True)
            size = (width, height) if (small.width > small.height) == was_wide else (height, width)
            return cv2.cvtColor(np.asarray(small), cv2.COLOR_RGB2BGR), size
    except MemoryError:
        raise InputError(f"There is not enough memory to read {name}; save it as JPEG, or make it smaller.") from None
    except Image.DecompressionBombError:
        raise too_big from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a picture that I can read; use JPEG, PNG, WebP or HEIC.") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"{name} is damaged: {error}.") from None


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Only JPEG can be decoded at a fraction of its size; the rest are shrunk once they are whole."""
    drafted = factor > 1 and image.draft("RGB", (image.width // factor, image.height // factor))
    image = image if image.mode == "RGB" else image.convert("RGB")
    return image if drafted or factor == 1 else image.reduce(factor)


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
