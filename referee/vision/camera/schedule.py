"""When a camera's next frame is wanted, and when its mat is worth a look."""

from __future__ import annotations

import math

from referee.vision.config import VisionConfig
from referee.vision.hands.motion import Arm

_LASTING = 0.85  # of a slow look's time, that is remembered past each quicker one


class Schedule:
    """The times at which one camera last saw movement, saw an arm, and looked."""

    def __init__(self, config: VisionConfig) -> None:
        self._config = config
        self.t = -math.inf  # of the latest frame
        self._moved_at = -math.inf
        self._arm_at = -math.inf
        self._looked_at = -math.inf
        self._is_arm_far_in = False
        self._look_s = 0.0  # for which looks have lately held up the frames, as they do on a slow device

    @property
    def still_s(self) -> float:
        """For how long nothing has moved over the mat."""
        return self.t - self._moved_at

    def note_frame(self, t: float) -> None:
        if self._looked_at == self.t > -math.inf:
            late_s = min(t - self.t - self.frame_s(has_mat=True), self._config.slowest_look_s)
            self._look_s = max(late_s, _LASTING * self._look_s)
        self.t = t

    def note_movement(self) -> None:
        self._moved_at = self.t

    def note_arm(self, arm: Arm | None) -> None:
        """Takes the arm that is moving in the latest frame, if there is one."""
        self._is_arm_far_in = arm is not None and len(arm.squares) >= self._config.far_in_squares
        if arm:
            self._arm_at = self.t

    def note_look(self) -> None:
        self._looked_at = self.t

    def look_at_once(self) -> None:
        self._looked_at = -math.inf

    def frame_s(self, *, has_mat: bool) -> float:
        """How long the next frame can wait."""
        config = self._config
        if has_mat and self.still_s > config.idle_s:
            return config.idle_frame_s
        return config.reach_frame_s if self._is_arm_far_in else config.frame_s

    def is_look_due(self, *, settled: bool, restless: bool) -> bool:
        """Whether to look now. The last look `settled` what is on the mat, or was `restless` and awaits a second."""
        config = self._config
        if self.still_s >= config.settle_s:
            calm_at = self._moved_at + config.settle_s
            wait_s = config.idle_look_s if settled else config.look_again_s
        elif self.t - self._arm_at >= config.settle_s:  # only shade moves, or people behind the mat
            calm_at = self._arm_at + config.settle_s
            wait_s = config.look_again_s
        else:
            calm_at = -math.inf
            wait_s = config.look_again_s if restless else config.look_past_arm_s
        # A slow device would otherwise be in mid-look whenever the hand came or went.
        return self._looked_at < calm_at or self.t - self._looked_at >= max(wait_s, self._look_s / config.looking_share)
