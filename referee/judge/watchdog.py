"""The one clock behind `unclear`. Only agreement with the record, or a call, resets it."""

from __future__ import annotations

from referee.judge.config import CONFIG
from referee.judge.events import Unclear
from referee.observation import Obstacle


class Watchdog:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.said: Unclear | None = None
        self._hand_s = 0.0
        self._lost_s: dict[Obstacle, float] = {}
        self._latest: dict[Obstacle, Unclear] = {}

    def tick(self, seconds: float, trouble: Unclear) -> Unclear | None:
        """Counts time without agreement. Gives what to say when it is due, and again if the cause becomes another."""
        if trouble.cause == "hand":
            self._hand_s += seconds
            if self._hand_s <= CONFIG.hand_s:
                return None
        self._lost_s[trouble.reason] = self._lost_s.get(trouble.reason, 0.0) + seconds
        self._latest[trouble.reason] = trouble
        if sum(self._lost_s.values()) < CONFIG.unclear_s:
            return None
        # The view may flicker between causes, so the one that lasted longest is named.
        main = self._latest[max(self._lost_s, key=self._lost_s.__getitem__)]
        self._lost_s.clear()
        if self.said and self.said.reason is main.reason:
            return None
        self.said = main
        return main
