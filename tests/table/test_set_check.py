"""Check my set, with real vision on rendered photos."""

import cv2
import numpy as np
import pytest

from referee import Calibration, InputError
from referee.judge import commands
from referee.table.set_check import _shows_two_stacks
from tests.support.footage import BEADS, Showing, lines, nudged, referee, write_video

pytestmark = pytest.mark.slow
STEPS = ("empty", "home", "p5", "p7")


def photo(name):
    return cv2.imread(str(BEADS / f"{name}.jpg"))


def checked(spoil=lambda picture: picture, seconds=3, **options):
    showing = Showing(rate=3, seat=None, **options)
    showing.events += showing.host.step(commands.CheckSet())
    for name in (*STEPS, "empty"):
        showing.show(spoil(photo(name)), seconds=seconds)
    return showing


def reasons(showing):
    return [event.reason or event.event for event in showing.events if event.event != "ready"]


def test_a_good_set_passes_is_kept_and_no_game_comes_of_it(tmp_path):
    showing = checked(checked_set=tmp_path / "set.json")
    assert reasons(showing) == ["clear", "stack", "mix", "mix-again", "good", "done"]
    assert showing.t < 60
    assert all(event.spoken for event in showing.events if event.event != "ready")
    assert showing.show(photo("empty")) == []
    assert showing.host.table.display().status.kind == "playing"
    later = Showing(seat=None, checked_set=tmp_path / "set.json")
    assert later.observer.appearance.tiles.thickness.is_sure
    assert not later.host.state.setup.seats_sure


def in_one_colour(picture):
    hue, saturation, value = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2HSV))
    is_tile = saturation > 130
    painted = [
        np.where(is_tile, new, old).astype(np.uint8) for new, old in ((10, hue), (200, saturation), (150, value))
    ]
    return cv2.cvtColor(cv2.merge(painted), cv2.COLOR_HSV2BGR)


@pytest.mark.parametrize(
    ("spoil", "reason", "remedy"),
    [
        (lambda picture: cv2.resize(picture, None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA), "too-far", "closer"),
        (in_one_colour, "colours-alike", "sticker"),
    ],
    ids=["distant", "alike"],
)
def test_a_poor_set_gets_its_own_remedy_and_is_not_kept(tmp_path, spoil, reason, remedy):
    showing = checked(spoil, seconds=9, checked_set=tmp_path / "set.json")
    [verdict] = [event for event in showing.events if event.event == "set-checked"]
    assert verdict.reason == reason
    assert remedy in verdict.message
    assert not (tmp_path / "set.json").exists()


@pytest.mark.parametrize(("light", "reason"), [(1, "clear"), (0.25, "dim")])
def test_a_lost_view_of_the_bare_mat_starts_it_again_unless_the_view_is_poor(light, reason):
    showing = Showing(rate=3, seat=None)
    showing.host.step(commands.CheckSet())
    for picture in (photo("empty"), nudged(photo("home"), right=120)):
        showing.show(cv2.convertScaleAbs(picture, alpha=light), seconds=5)
    assert reasons(showing) == ["stack", reason]


def test_a_mat_that_is_lost_in_poor_light_asks_for_more():
    showing = Showing(rate=3)
    showing.host.step(commands.CheckSet())
    showing.show(np.full_like(photo("empty"), 40), seconds=6)
    assert showing.events[-1].message == "I can't find the mat. Add some light."


@pytest.mark.parametrize(("heights", "shows"), [([5, 6, 1], True), ([5, 4, 1], False), ([5], False), ([3, 5], True)])
def test_two_stacks_are_taken_once_they_hold_the_whole_set_or_stand_alone(heights, shows):
    assert _shows_two_stacks(heights, has_waited=True) == shows
    assert not _shows_two_stacks(heights, has_waited=False)


def test_it_says_why_it_cannot_see_and_can_be_left():
    showing = Showing(rate=3)
    showing.host.step(commands.CheckSet())
    showing.show(0 * photo("empty"), seconds=6)
    assert reasons(showing) == ["dark"]
    assert [event.reason for event in showing.host.step(commands.StopChecking())] == ["done"]


def test_it_is_refused_in_the_middle_of_a_game():
    showing = Showing(0, 1)
    with pytest.raises(InputError, match="under way"):
        showing.host.step(commands.CheckSet())


def test_a_damaged_set_is_a_warning(tmp_path):
    (tmp_path / "set.json").write_text("{")
    assert Showing(checked_set=tmp_path / "set.json").show(photo("empty"), seconds=0.5) == ["warning", "ready"]


def test_the_command_on_a_film(tmp_path):
    film = write_video(tmp_path / "check.mp4", [(photo(name), 4) for name in STEPS], rate=3)
    done = referee("check-set", film, "--json", "-o", tmp_path / "set.json")
    assert (done.returncode, lines(done)[-1]["reason"]) == (0, "good")
    assert len(Calibration.load(tmp_path / "set.json").marks) == 9
