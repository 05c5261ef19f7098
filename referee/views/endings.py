"""Why a move ends a game, where a beginner might not see it. Squares are in the players' notation."""

from __future__ import annotations

from dataclasses import replace

from referee.game.game import Game
from referee.rules.position import Player, Position
from referee.rules.rules import Outcome, Rules
from referee.views.words import Words, capitalised, joined


def is_line_for_each(position: Position, rules: Rules) -> bool:
    outcome = replace(rules, both_lines="draw").outcome(position, Player.A)
    return outcome is not None and outcome.winner is None


def told(outcome: Outcome, position: Position, mover: Player, rules: Rules, words: Words) -> str:
    return joined(words.outcome(outcome), _cause(outcome, position, mover, rules, words))


def cause(game: Game, words: Words) -> str:
    """What there is to add to the game's result."""
    last = game.played[-1]
    if not (game.result and last.mover):
        return ""
    return _cause(game.result, last.position, last.mover, game.setup.rules, words)


def promised(position: Position, mover: Player, rules: Rules, words: Words) -> str:
    """How a move to this position wins, if it does so at once."""
    outcome = rules.outcome(position, mover)
    if not outcome or outcome.winner is not mover:
        return ""
    if outcome.reason == "no-move":
        return f"That leaves {words.whom(mover.opponent)} with no move, and a player with no move loses."
    return f"That makes {words.whose(mover)} line."


def given_away(position: Position, mover: Player, rules: Rules, words: Words) -> str:
    """How a move to this position lost, if it did so at once."""
    outcome = rules.outcome(position, mover)
    if not outcome or outcome.winner is not mover.opponent:
        return ""
    return f"The walk that was played made {words.whose(mover.opponent)} line."


def _cause(outcome: Outcome, position: Position, mover: Player, rules: Rules, words: Words) -> str:
    if outcome.winner is None:
        return ""
    if outcome.reason == "no-move":
        return "A player who can neither place nor walk loses."
    if is_line_for_each(position, rules):
        who = "the player who made them" if outcome.winner is mover else "the player who didn't move"
        return f"That move made a line for each player, and then {who} wins."
    if outcome.winner is mover:
        return ""
    return f"{capitalised(words.whose(mover))} own walk made it, and a line wins for its owner, whoever made it."
