"""How the light has changed between two pictures of one mat."""

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import CONFIG
from referee.vision.portraits import DARK_OFFSET
from referee.vision.view import View, shrunk

_PER_SPACING = 8
_MAT, _SURROUNDS = 1.4, 2.25  # spacings from the centre
LOG_STEPS = 90  # to one unit of a logarithm, in 8 bits


def _table(gain: Array | float) -> Array:
    steps = LOG_STEPS * np.log1p(np.arange(256.0)[:, None, None] * gain / DARK_OFFSET)
    return np.asarray(steps.round().clip(0, 255), np.uint8)


_PLAIN_TABLE = _table(1.0)


def logs(picture: Picture, gain: Array | None = None) -> Picture:
    """Logarithms in 8 bits, in which contrast doesn't depend on the light."""
    return cv2.LUT(picture, _PLAIN_TABLE if gain is None else _table(gain))


def relit(colours: Array, gain: Array) -> Array:
    """Colours, as logarithms, under a light that is `gain` times as bright."""
    return np.asarray(np.log(np.maximum(np.exp(colours) - DARK_OFFSET, 0) * gain + DARK_OFFSET))


def gain(now: View, then: View) -> Array:
    """What to multiply each channel of the earlier mat by. Tiles and shadows may cover most of it, so take the mode."""
    ratios = np.log((now.flat(_PER_SPACING, _MAT) + 4.0) / (then.flat(_PER_SPACING, _MAT) + 4.0)).reshape(-1, 3)
    tried = ratios[::13]
    distances = (tried**2).sum(1)[:, None] + (ratios**2).sum(1) - 2 * tried @ ratios.T
    support = np.exp(-np.minimum(distances / 0.01, 30))
    # Shadows only darken, so of two modes the brighter is the mat in the light.
    best = np.argmax(support.sum(1) * np.exp(tried.mean(1).clip(-1, 0.5)))
    return np.asarray(np.exp(support[best] @ ratios / support[best].sum()))


def changed_pixels(now: Picture, then: Picture, gain: Array) -> int:
    """How much of a small picture has changed by more than the light and the noise explain."""
    difference = cv2.blur(cv2.subtract(logs(now), logs(then, gain), dtype=cv2.CV_16S), (3, 3))
    size = np.maximum.reduce(cv2.split(abs(difference - cv2.blur(difference, (41, 41)) // 2)))
    least = CONFIG.pixel_change * LOG_STEPS
    return int(np.count_nonzero(size > least + min(least, 1.5 * float(np.median(size[::3, ::3])))))


def likeness(now: View, then: View) -> float:
    """The share of the mat, or of the table round it if that is less, that has kept its colour."""
    change = gain(now, then)
    if np.ptp(np.log(change)) > 0.7:  # more than any lamp would do
        return 0.0
    ratios = np.log(
        (now.flat(_PER_SPACING, _SURROUNDS) + DARK_OFFSET)
        / (then.flat(_PER_SPACING, _SURROUNDS) * change + DARK_OFFSET)
    )
    alike = (np.ptp(ratios, axis=2) < 0.13) & (abs(ratios.mean(2)) < 0.3)
    out = abs(np.indices(alike.shape) - len(alike) // 2).max(0) / _PER_SPACING
    return float(min(1.6 * alike[out <= _MAT].mean(), alike[out >= _SURROUNDS - 0.5].mean()))


def detail(view: View) -> Array:
    """The lines and grain of the mat and its surrounds, from above, such that a dot product compares two."""
    return lines_of(view.flat(2 * _PER_SPACING, _SURROUNDS))


def lines_of(picture: Picture) -> Array:
    """Its edges, whatever the light, such that a dot product compares two pictures."""
    shade = logs(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)).astype(np.float32)
    lines = np.tanh((cv2.GaussianBlur(shade, (0, 0), 0.8) - cv2.GaussianBlur(shade, (0, 0), 3)) / 3)
    return np.asarray(lines / (np.linalg.norm(lines) + 1e-6))


def crispness(picture: Picture) -> float:
    """The contrast of the finest detail anywhere in the picture. A hand hides some of it; lost focus, all."""
    shade = logs(cv2.cvtColor(shrunk(picture, min(1.0, 640 / max(picture.shape)))[0], cv2.COLOR_BGR2GRAY))
    fine, coarse = (cv2.boxFilter(shade, cv2.CV_32F, (side, side))[::3, ::3] for side in (3, 5))
    return float(np.percentile(abs(fine - coarse), 99.5))
