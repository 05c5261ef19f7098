"""Live sources: real streams on loopback."""

import os
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import cv2
import numpy as np
import pytest

from referee import InputError
from referee.sources.config import SourceConfig
from referee.sources.factory import open_source
from tests.support.footage import DATA, POSITIONS, referee, scene
from tests.support.servers import Stream, next_event, started

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and terminals")


def until(frames, wanted):
    return next(frame for frame, _ in zip(frames, range(2000), strict=False) if wanted(frame))


@pytest.mark.parametrize("trouble", ["stall", "drop"])
def test_a_stream_that_fails_keeps_the_game_and_catches_up(trouble):
    with Stream(np.zeros_like(scene(0))) as stream, started("watch", stream.url, "--seat", "left", "--json") as process:
        assert "black" in next_event(process, "unclear")["message"]
        stream.picture = scene(0)
        next_event(process, "ready")
        stream.picture = scene(1)
        next_event(process, "move")
        stream.trouble = trouble
        assert "reconnect" in next_event(process, "unclear")["message"]
        stream.picture = cv2.resize(scene(3), (800, 600))
        stream.trouble = None
        assert [next_event(process, "move")["position"] for _ in range(2)] == POSITIONS[2:4]


def test_a_frozen_stream_is_noticed_and_opened_again():
    config = SourceConfig(frozen_s=0.5, stalled_s=0.5, reconnect_s=0.2)
    with Stream(scene(0)) as stream, open_source(stream.url, config=config) as source:
        frames = source.frames()
        stream.trouble = "freeze"
        assert "No new pictures" in until(frames, lambda frame: frame.picture is None).trouble
        stream.trouble = None
        until(frames, lambda frame: frame.picture is not None)
        assert stream.connections > 1


def test_the_decoder_holds_back_no_frame_of_an_h264_stream(monkeypatch):
    """The stream stops short, as if the next frame were still to be filmed. Frame n has a luma of 32 + n."""
    monkeypatch.setenv("OPENCV_FFMPEG_THREADS", "8")  # the default on a computer with eight cores
    data = (DATA / "videos" / "counter.h264").read_bytes()
    finished = threading.Event()

    def send():
        with server.accept()[0] as connection:
            connection.sendall(data + b"\0\0\0\1\x09\xf0\0\0\0\1")  # a delimiter ends the last frame
            finished.wait(60)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=send, daemon=True).start()
        with open_source(f"tcp://127.0.0.1:{server.getsockname()[1]}") as source:
            frames = source.frames()
            newest = until(frames, lambda frame: frame.picture is not None).picture
            # The stall is reported before the read times out, which would flush the decoder.
            for frame in frames:
                if frame.picture is None:
                    break
                newest = frame.picture
            finished.set()
    assert newest.mean() == pytest.approx((32 + 179 - 16) * 255 / 219, abs=1.1)


def test_passwords_are_used_but_never_shown_or_kept(home):
    with Stream(scene(0), password="hunter2") as stream:
        refused = referee("watch", stream.url.replace("//", "//me:hunter3@") + "?key=hunter4")
        assert (refused.returncode, "hunter" in refused.stdout + refused.stderr) == (2, False)
        with started("watch", stream.url.replace("//", "//me:hunter2@"), "--json") as process:
            next_event(process, "ready")
            stream.picture = scene(1)
            next_event(process, "move")
            stream.trouble = "drop"
            said = str(next_event(process, "unclear"))
            process.kill()
            said += process.stderr.read() + next(home.glob("games/*/game.json")).read_text()
    assert "reconnect" in said
    assert "hunter" not in said


@posix_only
@pytest.mark.parametrize("how", ["ctrl-c", "closed pipe"])
def test_it_ends_cleanly(how):
    with Stream(scene(0)) as stream, started("watch", stream.url, "--json") as process:
        next_event(process, "ready")
        if how == "ctrl-c":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            stream.picture = scene(1)
        assert (process.wait(), process.stderr.read()) == (0, "")


