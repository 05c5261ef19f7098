"""Pictures of each stage, for `--debug`."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.files import blaming
from referee.vision.crosses import ink
from referee.vision.marks import shade_of
from referee.vision.stacks import Look

_PEN = (0, 255, 255)


class Debug:
    """With no folder, it draws nothing."""

    def __init__(self, folder: str | PathLike[str] | None) -> None:
        self._folder = None if folder is None else Path(folder)

    def marks(self, picture: Picture, marks: Array, label: str = "") -> None:
        if self._folder:
            shade = shade_of(picture)
            self._write(
                label, "1-ink", cv2.convertScaleAbs(np.hstack([ink(shade, dark) for dark in (True, False)]), alpha=500)
            )
            drawn = picture.copy()
            for mark in marks.round().astype(int).tolist():
                cv2.circle(drawn, mark, max(6, max(picture.shape) // 100), _PEN, 2, cv2.LINE_AA)
            self._write(label, "2-marks", drawn)

    def look(self, look: Look, label: str = "") -> None:
        if not self._folder:
            return
        drawn, cards = look.view.picture.copy(), []
        for square, (pair, heights) in enumerate(zip(look.portraits, look.heights, strict=True)):
            height = int(heights.argmax())
            cv2.polylines(
                drawn, [look.view.outline(square, 0, height * look.thickness.spacings, 0.3)], True, _PEN, 1, cv2.LINE_AA
            )
            card = cv2.resize(np.vstack([pair[..., :3], pair[..., 3:]]), None, fx=2, fy=2)
            text = "hand" if look.covered[square] else f"{height}: {1 / np.exp(heights).sum():.0%}"
            cards.append(cv2.putText(card, text, (3, 14), cv2.FONT_HERSHEY_SIMPLEX, 0.5, _PEN))
        self._write(label, "3-portraits", np.hstack(cards))
        self._write(label, "4-stacks", drawn)

    def _write(self, label: str, stage: str, picture: Picture) -> None:
        assert self._folder
        path = self._folder / f"{label}-{stage}.jpg".lstrip("-")
        with blaming("write", path):
            self._folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
