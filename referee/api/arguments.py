"""Reading the API's arguments: each is taken as a value, or as the text or path that the product prints."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from referee.common.errors import InputError
from referee.engine.levels import LEVELS, Level
from referee.rules.arguments import described, one_of
from referee.rules.position import Player, Position
from referee.rules.rules import Rules

AnyPath = str | os.PathLike[str]
_CORNER_SQUARES = ("a1", "c1", "c3", "a3")


def as_path(value: object) -> Path:
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f"A file or folder is given by its path, not by {described(value)}.")
    return Path(name)


def as_folder(value: object) -> Path:
    """A folder, which need not exist yet."""
    path = as_path(value)
    if os.path.exists(path) and not os.path.isdir(path):
        raise InputError(f"{path} is a file, and not a folder.")
    return path


def as_rules(value: object) -> Rules:
    if value is None or isinstance(value, Rules):
        return value or Rules()
    raise InputError(f"House rules are given as in Rules(line='bent'), not as {described(value)}.")


def as_flag(value: object) -> bool:
    if value is None or isinstance(value, int):
        return bool(value)
    raise InputError(f"It must be True or False, not {described(value)}.")


def as_seconds(value: object) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return float(value)
    raise InputError(f"A time is a number, in seconds, not {described(value)}.")


def as_level(value: object) -> Level:
    if level := one_of(LEVELS, value):
        return level
    raise InputError(f"The opponent can be {', '.join(LEVELS)}, but not {described(value)}.")


def as_names(value: object) -> dict[Player, str]:
    if not (isinstance(value, Mapping) and all(isinstance(name, str) for name in value.values())):
        raise InputError("Names are given as text, by letter, as in {'A': 'Ann'}.")
    return {Player.parse(letter): name for letter, name in value.items()}


def as_source(value: object) -> str | int | Path:
    if isinstance(value, os.PathLike):
        return as_path(value)
    if isinstance(value, bool) or not isinstance(value, str | int) or value == "" or "\0" in str(value):
        raise InputError("A source is a camera's number or name, a stream's URL or a video's path.")
    return value


def as_corners(value: Any) -> list[tuple[float, float]]:
    """a1, c1, c3 and a3: from four points, the text of `--corners`, or the `marks` of a calibration or a state."""
    try:
        if isinstance(value, str):
            numbers = value.replace(",", " ").split()
            points = list(zip(numbers[::2], numbers[1::2], strict=True))
        else:
            points = [value[name] for name in _CORNER_SQUARES] if isinstance(value, Mapping) else list(value)
        corners = [(float(x), float(y)) for x, y in points]
    except (TypeError, ValueError, KeyError):
        corners = []
    if len(corners) != len(_CORNER_SQUARES) or not all(math.isfinite(x + y) for x, y in corners):
        example = "210,400 430,400 400,240 240,240"
        raise InputError(f'The corners must be four pairs of numbers, as in "{example}", not {described(value)}.')
    return corners


def as_position_or_none(value: object) -> Position | None:
    """The position; or None for what is meant as a photo, being a path, a file's name or a picture."""
    if isinstance(value, str):
        _, extension = os.path.splitext(value)
        is_file_name = os.path.exists(value) or extension.removeprefix(".").isalnum()
        return None if is_file_name else Position.parse(value)
    if isinstance(value, Position):
        return value
    if isinstance(value, os.PathLike) or hasattr(value, "shape"):
        return None
    raise InputError(f"It must be a position, a photo's path or an OpenCV picture, not {described(value)}.")
