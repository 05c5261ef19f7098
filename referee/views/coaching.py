"""What the coach says besides the rules."""

from __future__ import annotations

from referee.rules.position import Move, Player
from referee.views.words import Words

WELCOME = "Let's play a first game. I'll suggest each move, and any other legal move is fine too."
OPENINGS = (
    "First player: put one of your tiles on the middle X of the row nearest you.",
    "Now the other player: put one of your tiles on the middle X of the row nearest you.",
)
RULES_LEFT = "Here are the rules that didn't come up."
FAREWELL = "That is the whole game. Clear the mat to play by yourselves, and ask for a hint whenever you like."
STOPPED = "I'll stop teaching, and only referee."


def suggestion(move: Move, player: Player, words: Words, *, is_safe: bool) -> str:
    """The coach lets a game end, but never passes a losing move off as a good one."""
    if is_safe:
        return f"{words.turn(player)} {'Try a walk.' if move.is_walk else 'Try this.'}"
    return f"{words.turn(player)} This lets {words.whom(player.opponent)} win, so find a block if you can."
