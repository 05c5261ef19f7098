"""The judge, with no pictures."""

import pytest

from referee import Rules, Square
from referee.vision.observation import Advice, Busy
from tests.support.players import DIAGONAL, EMPTY, OPENING, TOWER, WIN, Players, line_of, sighting


def test_a_game_ends_with_its_win():
    players = Players(*WIN)
    assert (players.last.event, players.last.player, players.last.reason) == ("win", "A", "line")
    assert players.last.squares == (Square.a1, Square.a2, Square.a3)


def test_either_colour_may_start_but_not_twice():
    players = Players(".,.,./.,B,./.,.,.")
    assert players.make("B,.,./.,B,./.,.,.") == ["illegal"]
    assert players.last.reason == "out-of-turn"


@pytest.mark.parametrize("rate", [5, 60])
def test_a_foul_is_called_once_however_many_reaches_the_repair_takes(rate):
    players = Players(*OPENING, rate=rate)
    assert players.make(DIAGONAL, 20) == ["illegal"]
    assert (players.last.reason, str(players.last.position)) == ("diagonal", DIAGONAL)
    assert players.make(".,.,B/.,.,./.,.,.", 20) == ["repair"]
    assert players.make(OPENING[-1]) == ["restored"]


def test_a_glimpse_of_a_foul_is_no_accusation():
    players = Players(*OPENING)
    assert players.make(DIAGONAL, 0.7) + players.make(".,.,B/A,.,./.,.,.") == ["move"]


def test_a_foul_that_is_there_before_and_after_a_slow_look_is_called():
    players = Players(*OPENING)
    assert players.make(DIAGONAL, 0.1) == []
    players.t += 2.5
    assert players.wait(sighting(DIAGONAL), 0.1) == ["illegal"]


def test_a_foul_may_be_put_right_by_making_a_legal_move():
    players = Players(*OPENING)
    assert players.make(DIAGONAL) + players.make(".,.,B/A,.,./.,.,.") == ["illegal", "move"]


def test_a_weakly_seen_foul_is_neither_called_nor_snapped_to_a_move():
    players = Players(*OPENING)
    assert players.make(DIAGONAL, 6, sureness=2, advice=Advice.TOO_STEEP) == ["unclear"]
    assert "Lower the camera" in players.last.message
    assert players.wait(sighting(DIAGONAL), 3) == ["illegal"]


def test_a_walk_may_be_let_go_of_and_finished():
    players = Players(*TOWER)
    assert players.make(".,.,B/ABA,.,./.,.,.", 5) == ["pending"]
    assert players.last.reason == "unfinished-walk"
    assert players.make("BA,.,B/A,.,./.,.,.", 8) == []
    assert players.make("B,A,B/A,.,./.,.,.") == ["move"]


def test_putting_down_the_other_colour_in_mid_walk_is_not_the_opponents_move():
    players = Players(*TOWER)
    assert players.make(".,.,B/A,.,./.,.,.") == ["pending"]
    assert players.make("B,.,B/A,.,./.,.,.") + players.make("B,A,B/A,.,./.,.,.") == ["move"]


@pytest.mark.parametrize("stopped", ["BA,.,B/A,.,./.,.,.", ".,.,B/A,.,./.,.,."], ids=["set down", "in the hand"])
def test_thinking_in_mid_walk_is_no_foul_and_is_prompted_just_twice(stopped):
    players = Players(*TOWER)
    assert players.make(stopped, 120) == ["pending", "pending"]
    assert players.events[-1].t - players.events[-2].t == pytest.approx(20, abs=0.2)
    assert players.make("B,A,B/A,.,./.,.,.") == ["move"]


def test_a_prompt_becomes_a_foul_when_the_opponent_moves():
    players = Players(*TOWER)
    assert players.make("BA,.,B/A,.,./.,.,.") + players.make("BA,.,B/A,.,./.,.,B") == ["pending", "illegal"]


def test_a_foul_ignored_for_two_moves_is_taken_as_it_stands():
    players = Players(*OPENING)
    assert players.make(DIAGONAL) + players.make("B,.,B/.,A,./.,.,.") == ["illegal", "repair"]
    assert players.make("B,.,B/.,A,./.,A,.") == ["resync"]
    assert (players.last.player, players.make("B,.,B/.,A,./B,A,.")) == ("B", ["move"])


