"""What a table says besides the judge's calls. None of it is logged. Squares are in the players' notation."""

from __future__ import annotations

from dataclasses import dataclass

from referee.engine import Choice
from referee.views.review import ShortReview


@dataclass(frozen=True)
class Remark:
    t: float


@dataclass(frozen=True)
class MatFound(Remark):
    marks: dict[str, tuple[float, float]]  # the pixel of each X, by its square's name


@dataclass(frozen=True)
class Warned(Remark):
    text: str


@dataclass(frozen=True)
class HintFound(Remark):
    choice: Choice


@dataclass(frozen=True)
class ReviewFound(Remark):
    review: ShortReview
