"""Games that are joined late, half hidden or lost from sight. The judge never accuses on a guess, nor keeps silent."""

import pytest

from referee import NotSeenError, Square
from referee.judge import commands
from referee.vision.observation import Advice, Blind, Busy, Obstacle
from tests.support.players import DIAGONAL, EMPTY, FAR, NEAR, OPENING, TOWER, WIN, Party, Players, sighting

UNDER_WAY = ".,.,B/.,AB,./A,.,."
A_RECORDING = type("Recording", (), {"name": "film.mp4", "warning": ""})


def joined(position, **how):
    players = Players(bare=False)
    assert players.wait(sighting(position, **how), 4) == ["resync"]
    return players


@pytest.mark.parametrize("reply", ["A,.,B/.,AB,./A,.,.", "B,.,B/.,AB,./A,.,."])
def test_a_game_under_way_is_joined_at_once_and_either_player_may_move(reply):
    players = joined(UNDER_WAY)
    assert (players.last.t < 2, str(players.last.position), players.last.guessed) == (True, UNDER_WAY, True)
    assert players.last.player in "AB"
    assert "couldn't check" in players.last.message
    assert players.make(reply) == ["move"]
    assert players.make(reply[0] + reply) == ["illegal"]


def test_a_doubtful_height_still_joins_in_time_and_a_later_move_amends_it():
    players = joined(".,.,B/.,?B,./A,.,.", weak={"b2": 1.5})
    assert players.make("A,A,B/B,.,./A,.,.") == ["resync", "move"]
    assert players.position == "A,A,B/B,.,./A,.,."


@pytest.mark.parametrize("left", ["AA", "AB", "BA", "BB"])
def test_nobody_is_accused_on_a_buried_colour_that_was_not_seen(left):
    players = joined(".,.,B/.,.,./??A,.,.")
    assert "?" in str(players.last.position)
    assert players.make(walked := f"{left[1]},A,B/{left[0]},.,./.,.,.") == ["move"]
    assert players.position == walked


def test_a_walk_is_called_though_nobody_could_say_where_it_left_the_unknown_tiles():
    players = joined("B,.,B/B,.,BB/.,??AAA,.")
    assert players.make("B,.,B/B,.,BB/A,?A,?A") == ["move"]


def test_nor_on_buried_colours_that_were_misread_when_the_game_was_joined():
    players = joined(".,.,BB/.,.,./AA,.,.")
    assert players.make("A,.,BB/B,.,./.,.,.") == ["resync", "move"]
    assert players.make("A,.,./B,.,A/.,.,B") == ["resync", "move"]


def test_nor_on_a_top_that_could_not_be_told():
    players = joined(".,.,B/.,.,./?A,.,.")
    assert players.make("A,.,B/?,.,./.,.,.") + players.make("A,.,B/.,B,./.,.,.") == ["move", "move"]


def test_a_foul_is_still_called_among_unknown_tiles():
    players = joined(".,.,?B/.,.,./??A,.,.")
    assert players.make(".,.,?B/A,.,./?B,.,.") == ["illegal"]
    assert players.last.reason == "partial-walk"


def test_tiles_that_only_differ_where_they_are_unknown_are_no_change():
    players = Players(*TOWER)
    assert players.make(".,.,B/.,.,./??A,.,.", 30) == []


def test_two_first_moves_are_put_in_order_by_a_glimpse_between_them():
    players = Players()
    assert players.make(OPENING[0], 0.3, weak={"b1": 1}) + players.make(OPENING[1]) == ["move", "move"]


@pytest.mark.parametrize("reply", ["A,.,B/.,.,./A,.,.", "B,.,B/.,.,./A,.,."])
def test_two_first_moves_in_no_known_order_leave_the_turn_open(reply):
    players = Players()
    assert players.make(OPENING[1], reaches=2) == ["move", "move"]
    assert players.make(reply)[-1] == "move"
    assert players.position == reply


@pytest.mark.parametrize("start_bare", [False, True])
@pytest.mark.parametrize(
    "heap", ["AB,B,./A,BA,B/.,A,.", "AAAB,AAA,./B,BBBB,B/.,A,."], ids=["could be a game", "too many tiles"]
)
def test_tipping_out_the_tin_and_sorting_it_is_no_foul(heap, start_bare):
    players, loose = Players(bare=start_bare), (Square.b2, Square.a3)
    said = players.make(heap, 6, strays=loose)
    for position in ("A,B,./.,BA,./.,A,A", "A,.,./.,B,./.,.,A", ".,.,./.,A,./.,.,."):
        said += players.make(position, 4, strays=loose[:1])
    said += players.make(EMPTY)
    assert set(said) <= {"resync", "new-game", "pending", "unclear"}
    assert players.make(OPENING[0]) + players.make(OPENING[1]) + players.make(DIAGONAL) == ["move", "move", "illegal"]


def test_the_other_eight_squares_are_refereed_while_one_is_covered():
    players = Players(*OPENING)
    assert players.wait(sighting("*,.,B/.,.,./A,.,."), 60) == []
    assert players.make("*,.,B/.,.,./A,.,A", near="c1") == ["move"]
    assert players.make("*,B,./.,.,./A,.,A", 10) == ["move"]  # the arm passed over the cover
    assert players.make("*,B,./.,A,./.,.,A", near="a1 b2") == ["illegal"]
    assert str(players.last.position) == ".,B,./.,A,./.,.,A"


def test_a_covered_square_is_named_once_a_reach_may_have_changed_it():
    players = Players(*OPENING)
    assert players.make("*,.,B/.,.,./A,.,.", 10, near="c1") == []
    assert players.make("*,.,B/.,.,./A,.,.", 6, near="a3") == ["unclear"]
    assert (players.last.reason, players.last.squares) == ("covered", (Square.a3,))
    assert "Red's far left" in players.last.message
    assert players.make("A,.,B/.,.,./A,.,.") == ["move"]


