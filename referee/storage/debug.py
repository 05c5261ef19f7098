"""Saving vision's pictures of each stage, for `--debug`."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import cv2

from referee.common.arrays import Picture
from referee.common.files import blaming
from referee.vision.debug import DebugWriter


def debug_writer(folder: Path | None) -> DebugWriter | None:
    """A writer that saves each picture in this folder, as a JPEG; None if there is no folder."""
    return None if folder is None else partial(_write, folder)


def _write(folder: Path, name: str, picture: Picture) -> None:
    path = folder / f"{name}.jpg"
    _, jpeg = cv2.imencode(".jpg", picture)
    with blaming("write", path):
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jpeg.tobytes())
