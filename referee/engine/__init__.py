"""Looking ahead by the rules alone: hints, the opponent's moves and reviews. See docs/contributors/search.md."""

from referee.engine.budget import DEFAULT_BUDGET, Budget
from referee.engine.levels import LEVELS, Level, opponent_move
from referee.engine.mistakes import MoveReview, Review, TurningPoint, review, turning_point
from referee.engine.search import Choice, hint

__all__ = [
    "DEFAULT_BUDGET",
    "LEVELS",
    "Budget",
    "Choice",
    "Level",
    "MoveReview",
    "Review",
    "TurningPoint",
    "hint",
    "opponent_move",
    "review",
    "turning_point",
]
