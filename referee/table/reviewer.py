"""Finding a game's turning point once it is over."""

from __future__ import annotations

from functools import partial

from referee.common.errors import RefereeError
from referee.engine import Budget
from referee.game.game import Game
from referee.game.state import GameState
from referee.table.job import Job, Runner
from referee.views.remarks import Remark, ReviewFound, Warned
from referee.views.review import ShortReview, short_review
from referee.views.seating import seated_game


class Reviewer:
    """It says nothing while a game may go on, so that it gives nothing away."""

    def __init__(self, runner: Runner, budget: Budget) -> None:
        self._budget = budget
        self._job: Job[ShortReview] = Job(runner)
        self._review: ShortReview | None = None

    def collect(self, state: GameState, t: float) -> Remark | None:
        """The turning point, once for each ending."""
        if not (game := _ended(state)):
            return None
        question = (state.game_number - 1 if game.closed else state.game_number, game.played)
        if self._job.question != question:
            self._review = None
            self._job.start(question, partial(short_review, seated_game(game), self._budget))
        try:
            review = self._job.take()
        except RefereeError as error:
            return Warned(t, f"I couldn't review the game. {error}")
        self._review = review or self._review
        return ReviewFound(t, review) if review else None

    def review(self, state: GameState) -> ShortReview | None:
        """That of the game that has just ended, until the next one's first move."""
        return self._review if _ended(state) else None

    def close(self) -> None:
        self._job.cancel()


def _ended(state: GameState) -> Game | None:
    game = state.latest_game
    return game if game.has_moves and (game.outcome or (game.closed and game.result)) else None
