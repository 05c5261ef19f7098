"""The public calibration."""

from __future__ import annotations

from os import PathLike
from typing import Any

from referee.api.arguments import AnyPath, as_path
from referee.common.errors import InputError
from referee.rules.arguments import argument, described
from referee.rules.position import Square
from referee.storage import calibration as stored
from referee.vision.appearance import Appearance

AnyCalibration = stored.Calibration | AnyPath


class Calibration(stored.Calibration):
    """What was learned of one set, seen by one camera. Get one from `calibrate` or `Calibration.load`."""

    def __init__(self, _appearance: Appearance | None = None, _names: tuple[Square, ...] = ()) -> None:
        if not isinstance(_appearance, Appearance):
            raise InputError("A calibration comes from `calibrate`, or from `Calibration.load(path)`.")
        super().__init__(_appearance, _names)

    @classmethod
    def load(cls, path: AnyPath) -> Calibration:
        return argument("path", as_calibration, path)

    def save(self, path: AnyPath) -> None:
        argument("path", lambda given: stored.Calibration.save(self, as_path(given)), path)

    def to_json(self) -> dict[str, Any]:
        """What `referee calibrate --json` prints. Only `save` keeps the whole of it."""
        marks = {name: list(point) for name, point in self.marks.items()}
        return {"marks": marks, "seat": self.seat, "colours": self.colours}


def as_calibration(value: object) -> Calibration:
    if isinstance(value, str | PathLike):
        value = stored.Calibration.load(as_path(value))
    if not isinstance(value, stored.Calibration):
        raise InputError(f"A calibration is one from `calibrate`, or its file's path, not {described(value)}.")
    return Calibration(value._appearance, value._names)
