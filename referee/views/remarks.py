"""What a table says besides the judge's calls. None of it is logged. Squares are in the players' notation."""

from __future__ import annotations

from dataclasses import dataclass

from referee.views.review import ShortReview
from referee.views.status import Status, Suggestion


@dataclass(frozen=True)
class Remark:
    t: float


@dataclass(frozen=True)
class MatFound(Remark):
    marks: dict[str, tuple[float, float]]  # the pixel of each X, by its square's name


@dataclass(frozen=True)
class SightRegained(Remark):
    status: Status | None  # what the table is waiting for, unless a call is about to say


@dataclass(frozen=True)
class Warned(Remark):
    text: str


@dataclass(frozen=True)
class MoveSuggested(Remark):
    """A hint or the coach's move, or what is left of it."""

    suggestion: Suggestion


@dataclass(frozen=True)
class Coached(Remark):
    text: str


@dataclass(frozen=True)
class RuleTaught(Remark):
    text: str


@dataclass(frozen=True)
class SetChecked(Remark):
    """A step of Check my set, what keeps it from seeing, or its answer."""

    reason: str
    text: str
    is_verdict: bool = False


@dataclass(frozen=True)
class ReviewFound(Remark):
    review: ShortReview
