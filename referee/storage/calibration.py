"""A set and its table as learned earlier."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from referee.rules.position import SQUARES, Square
from referee.rules.seats import SEATS, Seat, quarters
from referee.storage import calibration_format
from referee.views.colour_names import colour_names
from referee.vision.appearance import Appearance

_EDGES = (Square.b1, Square.c2, Square.b3, Square.a2)  # in the order of SEATS


def names_from(seat: Seat) -> tuple[Square, ...]:
    """The players' name for each square, in the camera's order."""
    return tuple(square.turned(quarters(seat)) for square in SQUARES)


class Calibration:
    """What was learned of one set, seen by one camera. Get one from `calibrate` or `Calibration.load`."""

    def __init__(self, _appearance: Appearance, _names: tuple[Square, ...]) -> None:
        self._appearance = _appearance
        self._names = _names  # the players' name for each square, in the camera's order

    @classmethod
    def _of(cls, appearance: Appearance, seat: Seat) -> Calibration:
        return cls(appearance, names_from(seat))

    @property
    def marks(self) -> dict[str, tuple[float, float]]:
        """The pixel of each square's X."""
        found = dict(zip(self._names, self._appearance.backdrop.marks.round(1).tolist(), strict=True))
        return {square.name: tuple(found[square]) for square in SQUARES}

    @property
    def seat(self) -> Seat:
        """The edge of the mat at which A sits."""
        nearest_a = Square(self._names.index(Square.b1))
        return SEATS[_EDGES.index(nearest_a)]

    @property
    def colours(self) -> dict[str, str]:
        """The names of A's and B's colours."""
        a, b = colour_names(*self._appearance.tiles.first_colours())
        return {"A": a, "B": b}

    def save(self, path: str | PathLike[str]) -> None:
        calibration_format.write(Path(path), self._appearance, self._names)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Calibration:
        return cls(*calibration_format.read(Path(path)))
