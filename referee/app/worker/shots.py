"""The pictures that the page may ask for. JPEG is slow here, so one is encoded only when it is wanted."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from referee.common.arrays import Array
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.game.state import GameState
from referee.sources.photos import jpeg
from referee.storage.calibration import Calibration
from referee.storage.clips import Shot


class LatestShots:
    def __init__(self) -> None:
        self._latest: Callable[[], Shot | None] = lambda: None
        self._last_in_order: Callable[[], Shot | None] = lambda: None

    @property
    def latest(self) -> Shot | None:
        return self._latest()

    @property
    def last_in_order(self) -> Shot | None:
        return self._last_in_order()

    def add(self, frame: Frame, state: GameState, outline: Array | None) -> None:
        if (picture := frame.picture) is None:
            return
        shares = None if outline is None else outline / picture.shape[1]
        self._latest = lambda: Shot(frame.t, jpeg(picture), state, shares)
        if state.sight.in_order:
            self._last_in_order = self._latest

    def clip(self, state: GameState, learned: Calibration | None) -> NoReturn:
        raise InputError("Only the referee on a computer can save a clip.")
