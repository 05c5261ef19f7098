"""One picture from a camera, with its time."""

from __future__ import annotations

from dataclasses import dataclass

from referee.common.arrays import Picture


@dataclass(frozen=True, eq=False)
class Frame:
    """A picture, or why there is none, `t` seconds after the source began."""

    t: float
    picture: Picture | None
    trouble: str = ""
