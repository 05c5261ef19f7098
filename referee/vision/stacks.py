"""Asking the stack network what stands on each square."""

from __future__ import annotations

import threading
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import product

import cv2
import numpy as np

from referee.arrays import Array
from referee.vision import light, outputs
from referee.vision.portraits import DARK_OFFSET, Framing, Thickness
from referee.vision.view import View

THICKNESSES = np.geomspace(0.04, 0.33, 13)  # spacings
_CHANGE = 0.09  # in the logarithm of a pixel, above a camera's noise
_ONE_AT_A_TIME = threading.Lock()


@cache
def _network() -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer(files(__package__).joinpath("stacks.onnx").read_bytes(), np.uint8))


def _ask(pairs: Array, hints: Array, palette: Array) -> Array:
    with _ONE_AT_A_TIME:
        _network().setInput(np.ascontiguousarray(pairs.transpose(0, 3, 1, 2), np.float32), "pictures")
        _network().setInput(hints, "hints")
        _network().setInput(np.tile(palette.astype(np.float32).ravel(), (len(pairs), 1)), "palette")
        return np.array(_network().forward())


def _portraits(view: View, backdrop: Array, framings: list[Framing]) -> tuple[Array, Array]:
    pairs = [np.dstack([framing.cut(view.picture), framing.cut(backdrop)]) for framing in framings]
    return np.array(pairs), np.array([framing.hints for framing in framings])


def _lit(colours: Array, gain: Array) -> Array:
    return np.asarray(np.log(np.maximum(np.exp(colours) - DARK_OFFSET, 0) * gain + DARK_OFFSET) * (colours > 0))


@dataclass(frozen=True, eq=False)
class Look:
    """The network's answers for one picture, a row for each square. They don't depend on whose colour is whose."""

    view: View
    backdrop: Array  # the empty mat, lined up and lit like the view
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
    portraits, hints = _portraits(view, backdrop, framings)
    answers, stale = np.zeros((9, outputs.COUNT), np.float32), np.ones(9, bool)
    if earlier and abs(earlier.palette - palette).max() < 0.1:
        palette = earlier.palette
    if (
        earlier
        and earlier.palette is palette
        and earlier.thickness == thickness
        and abs(np.log(gain / earlier.gain)).max() < 0.1
    ):
        now, then = (np.vstack(list(nine[..., :3])) for nine in (portraits, earlier.portraits))
        stale = light.changed(now, then, gain / earlier.gain, _CHANGE).reshape(9, -1).mean(1) > 0.008
        answers[~stale] = earlier.answers[~stale]
        # Keep the portraits that were really read, so that slow changes add up.
        portraits[~stale] = (earlier.portraits[~stale] * np.tile(gain / earlier.gain, 2)).round().clip(0, 255)
    if stale.any():
        # Each portrait is read with its mirror image, which averages out some of the network's quirks.
        both = np.concatenate([portraits[stale], portraits[stale][:, :, ::-1]])
        fresh = _ask(both, np.tile(hints[stale], (2, 1)), _lit(palette, gain)).reshape(2, -1, outputs.COUNT).mean(0)
        fresh[:, outputs.COLOURS] = _lit(fresh[:, outputs.COLOURS], np.tile(1 / gain, 2))
        fresh[:, outputs.TOP] = np.polyval(
            np.array([framing.rise for framing in framings])[stale].T, fresh[:, outputs.TOP]
        )
        answers[stale] = fresh
    return Look(view, backdrop, gain, thickness, palette, portraits, answers)


def second_thoughts(first: Look) -> Look:
    """For a photo, where time is no object: the answers averaged over slightly different framings."""
    answers = [first.answers]
    for stretch, shift in product((0.92, 1.08), (-0.8, 0.8)):
        thickness = replace(first.thickness, spacings=first.thickness.spacings * stretch)
        framings = [Framing.of(first.view.pose, square, thickness) for square in range(9)]
        nudge = np.array([[1, 0, shift], [0, 1, shift * (stretch - 1) * 8], [0, 0, 1]])
        pairs, hints = _portraits(
            first.view, first.backdrop, [replace(each, to_picture=each.to_picture @ nudge) for each in framings]
        )
        answers += [_ask(each, hints, _lit(first.palette, first.gain)) for each in (pairs, pairs[:, :, ::-1])]
    mean = np.mean([first.answers, *answers], 0)
    for converted in (outputs.COLOURS, outputs.TOP):
        mean[:, converted] = first.answers[:, converted]
    return replace(first, answers=mean)


def thickness_fit(seen: Look, square: int, height: int) -> Array:
    """How well each of THICKNESSES suits a stack of known height, as log likelihoods.

    The network leans towards the thickness that it is told, so asking it for one would only confirm the guess.
    """
    framings = [
        Framing.of(seen.view.pose, square, each)
        for each in (Thickness(), *(Thickness(each, 0.08) for each in THICKNESSES))
    ]
    unprompted, *told = _ask(*_portraits(seen.view, seen.backdrop, framings), _lit(seen.palette, seen.gain))
    logits = np.array(told)[:, outputs.HEIGHT]
    counted = logits[:, min(height, outputs.TALLEST)] - np.logaddexp.reduce(logits, axis=1)
    measured = Thickness().spacings * np.exp(unprompted[outputs.SIZES][1]) / height
    fit = np.maximum(counted, -6) - np.minimum((np.log(THICKNESSES / measured) / 0.4) ** 2 / 2, 3)
    return np.asarray(fit - fit.max())


def side_colour(seen: Look, square: int, height: int) -> Array:
    """The mean colour of the side that a stack turns to the camera, as a logarithm under the empty mat's light."""
    view, tall = seen.view, height * seen.thickness.spacings
    side = cv2.fillConvexPoly(np.zeros(view.picture.shape[:2], np.uint8), view.outline(square, 0, tall, 0.2), 1)
    cv2.fillConvexPoly(side, view.outline(square, tall, tall, 0.3), 0)
    return np.asarray(np.log(np.array(cv2.mean(view.picture, side)[:3]) / seen.gain + DARK_OFFSET))
