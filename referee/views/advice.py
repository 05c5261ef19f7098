"""Hints, reviews and the score, in words."""

from __future__ import annotations

from msgspec import Struct

from referee.engine import Choice
from referee.game.setup import Setup
from referee.rules.position import UNKNOWN, Move, Player
from referee.rules.steps import walk_steps
from referee.views import own_moves
from referee.views.words import Words, counted, joined, listed, number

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
    start: str  # that alone


def hint(choice: Choice, player: Player, words: Words) -> str:
    if choice.plies is None:
        return "Here is a hint." if words.person or words.is_nameless(player) else f"A hint for {words.name(player)}."
    if choice.outcome == "win":
        return f"{words.subject(player)} can win {_when(choice.plies)}."
    return f"{words.subject(player.opponent)} can force a win, but this holds out longest."


def mistake(ply: int, player: Player, kind: str, better: Move, plies: int, words: Words) -> str:
    """What was wrong with a move. `plies` is as in `engine.MoveReview`."""
    lead = f"On move {ply} {words.who(player)}"
    instead = _doing(better, player, words)
    if kind == "missed-win":
        return f"{lead} could have won {_when(plies)}, by {instead}."
    if kind == "hastened-loss":
        return f"{lead} had already lost, but could have held out longer by {instead}."
    other = words.whom(player.opponent)
    gift = f"let {other} win {_when(plies)}" if plies else f"handed {other} the game"
    return f"{lead} {gift}, and would have done better by {instead}."


def score(wins: dict[Player, int], draws: int, starter: Player | None, setup: Setup) -> Score:
    """The score in words, with the leader first."""
    words = Words.under(setup)
    parts = [f"{words.name(player)} {wins[player]}" for player in sorted(Player, key=lambda player: -wins[player])]
    text = ", ".join([*parts, f"{draws} drawn"] if draws else parts)
    if setup.opponent:
        tally = _own_tally(wins, draws, setup.person) if setup.person else f"{text}."
        who = "I" if setup.referee_starts else "You"
        return Score(wins, draws, text, joined(tally, f"{who} start the next game."), own_moves.start(setup))
    start = f"It is {words.name(starter)}'s turn to start." if starter else "Either player may start."
    return Score(wins, draws, text, f"{text}. {start}", start)


def _own_tally(wins: dict[Player, int], draws: int, person: Player) -> str:
    drawn = f", with {number(draws)} drawn" if draws else ""
    return (
        f"You have won {counted(wins[person], 'game')}, and I have won {counted(wins[person.opponent], 'game')}{drawn}."
    )


def _when(plies: int) -> str:
    """How soon, counted in the player's own moves."""
    return "at once" if plies == 1 else f"in {counted((plies + 1) // 2, 'move')}"


def _doing(move: Move, player: Player, words: Words) -> str:
    """A move that wasn't made, with its whole path."""
    whose = "your" if words.person else "their"
    origin = move.path[0]
    start = words.places([origin], player, whose)
    if not move.is_walk:
        return f"placing a tile on {start}"
    stack = words.mat[origin] if words.mat else UNKNOWN * (len(move.path) - 1)
    first, *later = words.path(walk_steps(stack, move), player, whose)
    if not later:
        return f"walking the single tile on {start} to {first}"
    left = [f"the bottom tile on {first}", *(f"the next on {each}" for each in later[:-1]), f"the last on {later[-1]}"]
    return f"lifting the whole stack on {start}, and leaving {listed(left)}"
