"""Check my set: a few steps on the mat, and then "good" or the one change that would help most."""

from __future__ import annotations

import math

from referee.rules.position import TILES_EACH
from referee.views import set_check as words
from referee.views.remarks import SetChecked
from referee.views.set_check import Stage
from referee.views.status import Status
from referee.vision.observation import Advice, Blind, Observation, Sighting
from referee.vision.observer import Observer
from referee.vision.set_trial import SetTrial

_SETTLED_S = 1.5  # with no hand, once the mat looks as it should
_PATIENT_S = 7.0  # if it doesn't, as the players may not have finished
_BLIND_S = 5.0
_TALL = 4  # tiles that a stack of five is at least read as, by a camera that will do
_FEWEST_MIXED = 3  # stacks


class SetCheck:
    """While it is on, it is shown the mat in the judge's place. It ends with the mat bare."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self.stage: Stage | None = None
        self._said = ""
        self._trial: SetTrial | None = None
        self._last: Observation | None = None
        self._since = math.inf  # when the view last became what it is
        self._reaches_before = 0  # this stage
        self._judged: Sighting | None = None

    def start(self, t: float) -> SetChecked:
        self._last = None
        return self._go_to(Stage.CLEAR, t)

    def stop(self, t: float) -> SetChecked:
        """The first time, it still waits for a bare mat, or the loose tiles would be taken for a game."""
        return self._go_to(None if self.stage in (Stage.CLEAR, Stage.PUT_AWAY) else Stage.PUT_AWAY, t)

    def status(self) -> Status | None:
        return Status("set-check", self._said) if self.stage else None

    def see(self, observation: Observation) -> SetChecked | None:
        t = observation.t
        view = observation.view
        last, self._last = self._last, observation
        if last is None or type(view) is not type(last.view) or observation.reach_count != last.reach_count:
            self._since = t
        if isinstance(view, Blind) and t - self._since >= _BLIND_S and self._said != words.trouble(view):
            self._said = words.trouble(view)
            return SetChecked(t, view.obstacle.value, self._said)
        if not isinstance(view, Sighting) or t - self._since < _SETTLED_S:
            return None
        return self._judge(view, t) or self._back_in_sight(t)

    def _judge(self, view: Sighting, t: float) -> SetChecked | None:
        """What follows if the mat shows this stage done."""
        heights = [square.height for square in view.squares if square.height and not square.covered]
        has_waited = t - self._since >= _PATIENT_S
        if self.stage is Stage.CLEAR and not heights:
            return self._go_to(Stage.STACK, t)
        if self.stage is Stage.PUT_AWAY and not heights:
            self._observer.settle()
            return self._go_to(None, t)
        if self.stage is Stage.STACK and _shows_two_stacks(heights, has_waited=has_waited):
            self._trial = self._observer.try_set()
            if self._trial is None:  # the camera has moved, or seems to have in a poor view
                return self._answer(view.advice, t) if view.advice else self._go_to(Stage.CLEAR, t)
            return self._go_to(Stage.MIX, t) if self._trial.has_two_colours else self._conclude(self._trial, t)
        is_mixed = len(heights) >= _FEWEST_MIXED and self._reach_count > self._reaches_before
        if self.stage in (Stage.MIX, Stage.MIX_AGAIN) and is_mixed and (has_waited or view is not self._judged):
            self._judged = view
            return self._read_mixed(t, has_waited=has_waited)
        return None

    def _read_mixed(self, t: float, *, has_waited: bool) -> SetChecked | None:
        trial = self._trial
        look = self._observer.look
        assert trial
        assert look
        if not trial.add(look, even_if_short=has_waited):
            return None
        return self._go_to(Stage.MIX_AGAIN, t) if self.stage is Stage.MIX else self._conclude(trial, t)

    def _conclude(self, trial: SetTrial, t: float) -> SetChecked:
        remedy = trial.remedy()
        if remedy is None:
            self._observer.know_set(trial.tiles)
        return self._answer(remedy, t)

    def _answer(self, remedy: Advice | None, t: float) -> SetChecked:
        self.stage = Stage.PUT_AWAY
        self._said = words.verdict(remedy)
        return SetChecked(t, remedy.value if remedy else words.GOOD, self._said, is_verdict=True)

    def _back_in_sight(self, t: float) -> SetChecked | None:
        """The stage's request again, if the last word was that the mat couldn't be seen."""
        if self.stage in (None, Stage.PUT_AWAY) or self._said == words.request(self.stage):
            return None
        self._said = words.request(self.stage)
        return SetChecked(t, str(self.stage), self._said)

    def _go_to(self, stage: Stage | None, t: float) -> SetChecked:
        self.stage = stage
        self._reaches_before = self._reach_count
        self._said = words.request(stage)
        return SetChecked(t, str(stage or words.DONE), self._said)

    @property
    def _reach_count(self) -> int:
        return self._last.reach_count if self._last else 0


def _shows_two_stacks(heights: list[int], *, has_waited: bool) -> bool:
    """With all ten tiles in two stacks, any other is imagined, on a square that they hide."""
    if len(heights) == 2:
        return has_waited or min(heights) >= _TALL
    return has_waited and sum(sorted(heights)[-2:]) >= 2 * TILES_EACH
