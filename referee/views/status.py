"""What a table is waiting for, in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, structs

from referee.engine import Choice
from referee.game import calls
from referee.game.phases import Clearing, FoulStanding, InPlay, Looking, Prompting, Repairing, SettingUp
from referee.judge import guidance
from referee.rules.position import Player, Position
from referee.rules.repair import Step
from referee.rules.steps import steps_left, steps_of
from referee.views import endings, fouls, obstacles, own_moves, prompts, sentences, speech
from referee.views.advice import Score
from referee.views.seating import SeatedCall, SeatedState
from referee.views.words import Instruction, Words, joined

Kind = Literal[
    "looking",
    "playing",
    "unclear",
    "pending",
    "foul",
    "rebuilding",
    "clearing",
    "won",
    "drawn",
    "paused",
    "opponent",
    "hint",
    "coach",
    "set-check",
    "film",
]


class Status(Struct, frozen=True):
    kind: Kind
    headline: str
    rule: str = ""  # that a foul broke, or that bears on a suggested move
    done: tuple[Instruction, ...] = ()
    steps: tuple[Instruction, ...] = ()  # still to do
    choices: tuple[Position, ...] = ()  # if the headline is a question
    spoken: str = ""  # the call to repeat, where it is more than the headline


@dataclass(frozen=True)
class Suggestion:
    """A move that the player is free to make or not."""

    kind: Literal["hint", "coach"]
    player: Player
    choice: Choice
    headline: str
    rule: str = ""

    def steps(self, state: SeatedState) -> tuple[Step, ...]:
        return steps_of(state.position, self.player, self.choice.move)

    def steps_left(self, state: SeatedState) -> tuple[Step, ...] | None:
        return steps_left(state.position, self.steps(state), state.on_mat)


def status(state: SeatedState, score: Score | None = None) -> Status:
    phase = state.phase
    words = Words.under(state.setup).at(state.on_mat)
    unclear = state.sight.unclear
    if state.paused:
        return Status("paused", sentences.summary(SeatedCall(calls.PauseChanged(True)), words))
    if isinstance(phase, SettingUp) and (unclear or not phase.steps):
        return _looking(state, words)
    if isinstance(phase, Repairing):
        return _repair_status(state, phase, words)
    if unclear and unclear.choices:
        return Status("unclear", obstacles.unclear(unclear, words, state.viewer), choices=unclear.choices)
    if isinstance(phase, Prompting):
        prompt = phase.prompt
        return Status(
            "pending", joined(prompts.summary(prompt, words, state.viewer), prompts.advice(prompt, state, words))
        )
    if outcome := state.game.outcome:
        return Status("won" if outcome.winner else "drawn", words.outcome(outcome), endings.cause(state.game, words))
    if isinstance(phase, Clearing):
        return Status("clearing", "Clear the mat to start.")
    if isinstance(phase, Looking):
        return _looking(state, words)
    if unclear:
        return Status("unclear", obstacles.unclear(unclear, words, state.viewer))
    if asked := state.game.asked:
        return _move_status("opponent", own_moves.asking(asked.move), state.game.asked_steps, state, None)
    if guidance.due(state):
        return Status("opponent", own_moves.THINKING)
    if isinstance(phase, InPlay) and phase.if_seated:
        return Status("playing", sentences.if_seated(phase.if_seated, state.seat, words))
    if not state.is_under_way and (score or state.setup.opponent):
        return Status("playing", sentences.start(state, score))
    return Status("playing", words.turn(state.game.now.to_move))


def suggestion_status(suggestion: Suggestion, state: SeatedState) -> Status:
    found = _move_status(suggestion.kind, suggestion.headline, suggestion.steps(state), state, suggestion.player)
    return structs.replace(found, rule=suggestion.rule)


def _move_status(
    kind: Kind, headline: str, steps: tuple[Step, ...], state: SeatedState, viewer: Player | None
) -> Status:
    """A move, with the steps of it that the mat shows done."""
    words = Words.under(state.setup)
    left = steps_left(state.position, steps, state.on_mat) or steps
    done = words.at(state.position).instructions(steps, viewer)[: len(steps) - len(left)]
    words = words.at(state.on_mat)
    spoken = joined(headline if left == steps else "", speech.move(left, words, viewer))
    spoken = speech.with_seat_question(spoken, words)
    return Status(kind, headline, done=done, steps=words.instructions(left, viewer), spoken=spoken)


def _looking(state: SeatedState, words: Words) -> Status:
    blind = state.sight.blind
    trouble = state.sight.unclear or (blind and calls.Unclear(blind.obstacle, advice=blind.advice, detail=blind.detail))
    return Status("looking", obstacles.unclear(trouble, words, state.viewer) if trouble else "Looking at the mat.")


def _repair_status(state: SeatedState, phase: Repairing, words: Words) -> Status:
    asked = state.game.asked
    rule = purpose = ""
    kind: Kind = "rebuilding"
    if isinstance(phase, FoulStanding):
        kind = "foul"
        headline = fouls.headline(phase.foul.reason, phase.foul.player, words)
        rule = fouls.rule(phase.foul.reason, state.setup.rules)
        purpose = speech.PUT_BACK
    elif isinstance(phase, SettingUp):
        headline = "Set the game up, in any order."
    elif not asked:
        headline = "Put the mat back."
    elif state.asked_steps_left:
        return _move_status("opponent", own_moves.asking(asked.move), state.game.asked_steps, state, None)
    else:
        kind = "opponent"
        headline = own_moves.NOT_YET
    step = speech.repair(phase.steps, len(phase.done), words, state.viewer, purpose)
    done, steps = (words.at(None).instructions(each, state.viewer) for each in (phase.done, phase.steps))
    return Status(kind, headline, rule, done, steps, spoken=speech.with_seat_question(joined(headline, step), words))
