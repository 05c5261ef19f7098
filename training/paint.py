"""Random colours, grain and scribbles, shared by tiles and mats. Colours are linear blue, green, red."""

import colorsys
import math

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array

GAMMA = 2.2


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


def skin(rng: Generator) -> Array:
    value = rng.uniform(0.3, 0.97)
    return _hsv(rng.uniform(0.02, 0.09), rng.uniform(0.1, 0.3) + 0.55 * (1 - value), value)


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


def lay_on(canvas: Array, mask: Array, ink: Array) -> None:
    """Paint through an 8-bit stencil."""
    where = np.nonzero(mask)
    canvas[where] += (ink - canvas[where]) * (mask[where][:, None] / np.float32(255))


def word(rng: Generator, length: int) -> str:
    return "".join(rng.choice(list("ABEKLMNORSTUWXx0123456789"), length))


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
