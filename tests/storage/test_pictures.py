"""Nothing that is saved shows the room: only the mat and its margin."""

import base64
import json
import re
import shutil
from contextlib import closing
from functools import cache

import cv2
import numpy as np
import pytest

from referee import Calibration, Position, calibrate, read
from referee.host.options import Options
from referee.server.screen import Screen
from referee.sources.photos import decode
from referee.sources.recording import Recording
from tests.support.evening import command
from tests.support.footage import (
    BEADS,
    DATA,
    MARKS,
    POSITIONS,
    lines,
    referee,
    scene,
    truth_of,
    write_video,
)

pytestmark = pytest.mark.slow

GRID = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)], float)
ROOM = (255, 0, 255)


def in_a_room(picture, marks=MARKS):
    """The picture with all painted over but the mat, its margin and a little more, and the space above the mat."""
    to_picture = cv2.findHomography(GRID, marks)[0]
    corners = GRID[None, [0, 2, 8, 6]]
    margin, mat = (cv2.perspectiveTransform(reach * corners, to_picture)[0] for reach in (2.8, 1.8))
    spacing_px = np.linalg.norm(marks - marks[4], axis=1)[1::2].max()
    kept = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(kept, cv2.convexHull(np.int32([*margin, *(mat - (0, 1.5 * spacing_px))])), 1)
    return np.where(kept[..., None], picture, np.uint8(ROOM))


@cache
def room(number):
    return in_a_room(scene(number))


def shows_room(picture):
    return (abs(picture.astype(int) - ROOM).max(axis=2) < 60).any()


def picture_in(calibration):
    return decode(base64.b64decode(json.loads(calibration.read_text())["picture"]), "it")


def exported_pictures(game, page):
    done = command("export", game, "-o", page)
    found = re.findall(r'"(/9j/[^"]+)"', page.read_text("utf-8"))
    return [decode(base64.b64decode(each), "it") for each in found], done.stderr


def test_a_game_s_pictures_its_set_and_its_export_show_only_the_mat(tmp_path):
    film = write_video(tmp_path / "film.mp4", [(room(n), 2) for n in range(3)])
    side = write_video(tmp_path / "side.mp4", [(np.full_like(room(0), ROOM), 6)])
    referee("watch", film, "--seat", "left", "--games", tmp_path / "games", "--side-view", side)
    (game,) = (tmp_path / "games").iterdir()
    saved = [decode(path.read_bytes(), "it") for path in game.glob("*.jpg")]
    exported, _ = exported_pictures(game, tmp_path / "game.html")
    assert shows_room(room(0))
    assert (len(saved), len(exported)) == (2, 2)
    assert not any(map(shows_room, [*saved, *exported, picture_in(game / "set.json")]))
    last = max(game.glob("*.jpg"))
    assert [len(stack) for stack in read(last).position.stacks if stack] == [2]


def test_a_calibration_shows_only_the_mat_and_still_reads_photos(tmp_path):
    truth = truth_of(BEADS)
    marks = np.array([truth["marks"][file + rank] for rank in "123" for file in "abc"])
    empty, home, photo = (in_a_room(cv2.imread(BEADS / name), marks) for name in ("empty.jpg", "home.jpg", "p1.jpg"))
    made = calibrate(empty, home, seat=truth["seat"])
    made.save(tmp_path / "set.json")
    assert shows_room(made._appearance.backdrop.crop.picture)
    assert not shows_room(picture_in(tmp_path / "set.json"))
    assert str(read(photo, Calibration.load(tmp_path / "set.json")).position) == truth["positions"]["p1.jpg"]


def test_an_older_game_is_exported_without_its_whole_pictures_which_stay_in_its_folder(tmp_path):
    (game,) = shutil.copytree(DATA / "formats" / "580fd14" / "games", tmp_path / "games").iterdir()
    exported, said = exported_pictures(game, tmp_path / "game.html")
    assert (exported, len(list(game.glob("*.jpg")))) == ([], 4)
    assert "show the room" in said


def test_a_clip_shows_only_the_mat_even_if_the_camera_swings_away_and_is_refereed(tmp_path, home):
    swung = np.full_like(room(0), ROOM)
    swung[::40] = 0
    shots = [(room(0), 2), (room(1), 2), (swung, 0.5), (room(1), 2), (room(2), 2)]
    with closing(Screen(Options(seat="left"), lambda *_: None)) as screen:
        screen.watch(Recording(write_video(tmp_path / "film.mp4", shots)))
        while screen.playing:
            screen.advance()
        key, _ = screen.hold_clip()
        screen.save_clip(key, Position.parse(POSITIONS[1].replace("A", "B")))
    (clip,) = (home / "wrong-calls").iterdir()
    with Recording(clip / "game.mp4") as video:
        assert not any(shows_room(frame.picture) for frame in video.frames())
    assert not shows_room(picture_in(clip / "set.json"))
    events = lines(referee("watch", clip / "game.mp4", "--resume", clip / "game.json", "--json"))
    assert [event["position"] for event in events if event["event"] == "move"] == [POSITIONS[2]]
    (marks,) = (event["marks"] for event in events if event["event"] == "ready")
    assert marks["b2"] == pytest.approx(MARKS[4], abs=3)
