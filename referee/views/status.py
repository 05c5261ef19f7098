"""What a table is waiting for, and its game so far, in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from referee.game import calls as ev
from referee.game.game import Game
from referee.game.phases import Clearing, FoulStanding, InPlay, Looking, Paused, Prompting, Repairing
from referee.game.state import GameState
from referee.game.timeline import Item, timeline
from referee.judge import guidance
from referee.rules.position import Player, Position
from referee.rules.steps import steps_done
from referee.views import fouls, obstacles
from referee.views import own_moves as opponent
from referee.views import sentences as calls
from referee.views.event import RepairStep
from referee.views.words import Words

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


@dataclass(frozen=True)
class Status:
    """Squares are in the players' notation."""

    kind: Kind
    headline: str
    rule: str = ""  # that a foul broke
    done: tuple[RepairStep, ...] = ()
    steps: tuple[RepairStep, ...] = ()  # still to do
    choices: tuple[Position, ...] = ()  # if the headline is a question


@dataclass(frozen=True)
class Line:
    """One entry in a game's history."""

    index: int  # in the game's log
    part: int  # which of an amendment's turns it is, from 1; otherwise 0
    kind: str  # as in `Event.event`
    player: Player | None  # who moved, fouled or won
    text: str


def status(state: GameState) -> Status:
    phase, words, turns = state.phase, Words.under(state.setup), state.setup.quarters
    if isinstance(phase, Paused):
        return Status("paused", calls.summary(ev.PauseChanged(True), words))
    if isinstance(phase, Repairing):
        done, steps = (
            tuple(words.repair([step.turned(turns) for step in each], state.viewer))
            for each in (phase.done, phase.steps)
        )
        if not isinstance(phase, FoulStanding) and (asked := state.game.asked):
            on_its_way = steps_done(state.position, state.game.asked_steps, state.on_mat)
            return Status("opponent", opponent.asking(asked.move) if on_its_way else opponent.NOT_YET, "", done, steps)
        if not isinstance(phase, FoulStanding):
            return Status("rebuilding", "Put the mat back.", "", done, steps)
        foul = phase.foul
        headline = fouls.headline(foul.reason, foul.player, words)
        return Status("foul", headline, fouls.rule(foul.reason), done, steps)
    if state.sight.unclear and state.sight.unclear.choices:
        question = ev.renamed(state.sight.unclear, turns)
        return Status("unclear", obstacles.unclear(question, words, state.viewer), choices=question.choices)
    if isinstance(phase, Prompting):
        return Status("pending", calls.summary(ev.renamed(phase.prompt, turns), words, state.viewer))
    if outcome := state.game.outcome:
        return Status("won" if outcome.winner else "drawn", words.outcome(outcome))
    if isinstance(phase, Clearing):
        return Status("clearing", "Clear the mat to start.")
    blind = state.sight.blind
    trouble = state.sight.unclear or (blind and ev.Unclear(blind.obstacle, advice=blind.advice, detail=blind.detail))
    if isinstance(phase, Looking) or state.sight.unclear:
        why = obstacles.unclear(ev.renamed(trouble, turns), words, state.viewer) if trouble else "Looking at the mat."
        return Status("looking" if isinstance(phase, Looking) else "unclear", why)
    if asked := state.game.asked:
        steps = tuple(words.repair([step.turned(turns) for step in state.game.asked_steps], None))
        return Status("opponent", opponent.asking(asked.move), "", (), steps)
    if guidance.due(state):
        return Status("opponent", opponent.THINKING)
    if isinstance(phase, InPlay) and phase.if_seated:
        return Status("playing", calls.if_seated(phase.if_seated, state.seat, words))
    return Status("playing", words.turn(state.game.now.to_move))


def choices(state: GameState) -> tuple[Position, ...]:
    """Those of the question that stands, if any, even behind a repair. They are in the judge's frame."""
    return state.sight.unclear.choices if state.sight.unclear else ()


def history(game: Game) -> list[Line]:
    """Moves, fouls, repairs, take-backs, corrections and the result, as amended."""
    words = Words.under(game.setup)
    return [line(item, words, game.setup.quarters) for item in timeline(game).standing if item.listed]


def line(item: Item, words: Words, quarters: int) -> Line:
    call = ev.renamed(item.call, quarters)
    player = call.player if isinstance(call, ev.MovePlayed | ev.FoulCalled | ev.Won) else None
    text = (
        "The foul was put right." if isinstance(call, ev.Restored) else calls.summary(call, words, None, item.replaced)
    )
    return Line(item.index, item.part, calls.public_kind(call), player, text)
