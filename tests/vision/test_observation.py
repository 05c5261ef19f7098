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


def test_a_doubtful_height_is_the_one_that_makes_a_whole_set():
    def read(position):
        seen = sighting(position, 6)
        doubtful = replace(seen.squares[0], heights=(9, 0, 1, 9, 9, 9, 9, 9), differs=((-6, 0, 0, 0, 0),) * 8)
        return str(replace(seen, squares=(doubtful, *seen.squares[1:])).reading(guess=True)[0])

    assert read("AAA,.,./.,BBBBB,./A,.,.") == "AAA,.,./.,BBBBB,./AA,.,."
    assert read("AAA,.,*/.,BBBBB,./A,.,.") == "AAA,.,*/.,BBBBB,./A,.,."
    assert read("AAA,.,./.,BBB,./A,.,.") == "AAA,.,./.,BBB,./A,.,."
