"""Tables as people really have them, from rendered stills and by spoiling scenes of a rendered recording."""

import cv2
import numpy as np
import pytest

from referee import InputError, Position, Square
from referee.rules.position import could_be, swapped
from referee.vision.camera.watcher import Watcher
from referee.vision.config import VisionConfig
from referee.vision.mat.finder import Finder, Grid
from referee.vision.observation import Busy
from referee.vision.observer import Observer
from referee.vision.stacks.reader import Reader
from tests.support.footage import (
    DATA,
    MARKS,
    POSITIONS,
    TRUTH,
    Showing,
    in_another_colour,
    nudged,
    scene,
    truth_of,
)

pytestmark = pytest.mark.slow
SPACING = np.linalg.norm(MARKS[5] - MARKS[3]) / 2
TABLES = DATA / "tables"
ROWS, COLUMNS = np.mgrid[:480, :640].astype(np.float32)


def play(showing, spoil, scenes, seconds=2.0):
    """`spoil` gets each frame's picture and time."""
    count = len(showing.events)
    for number in scenes:
        for _ in range(round(seconds * showing.rate)):
            showing.show(spoil(scene(number), showing.t), seconds=1 / showing.rate)
    return [event.event for event in showing.events[count:]]


def wobbling(picture, t):
    return nudged(picture, 0.3 * np.sin(5 * t), 2.5 * np.sin(11 * t), 2 * np.cos(7 * t))


def rippled(picture, t):
    waves = (
        COLUMNS + 0.08 * SPACING * np.sin(1.7 * ROWS / SPACING),
        ROWS + 0.08 * SPACING * np.sin(2 * COLUMNS / SPACING),
    )
    return cv2.remap(
        picture, *(each.astype(np.float32) for each in waves), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )


def glaring(picture, t):
    x, y = TRUTH["marks"]["c2"]
    veil = np.exp(-((COLUMNS - x) ** 2 + (ROWS - y) ** 2) / SPACING**2)[..., None] * 0.25
    return (picture + (255 - picture) * veil).astype(np.uint8)


def washed_out(picture):
    x, y = TRUTH["marks"]["c2"]
    spot = np.exp(-((COLUMNS - x) ** 2 + (1.5 * (ROWS - y)) ** 2) / (0.7 * SPACING) ** 2)
    veil = np.minimum(1.2 * spot, 0.8)[..., None]
    return (picture + (255 - picture) * veil).astype(np.uint8)


def dappled(picture, t):
    shade = 0.85 + 0.15 * np.sin(COLUMNS / 25 + 2 * np.sin(2 * t)) * np.sin(ROWS / 20)
    return (picture * shade[..., None]).astype(np.uint8)


def with_paper(picture, square, colour=(120, 135, 140)):
    corners = TRUTH["marks"][square] + SPACING * np.array([(-0.3, -0.2), (0.28, -0.22), (0.33, 0.2), (-0.25, 0.22)])
    return cv2.fillPoly(picture.copy(), [corners.astype(np.int32)], colour, cv2.LINE_AA)


def with_finger(picture, square, colour):
    tip = np.array(TRUTH["marks"][square]) - (0, 0.15 * SPACING)
    outwards = (tip - MARKS[4]) / np.linalg.norm(tip - MARKS[4])
    picture = picture.copy()
    for start, width in ((0, 0.36), (1.2, 1.2)):
        ends = ((tip + outwards * SPACING * along).astype(int).tolist() for along in (start + width / 3, 9))
        cv2.line(picture, *ends, colour, round(width * SPACING), cv2.LINE_AA)
    return picture


@pytest.mark.parametrize("spoil", [wobbling, rippled, dappled], ids=lambda spoil: spoil.__name__)
def test_a_spoiled_picture_is_as_good_as_a_clean_one(spoil):
    showing = Showing()
    assert play(showing, spoil, range(5), 1.5) == ["ready", *["move"] * 4]
    assert showing.position == POSITIONS[4]


def test_glare_on_a_dark_stack_gives_no_false_call_and_the_game_is_kept():
    showing = Showing(0, 1, 2, 3, 4)
    assert play(showing, glaring, [4], 6) in ([], ["unclear"])
    assert showing.show(scene(4)) + showing.show(scene(7)) == ["move"]
    assert showing.position == POSITIONS[7]


