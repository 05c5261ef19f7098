"""The `walkabout-calibration` format, and reading its earlier version."""

from __future__ import annotations

import json
import math
import re
from functools import lru_cache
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
from referee.storage.pictures import MatPicture
from referee.vision.appearance import Appearance
from referee.vision.config import VisionConfig
from referee.vision.mat.backdrop import Backdrop
from referee.vision.mat.crop import Crop
from referee.vision.mat.outline import outline_of
from referee.vision.mat.pose import Pose
from referee.vision.networks.outputs import chances
from referee.vision.tiles.thickness import Thickness
from referee.vision.tiles.tile_set import Sample, TileSet

VERSION = 2
MOST_MEGABYTES = 20
_MOST_SAMPLES = 200
_MOST_MEGAPIXELS = 4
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

    @classmethod
    def of(cls, sample: Sample) -> _Sample:
        thickness = (sample.thickness.spacings, sample.thickness.doubt) if sample.thickness else None
        return cls(sample.stack, sample.colour_doubt, sample.roundness, sample.colour, sample.sides_show, thickness)

    def sample(self) -> Sample:
        thickness = Thickness(*self.thickness) if self.thickness else None
        return Sample(self.stack, self.colour, self.colour_doubt, self.roundness, self.sides_show, thickness)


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
        return _File(
            size=self.size,
            squares=self.squares,
            marks=self.marks,
            samples=[each.migrated() for each in self.samples],
            position=str(EMPTY),
            light=(1, 1, 1),
            picture_camera=self.empty_camera,
            picture_marks=self.empty_marks,
            picture=self.empty_picture,
        )


@lru_cache(maxsize=1)
def _jpeg_of(crop: Crop, tile_spacings: float, tile_doubt: float) -> bytes:
    """A game's set is written at every call, and its picture seldom changes."""
    outline = outline_of(crop.pose, Thickness(tile_spacings, tile_doubt))
    return photos.jpeg(MatPicture(crop.picture, outline).blanked(), 96)


def write(path: Path, appearance: Appearance, names: tuple[Square, ...]) -> None:
    backdrop = appearance.backdrop
    crop = backdrop.crop
    thickness = appearance.tiles.thickness
    file = _File(
        size=backdrop.size_wh,
        squares=[square.name for square in names],  # type: ignore[misc]
        marks=backdrop.marks.round(2).tolist(),
        samples=[_Sample.of(each) for each in appearance.tiles.samples],
        position=str(backdrop.position),
        light=crop.light.tolist(),
        picture_camera=crop.pose.projection.tolist(),
        picture_marks=crop.pose.marks.round(2).tolist(),
        picture=_jpeg_of(crop, round(thickness.spacings, 2), round(thickness.doubt, 1)),
    )
    document = {"format": "walkabout-calibration", "version": VERSION, **msgspec.to_builtins(file)}
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    write_whole(path, f"{{\n{lines}\n}}\n".encode())


def read(path: Path) -> tuple[Appearance, tuple[Square, ...]]:
    """What a calibration file holds, and the players' name for each square, in the camera's order."""
    document = read_json(path, MOST_MEGABYTES)
    check_version(document, "calibration", VERSION, path)
    name = f"The calibration {path}"
    file = checked(document, _File1, name).migrated() if document["version"] == 1 else checked(document, _File, name)
    names = tuple(Square[each] for each in file.squares)
    if sorted(names) != list(SQUARES) or names.index(Square.b1) % 2 == 0:  # b1 must be the middle of an edge
        raise InputError(f"{name} is damaged: its `squares` are not those of a mat.")
    try:
        backdrop = _backdrop(file)
    except InputError as error:
        raise InputError(f"{name} is damaged: {error}") from None
    samples = [each.sample() for each in file.samples[-_MOST_SAMPLES:]]
    return Appearance(backdrop, TileSet(samples, VisionConfig())), names


def is_calibration(head: bytes) -> bool:
    """Whether a file that starts so is in this format, of any version."""
    return bool(re.match(rb'\s*\{\s*"format":\s*"walkabout-calibration"', head))


def _backdrop(file: _File) -> Backdrop:
    pose = Pose(np.array(file.picture_camera), np.array(file.picture_marks))
    whole = Pose.if_plausible(np.array(file.marks), file.size)
    if whole is None or not pose.is_plausible:
        raise InputError("no camera would see its `marks` so.")
    picture = photos.decode(file.picture, "its `picture`", _MOST_MEGAPIXELS)
    position = Position.parse(file.position)
    from_whole = cv2.findHomography(whole.marks, pose.marks)[0]
    return Backdrop(Crop(picture, pose, from_whole, np.array(file.light)), whole.marks, file.size, position)
