"""The settings of a cheap camera, as one row of numbers. webcam.py applies them."""

import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from training import paint

GAIN = slice(0, 3)
POWER, CONTRAST, HAZE, SHOULDER, BLUR, STREAK, NOISE, SHARPENING, COARSENESS, SHADE, GLARE = range(3, 14)


def invent(rng: Generator, level: float, *, decent: bool) -> Array:
    """`level` is the mean colour of what it is pointed at, by which it sets its exposure."""
    exposure = np.clip(0.22 / level, 0.3, 5) ** rng.uniform(0.5, 1) * paint.log_uniform(rng, 0.6, 1.6)
    gain = exposure * np.exp(rng.normal(0, 0.12) * np.array([-1, 0, 1]) + rng.normal(0, 0.04, 3))
    tone = [
        1 / rng.uniform(1.9, 2.4),
        rng.uniform(-0.1, 0.5),
        rng.choice([0, 0, rng.uniform(0, 0.1)]),
        rng.choice([0, 0.4]),
    ]
    blur, noise, coarseness = (0.9, 6, 0.7) if decent else (1.3, 9, 1.5)
    optics = [paint.log_uniform(rng, 0.38, blur), 0, paint.log_uniform(rng, 0.6, noise), rng.random() ** 2]
    shade = rng.uniform(0.3, 0.75) if rng.random() < 0.15 else rng.uniform(0, 0.15)
    glare = rng.uniform(0.1, 0.5) if rng.random() < 0.12 else 0
    return np.array([*gain, *tone, *optics, paint.log_uniform(rng, 0.12, coarseness), shade, glare], np.float32)


def varied(rng: Generator, lens: Array, *, shrunk: bool = False) -> Array:
    """The same camera a moment later. A picture that has been `shrunk` has lost most of its faults."""
    lens = lens.copy()
    lens[GLARE] *= rng.uniform(0.5, 1.3)
    if rng.random() < 0.07:
        lens[STREAK] = rng.uniform(0.5, 2)
    if shrunk:
        lens[[BLUR, STREAK, NOISE, SHARPENING, COARSENESS]] *= [0.5, 0.5, 0.5, 0.3, 0.2]
    return lens


def toned(light, power, contrast, haze, shoulder):  # type: ignore[no-untyped-def]  # arrays or tensors
    """From exposed light to a pixel's value, from 0 to 1."""
    straight = (light * (1 + shoulder / 2) / (1 + shoulder * light)).clip(1e-6, 1) ** power
    return haze + (1 - haze) * (straight + contrast * straight * (1 - straight) * (2 * straight - 1))


def value(lens: Array, colours: Array) -> Array:
    """What colours come out as, from 0 to 255, under one unit of light."""
    return np.asarray(255 * toned(colours * lens[GAIN], *lens[POWER:BLUR]))  # type: ignore[no-untyped-call]
