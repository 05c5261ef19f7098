"""A hint for the player to move."""

from __future__ import annotations

from functools import partial

from referee.common.errors import InputError, RefereeError
from referee.engine import Budget, Choice, hint
from referee.game.phases import InPlay
from referee.game.state import GameState
from referee.table.guide import Guide, question
from referee.table.job import Job, Runner
from referee.views import advice, endings
from referee.views.remarks import Remark, Warned
from referee.views.seating import SeatedState
from referee.views.status import Status, Suggestion
from referee.views.words import Words


class Hints:
    """They are searched by nodes and not by the clock, so that a position always gets the same one."""

    def __init__(self, runner: Runner, budget: Budget, guide: Guide, *, allowed: bool) -> None:
        self.allowed = allowed
        self._budget = budget
        self._job: Job[Choice] = Job(runner)
        self._guide = guide

    def refusal(self, state: GameState) -> str:
        """Why there can be no hint just now; empty if there can."""
        if not self.allowed:
            return advice.HINTS_OFF
        if state.game.outcome:
            return advice.GAME_OVER
        if not isinstance(state.phase, InPlay):
            return advice.MAT_ASTRAY
        return advice.MY_TURN if state.game.likely_mover and state.hinted_player is state.setup.referee_plays else ""

    def ask(self, state: SeatedState) -> None:
        if why := self.refusal(state):
            raise InputError(why)
        search = partial(hint, state.position, state.hinted_player, state.setup.rules, budget=self._budget)
        self._job.start(question(state), search)

    def collect(self, state: GameState, t: float) -> Remark | None:
        """Hands the hint to the guide once it is ready, or else returns a warning. One that is overtaken is dropped."""
        if not self.allowed:
            self._guide.drop("hint")
        if not self._is_searching(state):
            self._job.cancel()
        try:
            choice = self._job.take()
        except RefereeError as error:
            self._job.cancel()
            return Warned(t, f"I can't give a hint. {error}")
        if choice:
            self._job.cancel()
            player = state.hinted_player
            words = Words.under(state.setup)
            why = endings.promised(choice.position, player, state.setup.rules, words)
            self._guide.give(Suggestion("hint", player, choice, advice.hint(choice, player, words), why), state)
        return None

    def status(self, state: GameState) -> Status | None:
        return Status("hint", advice.SEARCHING) if self._is_searching(state) else None

    def close(self) -> None:
        self._job.cancel()

    def _is_searching(self, state: GameState) -> bool:
        return self.allowed and self._job.question == question(state)
