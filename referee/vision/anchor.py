"""Comparing each stack with how it looked when the position was last agreed.

A change is easier to see than a height: what has not changed by a pixel is the same stack, and a top that has risen
by one thickness is one tile more, however the stack leans.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from referee.arrays import Array
from referee.rules.position import Position
from referee.vision import outputs
from referee.vision.light import changed
from referee.vision.portraits import DARK_OFFSET
from referee.vision.stacks import Look
from referee.vision.tile_set import TileSet

_SAME_VIEWPOINT = 0.3  # spacings
_LEAST_IN_SIGHT = 0.6  # of a stack's top, for it to prove anything
_TOUCH = 0.13  # in the logarithm of a pixel
_TOUCHED = 0.012  # the share of a top's pixels that changes when a thin tile is added
_SAME_EDGES = 0.75  # correlation
_SLIP, _MISS = 0.04, 0.13  # spacings by which a tile slips on another, and a stack put down again misses its old place


@dataclass(frozen=True)
class Anchor:
    """A look at a position that the judge, or the players, vouched for."""

    look: Look
    position: Position


@dataclass
class Changes:
    unmoved: dict[int, str] = field(default_factory=dict)  # the anchor's stacks that have not changed by a pixel
    disturbed: dict[int, str] = field(default_factory=dict)  # those whose tops have plainly moved
    heights: Array = field(default_factory=lambda: np.zeros((9, outputs.TALLEST + 1)))  # costs, from how far they did


def changes_since(anchor: Anchor | None, look: Look, tiles: TileSet) -> Changes:
    found, view = Changes(), look.view
    if anchor is None or math.dist(view.pose.eye, anchor.look.view.pose.eye) > _SAME_VIEWPOINT:
        return found
    earlier = anchor.look.view
    in_line = np.array_equal(view.pose.marks, earlier.pose.marks) and view.picture.shape == earlier.picture.shape
    then = earlier.picture if in_line else earlier.laid_over(view)
    change = changed(view.picture, then, look.gain / anchor.look.gain, _TOUCH)
    in_front, thickness = np.zeros_like(change), tiles.thickness.spacings

    def in_sight(square: int, low: float, high: float, widths: float = 0.55) -> tuple[Array, float]:
        """The mask of a slice of a stack that nearer stacks leave in view, and its share of the slice."""
        outline = view.outline(square, low * thickness, high * thickness, widths * tiles.width)
        mask = cv2.subtract(cv2.fillConvexPoly(np.zeros_like(change), outline, 1), in_front)
        return mask, cv2.countNonZero(mask) / max(cv2.contourArea(outline), 1)

    for square in sorted(range(9), key=lambda square: math.dist(view.pose.eye, view.pose.spots[square])):
        stack = anchor.position.stacks[square]
        top, share = in_sight(square, max(0, len(stack) - 1), len(stack) + 1)
        if share > _LEAST_IN_SIGHT and np.count_nonzero(top & change) < _TOUCHED * cv2.countNonZero(top):
            found.unmoved[square] = stack
        elif share > _LEAST_IN_SIGHT and stack:
            if _edges_alike(view.picture, then, top) < _SAME_EDGES:
                found.disturbed[square] = stack
            foot = cv2.subtract(in_sight(square, 0, 0, 0.75)[0], in_sight(square, 1.5, len(stack) + 2, 0.75)[0])
            planted = not foot.any() or _edges_alike(view.picture, then, foot) > _SAME_EDGES
            risen = look.answers[square, outputs.TOP] - anchor.look.answers[square, outputs.TOP]
            found.heights[square, 1:] = _by_rise(risen, len(stack), look, square, 0.9 if planted else 0.3)
        if height := max(len(stack), 0 if square in found.unmoved else int(look.heights[square].argmax())):
            in_front |= in_sight(square, 0, height)[0]
    return found


def _by_rise(risen: float, was: int, look: Look, square: int, planted: float) -> Array:
    """The cost of each height from 1 up. `planted` is the chance that the stack's foot has stayed put."""
    towards = look.view.pose.eye - look.view.pose.spots[square]
    steepness = towards[2] / max(math.hypot(*towards[:2]), 1e-3)  # a slip away from the camera looks like a rise
    added = np.arange(1, outputs.TALLEST + 1) - was
    expected = added * look.thickness.spacings
    variance = (
        (_SLIP * steepness) ** 2 * np.maximum(abs(added), 1) + (1.5 * look.thickness.doubt * expected) ** 2 + 0.012**2
    )
    chance = sum(
        share * np.exp(-((risen - expected) ** 2) / (2 * spread)) / np.sqrt(spread)
        for share, spread in ((planted, variance), (1 - planted, variance + (_MISS * steepness) ** 2))
    )
    costs = -np.log(chance + 0.03)
    return np.asarray(0.8 * (costs - costs.min()))


def _edges_alike(now: Array, then: Array, where: Array) -> float:
    """The correlation of fine detail, which a passing shadow leaves alone and a moved tile does not."""
    x, y, wide, tall = cv2.boundingRect(where)
    part = np.s_[y : y + tall, x : x + wide]
    logs = (np.log(picture[part].astype(np.float32) + DARK_OFFSET) for picture in (now, then))
    one, other = ((cv2.blur(each, (3, 3)) - cv2.blur(each, (7, 7)))[where[part] > 0].ravel() for each in logs)
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))
