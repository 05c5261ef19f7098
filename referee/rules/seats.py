"""The edges of the mat at which a player can sit."""

from __future__ import annotations

from typing import Literal

from referee.common.errors import InputError
from referee.rules.arguments import described, one_of

Seat = Literal["near", "right", "far", "left"]
SEATS: tuple[Seat, ...] = ("near", "right", "far", "left")  # anticlockwise, so the index is a number of quarter turns


def parse_seat(word: object) -> Seat:
    if seat := one_of(SEATS, word):
        return seat
    raise InputError(f"A seat is left, right, near or far, not {described(word)}.")


def quarters(seat: str) -> int:
    return SEATS.index(seat if seat in SEATS else parse_seat(seat))


def moved_round(seat: Seat, turns: int) -> Seat:
    """The edge so many sides anticlockwise from this one."""
    return SEATS[(quarters(seat) + turns) % 4]
