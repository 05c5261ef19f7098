"""The Undo command: it takes back the last line of the list."""

from __future__ import annotations

from referee.game import calls
from referee.game.game import Game
from referee.game.phases import Astray, FoulStanding, Prompting
from referee.game.state import GameState
from referee.judge.draft import Draft
from referee.rules.repair import plan


def undo(draft: Draft) -> None:
    """Takes back a move, a correction or an Allow. While the mat must be put right, it says again how."""
    state = draft.state
    game = state.game
    if state.must_repair:
        draft.repeat("reminder")
        return
    is_lifted = game.result is not None and len(game.turns) < len(game.final)  # so only the result is left to go
    count = 0 if is_lifted else state.turns_to_undo or 1
    cause = "move" if is_lifted else game.cause(len(game.turns) - 1)
    turn = game.turns[-1 - count]
    no_tile_moved = cause == "corrected" and not isinstance(state.phase, Astray)
    seen = None if no_tile_moved else state.on_mat
    steps = plan(seen, turn.position) if seen else ()
    stands = _allowed(game) if cause == "allowed" else None
    draft.take_back(calls.TakenBack(turn.position, turn.to_move, count, seen, steps, cause, stands))


def _allowed(game: Game) -> calls.FoulCalled | calls.Prompted | None:
    """What stood when the last turn was allowed."""
    place = dict(game.resyncs)[len(game.turns) - 1]
    phase = GameState.replayed(game.log[:place]).phase
    if isinstance(phase, FoulStanding):
        return phase.foul
    return phase.prompt if isinstance(phase, Prompting) else None
