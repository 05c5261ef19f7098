"""Streams' addresses as people type them, and keeping their passwords out of what is shown and stored."""

import os
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import InputError
from referee.sources.addresses import destination_of, host_of, without_password
from referee.sources.factory import open_source
from referee.sources.streams import open_stream
from tests.support.footage import RECORDING
from tests.support.servers import Stream


@pytest.mark.parametrize(
    "name",
    [
        "http://cam.test:8080/video",
        "http://cam.test/?action=stream",
        "http://cam.test:4747/video?640x480",
        "rtsp://[::1]:554/cam/realmonitor?channel=1&subtype=0",
        "rtsp://cam.test/h264Preview_01_main",
        "FaceTime HD Camera",
    ],
)
def test_what_has_no_password_is_unchanged(name):
    assert without_password(name) == name


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ("rtsp://me:hunter2@cam.test/live", "rtsp://cam.test/live"),
        ("rtsp://me@home.test:hun@ter/2#?@cam.test/live", "rtsp://cam.test/live"),
        (" Rtsp://me:hunter2@cam.test/Live\n", "rtsp://cam.test/Live"),
        ("rtsp://me:1234/5@cam.test", "rtsp://cam.test"),
        ("http://cam.test/video.cgi?user=me@home.test&pwd=hunter2&channel=1", "http://cam.test/video.cgi?channel=1"),
        ("rtsp://cam.test/user=me_password=hunter2_channel=1.sdp", "rtsp://cam.test/"),
        ("rtsp://cam.test/live/5nPr7RCmueGTKMP7?enableSrtp", "rtsp://cam.test/live/"),
        ("rtsp://cam.test/me/hunter2/live", "rtsp://cam.test/"),
        ("rtsp://cam.test/live/1234", "rtsp://cam.test/live/"),
        ("http://cam.test/video?id=hunter2&stream=main", "http://cam.test/video?stream=main"),
        ("http://cam.test/video#hunter2", "http://cam.test/video"),
    ],
)
def test_a_password_is_dropped_wherever_it_is(address, kept):
    assert without_password(address) == kept
    assert host_of(address) == kept[: kept.index("cam.test") + 8]


@pytest.mark.parametrize("address", ["rtsp://me:hunter2", "rtsp://me:12/a=b@cam.test", "rtsp://me:a@b/c=d@cam.test"])
def test_an_address_whose_host_is_in_doubt_shows_nothing(address):
    assert without_password(address) == "rtsp://"


@given(st.text("ab1@:/?#&%[] ", max_size=8), st.text("ab1@:/?#&%[] ", max_size=8))
def test_no_login_survives(before, after):
    assert without_password(f"rtsp://me:{before}x{after}@cam.test/live") == "rtsp://cam.test/live"


@pytest.mark.slow
@pytest.mark.parametrize("opener", [open_source, open_stream])
def test_a_pasted_address_opens(opener):
    with Stream(np.zeros((48, 64, 3), np.uint8)) as stream, opener(f" {stream.url.capitalize()}\n") as source:
        assert source.name == host_of(stream.url)
        assert next(frame.picture for frame in source.frames() if frame.picture is not None).shape == (48, 64, 3)


@pytest.mark.parametrize("opener", [open_source, open_stream])
@pytest.mark.parametrize("typed", ["127.0.0.1:8080/video", "me:hunter2@127.0.0.1/live", "127.0.0.1"])
def test_an_address_with_no_scheme_gets_an_example_and_is_not_repeated(opener, typed):
    with pytest.raises(InputError, match="starts with http://") as refusal:
        opener(typed)
    assert "127.0.0.1" not in str(refusal.value)


@pytest.mark.parametrize("typed", [str(RECORDING), RECORDING.absolute().as_uri(), "0", "", "http"])
def test_a_file_or_camera_is_not_opened_as_a_stream(typed):
    with pytest.raises(InputError, match="starts with http://"):
        open_stream(typed)


@pytest.mark.parametrize("camera", ["127.0.0.1:8080", "[::1]", "cam.test"])
@given(password=st.text("ab1@:/?#&=%[] é", max_size=8))
def test_a_password_goes_whole_to_the_camera_or_nowhere(camera, password):
    """Nothing is opened. `urlsplit` divides an address as FFmpeg does."""
    try:
        spellings = destination_of(f"rtsp://me:{password}@{camera}/live").spellings
    except InputError as error:
        assert (camera, "%2F" in str(error)) == ("cam.test", True)
        return
    assert {urlsplit(each).netloc.rpartition("@")[2] for each in spellings} == {camera}
    assert unquote(urlsplit(spellings[-1]).password) == password


@pytest.mark.parametrize(
    ("address", "opened"),
    [
        ("rtsp://me:a/b#c@cam.test/live", "rtsp://me:a%2Fb%23c@cam.test/live"),
        ("rtsp://me@home.test:100%@cam.test", "rtsp://me%40home.test:100%25@cam.test"),
        ("rtsp://me:a%2Fb@cam.test", "rtsp://me:a%2Fb@cam.test"),
        ("rtsp://me:pw@127.0.0.1/live@main", "rtsp://me:pw@127.0.0.1/live@main"),
        ("http://127.0.0.1:80/video?user=me@home.test", "http://127.0.0.1:80/video?user=me@home.test"),
        ("http://cam.test/video?user=me@home.test", "http://cam.test/video?user=me@home.test"),
        ("udp://@:1234", "udp://@:1234"),
    ],
)
def test_only_the_login_is_escaped(address, opened):
    assert destination_of(address).spellings[0] == opened


@pytest.mark.parametrize("address", ["rtsp://me:1234/5@cam.test", "rtsp://me:hunter2", "rtsp://me:pw@cam.test/a@b"])
def test_an_address_whose_host_is_in_doubt_leads_nowhere(address):
    with pytest.raises(InputError, match="can't tell which part"):
        destination_of(address)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("password", "typed"), [("a/b#c?d@e", "a/b#c?d@e"), ("1+1 é%", "1+1 é%"), ("a%41", "a%41"), ("a/b", "a%2Fb")]
)
def test_a_password_with_any_signs_opens_the_stream(password, typed):
    with Stream(np.zeros((48, 64, 3), np.uint8), password) as stream:
        address = stream.url.replace("//", f"//me:{typed}@")
        assert {urlsplit(each).hostname for each in destination_of(address).spellings} == {"127.0.0.1"}
        open_stream(address).close()
        assert stream.connections == 1


@pytest.mark.parametrize(
    ("host", "is_local"),
    [("192.168.1.7", True), ("[fe80::1]", True), ("Pixel.local", True), ("camera", True), ("cam.example.org", False)],
)
def test_which_cameras_are_on_this_network(host, is_local):
    assert destination_of(f"http://{host}:8080/video").is_local == is_local


@pytest.mark.slow
def test_a_local_camera_is_not_asked_for_through_the_proxy(monkeypatch):
    picture = np.zeros((48, 64, 3), np.uint8)
    with Stream(picture) as camera, Stream(picture) as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "office.test")
        open_stream(camera.url).close()
        assert (camera.connections, proxy.connections, os.environ["no_proxy"]) == (1, 0, "office.test,127.0.0.1")


@pytest.mark.parametrize("opener", [open_source, open_stream])
def test_a_protocol_that_opencv_lacks_is_named_as_the_cause(opener, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    with pytest.raises(InputError, match="built without srt://"):
        opener("srt://127.0.0.1:9")
