"""Judging one move between two positions."""

from __future__ import annotations

from dataclasses import dataclass

from referee.errors import InputError
from referee.rules.position import SQUARES, TALLEST, TILES_EACH, UNKNOWN, UNSEEN, Move, Player, Position, could_be
from referee.rules.rules import Rules, results
from referee.rules.slips import Reason, explain
from referee.rules.words import Words


@dataclass(frozen=True)
class Verdict:
    """Whether one legal move leads from one position to another."""

    legal: bool
    message: str
    move: Move | None = None
    player: Player | None = None
    reason: str | None = None
    winner: Player | None = None


def why_impossible(position: Position) -> str | None:
    """What shows that no game could reach this position, if anything does."""
    for square in SQUARES:
        if len(position[square]) > TALLEST:
            return f"the stack on {square.name} is taller than {TALLEST}"
    for player in Player:
        if position.on_mat(player) > TILES_EACH:
            return f"{player} has more than {TILES_EACH} tiles"
    return None


def judge_move(rules: Rules, before: Position, after: Position, player: Player | None, words: Words) -> Verdict:
    if why := why_impossible(before):
        raise InputError(f"The position before the move can't arise in a game: {why}.")
    for square in SQUARES:
        if UNSEEN in (before[square], after[square]) or UNKNOWN in (before[square][-1:], after[square][-1:]):
            return Verdict(
                False, f"I can't judge this move without seeing the top of {words.place(square)}.", reason="unclear"
            )
    if could_be(before, after):
        return Verdict(False, "Nothing has changed, and nobody may pass.", reason="unchanged")
    movers = (player,) if player else tuple(Player)
    for mover in movers:
        for result, move in results(rules, before, mover).items():
            if could_be(result, after):
                seen = Position(
                    tuple(b if UNKNOWN in a else a for a, b in zip(result.stacks, after.stacks, strict=True))
                )
                outcome = rules.outcome(seen, mover)
                message = words.move(mover, move) + (f" {words.outcome(outcome)}" if outcome else "")
                return Verdict(True, message, move, mover, winner=outcome.winner if outcome else None)
    slip = explain(rules, before, after, movers)
    culprit = None if slip.reason in (Reason.OTHER, Reason.TILE_REMOVED) else slip.player
    return Verdict(False, f"{words.slip(slip)} {words.repair(after, before)}", player=culprit, reason=slip.reason.value)
