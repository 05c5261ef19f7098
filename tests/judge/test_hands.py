"""Where the players sit, going by their hands."""

import pytest

from referee import Player
from referee.game.setup import Setup
from referee.judge.config import JudgeConfig
from referee.judge.hands import Hands
from referee.vision.observation import Reach

LEFT, RIGHT = -1.7 - 0.3j, 1.2 + 1.1j


@pytest.mark.parametrize(("first_of_b", "certainty"), [(RIGHT, "seen"), (LEFT, "guessed")])
def test_a_player_whose_reaches_disagree_settles_nothing(first_of_b, certainty):
    hands = Hands()
    for number, (player, bearing) in enumerate([(Player.B, first_of_b), (Player.A, LEFT), (Player.B, RIGHT)], 1):
        hands = hands.after([player], [Reach(number, bearing)], Setup(), JudgeConfig())
    seats = hands.seats(Setup(), JudgeConfig(), settled=False)
    assert (seats.seat, seats.certainty) == ("left", certainty)
