"""The one clock behind `unclear`. Only agreement with the record, or a call, resets it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from referee.game.calls import Unclear
from referee.judge.config import CONFIG
from referee.vision.observation import Obstacle

_PICTURE_FAULTS = (Obstacle.NO_PICTURE, Obstacle.DARK, Obstacle.BLURRED)


@dataclass(frozen=True)
class Watchdog:
    said: Unclear | None = None  # and still true
    hand_s: float = 0.0
    troubles: dict[Obstacle, tuple[float, Unclear]] = field(
        default_factory=dict
    )  # how long each lasted, and its latest

    @property
    def was_blind(self) -> bool:
        """Whether the picture itself has been at fault for a while."""
        lasted = sum(seconds for reason, (seconds, _) in self.troubles.items() if reason in _PICTURE_FAULTS)
        return lasted >= CONFIG.recovery_s or bool(self.said and self.said.reason in _PICTURE_FAULTS)

    def after(self, seconds: float, trouble: Unclear) -> Watchdog:
        """With more time without agreement. `said` changes when that is due, and again if the cause becomes another."""
        hand_s = self.hand_s + seconds if trouble.cause == "hand" else self.hand_s
        if trouble.cause == "hand" and hand_s <= CONFIG.hand_s:
            return replace(self, hand_s=hand_s)
        so_far, _ = self.troubles.get(trouble.reason, (0.0, trouble))
        troubles = self.troubles | {trouble.reason: (so_far + seconds, trouble)}
        if sum(lasted for lasted, _ in troubles.values()) < CONFIG.unclear_s:
            return Watchdog(self.said, hand_s, troubles)
        # The view may flicker between causes, so the one that lasted longest is named.
        _, main = max(troubles.values(), key=lambda each: each[0])
        is_said = self.said and (self.said.reason, set(self.said.choices)) == (main.reason, set(main.choices))
        return Watchdog(self.said if is_said else main, hand_s)