def test_a_tile_that_walks_under_a_cover_is_not_called_removed():
    players = Players(*OPENING)
    assert players.make(".,.,B/*,.,./.,.,.", near="a1 a2") == ["move"]
    assert players.make(".,.,B/A,.,./.,.,.", 8) == []


def test_a_thing_of_a_third_colour_is_no_move():
    players = Players(*OPENING)
    assert players.make(".,.,B/.,A,./A,.,.", 8, strange="b2") == ["unclear"]
    assert "neither player's colour" in players.last.message
    assert players.make(OPENING[-1]) + players.make(".,.,B/.,A,./A,.,.") == ["move"]


@pytest.mark.parametrize("from_the_start", [False, True])
def test_a_spare_tile_near_an_x_does_not_stop_fouls_being_called(from_the_start):
    players, spare = Players(bare=False), {"strays": (Square.b2,)}
    players.wait(sighting(EMPTY, **spare) if from_the_start else sighting(EMPTY), 1)
    assert players.make(OPENING[0], **spare) + players.make(OPENING[1], 10, **spare) == ["move", "move"]
    assert players.make(DIAGONAL, **spare) + players.make(OPENING[1], **spare) == ["illegal", "restored"]


@pytest.mark.parametrize(("dark_s", "reaches"), [(4, 1), (9, 0), (0, 3), (0, 6)])
@pytest.mark.parametrize("foul", [DIAGONAL, "B,.,B/.,.,./A,.,.", "B,.,./.,.,./B,.,A"])
def test_a_short_blackout_or_many_reaches_do_not_excuse_a_foul(foul, dark_s, reaches):
    players = Players(*OPENING)
    players.cover_lens(dark_s)
    assert players.make(foul, 4, reaches=reaches) in (["illegal"], ["unclear", "illegal"])


@pytest.mark.parametrize("obstacle", list(Obstacle))
def test_after_five_blind_seconds_it_says_why_once(obstacle):
    players = Players(*OPENING)
    assert players.wait(Blind(obstacle), 4.8) == []
    assert players.wait(Blind(obstacle), 0.4) + players.wait(Blind(obstacle), 30) == ["unclear"]
    assert (players.last.reason, players.status.kind) == (obstacle, "unclear")
    players.wait(sighting(OPENING[-1]), 1)
    assert players.status.kind == "playing"


def test_a_new_cause_is_said_too():
    players = Players(*OPENING)
    assert players.cover_lens(6) + players.wait(Blind(Obstacle.CUT_OFF), 12) == ["unclear", "unclear"]
    assert players.last.reason == "cut-off"


def test_a_view_that_flickers_between_troubles_does_not_reset_the_clock():
    players, said = Players(*OPENING), []
    players.reach()
    for _ in range(4):
        said += players.wait(Blind(Obstacle.MOVING), 1) + players.wait(Busy(), 0.3)
        said += players.wait(sighting(DIAGONAL, 1), 0.4)
    assert (said, players.last.reason) == (["unclear"], "moving")


def test_a_hand_stops_the_clock_for_fifteen_seconds():
    players = Players(*OPENING)
    assert players.wait(Busy(), 19.5) == []
    assert players.wait(Busy(), 1) == ["unclear"]


def test_alike_colours_are_named_as_the_cause():
    players = Players(*OPENING)
    assert players.make(".,.,B/.,?,./A,.,.", 7, weak={"b2": 0.3}, advice=Advice.COLOURS_ALIKE) == ["unclear"]
    assert "colours look alike" in players.last.message


@pytest.mark.parametrize("view", [Blind(Obstacle.DARK), sighting("A,B,./B,A,./.,.,A", 1)], ids=["blind", "doubtful"])
def test_a_standing_foul_is_no_excuse_for_silence_once_the_mat_is_lost(view):
    players = Players(*OPENING)
    assert players.make(DIAGONAL, 30) == ["illegal"]
    players.reach()
    assert players.wait(view, 6) == ["unclear"]


def test_nor_is_a_win_that_was_taken_back():
    players = Players(*WIN)
    assert players.make(WIN[-2]) + players.make(WIN[-1], 6, sureness=0.7) == ["takeback", "unclear"]


def test_nothing_is_said_during_a_pause():
    players = Players(*OPENING)
    players.tell(commands.Pause())
    assert players.cover_lens(30) == []


@pytest.mark.parametrize("view", [Blind(Obstacle.NO_MAT), Busy(), sighting(UNDER_WAY, 0.3)])
def test_a_recording_whose_mat_was_never_followed_is_an_error(view):
    table = Party(bare=False)
    assert table.wait(view, 25) == ["unclear"]
    with pytest.raises(NotSeenError, match=r"never .* in film\.mp4"):
        list(table.host.ending(A_RECORDING))


def test_a_bare_mat_with_no_play_is_no_error():
    assert list(Party().host.ending(A_RECORDING)) == []


def test_seats_are_told_from_the_first_two_hands():
    table = Party(seat=None)
    table.make(OPENING[0], hand=FAR)
    table.make(OPENING[1], hand=NEAR)
    assert [event.seat for event in table.events if event.event == "seats"] == ["far", "far"]
    assert (table.state.setup.seats_sure, str(table.last.move)) == (True, "a1")


def test_a_plain_move_is_called_on_the_first_clear_look_and_a_foul_within_a_second():
    players = Players(*OPENING[:1], rate=20)
    for position, most_s in ((OPENING[1], 0.06), (DIAGONAL, 1.0)):
        clear = players.t + 1
        players.make(position)
        assert 0 < players.last.t - clear < most_s
