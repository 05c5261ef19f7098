"""A second source, kept in step with the main one."""

from __future__ import annotations

from collections.abc import Iterator

from referee.common.frame import Frame
from referee.sources.source import FrameFilter, Source

_SAME_TIME_S = 1e-3
_STALE_S = 1.0  # the age at which a frame of the side view no longer counts


def in_step(main: Source, side: Source | None, wanted: FrameFilter) -> Iterator[tuple[Frame, ...]]:
    """Each of the main source's frames, with the side view's latest that is not later."""
    if side is None:
        for frame in main.frames(wanted):
            yield (frame,)
        return
    side_frames = side.frames(wanted)
    latest = Frame(0, None, "The side view hasn't started.")
    ahead = next(side_frames, None)
    for frame in main.frames(wanted):
        while ahead and ahead.t <= frame.t + _SAME_TIME_S:
            latest = ahead
            ahead = next(side_frames, None)
        if frame.t - latest.t < _STALE_S:
            yield frame, latest
        else:
            yield frame, Frame(frame.t, None, "The side view has stopped.")
