"""A run of the referee that fails is not scored as missed moves."""

import json
import time

import psutil
import pytest

from tests.support.footage import RECORDING, TRUTH, lines, referee, scene, write_video
from tests.support.servers import started

pytestmark = pytest.mark.slow

MODES = [[], ["--real-time"], ["--evening", "0.1"]]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "truth.json").write_text(json.dumps(TRUTH))
    return tmp_path


def assert_refused(folder, cause, *mode):
    done = referee("benchmark", folder, "--json", *mode)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert str(folder) in done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize("mode", MODES)
def test_a_video_that_can_t_be_read(folder, mode):
    (folder / "game.mp4").write_text("not a video")
    assert_refused(folder, "not a video", *mode)


@pytest.mark.parametrize("mode", MODES)
def test_a_video_that_is_cut_short(folder, mode):
    (folder / "truth.json").write_text(json.dumps(TRUTH | {"video": "game.avi"}))
    video = write_video(folder / "game.avi", [(scene(0), 6)], codec="MJPG")
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 3])
    assert_refused(folder, "cut short", *mode)


def test_a_damaged_game_to_start_from(folder):
    write_video(folder / "game.mp4", [(scene(0), 1)])
    (folder / "game.json").write_text("{")
    assert_refused(folder, "game.json is not valid JSON")


def test_a_referee_that_is_killed(folder):
    (folder / "truth.json").write_text(json.dumps(TRUTH | {"video": str(RECORDING)}))
    with started("benchmark", folder) as benchmark:
        while not (runs := [each for each in psutil.Process(benchmark.pid).children() if "watch" in each.cmdline()]):
            time.sleep(0.01)
        runs[0].kill()
        printed, complaint = benchmark.communicate()
    assert (benchmark.returncode, printed) == (2, "")
    assert "The referee's run" in complaint


def test_a_mat_that_is_never_found_is_a_result_with_its_cause(folder):
    write_video(folder / "game.mp4", [(scene(0)[:160], 1)])
    done = referee("benchmark", folder, "--json")
    assert (done.returncode, lines(done)[-1]["moves_right"]) == (0, 0)
    assert "never found the mat" in lines(done)[0]["mistakes"][0]
