"""`cv2`, on OpenCV.js (web/opencv.js). Each function has the parameters that the referee uses, and no more."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from referee.app.adapters import geometry, networks
from referee.app.adapters.bridge import LibraryError, call
from referee.app.adapters.features import SIFT as SIFT
from referee.app.adapters.features import BFMatcher as BFMatcher
from referee.common.arrays import Array, Picture

Size = tuple[int, int]

error = LibraryError
dnn = networks

BORDER_CONSTANT, BORDER_REPLICATE = 0, 1
COLOR_RGB2BGR, COLOR_BGR2GRAY = 4, 6
CV_16S, CV_32F = 3, 5
IMWRITE_JPEG_QUALITY = 1
INTER_LINEAR, INTER_AREA, WARP_INVERSE_MAP = 1, 3, 16
MORPH_OPEN, MORPH_CLOSE, MORPH_GRADIENT = 2, 3, 4
NORM_INF = 1
OPTFLOW_USE_INITIAL_FLOW = 4
RANSAC = 8
SOLVEPNP_IPPE, SOLVEPNP_SQPNP = 4, 6
TERM_CRITERIA_COUNT, TERM_CRITERIA_EPS = 1, 2

# What `sources` names as it is imported. A worker opens no camera, and reads and writes no video.
CAP_V4L2, CAP_DSHOW, CAP_AVFOUNDATION, CAP_FFMPEG = 200, 700, 1200, 1900
CAP_PROP_FORMAT = 8
VideoWriter = SimpleNamespace(fourcc=lambda *letters: int.from_bytes("".join(letters).encode(), "little"))
videoio_registry = SimpleNamespace(hasBackend=lambda _: False)
utils = SimpleNamespace(logging=SimpleNamespace(LOG_LEVEL_SILENT=0, setLogLevel=lambda _: None))

_OUT = {"out": None}  # in the place of an argument that is filled in
_NONE = {"none": None}
_CENTRE = {"x": -1, "y": -1}


def _cv(name: str, *arguments: Any) -> Any:
    """What the function returns, if anything, and then its outputs. One alone is not in a list."""
    results = call("opencv.apply", name, *arguments)
    return results[0] if len(results) == 1 else results


def _array(name: str, *arguments: Any) -> Array:
    result: Array = _cv(name, *arguments)
    return result


def _size(size: Size) -> dict[str, int]:
    return {"width": size[0], "height": size[1]}


def resize(
    picture: Array, size: Size | None, *, fx: float = 0, fy: float = 0, interpolation: int = INTER_LINEAR
) -> Array:
    return _array("resize", picture, _OUT, _size(size or (0, 0)), fx, fy, interpolation)


def warpAffine(picture: Array, warp: Array, size: Size, *, borderMode: int = BORDER_CONSTANT) -> Array:
    return _array("warpAffine", picture, _OUT, warp, _size(size), INTER_LINEAR, borderMode)


def warpPerspective(
    picture: Array, warp: Array, size: Size, *, flags: int = INTER_LINEAR, borderMode: int = BORDER_CONSTANT
) -> Array:
    return _array("warpPerspective", picture, _OUT, warp, _size(size), flags, borderMode)


def copyMakeBorder(picture: Array, top: int, bottom: int, left: int, right: int, border: int) -> Array:
    return _array("copyMakeBorder", picture, _OUT, top, bottom, left, right, border)


def copyTo(picture: Picture, mask: Array, onto: Picture) -> Picture:
    return _array("bitwise_and", picture, picture, {"out": onto}, mask)


def cvtColor(picture: Picture, code: int) -> Array:
    return _array("cvtColor", picture, _OUT, code)


def LUT(picture: Array, table: Array) -> Array:
    return _array("LUT", picture, table, _OUT)


def transform(picture: Array, matrix: Array) -> Array:
    return _array("transform", picture, _OUT, matrix)


def split(picture: Array) -> tuple[Array, ...]:
    return tuple(picture[..., channel].copy() for channel in range(picture.shape[2]))


def subtract(one: Array, other: Array, *, dtype: int) -> Array:
    return _array("subtract", one, other, _OUT, _NONE, dtype)


def addWeighted(one: Array, weight: float, other: Array, other_weight: float, offset: float) -> Array:
    return _array("addWeighted", one, weight, other, other_weight, offset, _OUT)


def bitwise_and(one: Array, other: Array) -> Array:
    return np.asarray(one & other)


def countNonZero(mask: Array) -> int:
    return int(np.count_nonzero(mask))


def norm(one: Array, other: Array, kind: int) -> float:
    return float(_cv("norm1", one, other, kind))


def blur(picture: Array, size: Size) -> Array:
    return _array("blur", picture, _OUT, _size(size))


def boxFilter(picture: Array, depth: int, size: Size) -> Array:
    return _array("boxFilter", picture, _OUT, depth, _size(size))


def GaussianBlur(picture: Array, size: Size, sigma: float) -> Array:
    return _array("GaussianBlur", picture, _OUT, _size(size), sigma)


def dilate(picture: Array, kernel: Array, *, iterations: int = 1) -> Array:
    return _array("dilate", picture, _OUT, kernel, _CENTRE, iterations)


def morphologyEx(picture: Array, operation: int, kernel: Array) -> Array:
    return _array("morphologyEx", picture, _OUT, operation, kernel)


def connectedComponents(mask: Array) -> Any:
    return _cv("connectedComponents", mask, _OUT)


def fillConvexPoly(mask: Array, outline: Array, value: float) -> Array:
    mask[...] = _cv("fillConvexPoly", {"out": mask}, outline, [value, 0, 0, 0])
    return mask


def boundingRect(shape: Array) -> tuple[int, int, int, int]:
    box = _cv("boundingRect", shape)
    return box["x"], box["y"], box["width"], box["height"]


def convexHull(points: Array) -> Array:
    return _array("convexHull", points, _OUT).reshape(-1, 1, 2)


def contourArea(outline: Array) -> float:
    return float(_cv("contourArea", outline))


def isContourConvex(outline: Array) -> bool:
    return bool(_cv("isContourConvex", outline))


def intersectConvexConvex(one: Array, other: Array) -> Any:
    return _cv("intersectConvexConvex", one, other, _OUT)


def perspectiveTransform(points: Array, homography: Array) -> Array:
    return _array("perspectiveTransform", points, _OUT, homography)


def getPerspectiveTransform(before: Array, after: Array) -> Array:
    return _array("getPerspectiveTransform", before, after)


def findHomography(before: Array, after: Array, method: int = 0, within: float = 3.0) -> Any:
    return _cv("findHomography", before, after, method, within, _OUT)


def estimateAffinePartial2D(
    before: Array, after: Array, inliers: None, method: int, within: float, most_tries: int
) -> tuple[Array | None, Array]:
    return geometry.similarity(before, after, within, most_tries)


def Rodrigues(turn: Array) -> Any:
    return _cv("Rodrigues", turn, _OUT, _OUT)


def solvePnP(points: Array, pixels: Array, lens: Array, distortion: Array, *, flags: int) -> Any:
    return _cv("solvePnP", points, pixels, lens, distortion, _OUT, _OUT, False, flags)


def solvePnPGeneric(points: Array, pixels: Array, lens: Array, distortion: Array, *, flags: int) -> Any:
    """Both of IPPE's answers, for points with z = 0 and a lens with no distortion. Their errors are left out."""
    found, turn, shift = solvePnP(points, pixels, lens, distortion, flags=flags)
    if not found:
        return 0, (), (), None
    rays = (pixels - lens[:2, 2]) / lens.diagonal()[:2]
    middle = points[:, :2].mean(0).reshape(1, 1, 2)
    middle_ray = perspectiveTransform(middle, findHomography(points[:, :2], rays)[0]).ravel()
    other_turn, other_shift = geometry.mirrored_placement(Rodrigues(turn)[0], points, rays, middle_ray)
    return 2, (turn, Rodrigues(other_turn)[0]), (shift, other_shift), None


def goodFeaturesToTrack(picture: Array, count: int, quality: float, apart: float) -> Array | None:
    corners = call("opencv.corners", picture, count, quality, apart)
    return np.array(corners, np.float32).reshape(-1, 1, 2) if corners else None


def calcOpticalFlowPyrLK(
    before: Array,
    after: Array,
    points: Array,
    guess: Array,
    *,
    winSize: Size,
    maxLevel: int,
    criteria: tuple[int, int, float],
    flags: int,
) -> Any:
    stop = dict(zip(("type", "maxCount", "epsilon"), criteria, strict=True))
    outputs = {"out": guess}, _OUT, _OUT
    return _cv("calcOpticalFlowPyrLK", before, after, points, *outputs, _size(winSize), maxLevel, stop, flags)


def imencode(suffix: str, picture: Picture, settings: Sequence[int] = (IMWRITE_JPEG_QUALITY, 95)) -> tuple[bool, Array]:
    if suffix != ".jpg":
        raise NotImplementedError("The app writes only JPEG.")
    _, quality = settings
    return True, call("jpeg.encode", picture, quality)
