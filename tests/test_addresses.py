"""Keeping passwords out of what is shown and stored. No address here is opened."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.sources.addresses import host_of, without_password


@pytest.mark.parametrize(
    "wish",
    [
        "http://cam.test:8080/video",
        "http://cam.test/?action=stream",
        "http://cam.test:4747/video?640x480",
        "rtsp://[::1]:554/cam/realmonitor?channel=1&subtype=0",
        "rtsp://cam.test/h264Preview_01_main",
        "FaceTime HD Camera",
    ],
)
def test_what_has_no_password_is_unchanged(wish):
    assert without_password(wish) == wish


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ("rtsp://me:hunter2@cam.test/live", "rtsp://cam.test/live"),
        ("rtsp://me@home.test:hun@ter/2#?@cam.test/live", "rtsp://cam.test/live"),
        ("rtsp://me:1234/5@cam.test", "rtsp://cam.test"),
        ("http://cam.test/video.cgi?user=me@home.test&pwd=hunter2&channel=1", "http://cam.test/video.cgi?channel=1"),
        ("rtsp://cam.test/user=me_password=hunter2_channel=1.sdp", "rtsp://cam.test/"),
        ("rtsp://cam.test/live/5nPr7RCmueGTKMP7?enableSrtp", "rtsp://cam.test/live/"),
        ("http://cam.test/video#hunter2", "http://cam.test/video"),
    ],
)
def test_a_password_is_dropped_wherever_it_is(address, kept):
    assert without_password(address) == kept
    assert host_of(address) == kept[: kept.index("cam.test") + 8]


def test_a_login_with_no_host_shows_nothing():
    assert without_password("rtsp://me:hunter2") == "rtsp://"


@given(st.text("ab1@:/?#&%[] ", max_size=8), st.text("ab1@:/?#&%[] ", max_size=8))
def test_no_login_survives(before, after):
    assert without_password(f"rtsp://me:{before}x{after}@cam.test/live") == "rtsp://cam.test/live"
