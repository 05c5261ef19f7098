"""Leading the players through a move that was suggested to them."""

from __future__ import annotations

from referee.game.phases import InPlay, Prompting
from referee.game.state import GameState
from referee.rules.repair import Step
from referee.views.remarks import MoveSuggested, Remark
from referee.views.seating import seated
from referee.views.status import Status, Suggestion, suggestion_status


class Guide:
    """It holds one suggestion, until the game overtakes it. The judge knows nothing of it: any legal move will do."""

    def __init__(self) -> None:
        self._suggestion: Suggestion | None = None
        self._question: object = None
        self._said: tuple[Step, ...] | None = None  # the steps that were left when it last spoke

    def give(self, suggestion: Suggestion, state: GameState) -> None:
        self._suggestion = suggestion
        self._question = question(state)
        self._said = None

    def drop(self, kind: str) -> None:
        if self._suggestion and self._suggestion.kind == kind:
            self._suggestion = None

    def suggestion(self, state: GameState) -> Suggestion | None:
        return self._suggestion if self._question == question(state) else None

    def is_leading(self, state: GameState) -> bool:
        """Whether the mat is on the way to the suggested move, so that its steps say all that a prompt would."""
        return self._steps_left(state) is not None

    def repeat(self) -> None:
        self._said = None

    def collect(self, state: GameState, t: float) -> Remark | None:
        """What is left of the move, whenever that has changed."""
        steps = self._steps_left(state)
        is_news = steps != self._said
        self._said = steps
        return MoveSuggested(t, self._suggestion) if is_news and steps and self._suggestion else None

    def status(self, state: GameState) -> Status | None:
        if not (self._suggestion and self.is_leading(state)):
            return None
        return suggestion_status(self._suggestion, seated(state))

    def _steps_left(self, state: GameState) -> tuple[Step, ...] | None:
        suggestion = self.suggestion(state)
        phase = state.phase
        is_moving = isinstance(phase, InPlay) or (isinstance(phase, Prompting) and phase.prompt.reason != "untidy")
        return suggestion.steps_left(seated(state)) if suggestion and is_moving and not state.paused else None


def question(state: GameState) -> object:
    """What a suggested move depends on."""
    return state.moment, state.setup.rules
