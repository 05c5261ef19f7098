"""Whole reviews, each searched once for the list, the replay and the page to send."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial

from referee.game.game import Game
from referee.host.options import Equipment
from referee.views.review import GameReview, game_review
from referee.views.seating import seated_game

_HELD = 4


class Reviews:
    def __init__(self, equipment: Equipment) -> None:
        self._equipment = equipment
        self._searches: dict[object, Future[GameReview]] = {}  # replaced whole, so any thread may ask

    def of(self, game: Game) -> Future[GameReview]:
        question = (game.played, game.setup)
        search = self._searches.get(question)
        if search is None or search.cancelled() or (search.done() and search.exception()):
            search = self._equipment.live_runner(partial(game_review, seated_game(game), self._equipment.budget))
            self._searches = dict([*self._searches.items(), (question, search)][-_HELD:])
        return search
