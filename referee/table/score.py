"""The evening's score between the two players at the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from referee.game.game import Game
from referee.game.state import GameState
from referee.rules.position import Player
from referee.storage.record import Record
from referee.views import advice
from referee.views.words import Words


@dataclass(frozen=True)
class Score:
    wins: dict[Player, int]  # by the letters that the players have now
    draws: int
    text: str  # "Red 2, Blue 1"
    message: str  # with who starts next: whoever didn't start the last game


@dataclass(frozen=True)
class _Result:
    names: tuple[str, str]
    by_colour: tuple[bool, bool]  # the player had given no name
    winner: Player | None
    starter: Player | None


class Scoreboard:
    """Players are known by name, so a score survives their swapping colours, and other pairs' games in between."""

    def __init__(self, earlier: Iterable[Record] = ()) -> None:
        self._results: list[_Result] = []
        for record in earlier:
            self.add(record.game)

    def add(self, closed: Game) -> None:
        if result := _result(closed):
            self._results = [*(_named(each, Words.under(closed.setup)) for each in self._results), result]

    def score(self, state: GameState) -> Score | None:
        """None until these two have finished a game."""
        words, wins, draws, last_starter = Words.under(state.setup), dict.fromkeys(Player, 0), 0, None
        for result in filter(None, (*self._results, _result(state.game))):
            if not (now := _letters_now(result, words)):
                continue
            if result.winner:
                wins[now[result.winner]] += 1
            draws += result.winner is None
            last_starter = result.starter and now[result.starter]
        if not draws and not any(wins.values()):
            return None
        starts = state.setup.referee_plays if state.setup.referee_starts else last_starter and last_starter.opponent
        text = advice.score(wins, draws, words)
        return Score(wins, draws, text, f"{text}. {advice.next_start(starts, state.setup, words)}")


def _result(game: Game) -> _Result | None:
    if not game.result:
        return None
    words = Words.under(game.setup)
    a, b = (words.name(player) == words.colour(player) for player in Player)
    starter = game.played[1].mover if game.played[1:] else None
    return _Result((words.name(Player.A), words.name(Player.B)), (a, b), game.result.winner, starter)


def _named(result: _Result, words: Words) -> _Result:
    """A game that was played under colours belongs to the first names that they are given."""
    if not (now := _letters_now(result, words)):
        return result
    a, b = (words.name(now[player]) for player in Player)
    return replace(result, names=(a, b), by_colour=(a == words.colour(now[Player.A]), b == words.colour(now[Player.B])))


def _letters_now(result: _Result, words: Words) -> dict[Player, Player] | None:
    """Which of the players at the table each of that game's was. One who went by a colour may have a name by now."""
    for order in ((Player.A, Player.B), (Player.B, Player.A)):
        if all(
            name.casefold() == words.name(now).casefold()
            or (by_colour and name == words.colour(now) and words.person is not now.opponent)
            for name, by_colour, now in zip(result.names, result.by_colour, order, strict=True)
        ):
            return dict(zip(Player, order, strict=True))
    return None
