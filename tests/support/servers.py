"""Servers on loopback: a camera's MJPEG stream, and the referee itself."""

import base64
import json
import os
import re
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.request import ProxyHandler, build_opener

import cv2

from tests.support.footage import COMMAND

WATCHDOG_S = int(os.environ.get("WATCHDOG_S", 200))  # ends a referee that a failing test would wait on for ever
fetch = build_opener(ProxyHandler({})).open


class Stream(ThreadingHTTPServer):
    """Shows `picture`. Set `trouble` to "stall", "drop" or "freeze" to misbehave."""

    def __init__(self, picture, password=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.picture, self.password, self.trouble, self.connections = picture, password, None, 0
        self.url = f"http://127.0.0.1:{self.server_port}/video"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.trouble = "drop"
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stream = self.server
        if (
            stream.password
            and self.headers["authorization"] != "Basic " + base64.b64encode(f"me:{stream.password}".encode()).decode()
        ):
            self.send_response(401)
            self.send_header("www-authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        stream.connections += 1
        self.send_response(200)
        self.send_header("content-type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            for n in count():
                if stream.trouble == "drop":
                    return
                if stream.trouble != "stall":
                    quality = 90 + (n % 2 if stream.trouble != "freeze" else 0)
                    data = cv2.imencode(".jpg", stream.picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
                    self.wfile.write(
                        b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(data), data)
                    )
                time.sleep(0.07)

    def log_message(self, *_):
        pass


@contextmanager
def started(*arguments, terminal=None):
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdin=terminal or subprocess.DEVNULL,
        stdout=terminal or subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        watchdog = threading.Timer(WATCHDOG_S, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


@contextmanager
def page_server(*arguments):
    """Gives the process, with the page's address as `url`."""
    with started("serve", *arguments, "--json", "--port", 0, "--no-browser") as process:
        first = process.stderr.readline()
        found = re.search(r"http://\S+", first)
        assert found, first + process.stderr.read()
        process.url = found[0]
        yield process


def next_event(process, *kinds):
    """Skips to the next printed event of these kinds; a false accusation on the way fails the test."""
    for line in process.stdout:
        event = json.loads(line)
        if event["event"] in kinds:
            return event
        assert event["event"] != "illegal", event
    raise AssertionError(f"no {kinds} came: {process.stderr.read()}")


def state_of(url):
    while True:
        with fetch(f"{url}state") as response:
            if response.status == 200:
                return json.load(response)
