"""A camera referee for Walkabout. The names in `__all__` are the public API; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from referee.errors import InputError, NotSeenError, RefereeError
from referee.events import Event
from referee.rules.position import Move, Player, Position, Square
from referee.rules.rules import Outcome, Rules
from referee.verdict import Verdict

if TYPE_CHECKING:
    from referee.calibration import Calibration
    from referee.stills import Reading, calibrate, check, read
    from referee.watching import watch

__all__ = [
    "Calibration",
    "Event",
    "InputError",
    "Move",
    "NotSeenError",
    "Outcome",
    "Player",
    "Position",
    "Reading",
    "RefereeError",
    "Rules",
    "Square",
    "Verdict",
    "calibrate",
    "check",
    "read",
    "watch",
]


def __getattr__(name: str) -> Any:
    """Loads what needs OpenCV on first use, so that the rules can be had without it."""
    if name not in __all__:
        raise AttributeError(f"module 'referee' has no attribute {name!r}")
    module = {"Calibration": "calibration", "watch": "watching"}.get(name, "stills")
    return getattr(import_module(f"referee.{module}"), name)
