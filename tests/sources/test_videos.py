"""Video files as people have them."""

import shutil

import cv2
import numpy as np
import pytest

from referee import InputError, watch
from referee.sources.recording import Recording
from tests.support.footage import DATA, POSITIONS, scene, write_video

pytestmark = pytest.mark.slow
VIDEOS = DATA / "videos"
EXPECTED = POSITIONS[1:4]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("video") / "clean.mp4", [(scene(n), 2) for n in range(4)])


def moves(path):
    found = [event for event in watch(path, seat="left") if event.event not in ("ready", "players")]
    assert all(2 * n <= event.t < 2 * n + 2 for n, event in enumerate(found, 1))
    return [str(event.position) for event in found]


@pytest.mark.parametrize("name", ["hevc.mov", "variable-rate.mov", "4k.mov"])
def test_phone_video(name):
    assert moves(VIDEOS / name) == EXPECTED


@pytest.mark.parametrize(("name", "cause"), [("interlaced.mts", "is interlaced"), ("av1.mp4", "is AV1")])
def test_video_that_some_builds_cannot_read_is_read_or_refused_with_its_cause(name, cause):
    """Linux's OpenCV reads neither."""
    try:
        recording = Recording(VIDEOS / name)
    except InputError as error:
        assert cause in str(error)
        assert "ffmpeg -i" in str(error)
        return
    with recording:
        pictures = [frame.picture for frame in recording.frames()]
    assert (len(pictures), np.array_equal(pictures[0], pictures[-1])) == (10, False)


def test_a_still_black_video_is_not_taken_for_interlaced(tmp_path):
    path = write_video(tmp_path / "black.avi", [(np.zeros((48, 64, 3), np.uint8), 1)], codec="MJPG")
    with Recording(path) as recording:
        assert len(list(recording.frames())) == 10


def test_a_rotation_tag(tmp_path):
    path = write_video(
        tmp_path / "turned.mp4", [(cv2.rotate(scene(n), cv2.ROTATE_90_COUNTERCLOCKWISE), 2) for n in range(4)]
    )
    data = bytearray(path.read_bytes())
    matrix = data.rindex(b"tkhd") + 44
    data[matrix : matrix + 20] = b"".join(n.to_bytes(4, signed=True) for n in (0, 65536, 0, -65536, 0))
    path.write_bytes(data)
    assert moves(path) == EXPECTED


def test_a_path_in_other_scripts(clean, tmp_path):
    assert moves(shutil.copy(clean, tmp_path / "partie à 2 %d 対局.MP4")) == EXPECTED


def test_a_file_cut_short_is_refereed_as_far_as_it_goes(tmp_path):
    path = write_video(tmp_path / "cut.avi", [(scene(n), 2) for n in range(4)], codec="MJPG")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    *events, last = watch(path, seat="left")
    assert [event.event for event in events] == ["ready", "players", "move"]
    assert (last.event, "cut short" in last.message) == ("warning", True)


def test_a_file_cut_before_its_index_says_so(clean, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(clean.read_bytes()[:50_000])
    with pytest.raises(InputError, match="cut short"):
        list(watch(tmp_path / "cut.mp4"))


def test_a_side_view_at_another_frame_rate(clean, tmp_path):
    side = write_video(tmp_path / "side.mp4", [(scene(n), 2) for n in range(4)], rate=25)
    assert [str(event.position) for event in watch(clean, seat="left", side_view=side) if event.position] == EXPECTED


def pictures_of(path):
    with Recording(path) as recording:
        return [frame.picture for frame in recording.frames()], recording


def with_matrix(path, tmp_path, a, b, c, d):
    """A copy with this display matrix, which takes (x, y) to (ax + cy, bx + dy)."""
    data = bytearray(path.read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = b"".join((n * 65536).to_bytes(4, signed=True) for n in (a, b, 0, c, d))
    (tmp_path / "shown.mp4").write_bytes(data)
    return tmp_path / "shown.mp4"


@pytest.mark.parametrize("name", ["plain.mp4", "narrow-pixels.mp4"])
@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize(("right", "down"), [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_a_film_is_read_as_a_player_shows_it(tmp_path, name, is_transposed, right, down):
    plain = pictures_of(VIDEOS / "plain.mp4")[0][0]
    matrix = (0, down, right, 0) if is_transposed else (right, 0, 0, down)
    shown = (plain.transpose(1, 0, 2) if is_transposed else plain)[::down, ::right]
    picture = pictures_of(with_matrix(VIDEOS / name, tmp_path, *matrix))[0][0]
    assert picture.shape == shown.shape
    assert cv2.absdiff(picture, shown.copy()).mean() < 15


@pytest.mark.parametrize(("name", "frames"), [("trimmed.mp4", 20), ("longer-sound.mkv", 60)])
def test_a_whole_file_with_fewer_frames_than_opencv_counts_is_not_called_cut_short(name, frames):
    pictures, recording = pictures_of(VIDEOS / name)
    assert cv2.VideoCapture(str(VIDEOS / name)).get(cv2.CAP_PROP_FRAME_COUNT) >= 2 * frames
    assert (len(pictures), recording.warning) == (frames, "")


@pytest.mark.parametrize("name", ["plain.mp4", "longer-sound.mkv"])
def test_a_download_that_broke_off_is_called_cut_short(tmp_path, name):
    data = (VIDEOS / name).read_bytes()
    (tmp_path / name).write_bytes(data[: len(data) * 2 // 3])
    assert "cut short" in pictures_of(tmp_path / name)[1].warning


@pytest.mark.parametrize("name", ["turning.ts", "turning.webm", "turning.mjpeg"])
def test_a_film_that_turns_gives_each_frame_its_own_shape(tmp_path, name):
    wide = pictures_of(VIDEOS / "plain.mp4")[0][0]
    tall = cv2.rotate(wide, cv2.ROTATE_90_CLOCKWISE)
    (tmp_path / name).write_bytes(b"".join(cv2.imencode(".jpg", each)[1].tobytes() * 10 for each in (wide, tall)))
    pictures, _ = pictures_of((tmp_path if name.endswith("mjpeg") else VIDEOS) / name)
    assert [picture.shape for picture in pictures] == [wide.shape] * 10 + [tall.shape] * 10
    assert cv2.absdiff(pictures[-1], tall).mean() < 15
