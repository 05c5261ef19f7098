"""Putting a game away, and starting the next."""

from __future__ import annotations

from dataclasses import replace

from referee.game import calls
from referee.game.game import Game
from referee.game.state import GameState
from referee.judge import guidance
from referee.judge.draft import Draft
from referee.judge.names import name_players
from referee.rules.position import EMPTY, Position, tile_count


def put_away(draft: Draft, seen: Position = EMPTY) -> None:
    """Closes the game, with `seen` still on the mat. A resumed game's rules, names and opponent end with it."""
    game = draft.state.game
    draft.call(calls.NewGame(seen, None if game.result else _packed_from(game)))
    if tonight := draft.state.tonight:
        draft.state = replace(draft.state, names=tonight.names, tonight=None)
        if tonight.rules != draft.state.setup.rules:
            draft.call(calls.RulesChanged(tonight.rules))
        name_players(draft, draft.state.setup.colours)
        guidance.choose(draft, tonight.opponent, tonight.referee_starts)


def _packed_from(game: Game) -> int | None:
    """The place in the log at which the first tile left the mat, if tiles have only been put away since."""
    start = None
    state = GameState(game=Game())
    for index, call in enumerate(game.log):
        before = state
        state = before.logged(call)
        growth = tile_count(state.on_mat) - tile_count(before.on_mat)
        if growth > 0 or _is_play(call, growth):
            start = None
        elif start is None and (growth < 0 or (isinstance(call, calls.Prompted) and call.reason == "untidy")):
            start = index
    return start


def _is_play(call: calls.Call, growth: int) -> bool:
    """Whether a call shows that the players were still at their game."""
    if isinstance(call, calls.TakenBack):
        return call.seen is not None or call.undone is not None or growth == 0
    return isinstance(call, calls.MovePlayed | calls.Resynced | calls.Amended | calls.FoulCalled | calls.Restored)
