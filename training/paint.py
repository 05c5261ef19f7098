"""Random colours, grain and scribbles, shared by tiles and mats. Colours are linear blue, green, red."""

import colorsys
import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from skimage import data

from referee.common.arrays import Array

GAMMA = 2.2
# Photographs that come with scikit-image, all CC0 or in the public domain.
_PHOTOS = ("brick", "grass", "gravel", "coffee", "chelsea", "astronaut", "rocket", "camera", "text", "moon")


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def _hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32) ** GAMMA


def white(rng: Generator) -> Array:
    return _hsv(rng.normal(0.13, 0.2), rng.uniform(0, 0.14), rng.uniform(0.82, 0.96))


def black(rng: Generator) -> Array:
    return _hsv(rng.random(), rng.uniform(0, 0.25), rng.uniform(0.08, 0.22))


def wood(rng: Generator, darkest: float = 0.25) -> Array:
    return _hsv(rng.uniform(0.04, 0.12), rng.uniform(0.3, 0.65), rng.uniform(darkest, 0.88))


def bright(rng: Generator) -> Array:
    hue = rng.choice([rng.random(), rng.normal(0, 0.015), rng.normal(0.62, 0.03)], p=[0.65, 0.2, 0.15])
    return _hsv(hue, rng.uniform(0.4, 0.95), rng.uniform(0.45, 0.95))


def colour(rng: Generator) -> Array:
    kind = rng.random()
    if kind < 0.1:
        return _hsv(rng.random(), rng.uniform(0, 0.6), rng.uniform(0.2, 0.9))
    return (black if kind < 0.27 else white if kind < 0.38 else wood if kind < 0.5 else bright)(rng)


def plastic(rng: Generator) -> Array:
    kind = rng.random()
    return (black if kind < 0.17 else white if kind < 0.33 else bright)(rng)


def metal(rng: Generator) -> Array:
    """Silver, copper or brass."""
    hue, saturation = [(rng.random(), 0.04), (0.045, 0.48), (0.12, 0.5)][rng.choice(3, p=[0.45, 0.33, 0.22])]
    return _hsv(hue + rng.normal(0, 0.01), saturation * rng.uniform(0.7, 1.25), rng.uniform(0.5, 0.88))


def skin(rng: Generator) -> Array:
    value = rng.uniform(0.16, 0.97)
    return _hsv(rng.uniform(0.01, 0.09), rng.uniform(0.1, 0.35) + 0.5 * (1 - value), value)


def apart(one: Array, other: Array) -> float:
    """How different two colours look, from 0 to about 1.5."""
    return float(np.linalg.norm(one ** (1 / GAMMA) - other ** (1 / GAMMA)))


def ink_for(rng: Generator, ground: Array) -> Array:
    while True:
        ink = (black, black, white, bright)[rng.integers(4)](rng)
        if apart(ink, ground) > 0.3:
            return ink


def grain(rng: Generator, size_wh: tuple[int, int], cells_wh: tuple[int, int]) -> Array:
    """Smooth noise of about unit strength; unequal cell counts make streaks."""
    noise = rng.standard_normal((max(2, cells_wh[1]), max(2, cells_wh[0])), np.float32)
    return cv2.resize(noise, size_wh, interpolation=cv2.INTER_LINEAR)


def tinted(base: Array, pattern: Array) -> Array:
    """A colour lightened and darkened by a pattern around zero."""
    return np.asarray(cv2.merge([np.maximum(1 + pattern, 0.05) * float(channel) for channel in base]))


@cache
def _photo(name: str) -> Array:
    picture = getattr(data, name)()
    return (
        np.asarray((np.dstack([picture] * 3) if picture.ndim == 2 else picture[..., ::-1]) / np.float32(255)) ** GAMMA
    )


def photo(rng: Generator, size_wh: tuple[int, int]) -> Array:
    """A piece of a photograph, recoloured."""
    whole = np.rot90(_photo(_PHOTOS[rng.integers(len(_PHOTOS))]), int(rng.integers(4)))
    side = int(min(whole.shape[:2]) * rng.uniform(0.3, 1))
    y, x = (rng.integers(length - side + 1) for length in whole.shape[:2])
    piece = cv2.resize(np.ascontiguousarray(whole[y : y + side, x : x + side]), size_wh)
    return cv2.transform(piece, np.eye(3)[rng.permutation(3)] * np.exp(rng.normal(0, 0.3, 3)))


def blended(base: Array, picture: Array, share: float) -> Array:
    """A colour with some of a picture's pattern."""
    return cv2.transform(picture, np.c_[np.diag(share * base / (picture.mean((0, 1)) + 0.02)), (1 - share) * base])


def texels(colours: Array, alpha: Array | None = None) -> Array:
    """A texture as the tracer stores it."""
    roots = cv2.convertScaleAbs(cv2.sqrt(np.maximum(colours, 0, dtype=np.float32)), alpha=255)
    return np.dstack([roots, np.full(roots.shape[:2], 255, np.uint8) if alpha is None else alpha]).ravel()


def lay_on(canvas: Array, mask: Array, ink: Array) -> None:
    """Paint through an 8-bit stencil."""
    where = np.nonzero(mask)
    canvas[where] += (ink - canvas[where]) * (mask[where][:, None] / np.float32(255))


def word(rng: Generator, length: int) -> str:
    return "".join(rng.choice(list("ABEKLMNORSTUWXxx0123456789aeo"), length))


def write(mask: Array, text: str, centre_xy: tuple[float, float], height: float, weight: int) -> None:
    scale = height / 22
    (wide, tall), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, weight)
    origin = (int(centre_xy[0] - wide / 2), int(centre_xy[1] + tall / 2))
    cv2.putText(mask, text, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, 255, weight, cv2.LINE_AA)


def doodle(rng: Generator, mask: Array, centre_xy: Array, radius: float) -> None:
    """A ring, blot, flower or star."""
    angle = np.linspace(0, 2 * np.pi, 40)
    reach = radius * (1 + rng.choice([0, 0.25, 0.45]) * np.cos(rng.integers(2, 9) * angle + rng.uniform(0, 6)))
    outline = (centre_xy + np.c_[np.cos(angle), np.sin(angle)] * reach[:, None]).astype(np.int32)
    if rng.random() < 0.4:
        cv2.fillPoly(mask, [outline], 255, cv2.LINE_AA)
    else:
        cv2.polylines(mask, [outline], True, 255, int(rng.integers(1, 3)), cv2.LINE_AA)


def cross(rng: Generator, mask: Array, centre_xy: Array, arm: float, weight: int, neatness: float) -> None:
    """An X of two strokes, each a little bent. `neatness` is in radians: 0 is printed."""
    along = np.linspace(-1, 1, 5)[:, None]
    for angle in rng.normal([np.pi / 4, -np.pi / 4], neatness) + rng.normal(0, neatness):
        reach = np.array([np.cos(angle), np.sin(angle)]) * arm * rng.normal(1, neatness * 0.7)
        bend = reach[::-1] * [1, -1] * rng.normal(0, neatness * 0.7)
        points = centre_xy + (along + rng.normal(0, neatness * 0.6)) * reach + along**2 * bend
        cv2.polylines(mask, [(points * 8).astype(np.int32)], False, 255, weight, cv2.LINE_AA, 3)
