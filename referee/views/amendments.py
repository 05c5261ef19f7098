"""What the referee says when it has got something wrong."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from referee.game import calls
from referee.game.timeline import Entry, timeline
from referee.rules.turn import Turn
from referee.views.event import AmendedMove
from referee.views.seating import SeatedState
from referee.views.words import number


def sentence(call: calls.Amended, replaced: tuple[Turn, ...]) -> str:
    """What was wrong, with nobody blamed."""
    fouls = "the foul" if len(call.withdrawn) == 1 else f"{number(len(call.withdrawn))} fouls"
    remedy = f"withdraw {fouls}" if call.withdrawn else "have corrected it"
    return f"I had {_mistake(call.turns, replaced)}, and {remedy}."


def entry_of(call: calls.Amended, state: SeatedState) -> Entry:
    """Where an amendment is in its game, which may have been cleared away in the same step."""
    games = filter(None, (state.game, state.previous))
    return next(entry for game in games for entry in reversed(timeline(game).logged) if entry.call == call)


def fields(call: calls.Amended, entry: Entry) -> dict[str, Any]:
    """The public event's own fields."""
    moves: list[AmendedMove] = [
        {"player": turn.mover, "move": turn.move, "position": turn.position}
        for turn in call.turns
        if turn.move and turn.mover
    ]
    return {"ply": _moves_in(entry.state.game.turns[: call.kept]) + 1, "moves": moves, "guessed": call.guessed or None}


def _mistake(turns: tuple[Turn, ...], replaced: tuple[Turn, ...]) -> str:
    if not (turns or replaced):
        return "misread the mat"
    more = _moves_in(turns) - _moves_in(replaced)
    moves = "a move" if abs(more) == 1 else f"{number(abs(more))} moves"
    if more > 0:
        return f"missed {moves}"
    if turns and not turns[0].move:
        return "miscounted the mat"
    if more < 0:
        return f"called {moves} that never happened"
    return "misread a move" if _moves_in(turns) else "miscounted the mat"


def _moves_in(turns: Iterable[Turn]) -> int:
    return sum(turn.move is not None for turn in turns)
