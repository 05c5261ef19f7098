"""A phone's browser as the camera."""

from __future__ import annotations

import time

from referee.common.arrays import Picture
from referee.sources.live_sources import LiveSource

_SILENT = "No pictures are coming from the phone. Keep its page open and its screen on."
_WAIT_S = 25  # before suggesting that the network keeps the phone out


class PhoneCamera(LiveSource):
    """The frames from one phone only: the one named, or else the first to send any."""

    def __init__(self, sender: str | None = None) -> None:
        super().__init__("the phone", _SILENT)
        self.sender = sender
        self._began = time.monotonic()

    @property
    def overdue(self) -> bool:
        """Whether it has waited long, and no phone has sent anything."""
        return self.sender is None and time.monotonic() - self._began > _WAIT_S

    def offer(self, sender: str, picture: Picture) -> bool:
        """Whether the picture was taken."""
        self.sender = self.sender or sender
        if sender != self.sender:
            return False
        self.push(picture)
        return True
