"""Two of OpenCV's estimators that OpenCV.js leaves out."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from referee.common.arrays import Array

_CONFIDENCE = 0.99
_MULTIPLIER = 4164903690  # of OpenCV's random numbers


def similarity(before: Array, after: Array, within: float, most_tries: int) -> tuple[Array | None, Array]:
    """`estimateAffinePartial2D` by RANSAC. It draws the pairs that OpenCV draws, and so keeps the same points."""
    start, end = (points.reshape(-1, 2).astype(float) @ [1, 1j] for points in (before, after))
    best = np.zeros(len(start), bool)
    tries = most_tries if len(start) > 1 else 0
    pairs = _pairs(len(start))
    tried = 0
    while tried < tries:
        tried += 1
        one, other = next(pairs)
        if start[one] == start[other]:
            continue
        turn = (end[one] - end[other]) / (start[one] - start[other])
        agreeing = abs((start - start[one]) * turn + end[one] - end) <= within
        if agreeing.sum() > best.sum():
            best = agreeing
            bad_pair = 1 - best.mean() ** 2
            tries = min(tries, round(math.log(1 - _CONFIDENCE) / math.log(bad_pair))) if bad_pair else 0
    mask = best.astype(np.uint8)[:, None]
    if not best.any():
        return None, mask
    start, end = start[best], end[best]
    spread = start - start.mean()
    turn = np.vdot(spread, end) / np.vdot(spread, spread)
    shift = end.mean() - turn * start.mean()
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]), mask


def mirrored_placement(turn: Array, points: Array, rays: Array, middle_ray: Array) -> tuple[Array, Array]:
    """The second answer of IPPE: the plane's turn reflected in the line of sight, and the shift that best fits it.

    `rays` are where the points are seen, and `middle_ray` where their middle is, at a focal length of one.
    """
    sight = np.append(middle_ray, 1) / math.hypot(*middle_ray, 1)
    mirrored = (np.eye(3) - 2 * np.outer(sight, sight)) @ turn @ np.diag([1, 1, -1])
    turned = points @ mirrored.T
    factors = np.c_[np.tile(np.eye(2), (len(rays), 1)), -rays.ravel()]
    shift = np.linalg.lstsq(factors, (rays * turned[:, 2:] - turned[:, :2]).ravel())[0]
    return mirrored, shift[:, None]


def _pairs(count: int) -> Iterator[tuple[int, int]]:
    indices = (number % count for number in _random_numbers())
    for one in indices:
        yield one, next(other for other in indices if other != one)


def _random_numbers() -> Iterator[int]:
    state = 2**64 - 1
    while True:
        carry, low = divmod(state, 2**32)
        state = low * _MULTIPLIER + carry
        yield state % 2**32
