"""What the referee says as a player."""

from __future__ import annotations

from referee.game import calls
from referee.game.game import Game
from referee.game.setup import Setup
from referee.rules.position import Move, could_be
from referee.views.words import Words, joined, number

OTHER_MOVE = "That isn't my move."
NOT_YET = "The mat doesn't show my move yet."
THINKING = "I'm choosing my move."


def introduction(setup: Setup, words: Words) -> str:
    if not setup.opponent:
        return "I'll only referee from now on."
    player = setup.referee_plays
    if not player:
        return opening(setup)
    if setup.colour_of(player):
        return f"{_level(setup)}, as {words.colour(player)}."
    return (
        f"{_level(setup)}, with {'the other colour' if any(setup.colours) else 'whichever colour you put down for me'}."
    )


def opening(setup: Setup) -> str:
    """What is said before the first move of a game against it."""
    return joined(f"{_level(setup)}.", start(setup))


def start(setup: Setup) -> str:
    return "I start." if setup.referee_starts else "You start, with either colour."


def _level(setup: Setup) -> str:
    return f"I'm playing against you, at the {setup.opponent} level"


def asking(move: Move) -> str:
    steps = len(move.path) - 1
    return f"My move is a walk of {number(steps)} steps." if steps > 1 else "My move."


def overruled(call: calls.MovePlayed, game: Game) -> str:
    """What it adds to a move that was made for it, if that is not the one that it chose."""
    if call.player is not game.setup.referee_plays or call not in game.log:
        return ""
    earlier = reversed(game.log[: game.log.index(call)])
    last = next(
        (each for each in earlier if isinstance(each, calls.MoveAsked | calls.MovePlayed | calls.Resynced)), None
    )
    chosen = isinstance(last, calls.MoveAsked) and could_be(last.position, call.position)
    return "" if chosen else "I didn't choose that, but I'll play on from it."
