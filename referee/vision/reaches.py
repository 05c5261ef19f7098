"""Counting the times that a hand comes over the mat."""

from __future__ import annotations

_FLIP_S = 0.15


class Reaches:
    def __init__(self) -> None:
        self.count = 0
        self.bearing = 0j  # from which the last one came; see motion.py
        self._arm: complex | None = None  # summed over the reach under way
        self._opposed_since: float | None = None

    def see(self, t: float, arm: complex | None) -> None:
        if arm is None:
            return
        # A quick reply comes from across the table before the first hand has left.
        if self._arm and abs(self._arm) > 2 and (arm * self._arm.conjugate()).real < -0.25 * abs(self._arm):
            self._opposed_since = t if self._opposed_since is None else self._opposed_since
            if t - self._opposed_since < _FLIP_S:
                return
            self._arm = None
        self.count += self._arm is None
        self._arm, self._opposed_since = (self._arm or 0) + arm, None

    def end(self, spare: complex) -> None:
        """The hand has left. Where it took a spare tile from says more of the player's seat than the arm does."""
        if self._arm is not None:
            self.bearing, self._arm = 0.7 * self._arm / max(1, abs(self._arm)) + spare, None
