"""From vision to storage and back."""

from functools import cache

import cv2
import numpy as np
import pytest

from referee import Calibration, Position
from referee.rules.position import turned
from referee.rules.seats import quarters
from referee.vision.observer import Observer
from tests.support.footage import DATA, truth_of

pytestmark = pytest.mark.slow
TABLES = DATA / "tables"
TRUTH = truth_of(TABLES)["dark-chips"]  # its spare tiles are piled up
POSITIONS = [turned(Position.parse(text), -quarters(TRUTH["seat"])) for text in TRUTH["positions"]]


@cache
def picture(turn):
    return cv2.imread(str(TABLES / f"dark-chips-{turn}.jpg"))


@pytest.fixture(scope="module")
def learned(networks):
    observer = Observer(networks)
    for turn, position in enumerate(POSITIONS[:-1]):
        for t in 3 * turn + np.arange(0, 3, 0.25):
            observer.see(t, [picture(turn)])
        observer.learn(position, turn, counted=True)
    return observer.appearance


@pytest.fixture
def loaded(learned, tmp_path):
    Calibration._of(learned, TRUTH["seat"]).save(tmp_path / "set.json")
    return Calibration.load(tmp_path / "set.json")._appearance


def test_every_sample_is_kept_and_so_are_the_spare_piles(learned, loaded):
    stacks = {sample.stack for sample in learned.tiles.samples}
    assert {"A", "B", "??"} <= stacks
    assert loaded.tiles.samples == learned.tiles.samples
    assert loaded.tiles.thickness == learned.tiles.thickness


def test_a_set_that_was_saved_and_loaded_gives_the_same_evidence(networks, learned, loaded):
    observers = [Observer(networks, learned), Observer(networks, loaded)]
    before, after = (observer.see(0, [picture(len(POSITIONS) - 1)]).view for observer in observers)
    assert all(observer.knows_the_table for observer in observers)
    position, _ = after.reading()
    assert [stack[-1:] for stack in position.stacks] == [stack[-1:] for stack in POSITIONS[-1].stacks]
    for one, other in zip(before.squares, after.squares, strict=True):
        assert other.heights == pytest.approx(one.heights, abs=0.5)  # the backdrop is saved as a JPEG
        assert other.top == pytest.approx(one.top, abs=0.5)
        assert np.array(other.differs) == pytest.approx(np.array(one.differs), abs=0.5)
