"""What every source gives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Self

from referee.common.errors import InputError
from referee.common.frame import Frame

FrameFilter = Callable[[float], bool]  # whether the frame at this time is wanted


class Source(ABC):
    """A supply of frames. Opening one raises InputError if it can't be used."""

    name: str  # safe to show: it holds no password
    live = False  # it has no end
    seconds: float | None = None  # a recording's length
    warning = ""  # set once the frames have ended, if some were missing
    can_pause = False  # only a recording that plays in real time can
    paused = False

    @abstractmethod
    def frames(self, wanted: FrameFilter = lambda _: True) -> Iterator[Frame]:
        """Frames in order of time. Those that aren't `wanted` are passed over cheaply."""

    @abstractmethod
    def close(self) -> None: ...

    def pause(self) -> None:
        """Holds the picture and the clock. Until `resume`, the last frame is given again, with the same `t`."""
        raise InputError(f"I can pause only a recording that is playing, and not {self.name}.")

    def resume(self) -> None:
        self.paused = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
