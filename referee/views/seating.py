"""From the mat's frame to the players' notation. The rest of the views take only what has been through here."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, NewType

from referee.game.calls import Call
from referee.game.game import Game
from referee.game.rotation import rotated
from referee.game.state import GameState

SeatedGame = NewType("SeatedGame", Game)
SeatedState = NewType("SeatedState", GameState)


class SeatedCall(NamedTuple):
    """A call in the players' notation. It is no NewType, as mypy crashes on one of a Struct."""

    call: Call


@lru_cache(maxsize=4)  # the page asks on every frame
def _rotated_game(game: Game, quarters: int) -> Game:
    return rotated(game, quarters)


def seated_call(call: Call, state: GameState) -> SeatedCall:
    return SeatedCall(rotated(call, state.setup.quarters))


def seated_game(game: Game) -> SeatedGame:
    """The game by the seats that it was last played in."""
    return SeatedGame(_rotated_game(game, game.setup.quarters))


def seated(state: GameState) -> SeatedState:
    quarters = state.setup.quarters
    game = _rotated_game(state.game, quarters)
    previous = state.previous and _rotated_game(state.previous, quarters)
    phase = rotated(state.phase, quarters)
    return SeatedState(replace(state, game=game, previous=previous, phase=phase, sight=rotated(state.sight, quarters)))
