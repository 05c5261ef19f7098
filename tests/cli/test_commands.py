"""The command line, as a user or a script meets it."""

import json
import shutil

import pytest

from referee import demo
from referee.benchmark.marking import mark_game
from tests.support.footage import BEADS, RECORDING, ROOT, TRUTH, lines, referee, scene, truth_of, write_video

pytestmark = pytest.mark.slow

EMPTY = ".,.,./.,.,./.,.,."
CALIBRATION = ROOT / "calibration" / "flat-bead.json"


def test_the_demo_is_a_whole_game_called_rightly_with_no_flags():
    done = referee("demo", "--json")
    events = lines(done)
    marks = mark_game(events, truth_of(demo.RECORDING.parent))
    assert (done.returncode, done.stderr, marks.mistakes) == (0, "", [])
    assert (marks.counts["moves_right"], marks.counts["fouls_named"], marks.counts["wins_called"]) == (11, 3, 1)
    assert all(event["message"] and event["t"] >= 0 for event in events)
    assert [event["seat"] for event in events if event["event"] == "seats"][-1] == "left"


def test_the_benchmark_scores_a_whole_game_through_the_command_line():
    figures = lines(referee("benchmark", RECORDING.parent, "--json"))[-1]
    assert figures["moves_right"] == figures["moves"] == 13
    assert figures["false_alarms"] == figures["false_moves"] == 0
    assert figures["cpu_s_median"] > 0


def test_the_benchmark_notices_wrong_calls():
    call = {"event": "illegal", "t": 5.0, "reason": "other"}
    counts = mark_game([call], TRUTH).counts
    assert (counts["false_alarms"], counts["moves_right"], counts["fouls_caught"], counts["wins_called"]) == (
        1,
        0,
        0,
        0,
    )


@pytest.mark.parametrize("mode", [["--real-time"], ["--evening", "0.3"]])
def test_the_benchmark_through_the_page(tmp_path, mode):
    write_video(tmp_path / "game.mp4", [(scene(0), 4), (scene(1), 4)])
    move = {**TRUTH["events"][0], "start": 3.5, "released": 4, "clear": 4}
    (tmp_path / "truth.json").write_text(json.dumps({"seat": "left", "winner": None, "events": [move]}))
    figures = lines(referee("benchmark", tmp_path, *mode, "--json"))[-1]
    assert figures["moves_right"] == figures["moves"] > 0
    assert any("call_to_page" in name for name in figures)


def test_watch_in_words_with_pictures_of_each_stage_and_a_copy_of_the_video(tmp_path, home):
    video = write_video(tmp_path / "a.mp4", [(scene(n), 2) for n in (0, 1, 2)])
    done = referee("watch", video, "--seat", "left", "--debug", tmp_path / "stages", "--record", tmp_path / "copy.avi")
    assert "Black placed a tile on their middle left." in done.stdout
    assert " AB " in done.stdout
    assert {path.stem.rsplit("-", 1)[1] for path in (tmp_path / "stages").iterdir()} == {
        "places",
        "marks",
        "portraits",
        "stacks",
    }
    assert [
        event["move"]
        for event in lines(referee("watch", tmp_path / "copy.avi", "--seat", "left", "--json"))
        if "move" in event
    ] == ["c2", "c2"]
    assert not home.exists()


def test_calibrate_then_read(tmp_path):
    truth, calibration = truth_of(BEADS), tmp_path / "mon jeu é.json"
    (made,) = lines(
        referee("calibrate", BEADS / "empty.jpg", BEADS / "home.jpg", "--seat", "far", "-o", calibration, "--json")
    )
    assert made["marks"]["a1"] == pytest.approx(truth["marks"]["a1"], abs=3)
    done = referee(
        "read", "--calibration", calibration, "--json", BEADS / "p1.jpg", BEADS.parent / "number-block" / "p1.jpg"
    )
    assert [(line["position"], line["sure"]) for line in lines(done)] == [
        (truth["positions"]["p1.jpg"], True),
        (None, False),
    ]
    assert done.returncode == 1


def test_check():
    done = referee("check", "A,.,./A,.,./.,.,B", "a, ., . / a,.,. / a,.,b", "--json")
    assert done.returncode == 0
    assert lines(done)[0].items() >= {"legal": True, "move": "a1", "reason": None, "winner": "A"}.items()
    done = referee("check", ".,.,./.,.,./BA,.,.", ".,.,./B,.,./A,.,.", "--player", "a", "--backtrack", "no-reverse")
    assert (done.returncode, "backtrack" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["watch", "missing.mp4"], 2, "no such file"),
        (["watch", "junk.mp4"], 2, "not a video"),
        (["watch", "97"], 2, "no camera 97"),
        (["watch", "bare.mp4"], 1, "never found the mat"),
        (["watch", "bare.mp4", "--record", "junk.mp4"], 2, "already exists"),
        (["watch", "bare.mp4", "--seat", "up"], 2, "--seat"),
        (["check", "A,B", EMPTY], 2, "three ranks"),
        (["check", "missing.jpg", EMPTY], 2, "missing.jpg"),
        (["read", "--calibration", "junk.mp4", "photo.jpg"], 2, "line 1"),
        (["read", "--calibration", CALIBRATION, "missing.jpg"], 2, "no such file"),
        (["calibrate", "photo.jpg", "photo.jpg", "-o", "set.json"], 1, "has tiles on it"),
        (["calibrate", "photo.jpg", "photo.jpg", "-o", "photo.jpg"], 2, "another name"),
        (["calibrate", "photo.jpg", "photo.jpg", "-o", "set.json", "--corners", "1,2 3"], 2, "four pairs"),
        (["mat", "-o", "junk.mp4/mat.pdf"], 2, "can't write"),
        (["benchmark", "."], 2, "truth.json"),
    ],
)
def test_bad_input_gets_one_sentence(tmp_path, arguments, status, cause):
    (tmp_path / "junk.mp4").write_text("not a video")
    write_video(tmp_path / "bare.mp4", [(scene(0)[:160], 1)])
    shutil.copy(BEADS / "p7.jpg", tmp_path / "photo.jpg")
    done = referee(*arguments, "--json", cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1)
    assert cause in done.stderr
    assert all(isinstance(line, dict) for line in lines(done))


def test_the_help_lists_every_command():
    listed = referee("--help").stdout.partition("Commands:")[2].split()
    assert not [word for word in listed if word.endswith("...")]
    assert {"serve", "watch", "demo", "calibrate", "read", "check", "cameras", "mat", "benchmark", "hint"} <= set(
        listed
    )
    assert referee("--version").stdout[0].isdigit()
