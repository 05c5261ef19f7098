"""How the light has changed between two pictures of one mat, and comparing them whatever it has done."""

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.mat.crop import Crop
from referee.vision.mat.scale import shrunk
from referee.vision.networks.inputs import DARK_OFFSET

LOG_STEPS = 90  # to one unit of a logarithm, in 8 bits

_PER_SPACING = 8
_MAT = 1.4  # spacings from the centre
_SURROUNDS = 2.25


def _table(gain: Array | float) -> Array:
    steps = LOG_STEPS * np.log1p(np.arange(256.0)[:, None, None] * gain / DARK_OFFSET)
    return np.asarray(steps.round().clip(0, 255), np.uint8)


_PLAIN_TABLE = _table(1.0)


def logs(picture: Picture, gain: Array | None = None) -> Picture:
    """Logarithms in 8 bits, in which contrast doesn't depend on the light."""
    return cv2.LUT(picture, _PLAIN_TABLE if gain is None else _table(gain))


def grey_logs(picture: Picture) -> Picture:
    return logs(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))


def relit(colours: Array, gain: Array) -> Array:
    """Colours, as logarithms, under a light that is `gain` times as bright."""
    return np.asarray(np.log(np.maximum(np.exp(colours) - DARK_OFFSET, 0) * gain + DARK_OFFSET))


def gain(now: Crop, then: Crop) -> Array:
    """What to multiply each channel of the earlier mat by. Tiles and shadows may cover most of it, so take the mode."""
    ratios = np.log((now.flat(_PER_SPACING, _MAT) + 4.0) / (then.flat(_PER_SPACING, _MAT) + 4.0)).reshape(-1, 3)
    tried = ratios[::13]
    distances = (tried**2).sum(1)[:, None] + (ratios**2).sum(1) - 2 * tried @ ratios.T
    support = np.exp(-np.minimum(distances / 0.01, 30))
    # Shadows only darken, so of two modes the brighter is the mat in the light.
    best = np.argmax(support.sum(1) * np.exp(tried.mean(1).clip(-1, 0.5)))
    return np.asarray(np.exp(support[best] @ ratios / support[best].sum()))


def changed_pixels(now: Picture, then: Picture, gain: Array, least_change: float) -> int:
    """How much of a small picture has changed by more than the light and the noise explain."""
    difference = cv2.blur(cv2.subtract(logs(now), logs(then, gain), dtype=cv2.CV_16S), (3, 3))
    shade = cv2.blur(difference, (41, 41))
    size = np.maximum.reduce(cv2.split(abs(difference - shade // 2)))
    least = least_change * LOG_STEPS
    noise = 1.5 * float(np.median(size[::3, ::3]))
    return int(np.count_nonzero(size > least + min(least, noise)))


def likeness(now: Crop, then: Crop) -> float:
    """The share of the mat, or of the table round it if that is less, that has kept its colour."""
    change = gain(now, then)
    if np.ptp(np.log(change)) > 0.7:  # more than any lamp would do
        return 0.0
    seen = now.flat(_PER_SPACING, _SURROUNDS)
    expected = then.flat(_PER_SPACING, _SURROUNDS) * change
    ratios = np.log((seen + DARK_OFFSET) / (expected + DARK_OFFSET))
    alike = (np.ptp(ratios, axis=2) < 0.13) & (abs(ratios.mean(2)) < 0.3)
    from_centre = abs(np.indices(alike.shape) - len(alike) // 2).max(0) / _PER_SPACING
    return float(min(1.6 * alike[from_centre <= _MAT].mean(), alike[from_centre >= _SURROUNDS - 0.5].mean()))


def shared_detail(one: Crop, other: Crop) -> float:
    """The share of the lines and grain of the mat and its surrounds that two crops have in common."""
    return shared_lines(one.flat(2 * _PER_SPACING, _SURROUNDS), other.flat(2 * _PER_SPACING, _SURROUNDS))


def shared_lines(one: Picture, other: Picture) -> float:
    """The share of their edges that two pictures of one size have in common, whatever the light."""
    return float((_lines(one) * _lines(other)).sum())


def _lines(picture: Picture) -> Array:
    shade = grey_logs(picture).astype(np.float32)
    lines = np.tanh((cv2.GaussianBlur(shade, (0, 0), 0.8) - cv2.GaussianBlur(shade, (0, 0), 3)) / 3)
    return np.asarray(lines / (np.linalg.norm(lines) + 1e-6))


def crispness(picture: Picture) -> float:
    """The contrast of the finest detail anywhere in the picture. A hand hides some of it; lost focus, all."""
    shade = grey_logs(shrunk(picture, min(1.0, 640 / max(picture.shape))))
    fine, coarse = (cv2.boxFilter(shade, cv2.CV_32F, (side, side))[::3, ::3] for side in (3, 5))
    return float(np.percentile(abs(fine - coarse), 99.5))
