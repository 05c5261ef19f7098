"""Pictures of each stage, for `--debug`."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat.scale import shrunk
from referee.vision.networks import Networks
from referee.vision.networks.outputs import STRIDE, sigmoid
from referee.vision.stacks.look import Look

DebugWriter = Callable[[str, Picture], None]  # takes a picture and its name, such as "turn-03-4-stacks"

_PEN = (0, 255, 255)


class DebugPainter:
    """Draws what each stage saw, and hands it to a writer. With no writer, it draws nothing."""

    def __init__(self, writer: DebugWriter | None, networks: Networks, config: VisionConfig) -> None:
        self._writer = writer
        self._networks = networks
        self._config = config

    def marks(self, picture: Picture, marks: Array, label: str = "") -> None:
        """Draws the finder's maps of the picture, and the marks on it."""
        if self._writer is None:
            return
        maps = self._networks.run_finder(shrunk(picture, self._config.search_sides_px[0] / max(picture.shape)))
        beliefs = (255 * sigmoid(np.dstack([maps.hands, maps.nodes, maps.centres]))).astype(np.uint8)
        self._writer(_name(label, "1-places"), cv2.resize(beliefs, None, fx=STRIDE, fy=STRIDE))
        drawn = picture.copy()
        for mark in marks.round().astype(int).tolist():
            cv2.circle(drawn, mark, max(6, max(picture.shape) // 100), _PEN, 2, cv2.LINE_AA)
        self._writer(_name(label, "2-marks"), drawn)

    def look(self, look: Look, label: str = "") -> None:
        """Draws each portrait with what was read in it, and each stack's outline on the mat."""
        if self._writer is None:
            return
        drawn = look.crop.picture.copy()
        cards = []
        for square, reading in enumerate(look.readings):
            tall = reading.height * reading.tiles.thickness.spacings
            cv2.polylines(drawn, [look.crop.pose.outline(square, tall, 0.3)], True, _PEN, 1, cv2.LINE_AA)
            card = cv2.resize(reading.portrait, None, fx=2, fy=2)
            cards.append(cv2.putText(card, _caption(look, square), (3, 14), cv2.FONT_HERSHEY_SIMPLEX, 0.5, _PEN))
        self._writer(_name(label, "3-portraits"), np.hstack(cards))
        self._writer(_name(label, "4-stacks"), drawn)


def _caption(look: Look, square: int) -> str:
    if look.under_hand[square]:
        return "hand"
    if look.under_thing[square]:
        return "covered"
    reading = look.readings[square]
    return f"{reading.height}: {reading.height_chance:.0%}"


def _name(label: str, stage: str) -> str:
    return f"{label}-{stage}".lstrip("-")