def test_two_moves_at_once_need_two_reaches():
    both = "B,.,B/.,A,./A,.,."
    assert Players(*OPENING).make(both, reaches=2) == ["move", "move"]
    assert Players(*OPENING).make(both, 4) == ["illegal"]


def test_a_quick_reply_that_is_a_foul():
    assert Players(*OPENING).make(".,.,./.,B,./A,A,.", 4, reaches=2) == ["move", "illegal"]


def test_taking_back_and_changing_a_move():
    players = Players(*TOWER)
    assert players.make("B,.,./.,.,./ABA,.,.") == ["takeback", "move"]
    assert players.make(TOWER[1], reaches=2) == ["takeback"]
    assert players.make(".,A,./.,.,./AB,.,.") == ["move"]


def test_a_win_can_be_taken_back_and_nothing_after_it_is_a_foul():
    players = Players(*WIN)
    assert players.make("ABA,.,./A,B,./.,.,.", 15) == []
    assert players.make(WIN[-2]) == ["takeback"]
    assert players.make(WIN[-1]) == ["move", "win"]


def test_clearing_the_mat_slowly_is_never_a_foul():
    players = Players(*WIN[:-1])
    assert players.make(".,.,B/.,.,B/.,.,.", 30) + players.make(".,.,./.,.,B/.,.,.", 30) == ["pending"] * 2
    assert players.make(EMPTY) + players.make("B,.,./.,.,./.,.,.") == ["new-game", "move"]


def test_two_tiles_put_away_quickly_are_not_a_move_and_a_missing_tile():
    players = Players(*line_of("b3 c2 b2 a3"))
    assert players.make(".,.,./.,A,B/.,.,.", reaches=2) == ["pending"]


def test_the_next_game_may_start_before_the_mat_was_seen_empty():
    assert Players(*WIN).make(".,.,./.,B,./.,.,.", reaches=2) == ["new-game", "move"]


def test_it_catches_up_after_it_could_not_see():
    players = Players(*OPENING)
    assert players.cover_lens(20) == ["unclear"]
    assert players.make("B,AB,./.,A,./A,.,BA", 4, reaches=0) == ["resync"]
    assert players.make("B,AB,./.,A,B/A,.,BA") == ["move"]


def test_a_game_under_way_is_joined_even_with_unseen_buried_colours():
    players = Players(bare=False)
    assert players.wait(sighting(".,.,B/.,.,./??A,.,."), 4) == ["resync"]
    assert players.make("B,A,B/A,.,./.,.,.") == ["move"]
    assert players.position == "B,A,B/A,.,./.,.,."


def test_history_supplies_buried_colours():
    players = Players(*TOWER[:1], ".,.,./.,.,./?B,.,.", ".,.,./.,.,./??A,.,.")
    assert players.position == TOWER[2]


def test_a_move_on_a_hidden_square_does_not_make_the_reply_a_foul():
    players = Players(*OPENING)
    assert "illegal" not in players.make("*,.,B/.,.,./A,.,.", 5)
    assert players.make("*,.,B/.,B,./A,.,.")[-2:] == ["move", "move"]
    assert players.position == "A,.,B/.,B,./A,.,."


def test_a_stray_tile_gets_a_prompt_and_no_blame():
    players = Players(*OPENING)
    assert players.make(".,.,B/.,.,./.,.,.", 20, strays=(Square.a1,)) == ["pending"]
    assert players.last.reason == "untidy"
    assert players.make(OPENING[-1]) == ["restored"]


def test_a_hand_that_never_leaves_is_mentioned():
    assert Players(*OPENING).wait(Busy(), 40) == ["unclear"]


def test_a_draw():
    assert Players(*line_of("b3 c1 b2 c1 c1 c3 c1-c2-c1-b1"), rules=Rules(both_lines="draw")).last.event == "draw"


def test_the_third_repetition_is_mentioned():
    there_and_back = (".,.,B/A,.,./.,.,.", ".,B,./A,.,./.,.,.", ".,B,./.,.,./A,.,.", OPENING[-1])
    assert "third repetition" in Players(*OPENING, *there_and_back * 2).last.message


def test_a_lifted_tile_is_not_taken_for_a_changed_move():
    players = Players(*line_of("b2 a1 c2"))
    assert players.make(".,.,./.,.,A/B,.,.") == ["pending"]
