from referee.vision.config import VisionConfig
from referee.vision.observation import Busy, Sighting
from referee.vision.scene_divider import SceneDivider

FRAME_S = 1 / 8


class Film:
    """Shows a divider one spell after another, and notes when each scene ends."""

    def __init__(self):
        self.divider = SceneDivider(VisionConfig(least_scene_s=0.5, most_scene_s=2))
        self.t = 0.0
        self.reach_count = 0
        self.ends = []

    def mat(self, seconds):
        self._show(Sighting((), scene=self.divider.number), seconds)

    def hand(self, seconds):
        self.reach_count += 1
        self._show(Busy(), seconds)

    def _show(self, view, seconds):
        for _ in range(round(seconds / FRAME_S)):
            self.divider.see(self.t, view, [view], self.reach_count)
            if self.divider.is_over:
                self.ends.append(self.t)
                self.divider.begin_next()
            self.t += FRAME_S


def test_a_hand_ends_the_scene():
    film = Film()
    film.mat(1)
    film.hand(1)
    assert (film.ends, film.divider.number) == ([1], 2)


def test_a_glimpse_between_two_hands_is_not_a_scene():
    film = Film()
    film.hand(1)
    film.mat(0.25)
    film.hand(1)
    assert film.ends == []


def test_a_scene_after_a_reach_is_cut_short_and_the_quiet_one_lasts_until_the_next_hand():
    film = Film()
    film.hand(1)
    film.mat(60)
    film.hand(1)
    assert film.ends == [3, 61]


def test_a_reach_that_never_hid_the_mat_ends_the_quiet():
    film = Film()
    film.mat(10)
    film.reach_count += 1
    film.mat(10)
    assert film.ends == [2, 12]


def test_a_sighting_from_the_last_scene_is_not_taken_for_this_one():
    film = Film()
    film.mat(3)
    assert (film.divider.number, film.divider.sighting) == (2, None)
    film.mat(1)
    assert film.divider.sighting.scene == 2


def test_a_glimpse_on_which_a_call_was_made_is_a_scene():
    film = Film()
    film.hand(1)
    film.mat(0.25)
    film.divider.keep()
    film.hand(1)
    assert film.ends == [1.25]
