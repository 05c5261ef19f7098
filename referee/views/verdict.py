"""Judging one move between two positions."""

from __future__ import annotations

from dataclasses import dataclass, field

from referee.common.errors import InputError
from referee.rules.position import (
    SQUARES,
    UNKNOWN,
    UNSEEN,
    Move,
    Player,
    Position,
    could_be,
)
from referee.rules.relations import filled_in, why_impossible
from referee.rules.repair import plan
from referee.rules.rules import Rules, results
from referee.rules.slips import blamed, explain
from referee.views import endings, fouls
from referee.views.event import RepairStep
from referee.views.words import Words, joined


@dataclass(frozen=True)
class Verdict:
    """Whether one legal move leads from one position to another."""

    legal: bool
    message: str
    move: Move | None = None
    player: Player | None = None
    reason: str | None = None
    winner: Player | None = None
    headline: str | None = None
    repair: list[RepairStep] | None = field(default=None, hash=False)


def judge_move(rules: Rules, before: Position, after: Position, player: Player | None, words: Words) -> Verdict:
    if why := why_impossible(before, count_unknown=False):  # a photo's count of buried tiles may be one out
        raise InputError(f"The position before the move can't arise in a game: {why}.")
    for square in SQUARES:
        if UNSEEN in (before[square], after[square]) or UNKNOWN in (before[square][-1:], after[square][-1:]):
            why = f"I can't judge this move without seeing the top of {words.place(square)}."
            return Verdict(False, why, reason="unclear")
    if could_be(before, after):
        return Verdict(False, "Nothing has changed, and nobody may pass.", reason="unchanged")
    movers = (player,) if player else tuple(Player)
    for mover in movers:
        for result, move in results(rules, before, mover).items():
            if could_be(result, after):
                outcome = rules.outcome(filled_in(result, after), mover)
                ending = endings.told(outcome, filled_in(result, after), mover, rules, words) if outcome else ""
                message = joined(words.move(mover, move), ending)
                return Verdict(True, message, move, mover, winner=outcome.winner if outcome else None)
    return _foul(rules, before, after, player, words)


def _foul(rules: Rules, before: Position, after: Position, player: Player | None, words: Words) -> Verdict:
    found = explain(rules, before, after, (player,) if player else tuple(Player))
    # The move is the given player's, if the tiles allow that.
    slip = blamed(
        found, player if any(each.player is player and each.steps == found[0].steps for each in found) else None
    )
    viewer = slip.player or player
    repair = words.instructions(plan(after, before), viewer)
    return Verdict(
        False,
        joined(fouls.lead(slip.reason, slip.player, slip.where, viewer, words), *(step.message for step in repair)),
        player=slip.player,
        reason=slip.reason.value,
        headline=fouls.headline(slip.reason, slip.player, words),
        repair=[step.public for step in repair],
    )
