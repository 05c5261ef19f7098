"""Measures how long a live H.264 stream's frames take to come out of a source, with each number of decoder threads."""

import re
import socket
import statistics
import threading
import time
from itertools import pairwise
from pathlib import Path

from referee.sources.config import DEFAULT_CONFIG, SourceConfig
from referee.sources.streams import open_stream

FILM = Path(__file__).parent.parent / "tests" / "data" / "videos" / "counter.h264"
FIRST_LUMA = 32  # and each frame has one more than the last
RATE = 30
SETTLED = 120  # frames; opening a stream reads ahead, to learn its format
FRAME = re.compile(rb"\0\0\0\x01[\x41\x67]")  # a slice, or the parameters that come before a key frame
START_CODE = b"\0\0\0\1"
DELIMITER = START_CODE + b"\x09\xf0" + START_CODE  # tells the parser that a frame is whole, as a container would


def send(server: socket.socket, sent_at: list[float]) -> None:
    data = FILM.read_bytes()
    starts = [*(found.start() for found in FRAME.finditer(data)), len(data)]
    connection, _ = server.accept()
    with connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start, end in pairwise(starts):
            frame = data[start:end]
            if start:
                frame = frame.removeprefix(START_CODE)  # the last delimiter ended with one
            sent_at.append(time.monotonic())
            connection.sendall(frame + DELIMITER)
            time.sleep(1 / RATE)
        time.sleep(2)  # closing would flush the decoder


def lag_ms(config: SourceConfig) -> float:
    """The median time from sending a frame to having it."""
    sent_at: list[float] = []
    lags = []
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=send, args=(server, sent_at), daemon=True).start()
        host, port = server.getsockname()
        with open_stream(f"tcp://{host}:{port}", config=config) as source:
            for frame in source.frames():
                if frame.picture is None:
                    break
                luma = 16 + round(frame.picture[..., 1].mean() * 219 / 255)  # video's runs from 16 to 235
                number = luma - FIRST_LUMA
                if number >= SETTLED:
                    lags.append(time.monotonic() - sent_at[number])
    return 1000 * statistics.median(lags)


if __name__ == "__main__":
    print(f"As the referee opens it: {lag_ms(DEFAULT_CONFIG):.0f} ms")
    for threads in (4, 8):
        print(f"With {threads} threads: {lag_ms(SourceConfig(stream_threads=threads)):.0f} ms")