def test_a_washed_out_square_that_may_hide_a_move_is_said_to_be_covered_by_glare():
    showing = Showing(0, 1, 2, 3)
    assert showing.show(washed_out(scene(3))) + showing.show(washed_out(scene(4))) == []
    assert showing.show(washed_out(scene(7)), seconds=8) == ["unclear"]
    unclear = showing.events[-1]
    assert unclear.reason == "covered"
    assert Square.c2 in unclear.squares
    assert "glaring" in unclear.message


def test_a_change_under_glare_is_put_down_to_a_hand_that_was_not_seen():
    def with_disc(grey):
        middle = MARKS[Square.c2].astype(int).tolist()
        return washed_out(cv2.circle(scene(3).copy(), middle, round(SPACING / 4), (grey,) * 3, -1))

    showing = Showing(0, 1, 2, 3)
    assert showing.show(with_disc(0), seconds=8) == []
    assert showing.show(with_disc(200), seconds=8) == ["unclear"]
    assert "glaring" in showing.events[-1].message


def played(name):
    """The calls on a set's stills, the calls that are due, and the last event."""
    truth = truth_of(TABLES)[name]
    showing = Showing(seat=truth["seat"])
    for number in range(len(truth["positions"])):
        showing.show(cv2.imread(str(TABLES / f"{name}-{number}.jpg")), seconds=3)
    calls = [(event.event, str(event.position)) for event in showing.events if event.event in ("move", "illegal")]
    return calls, [("move", position) for position in list(dict.fromkeys(truth["positions"]))[1:]], showing.events[-1]


@pytest.mark.parametrize("name", sorted(truth_of(TABLES).keys() - {"dark-chips"}))
def test_other_sets_and_habits(name):
    calls, due, _ = played(name)
    assert calls == due


def test_black_chips_that_cannot_be_counted_lead_to_a_question_and_to_no_false_call():
    calls, due, last = played("dark-chips")
    assert calls == due[: max(2, len(calls))]
    assert calls == due or due[-1][1] in map(str, last.choices)


def test_a_game_under_way_is_joined_with_no_calibration():
    showing = Showing()
    assert showing.show(scene(7), seconds=5) == ["ready", "resync"]
    assert showing.show(scene(8)) == ["move"]
    seen, answer = Position.parse(showing.position), Position.parse(POSITIONS[8])
    assert could_be(seen, answer) or could_be(swapped(seen), answer)


def test_play_goes_on_round_a_covered_square():
    showing = Showing(0, 1, 2)
    assert play(showing, lambda picture, _: with_paper(picture, "a1"), (2, 3, 4), 3) == ["move", "move"]
    assert showing.position == POSITIONS[4]


def test_a_scrap_of_paper_does_not_stand_for_a_move():
    showing = Showing(0, 1, 2, 3, 4)
    assert showing.show(with_paper(scene(4), "b2")) == []
    assert showing.show(with_paper(scene(5), "b2"), seconds=3) == ["pending"]


@pytest.mark.parametrize("colour", [(120, 135, 140), (235, 235, 235)], ids=["grey", "white"])
def test_paper_that_has_not_moved_stays_paper_in_another_light(colour):
    showing = Showing(0, 1, 2)
    assert showing.show(with_paper(scene(2), "b1", colour)) == []
    assert play(showing, lambda picture, t: dappled(with_paper(picture, "b1", colour), t), (2, 3, 4)) == ["move"] * 2
    assert showing.position == POSITIONS[4]


@pytest.mark.parametrize("colour", [(25, 35, 55), (110, 135, 180)], ids=["dark", "pale"])
def test_a_resting_fingertip_is_a_hand(colour):
    showing = Showing(0, 1, 2, 3)
    assert showing.show(with_finger(scene(3), "c1", colour), seconds=8) == []
    assert showing.show(scene(4)) == ["move"]


class MisledFinder(Finder):
    """Once it is told where, it finds the mat there."""

    false_marks = None
    times_misled = 0

    def find_near(self, picture, expected):
        if self.false_marks is None:
            return super().find_near(picture, expected)
        self.times_misled += 1
        return Grid(self.false_marks, np.ones(9), np.ones(9, bool), 1.0)


def test_marks_that_are_found_under_a_hand_are_not_kept(networks):
    config = VisionConfig(prove_s=0, plainly_under_hand=np.inf)  # so that every look asks the finder
    finder = MisledFinder(networks, config)
    watcher = Watcher(finder, Reader(networks, config), config)
    watcher.see(0, scene(3))
    watcher.settle([True] * 9, took_part=True)
    marks = watcher.mat.tracker.pose.marks
    finder.false_marks = marks + np.array([0, 0.09 * SPACING])
    pointing = with_finger(scene(3), "c1", (110, 135, 180))
    assert {watcher.see(t, pointing) for t in np.arange(0.125, 3, 0.125)} == {Busy()}
    assert finder.times_misled
    assert watcher.mat.tracker.pose.marks == pytest.approx(marks, abs=1)


