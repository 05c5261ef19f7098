"""A hint for a position that belongs to no game, such as a photo's."""

from __future__ import annotations

from msgspec import Struct

from referee import engine
from referee.common.errors import InputError
from referee.game.rotation import rotated
from referee.game.setup import Setup
from referee.judge.obedience import Refusal
from referee.rules.position import UNKNOWN, UNSEEN, Player, Position, turned
from referee.rules.relations import is_possible
from referee.rules.steps import steps_of
from referee.views import advice, endings, speech
from referee.views.sentences import REFUSALS
from referee.views.words import Instruction, Words, joined


class PositionHint(Struct, frozen=True):
    message: str
    steps: tuple[Instruction, ...] = ()  # none if the game is over


def position_hint(seen: Position, player: Player, setup: Setup, budget: engine.Budget) -> PositionHint:
    """The position and the steps are in the mat's frame. It can take a few seconds."""
    if any(stack.endswith((UNKNOWN, UNSEEN)) for stack in seen.stacks):
        raise InputError(REFUSALS[Refusal.INCOMPLETE])
    if not is_possible(seen):
        raise InputError(REFUSALS[Refusal.IMPOSSIBLE])
    position = turned(seen, setup.quarters)
    rules = setup.rules
    words = Words.under(setup).at(position)
    if outcome := rules.outcome(position, player.opponent):
        return PositionHint(joined(advice.GAME_OVER, words.outcome(outcome)))
    choice = engine.hint(position, player, rules, budget=budget)
    steps = steps_of(position, player, choice.move)
    why = endings.promised(choice.position, player, rules, words)
    message = joined(advice.hint(choice, player, words), speech.move(steps, words, player), why)
    return PositionHint(message, rotated(words.instructions(steps, player), -setup.quarters))
