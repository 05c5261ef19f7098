"""What a table is waiting for, in words."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from referee.engine import Choice
from referee.game import calls
from referee.game.phases import Clearing, FoulStanding, InPlay, Looking, Prompting, Repairing, SettingUp
from referee.judge import guidance
from referee.rules.position import Position
from referee.rules.steps import steps_done, steps_of
from referee.views import advice, fouls, obstacles, own_moves, sentences
from referee.views.seating import SeatedCall, SeatedState
from referee.views.words import Instruction, Words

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
]


class Status(Struct, frozen=True):
    kind: Kind
    headline: str
    rule: str = ""  # that a foul broke
    done: tuple[Instruction, ...] = ()
    steps: tuple[Instruction, ...] = ()  # still to do
    choices: tuple[Position, ...] = ()  # if the headline is a question


def status(state: SeatedState) -> Status:
    phase = state.phase
    words = Words.under(state.setup)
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
        return Status("pending", sentences.summary(SeatedCall(phase.prompt), words, state.viewer))
    if outcome := state.game.outcome:
        return Status("won" if outcome.winner else "drawn", words.outcome(outcome))
    if isinstance(phase, Clearing):
        return Status("clearing", "Clear the mat to start.")
    if isinstance(phase, Looking):
        return _looking(state, words)
    if unclear:
        return Status("unclear", obstacles.unclear(unclear, words, state.viewer))
    if asked := state.game.asked:
        return Status("opponent", own_moves.asking(asked.move), steps=words.instructions(state.game.asked_steps, None))
    if guidance.due(state):
        return Status("opponent", own_moves.THINKING)
    if isinstance(phase, InPlay) and phase.if_seated:
        return Status("playing", sentences.if_seated(phase.if_seated, state.seat, words))
    return Status("playing", words.turn(state.game.now.to_move))


def hint_status(choice: Choice | None, state: SeatedState) -> Status:
    """A hint, with the steps of it that the mat shows done. There is no choice while it is searched for."""
    if choice is None:
        return Status("hint", advice.SEARCHING)
    words = Words.under(state.setup)
    player = state.hinted_player
    steps = steps_of(state.position, player, choice.move)
    said = words.instructions(steps, player)
    done = steps_done(state.position, steps, state.on_mat)
    return Status("hint", advice.hint(choice, player, words), done=said[:done], steps=said[done:])


def _looking(state: SeatedState, words: Words) -> Status:
    blind = state.sight.blind
    trouble = state.sight.unclear or (blind and calls.Unclear(blind.obstacle, advice=blind.advice, detail=blind.detail))
    return Status("looking", obstacles.unclear(trouble, words, state.viewer) if trouble else "Looking at the mat.")


def _repair_status(state: SeatedState, phase: Repairing, words: Words) -> Status:
    done = words.instructions(phase.done, state.viewer)
    steps = words.instructions(phase.steps, state.viewer)
    if isinstance(phase, FoulStanding):
        foul = phase.foul
        return Status("foul", fouls.headline(foul.reason, foul.player, words), fouls.rule(foul.reason), done, steps)
    if isinstance(phase, SettingUp):
        return Status("rebuilding", "Set the game up, in any order.", done=done, steps=steps)
    if not (asked := state.game.asked):
        return Status("rebuilding", "Put the mat back.", done=done, steps=steps)
    on_its_way = steps_done(state.position, state.game.asked_steps, state.on_mat)
    return Status("opponent", own_moves.asking(asked.move) if on_its_way else own_moves.NOT_YET, done=done, steps=steps)
