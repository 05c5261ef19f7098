"""A set and its scene as learned earlier, and the file that keeps them."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from referee.arrays import Array
from referee.errors import InputError
from referee.files import check_version, read_json, write_whole
from referee.messages import colours as colour_names
from referee.messages.words import Words
from referee.rules.position import SQUARES, Square
from referee.seats import SEATS, Seat, quarters
from referee.sources import photos
from referee.vision.observer import Appearance
from referee.vision.pose import Pose
from referee.vision.scene import Scene
from referee.vision.stacks import THICKNESSES
from referee.vision.tile_set import Sample, TileSet, first_colour
from referee.vision.view import View

VERSION = 1
MOST_MEGABYTES = 20
_EDGES = (Square.b1, Square.c2, Square.b3, Square.a2)  # in the order of SEATS

_T = TypeVar("_T")


def words_for(samples: Sequence[Sample]) -> Words:
    found = (first_colour(samples, player) for player in "AB")
    a, b = (None if bgr is None else (int(bgr[2]), int(bgr[1]), int(bgr[0])) for bgr in found)
    return Words(*colour_names.names(a, b))


class Calibration:
    """What was learned of one set, seen by one camera. Get one from `calibrate` or `Calibration.load`."""

    def __init__(self, _scene: Scene, _names: tuple[Square, ...], _tiles: TileSet) -> None:
        self._scene, self._tiles = _scene, _tiles
        self._names = _names  # the players' name for each square, in the camera's order

    @classmethod
    def _of(cls, appearance: Appearance, seat: Seat) -> Calibration:
        return cls(appearance.scene, tuple(square.turned(quarters(seat)) for square in SQUARES), appearance.tiles)

    @property
    def _appearance(self) -> Appearance:
        return Appearance(self._scene, self._tiles)

    @property
    def marks(self) -> dict[str, tuple[float, float]]:
        """The pixel of each square's X."""
        found = dict(zip(self._names, self._scene.marks.round(1).tolist(), strict=True))
        return {square.name: tuple(found[square]) for square in SQUARES}

    @property
    def seat(self) -> Seat:
        """The edge of the mat at which A sits."""
        return SEATS[_EDGES.index(Square(self._names.index(Square.b1)))]

    @property
    def colours(self) -> dict[str, str]:
        """The names of A's and B's colours."""
        words = words_for(self._tiles.samples)
        return {"A": words.a, "B": words.b}

    def save(self, path: str | PathLike[str]) -> None:
        empty = self._scene.empty
        document = {
            "format": "walkabout-calibration",
            "version": VERSION,
            "size": self._scene.size_wh,
            "squares": [square.name for square in self._names],
            "marks": self._scene.marks.round(2).tolist(),
            "samples": [asdict(sample) for sample in self._tiles.samples],
            "empty_camera": empty.pose.projection.tolist(),
            "empty_marks": empty.pose.marks.round(2).tolist(),
            "empty_picture": base64.b64encode(photos.jpeg(empty.picture, 96)).decode(),
        }
        lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
        write_whole(Path(path), f"{{\n{lines}\n}}\n".encode())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Calibration:
        document = read_json(Path(path), MOST_MEGABYTES)
        check_version(document, "calibration", VERSION, Path(path))

        def field(name: str, read: Callable[[Any], _T]) -> _T:
            try:
                return read(document[name])
            except (KeyError, TypeError, ValueError, OverflowError, InputError):
                raise InputError(
                    f"The calibration {path} has a missing or damaged {name!r}; calibrate again."
                ) from None

        picture = field("empty_picture", lambda text: photos.decode(base64.b64decode(text), "it", 4))
        empty_marks = field("empty_marks", lambda rows: _numbers(rows, (9, 2), -1e3, 1e4))
        pose = field("empty_camera", lambda rows: _plausible(Pose(_numbers(rows, (3, 4), -1e7, 1e7), empty_marks)))
        width, height = field("size", lambda size: _numbers(size, (2,), 16, 1e5).astype(int).tolist())
        marks = field("marks", lambda rows: Pose.checked(_numbers(rows, (9, 2), -1e3, 1e5), (width, height)).marks)
        tiles = TileSet(field("samples", lambda rows: [_sample(row) for row in rows[-200:]]))
        return cls(Scene(View(picture, pose), marks, (width, height)), field("squares", _names), tiles)


def _numbers(value: Any, shape: tuple[int, ...], low: float, high: float) -> Array:
    numbers = np.array(value, float)
    if numbers.shape != shape or not ((numbers >= low) & (numbers <= high)).all():
        raise ValueError
    return numbers


def _plausible(pose: Pose) -> Pose:
    if not pose.is_plausible:
        raise ValueError
    return pose


def _names(names: Any) -> tuple[Square, ...]:
    squares = tuple(Square[name] for name in names)
    if sorted(squares) != list(SQUARES) or squares.index(Square.b1) not in _EDGES:
        raise ValueError
    return squares


def _sample(row: Any) -> Sample:
    stack, colours, *numbers, side, fit = (row[field.name] for field in fields(Sample))
    doubt, width, roundness = _numbers(numbers, (3,), -100, 100).tolist()
    if not re.fullmatch(r"[AB?]{0,20}[AB]", stack) or min(doubt, width) < 1e-4:
        raise ValueError
    fit = _numbers(fit, THICKNESSES.shape, -100, 0).tolist() if fit else ()
    colours, side = (tuple(_numbers(each, (count,), 0, 10).tolist()) for each, count in ((colours, 6), (side, 3)))
    return Sample(stack, colours, doubt, width, roundness, side, tuple(fit))
