"""Playing one move. It needs no OpenCV."""

from __future__ import annotations

from referee.api.arguments import as_rules
from referee.common.errors import InputError
from referee.rules.arguments import argument
from referee.rules.position import SQUARES, UNKNOWN, UNSEEN, Move, Player, Position, Square
from referee.rules.relations import why_impossible
from referee.rules.rules import Rules
from referee.views.written_moves import after_move


def play(
    position: Position | str, move: Move | Square | str, player: Player | str, *, rules: Rules | None = None
) -> Position:
    """The position after one move. Raises IllegalMoveError, with the rule, if the move is not legal."""
    return after_move(
        argument("rules", as_rules, rules),
        argument("position", _playable, position),
        argument("player", Player.parse, player),
        argument("move", Move.parse, move),
    )


def _playable(text: Position | str) -> Position:
    position = Position.parse(text)
    for square in SQUARES:
        if position[square].endswith((UNKNOWN, UNSEEN)):
            raise InputError(f"A move needs the top of every stack, but {square} of {position} is unseen.")
    if why := why_impossible(position):
        raise InputError(f"The position {position} can't arise in a game: {why}.")
    return position
