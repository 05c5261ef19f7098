"""The `walkabout-calibration` format, and reading its earlier version."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Annotated, Literal

import cv2
import msgspec
import numpy as np
from msgspec import Meta, Struct

from referee.common.errors import InputError
from referee.common.files import check_version, checked, read_json, write_whole
from referee.rules.position import EMPTY, SQUARES, Position, Square
from referee.sources import photos
from referee.vision.backdrop import Backdrop
from referee.vision.inference import chances
from referee.vision.portraits import Thickness
from referee.vision.pose import Pose
from referee.vision.tile_set import Sample, TileSet
from referee.vision.view import View

VERSION = 2
MOST_MEGABYTES = 20
_MOST_SAMPLES, _MOST_MEGAPIXELS = 200, 4
_FITTED_THICKNESSES = np.linspace(math.log(0.04), math.log(0.33), 13)  # what version 1 gave a likelihood for
_LEAST_FITTED_DOUBT = 0.1

_Number = Annotated[float, Meta(ge=-1e7, le=1e7)]
_Positive = Annotated[float, Meta(ge=1e-4, le=100)]
_Logarithm = Annotated[float, Meta(ge=0, le=10)]
_Side = Annotated[int, Meta(ge=16, le=100_000)]
_Marks = Annotated[list[tuple[_Number, _Number]], Meta(min_length=9, max_length=9)]
_Row = tuple[_Number, _Number, _Number, _Number]
_Name = Literal["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"]


class _Stack(Struct):
    stack: Annotated[str, Meta(pattern=r"\A[AB?]{1,21}\Z")]  # a spare pile's top is unknown too
    colour_doubt: _Positive
    roundness: _Number


class _Sample(_Stack):
    colour: tuple[_Logarithm, _Logarithm, _Logarithm]
    sides_show: _Number
    thickness: tuple[_Positive, _Positive] | None  # spacings, and the doubt in their logarithm


class _Sample1(_Stack):
    colours: Annotated[list[_Logarithm], Meta(min_length=6, max_length=6)]  # the body's, then the face's
    thickness_fit: list[_Number]

    def __post_init__(self) -> None:
        if len(self.thickness_fit) not in (0, len(_FITTED_THICKNESSES)):
            raise ValueError("`thickness_fit` has the wrong length")

    def migrated(self) -> _Sample:
        blue, green, red = self.colours[:3]
        thickness = None
        if self.thickness_fit:
            weights = chances(np.array(self.thickness_fit))
            mean = float(weights @ _FITTED_THICKNESSES)
            doubt = math.sqrt(weights @ (_FITTED_THICKNESSES - mean) ** 2)
            thickness = math.exp(mean), max(_LEAST_FITTED_DOUBT, doubt)
        return _Sample(self.stack, self.colour_doubt, self.roundness, (blue, green, red), 0.0, thickness)


class _Mat(Struct):
    size: tuple[_Side, _Side]
    squares: list[_Name]  # the players' names, in the camera's order
    marks: _Marks


class _File(_Mat):
    samples: list[_Sample]
    position: str  # that the picture shows, in the camera's order
    light: tuple[_Positive, _Positive, _Positive]
    picture_camera: tuple[_Row, _Row, _Row]
    picture_marks: _Marks
    picture: bytes


class _File1(_Mat):
    samples: list[_Sample1]
    empty_camera: tuple[_Row, _Row, _Row]
    empty_marks: _Marks
    empty_picture: bytes

    def migrated(self) -> _File:
        samples, seen = [each.migrated() for each in self.samples], (self.empty_camera, self.empty_marks)
        return _File(self.size, self.squares, self.marks, samples, str(EMPTY), (1, 1, 1), *seen, self.empty_picture)


def write(path: Path, backdrop: Backdrop, names: tuple[Square, ...], tiles: TileSet) -> None:
    view, samples = backdrop.view, []
    for each in tiles.samples:
        thickness = (each.thickness.spacings, each.thickness.doubt) if each.thickness else None
        samples.append(_Sample(each.stack, each.colour_doubt, each.roundness, each.colour, each.sides_show, thickness))
    file = _File(
        backdrop.size_wh,
        [square.name for square in names],  # type: ignore[misc]
        backdrop.marks.round(2).tolist(),
        samples,
        str(backdrop.position),
        view.light.tolist(),
        view.pose.projection.tolist(),
        view.pose.marks.round(2).tolist(),
        photos.jpeg(view.picture, 96),
    )
    document = {"format": "walkabout-calibration", "version": VERSION, **msgspec.to_builtins(file)}
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    write_whole(path, f"{{\n{lines}\n}}\n".encode())


def read(path: Path) -> tuple[Backdrop, tuple[Square, ...], TileSet]:
    document, name = read_json(path, MOST_MEGABYTES), f"The calibration {path}"
    check_version(document, "calibration", VERSION, path)
    file = checked(document, _File1, name).migrated() if document["version"] == 1 else checked(document, _File, name)
    names = tuple(Square[each] for each in file.squares)
    if sorted(names) != list(SQUARES) or names.index(Square.b1) % 2 == 0:
        raise InputError(f"{name} is damaged: its `squares` are not those of a mat.")
    try:
        pose = Pose(np.array(file.picture_camera), np.array(file.picture_marks))
        whole = Pose.checked(np.array(file.marks), file.size)
        if not pose.is_plausible:
            raise ValueError
    except ValueError:
        raise InputError(f"{name} is damaged: no camera would see its `marks` so.") from None
    try:
        picture, position = (
            photos.decode(file.picture, "its `picture`", _MOST_MEGAPIXELS),
            Position.parse(file.position),
        )
    except InputError as error:
        raise InputError(f"{name} is damaged: {error}") from None
    view = View(picture, pose, cv2.findHomography(whole.marks, pose.marks)[0], np.array(file.light))
    samples = [
        Sample(
            each.stack,
            each.colour,
            each.colour_doubt,
            each.roundness,
            each.sides_show,
            each.thickness and Thickness(*each.thickness),
        )
        for each in file.samples[-_MOST_SAMPLES:]
    ]
    return Backdrop(view, whole.marks, file.size, position), names, TileSet(samples)
