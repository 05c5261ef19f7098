"""Looking ahead by the rules alone: hints, the opponent's moves and reviews. See docs/search.md."""

from referee.search.background import in_background
from referee.search.deepening import Answer, hint
from referee.search.opponent import LEVELS, Level, opponent_move
from referee.search.reviewing import MoveReview, Review, TurningPoint, review, turning_point

__all__ = [
    "LEVELS",
    "Answer",
    "Level",
    "MoveReview",
    "Review",
    "TurningPoint",
    "hint",
    "in_background",
    "opponent_move",
    "review",
    "turning_point",
]
