"""The project's own rendered pictures, and ways of cutting them into new cases."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from referee import calibrate
from referee.common.frame import Frame
from referee.host.host import Host
from referee.host.options import Options
from referee.views.seating import seated
from referee.views.words import Words

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
RECORDING = DATA / "recording" / "game.mp4"  # a dim game, to keep the tests honest
SAMPLES = ROOT / "sample_images"
BEADS = SAMPLES / "flat-bead"
TRUTH = json.loads(RECORDING.with_name("truth.json").read_text())
# Scene 0 is the recording's empty mat, and scene n is its mat after the nth event.
POSITIONS = [".,.,./.,.,./.,.,.", *(event["position"] for event in TRUTH["events"])]
MARKS = np.array([TRUTH["marks"][file + rank] for rank in "123" for file in "abc"])
COMMAND = [sys.executable, "-m", "referee"]


def truth_of(folder):
    return json.loads((folder / "truth.json").read_text())


@cache
def calibration_of(folder):
    return calibrate(folder / "empty.jpg", folder / "home.jpg", seat=truth_of(folder)["seat"])


@cache
def frame_at(seconds):
    capture = cv2.VideoCapture(str(RECORDING))
    capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * seconds)
    return capture.read()[1]


def scene(number):
    return frame_at(TRUTH["events"][number - 1]["clear"] + 0.5 if number else 1)


def out_of_turn():
    """Scene 3, with one more of Red's tiles on a bare X."""
    rows, columns = np.indices(scene(3).shape[:2])
    x, y = TRUTH["marks"]["c3"]
    near = np.hypot(columns - x, 1.3 * (rows - y)) < 0.4 * np.linalg.norm(MARKS[5] - MARKS[3]) / 2
    return np.where(near[..., None], scene(7), scene(3))


def nudged(picture, degrees=0, right=0, down=0, zoom=1):
    rows, columns = picture.shape[:2]
    move = cv2.getRotationMatrix2D((columns / 2, rows / 2), degrees, zoom) + np.array([[0, 0, right], [0, 0, down]])
    return cv2.warpAffine(picture, move, (columns, rows), borderMode=cv2.BORDER_REPLICATE)


def in_another_colour(picture):
    """The recording's red tiles, turned blue."""
    red = picture[..., 2] > 2 * picture[..., 1].astype(int) + 10
    return np.where(red[..., None], picture[..., ::-1], picture)


def write_video(path, shots, rate=10, codec="mp4v"):
    """`shots` are pictures, each with the seconds for which it is held."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), rate, shots[0][0].shape[1::-1])
    for picture, seconds in shots:
        for _ in range(round(seconds * rate)):
            writer.write(picture)
    writer.release()
    return path


def referee(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        timeout=300,
        **options,
    )


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


class Showing:
    """A table that is shown still pictures. `show` returns the kinds of event that followed."""

    def __init__(self, *scenes, rate=8, seat="left", two_cameras=False, **options):
        self.host = Host(Options(seat=seat, **options), two_cameras=two_cameras)
        self.rate, self.t, self.events = rate, 0.0, []
        for number in scenes:
            self.show(scene(number))

    @property
    def position(self):
        return str(seated(self.host.state).position)

    @property
    def observer(self):
        return self.host.table.observer

    @property
    def colours(self):
        words = Words.under(self.host.state.setup)
        return words.a, words.b

    def show(self, *pictures, seconds=2.5):
        count = len(self.events)
        for _ in range(round(seconds * self.rate)):
            self.t += 1 / self.rate
            said = self.host.step(tuple(Frame(self.t, picture) for picture in pictures))
            self.events += [event for event in said if event.event != "players"]
        return [event.event for event in self.events[count:]]
