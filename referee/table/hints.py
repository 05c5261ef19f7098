"""A hint for the player to move."""

from __future__ import annotations

from functools import partial

from referee.common.errors import InputError, RefereeError
from referee.engine import Budget, Choice, hint
from referee.game.phases import InPlay, Prompting
from referee.game.state import GameState
from referee.table.job import Job, Runner
from referee.views import advice
from referee.views.remarks import HintFound, Remark, Warned
from referee.views.seating import SeatedState
from referee.views.status import Status, hint_status


class Hints:
    """They are searched by nodes and not by the clock, so that a position always gets the same one."""

    def __init__(self, runner: Runner, budget: Budget, *, allowed: bool) -> None:
        self.allowed = allowed
        self._budget = budget
        self._job: Job[Choice] = Job(runner)
        self._choice: Choice | None = None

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
        self._choice = None
        search = partial(hint, state.position, state.hinted_player, state.setup.rules, budget=self._budget)
        self._job.start(_question(state), search)

    def collect(self, state: GameState, t: float) -> Remark | None:
        """The hint, once it is ready. One that the game has overtaken is dropped."""
        if not self._stands(state):
            self._job.cancel()
        try:
            choice = self._job.take()
        except RefereeError as error:
            self._job.cancel()
            return Warned(t, f"I can't give a hint. {error}")
        self._choice = choice or self._choice
        return HintFound(t, choice) if choice else None

    def status(self, state: SeatedState) -> Status | None:
        """The hint on show, if any."""
        is_shown = self._stands(state) and isinstance(state.phase, InPlay | Prompting)
        return hint_status(self._choice, state) if is_shown else None

    def close(self) -> None:
        self._job.cancel()

    def _stands(self, state: GameState) -> bool:
        return self.allowed and self._job.question == _question(state)


def _question(state: GameState) -> object:
    return state.moment, state.setup.rules