@posix_only
def test_keys_and_the_bell_in_a_real_terminal():
    def expect(text):
        seen = b""
        while text not in seen:
            seen += os.read(terminal, 1)

    terminal, other_end = os.openpty()
    with Stream(scene(0)) as stream, started("watch", stream.url, "--seat", "left", terminal=other_end) as process:
        os.close(other_end)
        expect(b"I can see the mat")
        stream.picture = scene(1)
        expect(b"placed")
        os.write(terminal, b"u")
        expect(b"undone")
        expect(b"Step 1 of 1")
        stream.picture = scene(0)
        expect(b"right again")
        for number in (1, 2):
            stream.picture = scene(number)
            expect(b"placed")
        stream.picture = scene(5)  # Black has placed again
        expect(b"FOUL")
        expect(b"\a")
        os.write(terminal, b"\x1bOQa")  # F2 is no Q
        expect(b"You allowed")
        os.write(terminal, b"n")
        expect(b"A new game")
        os.write(terminal, b"q")
        assert process.wait() == 0
    os.close(terminal)


def test_listing_cameras_works_with_or_without_any():
    done = referee("cameras")
    assert (done.returncode, bool(done.stdout)) == (0, True)


@contextmanager
def tcp_stream(send):
    """Gives an address, at which `send(connection, number)` serves each connection."""

    def serve_one(connection, number):
        with connection, suppress(OSError):
            send(connection, number)

    def serve():
        with suppress(OSError):
            for number in range(99):
                threading.Thread(target=serve_one, args=(server.accept()[0], number), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"tcp://127.0.0.1:{server.getsockname()[1]}"


def has_shape(shape):
    return lambda frame: frame.picture is not None and frame.picture.shape[:2] == shape


def test_jpeg_frames_come_at_their_own_size():
    with Stream(scene(0)) as stream, open_source(stream.url) as source:
        frames = source.frames()
        for picture in (scene(0), cv2.rotate(scene(0), cv2.ROTATE_90_CLOCKWISE), cv2.resize(scene(0), (320, 180))):
            stream.picture = picture
            assert cv2.absdiff(until(frames, has_shape(picture.shape[:2])).picture, picture).mean() < 3
        assert stream.connections == 1


def test_an_h264_stream_that_turns_comes_at_its_new_size():
    data = (DATA / "videos" / "turning.ts").read_bytes()
    turn_at = data.index(data[:188], len(data) // 4)
    finished = threading.Event()

    def send(connection, number):
        connection.sendall(data[turn_at:] * 9 if number else data[:turn_at] * 9 + data[turn_at:])
        finished.wait(60)

    config = SourceConfig(reconnect_s=0.1, tick_s=0.01, stream_timeout_ms=60_000)  # only the turn can end a connection
    with tcp_stream(send) as address, open_source(address, config=config) as source:
        assert until(source.frames(), has_shape((128, 96)))
        finished.set()


@pytest.mark.parametrize("searches_fail", [False, True])
def test_a_stream_opens_though_its_key_frame_is_long_in_coming(searches_fail):
    data = (DATA / "videos" / "counter.h264").read_bytes()
    attempts = []

    def send(connection, number):
        attempts.append(number)
        connection.sendall(b"\0\0\0\1\x09\xf0" * 9)  # delimiters, with no frame between
        time.sleep(0.6)
        if number or not searches_fail:
            connection.sendall(data * 3)
            time.sleep(2)

    config = SourceConfig(stream_timeout_ms=200, key_frame_wait_s=60)
    with tcp_stream(send) as address, open_source(address, config=config) as source:
        assert len(attempts) == 1 + searches_fail
        assert until(source.frames(), has_shape((48, 64)))


def test_a_file_opens_while_a_stream_is_not_answering():
    asked, opened = threading.Event(), threading.Event()
    outcomes = []

    def send(*_):
        asked.set()
        outcomes.append(opened.wait(20))

    config = SourceConfig(key_frame_wait_s=60, stream_timeout_ms=60_000)
    with tcp_stream(send) as address, ThreadPoolExecutor() as pool:
        stream = pool.submit(open_source, address, config=config)
        asked.wait(60)
        open_source(DATA / "videos" / "counter.h264").close()
        opened.set()
        assert isinstance(stream.exception(), InputError)
    assert outcomes == [True]
