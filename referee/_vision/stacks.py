"""Asking the stack network what stands on each square."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from referee._arrays import Array
from referee._vision import light, outputs
from referee._vision.portraits import DARK_OFFSET, Framing, Thickness
from referee._vision.view import View

_CHANGE = 0.09  # in the logarithm of a pixel, above a camera's noise
_ONE_AT_A_TIME = threading.Lock()


@cache
def _network() -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer(files(__package__).joinpath("stacks.onnx").read_bytes(), np.uint8))


def _ask(pairs: Array, hints: Array, palette: Array) -> Array:
    """The answers for each portrait, averaged with those for its mirror image."""
    both = np.concatenate([pairs, pairs[:, :, ::-1]]).transpose(0, 3, 1, 2)
    with _ONE_AT_A_TIME:
        _network().setInput(np.ascontiguousarray(both, np.float32), "pictures")
        _network().setInput(np.concatenate([hints, hints]), "hints")
        _network().setInput(np.tile(palette.astype(np.float32).ravel(), (len(both), 1)), "palette")
        return np.asarray(_network().forward().reshape(2, len(pairs), -1).mean(0))


def _lit(colours: Array, gain: Array) -> Array:
    return np.asarray(np.log(np.maximum(np.exp(colours) - DARK_OFFSET, 0) * gain + DARK_OFFSET))


def smoothed_logs(picture: Array, gain: Array) -> Array:
    """A picture with its noise and exposure taken out, ready for `changed`."""
    table = np.log(np.arange(256)[:, None, None] / gain + DARK_OFFSET).astype(np.float32)
    return cv2.LUT(cv2.blur(picture, (3, 3)), table)


def changed(one: Array, other: Array, by: float = _CHANGE) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    return np.asarray(cv2.max(cv2.max(blue, green), red) > by)


@dataclass(frozen=True, eq=False)
class Look:
    """The network's answers for one picture, a row for each square. They don't depend on whose colour is whose."""

    view: View
    gain: Array  # of this picture against the empty mat's
    thickness: Thickness
    palette: Array
    portraits: Array  # 9 x rows x columns x 6: as it is, and empty
    answers: Array  # colours are as under the empty mat's light

    @property
    def heights(self) -> Array:
        """Log likelihoods of each height, the best being 0."""
        logits = self.answers[:, outputs.HEIGHT]
        return np.asarray(logits - logits.max(1, keepdims=True))

    @property
    def covered(self) -> Array:
        return np.asarray(self.answers[:, outputs.FLAGS][:, 0] > -0.5)

    @property
    def hand_in_sight(self) -> Array:
        return np.asarray(self.answers[:, outputs.FLAGS][:, 1] > 0)

    @property
    def stray(self) -> Array:
        return np.asarray(self.answers[:, outputs.FLAGS][:, 2] > 1)


def look(view: View, empty: View, thickness: Thickness, palette: Array, earlier: Look | None = None) -> Look:
    """Reads the nine squares, keeping an earlier look's answers for those that haven't changed.

    `palette` is the logarithms of both players' colours under the empty mat's light, or zeros until they are known.
    """
    backdrop = empty.laid_over(view)
    gain = light.gain(view, backdrop)
    backdrop = cv2.transform(backdrop, np.diag(gain))
    framings = [Framing.of(view.pose, square, thickness) for square in range(9)]
    portraits = np.array([np.dstack([framing.cut(view.picture), framing.cut(backdrop)]) for framing in framings])
    answers, stale = np.zeros((9, outputs.COUNT), np.float32), np.ones(9, bool)
    if earlier and abs(earlier.palette - palette).max() < 0.1:
        palette = earlier.palette
    if (
        earlier
        and earlier.palette is palette
        and earlier.thickness == thickness
        and abs(np.log(gain / earlier.gain)).max() < 0.1
    ):
        now, then = (
            smoothed_logs(np.vstack(list(all_nine[..., :3])), by)
            for all_nine, by in ((portraits, gain), (earlier.portraits, earlier.gain))
        )
        stale = changed(now, then).reshape(9, -1).mean(1) > 0.008
        answers[~stale] = earlier.answers[~stale]
        # Keep the portraits that were really read, so that slow changes add up.
        portraits[~stale] = (earlier.portraits[~stale] * np.tile(gain / earlier.gain, 2)).round().clip(0, 255)
    if stale.any():
        fresh = _ask(
            portraits[stale],
            np.array([framing.hints for framing in framings])[stale],
            _lit(palette, gain) * palette.any(),
        )
        fresh[:, outputs.COLOURS] = _lit(fresh[:, outputs.COLOURS], np.tile(1 / gain, 2))
        answers[stale] = fresh
    return Look(view, gain, thickness, palette, portraits, answers)
