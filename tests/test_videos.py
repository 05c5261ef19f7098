"""Video files as people have them."""

import os
import shutil
import subprocess

import pytest
from footage import POSITIONS, scene, write_video

from referee import InputError, watch

EXPECTED = POSITIONS[1:4]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("video") / "clean.mp4", [(scene(n), 2) for n in range(4)])


def ffmpeg(*arguments):
    if not shutil.which("ffmpeg"):
        assert not os.environ.get("WALKABOUT_NO_SKIPS"), "ffmpeg is missing"
        pytest.skip("ffmpeg makes this file")
    subprocess.run(["ffmpeg", "-loglevel", "error", "-nostdin", *map(str, arguments)], check=True, capture_output=True)


def moves(path):
    found = [event for event in watch(path, seat="left") if event.event != "ready"]
    assert all(2 * n <= event.t < 2 * n + 2 for n, event in enumerate(found, 1))
    return [str(event.position) for event in found]


@pytest.mark.parametrize(
    "how",
    [
        "-c:v libx265 -preset ultrafast -crf 20 -pix_fmt yuv420p10le -tag:v hvc1",
        "-vf select='lt(t,2)+not(mod(n,2))' -vsync vfr -c:v libx264 -preset ultrafast",
        "-vf scale=2880:2160,pad=3840:2160:480 -r 5 -c:v libx264 -preset ultrafast",
    ],
    ids=["hevc", "variable-rate", "4k"],
)
def test_phone_video(clean, tmp_path, how):
    ffmpeg("-i", clean, *how.split(), tmp_path / "phone.mov")
    assert moves(tmp_path / "phone.mov") == EXPECTED


def test_a_rotation_tag(clean, tmp_path):
    ffmpeg(
        "-i", clean, "-vf", "transpose=2", "-c:v", "libx264", "-preset", "ultrafast", path := tmp_path / "turned.mp4"
    )
    # Versions of ffmpeg differ in how the tag is asked for, so write the track's matrix directly.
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
    assert [event.event for event in events] == ["ready", "move"]
    assert (last.event, "cut short" in last.message) == ("warning", True)


def test_a_file_cut_before_its_index_says_so(clean, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(clean.read_bytes()[:50_000])
    with pytest.raises(InputError, match="cut short"):
        list(watch(tmp_path / "cut.mp4"))


def test_a_side_view_at_another_frame_rate(clean, tmp_path):
    side = write_video(tmp_path / "side.mp4", [(scene(n), 2) for n in range(4)], rate=25)
    assert [str(event.position) for event in watch(clean, seat="left", side_view=side)][1:] == EXPECTED
