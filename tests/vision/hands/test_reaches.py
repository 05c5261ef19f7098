from dataclasses import replace

import pytest

from referee.rules.position import SQUARES, Square
from referee.vision.config import VisionConfig
from referee.vision.hands.motion import Arm
from referee.vision.hands.reaches import Reaches

NEAR = replace(Arm.over(Square.b1), bearing=-1j, squares=frozenset({Square.b1}))
FAR = replace(Arm.over(Square.b3), bearing=1j, squares=frozenset({Square.b3}))
FRAME_S = 1 / 16


@pytest.fixture
def reaches():
    return Reaches(VisionConfig())


def hold(reaches, arm, start, seconds):
    for frame in range(round(seconds / FRAME_S)):
        reaches.see(start + frame * FRAME_S, arm)


def visit(reaches, arm, start, seconds):
    hold(reaches, arm, start, seconds)
    reaches.end(start + seconds, spare=0)


@pytest.mark.parametrize(("seconds", "brief"), [(0.25, True), (1, False)])
def test_a_reach_that_is_too_short_for_a_move_is_brief(reaches, seconds, brief):
    visit(reaches, NEAR, 0, seconds)
    [reach] = reaches.recent
    assert (reach.brief, reach.seen, reach.squares) == (brief, True, {Square.b1})
    assert not reaches.under_way


def test_a_reply_from_across_the_table_is_a_new_reach_before_the_first_has_ended(reaches):
    hold(reaches, NEAR, 0, 1)
    hold(reaches, FAR, 1, 1)
    first, reply = reaches.recent
    assert first.bearing.imag < 0 < reply.bearing.imag
    assert (first.squares, reply.squares) == ({Square.b1}, {Square.b3})


def test_one_frame_of_an_arm_from_the_other_side_is_no_reply(reaches):
    hold(reaches, NEAR, 0, 1)
    reaches.see(1, FAR)
    hold(reaches, NEAR, 1 + FRAME_S, 1)
    assert [reach.squares for reach in reaches.recent] == [{Square.b1}]


def test_a_change_that_a_reach_came_near_needs_no_explaining(reaches):
    visit(reaches, NEAR, 0, 1)
    before = reaches.recent
    reaches.explain([Square.b1], count=0)
    assert reaches.recent == before


def test_a_long_reach_is_stretched_to_a_change_that_it_was_not_seen_near(reaches):
    visit(reaches, NEAR, 0, 1)
    reaches.explain([Square.a3], count=0)
    assert [reach.squares for reach in reaches.recent] == [{Square.b1, Square.a3}]


@pytest.mark.parametrize(("seconds", "count"), [(0.25, 0), (1, 1)], ids=["too brief", "already accounted for"])
def test_a_change_that_the_last_reach_cannot_explain_was_made_by_an_unseen_one(reaches, seconds, count):
    visit(reaches, NEAR, 0, seconds)
    reaches.explain([Square.a3], count)
    seen, unseen = reaches.recent
    assert seen.squares == {Square.b1}
    assert (unseen.number, unseen.seen, unseen.squares) == (2, False, set(SQUARES))


def test_old_reaches_are_dropped_and_the_count_goes_on(reaches):
    for number in range(20):
        visit(reaches, NEAR, 2 * number, 1)
    assert [reach.number for reach in reaches.recent] == list(range(13, 21))
