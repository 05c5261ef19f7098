"""Pictures of each stage, for `--debug`."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.common.files import blaming
from referee.vision import outputs
from referee.vision.config import CONFIG
from referee.vision.inference import chances, finder_maps
from referee.vision.stacks import Look
from referee.vision.view import outline, shrunk

_PEN = (0, 255, 255)


class Debug:
    """With no folder, it draws nothing."""

    def __init__(self, folder: str | PathLike[str] | None) -> None:
        self._folder = None if folder is None else Path(folder)

    def marks(self, picture: Picture, marks: Array, label: str = "") -> None:
        if not self._folder:
            return
        maps = finder_maps(shrunk(picture, CONFIG.search_sides_px[0] / max(picture.shape))[0])
        logits = maps[[outputs.HAND, outputs.NODE, outputs.CENTRE]].transpose(1, 2, 0)
        beliefs = 255 / (1 + np.exp(-logits.clip(-30, 30)))
        self._write(label, "1-places", cv2.resize(beliefs.astype(np.uint8), None, fx=outputs.STRIDE, fy=outputs.STRIDE))
        drawn = picture.copy()
        for mark in marks.round().astype(int).tolist():
            cv2.circle(drawn, mark, max(6, max(picture.shape) // 100), _PEN, 2, cv2.LINE_AA)
        self._write(label, "2-marks", drawn)

    def look(self, look: Look, label: str = "") -> None:
        if not self._folder:
            return
        drawn, cards = look.view.picture.copy(), []
        for square, reading in enumerate(look.readings):
            tall = reading.height * reading.tiles.thickness.spacings
            cv2.polylines(drawn, [outline(look.view.pose, square, tall, 0.3)], True, _PEN, 1, cv2.LINE_AA)
            read = f"{reading.height}: {chances(reading.answers[outputs.HEIGHT]).max():.0%}"
            text = "hand" if look.under_hand[square] else "covered" if look.under_thing[square] else read
            card = cv2.resize(reading.portrait, None, fx=2, fy=2)
            cards.append(cv2.putText(card, text, (3, 14), cv2.FONT_HERSHEY_SIMPLEX, 0.5, _PEN))
        self._write(label, "3-portraits", np.hstack(cards))
        self._write(label, "4-stacks", drawn)

    def _write(self, label: str, stage: str, picture: Picture) -> None:
        assert self._folder
        path = self._folder / f"{label}-{stage}.jpg".lstrip("-")
        with blaming("write", path):
            self._folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
