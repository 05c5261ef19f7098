"""What is made of a sighting that is faint in places."""

from dataclasses import replace

from tests.support.players import sighting


def test_a_sixth_tile_of_one_colour_is_put_down_to_the_faintest_buried_colour():
    seen = sighting("AAA,.,./.,B,./.,AA,A", 6)
    squares = list(seen.squares)
    squares[1] = replace(squares[1], differs=((-0.4, 0, 0, 0, 0),) * 8)
    assert str(replace(seen, squares=tuple(squares)).reading(guess=True)[0]) == "AAA,.,./.,B,./.,BA,A"


def test_a_plain_sixth_tile_is_reported():
    assert str(sighting("AAA,.,./.,B,./.,AA,A").reading(guess=True)[0]) == "AAA,.,./.,B,./.,AA,A"
