"""Still pictures, to and from their files."""

from __future__ import annotations

import io
import sys
import warnings
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.files import read_bytes
from referee.sources.config import DEFAULT_CONFIG, SourceConfig

PHOTO_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF")
_MOST_MEGAPIXELS = 120
_MOST_MEGABYTES = 200
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftyphevc", b"ftypmsf1")

Photo = str | PathLike[str] | Picture


@dataclass(frozen=True, eq=False)
class Still:
    """A photo from a file or an array. A large one is reduced, so its own pixels may not be the picture's."""

    picture: Picture
    whole_wh: tuple[int, int]  # upright, before any reduction
    path: Path | None = None

    @classmethod
    def of(cls, photo: Photo, config: SourceConfig = DEFAULT_CONFIG) -> Still:
        if not isinstance(photo, np.ndarray):
            path = Path(photo)
            data = read_bytes(path, _MOST_MEGABYTES)
            return replace(_decoded(data, str(path), _MOST_MEGAPIXELS, config.enough_photo_megapixels), path=path)
        if photo.dtype != np.uint8 or photo.shape[2:] != (3,) or not photo.size:
            raise InputError("A picture must be an array of rows x columns x (blue, green, red), 8 bits each.")
        height, width, _ = photo.shape
        return cls(photo, (width, height))

    @property
    def scale(self) -> float:
        """The picture's size, as a share of the whole photo's."""
        whole_width, _ = self.whole_wh
        return float(self.picture.shape[1] / whole_width)

    @property
    def label(self) -> str:
        return self.path.stem if self.path else ""

    def __str__(self) -> str:
        return str(self.path or "the picture")


def decode(data: bytes, name: str, most_megapixels: int = _MOST_MEGAPIXELS) -> Picture:
    """The picture in an image file's bytes, upright and whole. `name` is what an error calls it."""
    return _decoded(data, name, most_megapixels, enough_megapixels=most_megapixels).picture


def _decoded(data: bytes, name: str, most_megapixels: int, enough_megapixels: float) -> Still:
    """An upright photo, halved until it has no more than enough pixels.

    Its size is checked from the header, before any memory is spent on it.
    """
    too_big = InputError(f"{name} is larger than the limit of {most_megapixels} megapixels.")
    formats: tuple[str, ...] = PHOTO_FORMATS
    if data[4:12] in _HEIC_BRANDS:
        formats += (_heic_format(name),)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=formats) as image:
            width, height = image.size
            if width * height > most_megapixels * 1e6:
                raise too_big
            factor = next(n for n in (1, 2, 4, 8) if width * height <= enough_megapixels * 1e6 * n**2)
            small = _reduced(image, factor)
            was_wide = small.width > small.height
            ImageOps.exif_transpose(small, in_place=True)
            is_wide = small.width > small.height
            whole_wh = (width, height) if is_wide == was_wide else (height, width)
            return Still(cv2.cvtColor(np.asarray(small), cv2.COLOR_RGB2BGR), whole_wh)
    except MemoryError:
        raise InputError(f"There is not enough memory to read {name}; save it as JPEG, or make it smaller.") from None
    except Image.DecompressionBombError:
        raise too_big from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a picture that I can read; use JPEG, PNG, WebP or HEIC.") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"{name} is damaged: {error}.") from None


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """The image in RGB, that many times smaller. Only JPEG can be decoded so; the rest are shrunk once whole."""
    drafted = factor > 1 and image.draft("RGB", (image.width // factor, image.height // factor))
    if image.mode.startswith(("I", "F")):  # deep grey, which `convert` would clip
        scale = 255 if image.mode == "F" else 255 / 65535
        image = image.convert("F").point(lambda level: level * scale + 0.5)
    if image.mode != "RGB":
        image = image.convert("RGB")
    return image if drafted or factor == 1 else image.reduce(factor)


def _heic_format(name: str) -> str:
    """Pillow's name for HEIC, once it has been taught to read it."""
    try:
        import pillow_heif  # noqa: PLC0415 - optional, as its wheels are GPL
    except ImportError:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable  # the `pip` on PATH is another's
        raise InputError(
            f"{name} is a HEIC photo: save it as JPEG, or run `{python} -m pip install pillow-heif`."
        ) from None
    pillow_heif.register_heif_opener()
    return "HEIF"


def jpeg(picture: Picture, quality: int = 85, longest_side: int = 10_000) -> bytes:
    """The picture as a JPEG file, shrunk if it is longer than `longest_side`."""
    scale = longest_side / max(picture.shape)
    if scale < 1:
        interpolation = cv2.INTER_LINEAR if scale > 0.5 else cv2.INTER_AREA
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=interpolation)
    _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return data.tobytes()
