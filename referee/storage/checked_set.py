"""The set that last passed Check my set. It is kept as a calibration, of which the seat goes unused."""

from __future__ import annotations

from pathlib import Path

from referee.common.errors import InputError
from referee.storage.calibration import Calibration
from referee.storage.settings import home
from referee.vision.appearance import Appearance


def checked_set_file() -> Path:
    return home() / "checked-set.json"


def load(path: Path) -> tuple[Appearance | None, str]:
    """The set if there is one, and a warning if it can't be read."""
    try:
        return (Calibration.load(path)._appearance if path.exists() else None), ""
    except InputError as error:
        return None, f"{error} I'll learn your set as you play."


def keep(calibration: Calibration, path: Path) -> str:
    """Returns a warning, if it can't be saved."""
    try:
        calibration.save(path)
    except InputError as error:
        return f"{error} I'll know your set only until I'm closed."
    return ""
