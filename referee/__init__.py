"""A camera referee for Walkabout. The names in `__all__` are the public API; see docs/programmers/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from referee.api.moves import play
from referee.api.results import Verdict
from referee.common.errors import InputError, NotSeenError, RefereeError
from referee.rules.position import Move, Player, Position, Square
from referee.rules.rules import Outcome, Rules
from referee.views.event import Event
from referee.views.written_moves import IllegalMoveError

if TYPE_CHECKING:
    from referee.api.calibration import Calibration
    from referee.api.events import watch
    from referee.api.hints import Hint, hint
    from referee.api.photos import Reading, calibrate, check, read
    from referee.api.reviews import Review, ReviewedMove, export, review
    from referee.api.saved_game import SavedGame, load_game
    from referee.api.session import Session, State

__all__ = [
    "Calibration",
    "Event",
    "Hint",
    "IllegalMoveError",
    "InputError",
    "Move",
    "NotSeenError",
    "Outcome",
    "Player",
    "Position",
    "Reading",
    "RefereeError",
    "Review",
    "ReviewedMove",
    "Rules",
    "SavedGame",
    "Session",
    "Square",
    "State",
    "Verdict",
    "calibrate",
    "check",
    "export",
    "hint",
    "load_game",
    "play",
    "read",
    "review",
    "watch",
]
_HOMES = {
    "api.session": ("Session", "State"),
    "api.saved_game": ("SavedGame", "load_game"),
    "api.photos": ("Reading", "calibrate", "check", "read"),
    "api.calibration": ("Calibration",),
    "api.hints": ("Hint", "hint"),
    "api.reviews": ("Review", "ReviewedMove", "export", "review"),
    "api.events": ("watch",),
}


def __getattr__(name: str) -> Any:
    """Loads what needs OpenCV on first use, so that the rules can be had without it."""
    if name not in __all__:
        raise AttributeError(f"module 'referee' has no attribute {name!r}")
    module = next(module for module, names in _HOMES.items() if name in names)
    return getattr(import_module(f"referee.{module}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
