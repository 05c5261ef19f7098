"""The edges of the mat at which a player can sit."""

from __future__ import annotations

from typing import Literal

from referee.common.errors import InputError

Seat = Literal["near", "right", "far", "left"]
SEATS: tuple[Seat, ...] = ("near", "right", "far", "left")  # anticlockwise, so the index is a number of quarter turns


def quarters(seat: str) -> int:
    if seat not in SEATS:
        raise InputError(f"A seat is left, right, near or far, not {seat!r}.")
    return SEATS.index(seat)


def moved_round(seat: Seat, turns: int) -> Seat:
    """The edge so many sides anticlockwise from this one."""
    return SEATS[(quarters(seat) + turns) % 4]
