"""The evening's score between the two players at the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from referee.game.game import Game
from referee.game.state import GameState
from referee.rules.position import Player
from referee.views import advice
from referee.views.advice import Score
from referee.views.words import Words


@dataclass(frozen=True)
class _Tally:
    names: tuple[str, str]
    by_colour: tuple[bool, bool]  # the player had given no name
    winner: Player | None
    starter: Player | None


class Scoreboard:
    """Players are known by name, so a score survives their swapping colours, and other pairs' games in between."""

    def __init__(self, earlier: Iterable[Game] = ()) -> None:
        self._results: list[_Tally] = []
        for game in earlier:
            self.add(game)

    def add(self, closed: Game) -> None:
        if result := _result(closed):
            self._results = [*(_named(each, Words.under(closed.setup)) for each in self._results), result]

    def score(self, state: GameState) -> Score | None:
        """The score, once these two have finished a game. Whoever didn't start the last game starts the next."""
        words = Words.under(state.setup)
        wins = dict.fromkeys(Player, 0)
        draws = 0
        last_starter = None
        for result in filter(None, (*self._results, _result(state.game))):
            if not (now := _letters_now(result, words)):
                continue
            if result.winner:
                wins[now[result.winner]] += 1
            else:
                draws += 1
            last_starter = result.starter and now[result.starter]
        if not draws and not any(wins.values()):
            return None
        starts = state.setup.referee_plays if state.setup.referee_starts else last_starter and last_starter.opponent
        return advice.score(wins, draws, starts, state.setup)


def _result(game: Game) -> _Tally | None:
    if not game.result:
        return None
    words = Words.under(game.setup)
    a, b = (words.name(player) == words.colour(player) for player in Player)
    starter = game.played[1].mover if game.played[1:] else None
    return _Tally((words.name(Player.A), words.name(Player.B)), (a, b), game.result.winner, starter)


def _named(result: _Tally, words: Words) -> _Tally:
    """The result under the present names. A game played under colours belongs to the first names given to them."""
    if not (now := _letters_now(result, words)):
        return result
    a, b = (words.name(now[player]) for player in Player)
    return replace(result, names=(a, b), by_colour=(a == words.colour(now[Player.A]), b == words.colour(now[Player.B])))


def _letters_now(result: _Tally, words: Words) -> dict[Player, Player] | None:
    """Which of the players at the table each of that game's was. One who went by a colour may have a name by now."""
    for order in ((Player.A, Player.B), (Player.B, Player.A)):
        if all(
            name.casefold() == words.name(now).casefold()
            or (by_colour and name == words.colour(now) and words.person is not now.opponent)
            for name, by_colour, now in zip(result.names, result.by_colour, order, strict=True)
        ):
            return dict(zip(Player, order, strict=True))
    return None