def test_a_thing_of_a_third_colour_does_not_swap_the_players():
    showing = Showing(0, 1, 2, 0)
    names = showing.colours
    assert not {"move", "illegal"} & set(showing.show(in_another_colour(scene(1)), seconds=4))
    showing.show(scene(0))
    assert showing.show(scene(1)) == ["move"]
    assert (showing.events[-1].player, showing.colours) == ("A", names)


def test_a_phone_turned_upright_keeps_the_game():
    showing = Showing(0, 1, 2, 3)
    upright = [cv2.copyMakeBorder(scene(n)[:, 60:600], 200, 100, 0, 0, cv2.BORDER_REPLICATE) for n in (3, 4)]
    assert showing.show(upright[0]) + showing.show(upright[1]) == ["move"]
    assert showing.position == POSITIONS[4]


def test_tapped_corners_are_checked_and_keep_the_game():
    showing = Showing(0, 1, 2, 3)
    observer, corners = showing.observer, MARKS[[8, 6, 0, 2]] + 4
    table = cv2.resize(scene(0)[380:, :130], (640, 480))
    with pytest.raises(InputError, match="can't see a mat"):
        observer.place_mat(table, corners)
    observer.place_mat(scene(3), corners)
    assert showing.show(scene(3)) + showing.show(scene(4)) == ["move"]
    assert showing.position == POSITIONS[4]


def with_resting_hand(picture, t):
    """Fingers that lie between the camera and the nearest corner, and never keep still."""
    nearest = MARKS[MARKS[:, 1].argmax()]
    outwards = (nearest - MARKS[4]) / np.linalg.norm(nearest - MARKS[4])
    tip = nearest + outwards * SPACING * (0.05 + 0.08 * np.sin(5 * t))
    picture = picture.copy()
    for finger in (-1, 0, 1):
        aside = finger * 0.3 * SPACING * outwards[::-1] * (1, -1)
        ends = ((tip + aside + outwards * SPACING * along).astype(int).tolist() for along in (0, 9))
        cv2.line(picture, *ends, (60 + 8 * finger, 78 + 8 * finger, 115), round(0.34 * SPACING), cv2.LINE_AA)
    return picture


def test_play_goes_on_past_a_hand_that_fidgets_over_one_corner():
    showing = Showing(0, 1)
    play(showing, with_resting_hand, [1], seconds=6)
    assert not isinstance(showing.host.table.observation.view, Busy)
    assert "move" in play(showing, with_resting_hand, [2], seconds=4)
    assert showing.position == POSITIONS[2]


def test_tiles_of_one_colour_are_said_to_be_alike_and_nobody_is_accused():
    def all_black(picture):
        is_red = cv2.dilate((picture[..., 2] > 1.6 * picture[..., 1].astype(int) + 6).astype(np.uint8), None)
        return np.where(is_red[..., None], picture.min(2, keepdims=True), picture)

    showing = Showing()
    for number in range(4):
        showing.show(all_black(scene(number)), seconds=7 if number else 2)
    assert {event.event for event in showing.events} == {"ready", "move", "unclear"}
    assert {event.reason for event in showing.events if event.event == "unclear"} == {"alike"}
    assert "sticker" in showing.events[-1].message


def white_on_white(networks, last, contrast=1.0):
    """What stands on the one square in play, as vision sees it with nothing learned from the judge."""
    observer = Observer(networks)
    for number in range(last + 1):
        picture = cv2.imread(str(TABLES / f"white-on-white-{number}.jpg"))
        picture = cv2.convertScaleAbs(picture, alpha=contrast, beta=200 * (1 - contrast))
        for frame in range(24):
            view = observer.see(3 * number + frame / 8, [picture]).view
    (stack,) = [evidence for evidence in view.squares if evidence.height]
    return stack


@pytest.mark.parametrize("contrast", [0.9, 0.6])
def test_a_tile_of_the_mats_own_colour_is_seen(networks, contrast):
    assert white_on_white(networks, 1, contrast).height == 1


def test_the_first_colour_keeps_its_letter_if_its_tile_is_covered_before_it_is_called(networks):
    assert white_on_white(networks, 1).top > 0
    covered = white_on_white(networks, 2)
    assert covered.height == 2
    assert covered.top < 0
