"""A set and its scene as learned earlier."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from referee.rules.position import SQUARES, Square
from referee.rules.seats import SEATS, Seat, quarters
from referee.storage import calibration_format
from referee.views import colours as colour_names
from referee.views.words import Words
from referee.vision.backdrop import Backdrop
from referee.vision.memory import Appearance
from referee.vision.tile_set import TileSet

_EDGES = (Square.b1, Square.c2, Square.b3, Square.a2)  # in the order of SEATS


def words_for(tiles: TileSet) -> Words:
    return Words(*colour_names.names(*tiles.first_colours()))


def names_from(seat: Seat) -> tuple[Square, ...]:
    """The players' name for each square, in the camera's order."""
    return tuple(square.turned(quarters(seat)) for square in SQUARES)


class Calibration:
    """What was learned of one set, seen by one camera. Get one from `calibrate` or `Calibration.load`."""

    def __init__(self, _backdrop: Backdrop, _names: tuple[Square, ...], _tiles: TileSet) -> None:
        self._backdrop, self._tiles = _backdrop, _tiles
        self._names = _names  # the players' name for each square, in the camera's order

    @classmethod
    def _of(cls, appearance: Appearance, seat: Seat) -> Calibration:
        return cls(appearance.backdrop, names_from(seat), appearance.tiles)

    @property
    def _appearance(self) -> Appearance:
        return Appearance(self._backdrop, self._tiles)

    @property
    def marks(self) -> dict[str, tuple[float, float]]:
        """The pixel of each square's X."""
        found = dict(zip(self._names, self._backdrop.marks.round(1).tolist(), strict=True))
        return {square.name: tuple(found[square]) for square in SQUARES}

    @property
    def seat(self) -> Seat:
        """The edge of the mat at which A sits."""
        return SEATS[_EDGES.index(Square(self._names.index(Square.b1)))]

    @property
    def colours(self) -> dict[str, str]:
        """The names of A's and B's colours."""
        words = words_for(self._tiles)
        return {"A": words.a, "B": words.b}

    def save(self, path: str | PathLike[str]) -> None:
        calibration_format.write(Path(path), self._backdrop, self._names, self._tiles)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Calibration:
        return cls(*calibration_format.read(Path(path)))
