"""Which edge of the mat A sits at, told or inferred from where hands come in."""

from __future__ import annotations

import cmath
import math
from typing import Literal

from referee.errors import InputError
from referee.rules.position import Player

Seat = Literal["near", "right", "far", "left"]
SEATS: tuple[Seat, ...] = ("near", "right", "far", "left")  # anticlockwise, so the index is a number of quarter turns
SIDES = {"near": "near and far", "far": "near and far", "left": "left and right", "right": "left and right"}

_SETTLED = 10  # about seven moves' worth; players may swap colours later without moving
_CLEARLY = math.radians(38)  # off an axis; at 45 degrees nobody could tell


def quarters(seat: str) -> int:
    if seat not in SEATS:
        raise InputError(f"A seat is left, right, near or far, not {seat!r}.")
    return SEATS.index(seat)


class Seating:
    """Bearings are complex numbers on the mat as the camera faces it: 1 is right and 1j is far."""

    def __init__(self, told: Seat | None) -> None:
        self.seat: Seat = SEATS[quarters(told or "left")]
        self.told = self.sure = told is not None
        self._bearings: dict[Player, complex] = {}

    @property
    def has_guessed(self) -> bool:
        return bool(self._bearings)

    def reached(self, player: Player, bearing: complex) -> None:
        """Counts one move's reach. It is sure once the two players' hands come from clearly opposite edges."""
        if self.told or not bearing or (self.sure and sum(map(abs, self._bearings.values())) > _SETTLED):
            return
        self._bearings[player] = self._bearings.get(player, 0) + bearing
        # A raised arm looks further away than it is; the difference between the two players cancels that.
        towards_a = sum(
            total / max(1, abs(total)) * (1 if who is Player.A else -1) for who, total in self._bearings.items()
        )
        from_near = cmath.phase(towards_a * 1j)
        turns = round(from_near / (math.pi / 2))
        self.seat = SEATS[turns % 4]
        self.sure = abs(towards_a) > 1.2 and abs(from_near - turns * math.pi / 2) < _CLEARLY
