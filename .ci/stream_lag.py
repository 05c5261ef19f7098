"""Measures how long a live H.264 stream's frames take to come out of a source, with each number of decoder threads."""

import re
import socket
import statistics
import threading
import time
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

from referee.sources import opening

FILM = Path(__file__).parent.parent / "tests" / "data" / "videos" / "counter.h264"  # frame n has a luma of 32 + n
RATE = 30
SETTLED = 120  # frames; opening a stream reads ahead, to learn its format
FRAME = re.compile(rb"\0\0\0\x01[\x41\x67]")  # a slice, or the parameters that come before a key frame
DELIMITER = b"\0\0\0\1\x09\xf0\0\0\0\1"  # tells the parser that a frame is whole, as a container would


def send(server: socket.socket, sent_at: list[float]) -> None:
    data = FILM.read_bytes()
    starts = [*(found.start() for found in FRAME.finditer(data)), len(data)]
    with server.accept()[0] as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start, end in pairwise(starts):
            sent_at.append(time.monotonic())
            connection.sendall(data[start:end].removeprefix(b"\0\0\0\1" if start else b"") + DELIMITER)
            time.sleep(1 / RATE)
        time.sleep(2)  # closing would flush the decoder


def lag_ms() -> float:
    sent_at: list[float] = []
    lags = []
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=send, args=(server, sent_at), daemon=True).start()
        with opening.open_stream(f"tcp://127.0.0.1:{server.getsockname()[1]}") as source:
            for frame in source.frames():
                if frame.picture is None:
                    break
                number = round(frame.picture[..., 1].mean() * 219 / 255) + 16 - 32
                if number >= SETTLED:
                    lags.append(time.monotonic() - sent_at[number])
    return 1000 * statistics.median(lags)


if __name__ == "__main__":
    print(f"As the referee opens it: {lag_ms():.0f} ms")
    for threads in (4, 8):
        with patch.object(opening, "_DECODER_THREADS", threads):
            print(f"With {threads} threads: {lag_ms():.0f} ms")
