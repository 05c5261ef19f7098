"""A recording, whether or not the referee lives to close it."""

import cv2
import numpy as np
import pytest

from referee.sources.recording import Recording
from referee.storage.video import RATE, VideoFile
from tests.support.footage import lines, referee, scene
from tests.support.servers import Stream, next_event, started


def shade(number):
    return np.full((48, 64, 3), 4 * number, np.uint8)


def played(path):
    with Recording(path) as recording:
        return [(frame.t, round(frame.picture.mean() / 4)) for frame in recording.frames()], recording


@pytest.mark.parametrize("count", [2, 24, 25, 60])
def test_an_mp4_has_every_frame_at_its_time(tmp_path, count):
    video = VideoFile(tmp_path / "game.mp4")
    for number in range(count):
        video.add(number / RATE, shade(number))
    video.close()
    frames, recording = played(tmp_path / "game.mp4")
    assert frames == [(pytest.approx(number / RATE), pytest.approx(number, abs=1)) for number in range(count)]
    assert (recording.seconds, recording.warning) == (pytest.approx(count / RATE), "")
    assert [path.name for path in tmp_path.iterdir()] == ["game.mp4"]
    capture = cv2.VideoCapture(str(tmp_path / "game.mp4"))
    capture.set(cv2.CAP_PROP_POS_FRAMES, count - 1)
    assert capture.read()[1].mean() / 4 == pytest.approx(count - 1, abs=1)


def test_an_mp4_that_is_still_open_lacks_under_two_seconds(tmp_path):
    video = VideoFile(tmp_path / "game.mp4")
    for number in range(60):
        video.add(number / RATE, shade(number))
        if number >= 2 * RATE:
            assert len(played(tmp_path / "game.mp4")[0]) > number - 2 * RATE
    video.close()


@pytest.mark.slow
def test_a_recording_can_be_refereed_after_the_referee_is_killed(tmp_path):
    film = tmp_path / "game.mp4"
    with Stream(scene(0)) as stream, started("watch", stream.url, "--seat", "left", "--json", "--record", film) as live:
        next_event(live, "ready")
        stream.picture = scene(1)
        next_event(live, "move")
        stream.picture = np.zeros_like(scene(1))
        next_event(live, "unclear")  # five seconds on
        live.kill()
    events = lines(referee("watch", film, "--seat", "left", "--json"))
    assert [event["move"] for event in events if event["event"] == "move"] == ["c2"]


@pytest.mark.parametrize("name", ["game.mp4", "game.avi"])
def test_a_frame_of_another_shape_is_fitted_and_not_stretched(tmp_path, name):
    video = VideoFile(tmp_path / name)
    for number, (width, height) in enumerate([(321, 181), (180, 320), (640, 480)]):
        picture = np.zeros((height, width, 3), np.uint8)
        video.add(number / RATE, cv2.circle(picture, (width // 2, height // 2), 60, (255, 255, 255), -1))
    video.close()
    with Recording(tmp_path / name) as recording:
        discs = [cv2.boundingRect(np.uint8(frame.picture[..., 0] > 160))[2:] for frame in recording.frames()]
    assert discs == [pytest.approx((across, across), abs=2) for across in (121, 68, 45)]
