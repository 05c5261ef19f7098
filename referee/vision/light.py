"""How the light has changed between two pictures of one mat."""

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.vision.marks import shade_of
from referee.vision.portraits import DARK_OFFSET
from referee.vision.view import View

_PER_SPACING = 8
_MAT, _SURROUNDS = 11, 18  # pixels of the flattened picture


def _flat_logs(view: View, picture: Picture, half: int, offset: float) -> Array:
    fine = view.flat(picture, 3 * _PER_SPACING, 3 * half + 1)
    return np.asarray(
        np.log(cv2.resize(fine, (2 * half + 1,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32) + offset)
    )


def gain(view: View, empty: Picture) -> Array:
    """What to multiply each channel of the empty mat by. Tiles and shadows may cover most of it, so take the mode."""
    ratios = (_flat_logs(view, view.picture, _MAT, 4) - _flat_logs(view, empty, _MAT, 4)).reshape(-1, 3)
    tried = ratios[::7]
    support = np.exp(-((tried[:, None] - ratios) ** 2).sum(2) / 0.01)
    # Shadows only darken, so of two modes the brighter is the mat in the light.
    best = np.argmax(support.sum(1) * np.exp(tried.mean(1).clip(-1, 0.5)))
    return np.asarray(np.exp(support[best] @ ratios / support[best].sum()))


def changed(now: Picture, then: Picture, gain: Array, by: float) -> Array:
    """1 where the logarithm of a pixel has changed by more than `by`, and more than the `gain` of the light."""
    logs = []
    for picture, scale in ((now, np.ones(3)), (then, gain)):
        table = 70 * np.log1p(np.arange(256)[:, None, None] * scale / DARK_OFFSET)
        logs.append(cv2.LUT(cv2.blur(picture, (3, 3)), table.round().clip(0, 255).astype(np.uint8)))
    return np.asarray(cv2.inRange(cv2.absdiff(*logs), np.zeros(3), np.full(3, 70 * by)) == 0).view(np.uint8)


def likeness(view: View, empty: Picture) -> float:
    """The share of the mat, or of the table round it if that is less, that has kept its colour."""
    change = gain(view, empty)
    if np.ptp(np.log(change)) > 0.7:  # more than any lamp would do
        return 0.0
    now, then = (
        _flat_logs(view, each, _SURROUNDS, DARK_OFFSET)
        for each in (view.picture, cv2.transform(empty, np.diag(change)))
    )
    ratios = now - then
    alike = (np.ptp(ratios, axis=2) < 0.13) & (abs(ratios.mean(2)) < 0.3)
    out = abs(np.mgrid[-_SURROUNDS : _SURROUNDS + 1, -_SURROUNDS : _SURROUNDS + 1]).max(0)
    return float(min(1.6 * alike[out <= _MAT].mean(), alike[out >= _SURROUNDS - 4].mean()))


def crispness(picture: Picture) -> float:
    """The contrast of the finest detail anywhere in the picture. A hand hides some of it; lost focus, all."""
    scale = min(1.0, 640 / max(picture.shape))
    shade = shade_of(cv2.resize(picture, None, fx=scale, fy=scale))
    return float(np.percentile(abs(cv2.blur(shade, (3, 3)) - cv2.blur(shade, (5, 5)))[::2, ::2], 99.5))
