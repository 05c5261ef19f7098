"""A hint for the player to move, shown as the steps of a repair are."""

from __future__ import annotations

from functools import partial

from referee.common.errors import InputError, RefereeError
from referee.engine import Answer, hint
from referee.game.phases import InPlay, Prompting
from referee.game.state import GameState
from referee.rules.position import Player
from referee.rules.steps import steps_done, steps_of
from referee.table.job import Job
from referee.views import advice
from referee.views.event import Event
from referee.views.status import Status
from referee.views.words import Words, with_steps

_NODES = 300_000  # in place of the clock, so that the same position always gets the same hint


class Hints:
    def __init__(self, *, allowed: bool = True) -> None:
        self.allowed = allowed
        self._job: Job[Answer] = Job()
        self._answer: Answer | None = None

    def refusal(self, state: GameState) -> str:
        """Why there can be no hint just now; empty if there can."""
        if not self.allowed:
            return advice.HINTS_OFF
        if state.game.outcome:
            return advice.GAME_OVER
        if not isinstance(state.phase, InPlay):
            return advice.MAT_ASTRAY
        return advice.MY_TURN if state.game.likely_mover and _player(state) is state.setup.referee_plays else ""

    def ask(self, state: GameState, *, live: bool) -> None:
        if why := self.refusal(state):
            raise InputError(why)
        position, self._answer = state.to_seats(state.position), None
        search = partial(hint, position, _player(state), state.setup.rules, seconds=None, nodes=_NODES)
        self._job.start(_question(state), search, live=live)

    def follow(self, state: GameState, t: float) -> list[Event]:
        """The hint, once it is ready. One that the game has overtaken is dropped."""
        if not self._stands(state):
            self._job.cancel()
        try:
            answer = self._job.take()
        except RefereeError as error:
            self._job.cancel()
            return [Event(event="warning", t=t, message=f"I can't give a hint. {error}")]
        if not answer:
            return []
        self._answer, player = answer, _player(state)
        shown = self._described(state, answer)
        message, steps = with_steps(shown.headline, shown.steps), [*shown.done, *shown.steps]
        return [
            Event(
                event="hint",
                t=t,
                message=message,
                player=player,
                move=answer.move,
                position=answer.position,
                repair=steps,
            )
        ]

    def status(self, state: GameState) -> Status | None:
        """The hint on show, with the steps of it that the mat shows done."""
        if not self._stands(state) or not isinstance(state.phase, InPlay | Prompting):
            return None
        return self._described(state, self._answer) if self._answer else Status("hint", advice.SEARCHING)

    def close(self) -> None:
        self._job.cancel()

    def _stands(self, state: GameState) -> bool:
        return self.allowed and self._job.question is not None and self._job.question == _question(state)

    def _described(self, state: GameState, answer: Answer) -> Status:
        words, player, before = Words.under(state.setup), _player(state), state.to_seats(state.position)
        steps = steps_of(before, player, answer.move)
        said, done = tuple(words.repair(steps, player)), steps_done(before, steps, state.to_seats(state.on_mat))
        return Status("hint", advice.hint(answer, player, words), "", said[:done], said[done:])


def _player(state: GameState) -> Player:
    return state.game.likely_mover or state.setup.person or Player.A


def _question(state: GameState) -> object:
    return state.moment, state.setup.rules, state.setup.seat
