"""The evening's score between the two players at the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from referee.game.game import Game
from referee.game.setup import Colours, Setup
from referee.game.state import GameState
from referee.judge.names import are_swapped
from referee.rules.position import Player
from referee.views import advice
from referee.views.advice import Score


class Scoreboard:
    """Results go by the tiles' colours, so that no name, and no change in the light, can move a point.

    Games against the referee have a score of their own, whichever colour it played.
    """

    def __init__(self, earlier: Iterable[Game] = ()) -> None:
        self._games = [game for game in earlier if game.result]

    def add(self, closed: Game) -> None:
        if closed.result:  # its log is not needed, and an evening may be long
            self._games.append(replace(closed, log=()))

    def score(self, state: GameState) -> Score | None:
        """The score, once a game has been finished. Whoever didn't start the last game starts the next."""
        setup = state.setup
        games = [game for game in (*self._games, state.game) if game.result and _is_like(game.setup, setup)]
        if not games:
            return None
        if not any(setup.colours):  # after a restart, and until a tile is seen
            setup = replace(setup, colours=_expected_colours(state, games[-1].setup))
        if setup.opponent and not setup.referee_plays:
            setup = replace(setup, referee_plays=games[-1].setup.referee_plays)
        winners = [_player_now(game.result.winner, game.setup, setup) for game in games if game.result]
        last = games[-1]
        starter = _player_now(last.played[1].mover if last.played[1:] else None, last.setup, setup)
        starts = setup.referee_plays if setup.referee_starts else starter and starter.opponent
        return advice.score({player: winners.count(player) for player in Player}, winners.count(None), starts, setup)


def _is_like(then: Setup, now: Setup) -> bool:
    return (then.opponent is None) == (now.opponent is None)


def _expected_colours(state: GameState, last: Setup) -> Colours:
    a, b = (name.colour for name in state.names)
    return (a, b) if a or b else last.colours


def _player_now(player: Player | None, then: Setup, now: Setup) -> Player | None:
    """The letter that a player of an earlier game has now."""
    if then.referee_plays and now.referee_plays:
        is_swapped = then.referee_plays is not now.referee_plays
    else:
        is_swapped = are_swapped(then.colours, now.colours)
    return player.opponent if player and is_swapped else player
