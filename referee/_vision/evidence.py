"""Turning a look into evidence for the judge."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee._arrays import Array
from referee._game.position import SQUARES, Position
from referee._sighting import Evidence, Sighting
from referee._vision import outputs
from referee._vision.aim import advice
from referee._vision.stacks import Look, changed, smoothed_logs
from referee._vision.tile_set import TileSet

_LEAST_IN_SIGHT = 0.6  # of a stack's top, for its stillness to prove anything
_TOUCHED = 0.012  # the share of those pixels that changes when a thin tile is added


@dataclass(frozen=True)
class Anchor:
    """A look at a position that the judge, or the players, vouched for."""

    look: Look
    position: Position


def _tempered(nats: Array) -> Array:
    """The network is trained on renderings, so its most extreme odds are not to be believed of real sets."""
    size = abs(nats)
    return np.asarray(np.sign(nats) * np.minimum(np.minimum(size, 3 + 0.7 * size), 14))


def sighting(look: Look, tiles: TileSet, anchor: Anchor | None = None) -> Sighting:
    tops, strange = tiles.whose(look)
    differs = _tempered(look.answers[:, outputs.DIFFERS].reshape(9, -1, outputs.BURIED)) * (
        0.7 if tiles.sides_show_colour else 0.3
    )
    heights, tops = _tempered(-look.heights).tolist(), _tempered(tops).tolist()
    unmoved = _unmoved(look, anchor, tiles) if anchor else [None] * 9
    squares = tuple(
        Evidence(
            tuple(heights[n]),
            tops[n],
            tuple(map(tuple, differs[n].tolist())),
            unmoved[n],
            bool(strange[n]) and unmoved[n] is None,
        )
        for n in range(9)
    )
    strays = tuple(square for square in SQUARES if look.stray[square])
    return Sighting(squares, bool(look.hand_in_sight.any()), strays, advice(look.view, tiles))


def _unmoved(look: Look, anchor: Anchor, tiles: TileSet) -> list[str | None]:
    """The anchor's stacks whose tops have not changed by a pixel."""
    view, then = look.view, anchor.look.view
    if view.picture.shape != then.picture.shape or not np.array_equal(view.pose.marks, then.pose.marks):
        return [None] * 9
    change = changed(smoothed_logs(view.picture, look.gain), smoothed_logs(then.picture, anchor.look.gain), 0.13)
    in_front = np.zeros(change.shape, np.uint8)
    found: list[str | None] = [None] * 9
    for square in sorted(SQUARES, key=lambda square: math.dist(view.pose.eye, view.pose.spots[square])):
        stack = anchor.position[square]
        tall = len(stack) * tiles.thickness.spacings
        top = view.outline(
            square, max(0, tall - tiles.thickness.spacings), tall + tiles.thickness.spacings, 0.55 * tiles.width
        )
        place = cv2.fillConvexPoly(np.zeros_like(in_front), top, 1) > 0
        in_sight = place & (in_front == 0)
        if in_sight.sum() > _LEAST_IN_SIGHT * cv2.contourArea(top) and change[in_sight].mean() < _TOUCHED:
            found[square] = stack
        if stack:
            cv2.fillConvexPoly(in_front, view.outline(square, 0, tall, 0.55 * tiles.width), 1)
    return found
