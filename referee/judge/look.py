"""One sighting as it comes before the judge, and what can be made of it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from referee.judge.hands import Hands
from referee.judge.interval import Interval
from referee.judge.weighing import Weighing
from referee.observation import Sighting
from referee.rules.position import Square


class Finding(Enum):
    UNDERSTOOD = auto()  # the state now says what is on the mat
    PROBABLY_SAME = auto()  # but too weakly to rule out that the last reach was a move
    WAITING = auto()  # for the hypothesis to have held long enough
    DOUBTFUL = auto()


@dataclass(frozen=True)
class Look:
    sighting: Sighting
    weighing: Weighing
    held_s: float  # for which the best hypothesis has been the best
    strays: tuple[Square, ...]  # beside loose tiles, other than spares that lay there while the mat was in order
    tentative: bool  # the game was joined, and no move has shown that it is a game
    untidy_start: bool  # there were loose tiles about when it was joined
    interval: Interval
    hands: Hands
