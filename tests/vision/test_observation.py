"""What is made of a sighting that is faint in places."""

import math
from dataclasses import replace

import pytest

from referee.vision.observation import Busy, Sighting
from tests.support.players import FAR, NEAR, TOWER, Players, sighting


def test_a_sixth_tile_of_one_colour_is_put_down_to_the_faintest_buried_colour():
    seen = sighting("AAA,.,./.,B,./.,AA,A", 6)
    squares = list(seen.squares)
    squares[1] = replace(squares[1], differs=((-0.4, 0, 0, 0, 0),) * 8)
    assert str(replace(seen, squares=tuple(squares)).reading(guess=True)[0]) == "AAA,.,./.,B,./.,BA,A"


def test_a_plain_sixth_tile_is_reported():
    assert str(sighting("AAA,.,./.,B,./.,AA,A").reading(guess=True)[0]) == "AAA,.,./.,B,./.,AA,A"


@pytest.mark.parametrize(
    ("position", "sureness", "hand", "calls"),
    [
        (".,.,B/.,B,./ABA,A,B", 3, FAR, ["illegal"]),
        (".,.,B/.,B,./ABA,A,B", 5, NEAR, []),
        (".,.,B/.,A,./ABA,A,B", 0.3, FAR, []),
        (".,.,B/.,A,./ABA,A,B", 3, FAR, ["move"]),
    ],
    ids=["the waiting player's tile and hand", "only the tile", "only the hand", "a tile placed for the other"],
)
def test_the_hand_counts_where_a_colour_is_faint(position, sureness, hand, calls):
    players = Players(*TOWER, ".,.,B/.,.,./ABA,A,.", ".,.,B/.,.,./ABA,A,B", hands=True)
    squares = list(sighting(position).squares)
    squares[4] = replace(squares[4], top=math.copysign(sureness, squares[4].top))
    players.reach(hand)
    assert players.wait(Busy(), 1) + players.wait(Sighting(tuple(squares)), 3) == calls
