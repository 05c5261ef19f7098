"""Hints, reviews and the score, in words."""

from __future__ import annotations

from msgspec import Struct

from referee.engine import Choice
from referee.game.setup import Setup
from referee.rules.position import Move, Player, Square
from referee.views.words import Words, number, plural

SEARCHING = "Looking for a good move."
HINTS_OFF = "Hints are off for this match."
GAME_OVER = "The game is over."
MAT_ASTRAY = "I can give a hint only while the mat is in order."
MY_TURN = "It is my turn."
NO_TURNING_POINT = "I found no turning point: nobody let a short win go, or gave one away."


class Score(Struct, frozen=True):
    wins: dict[Player, int]  # by the letters that the players have now
    draws: int
    text: str  # "Red 2, Blue 1"
    message: str  # with who starts next


def hint(choice: Choice, player: Player, words: Words) -> str:
    if choice.plies is None:
        return f"A hint for {words.name(player)}."
    if choice.outcome == "win":
        return f"{words.name(player)} can win {_when(choice.plies)}."
    return f"{words.name(player.opponent)} can force a win, but this holds out longest."


def mistake(ply: int, player: Player, kind: str, better: Move, plies: int, words: Words) -> str:
    """What was wrong with a move. `plies` is as in `engine.MoveReview`."""
    lead = f"On move {ply} {words.name(player)}"
    instead = _doing(better, player, words)
    if kind == "missed-win":
        return f"{lead} could have won {_when(plies)}, by {instead}."
    if kind == "hastened-loss":
        return f"{lead} was already lost, but could have held out longer by {instead}."
    other = words.name(player.opponent)
    gift = f"let {other} win {_when(plies)}" if plies else f"handed {other} the game"
    return f"{lead} {gift}; {instead} was better."


def score(wins: dict[Player, int], draws: int, starter: Player | None, setup: Setup) -> Score:
    """The score in words, with the leader first."""
    words = Words.under(setup)
    parts = [f"{words.name(player)} {wins[player]}" for player in sorted(Player, key=lambda player: -wins[player])]
    text = ", ".join([*parts, f"{draws} drawn"] if draws else parts)
    return Score(wins, draws, text, f"{text}. {_next_start(starter, setup, words)}")


def _next_start(player: Player | None, setup: Setup, words: Words) -> str:
    if player is None:
        return "Either player may start the next game."
    if player is setup.referee_plays:
        return "I start the next game." if setup.referee_starts else "It is my turn to start, if you let me."
    return "It is your turn to start." if player is setup.person else f"It is {words.name(player)}'s turn to start."


def _when(plies: int) -> str:
    """How soon, counted in the player's own moves."""
    moves = (plies + 1) // 2
    return "at once" if plies == 1 else f"in {number(moves)} {plural('move', moves)}"


def _doing(move: Move, player: Player, words: Words) -> str:
    whose = "your" if words.person else "their"
    start, end = (words.place(square, player, whose) for square in (move.path[0], move.path[-1]))
    if not move.is_walk:
        return f"placing a tile on {start}"
    stack = "the centre stack" if move.path[0] is Square.b2 else f"the stack on {start}"
    return f"walking {stack} to {end}" if len(move.path) == 2 and start != end else f"walking {stack}"
