"""What terminals and shells do. The stand-ins for Windows follow the sources in docs/contributors/platforms.md."""

import _thread
import ctypes
import errno
import io
import os
import signal
import sys
import tomllib
from types import SimpleNamespace

import click
import cv2
import numpy as np
import pytest
from packaging.requirements import Requirement
from rich.console import Console
from rich.text import Text

from referee.cli import process
from referee.cli.keys import Keyboard, keys
from referee.server.phone import qr_in_text
from tests.support.footage import POSITIONS, ROOT, scene
from tests.support.servers import Stream, next_event, page_server, started, state_of

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and terminals")
SPECIAL_KEYS = {
    "Up": b"\x1b[A",
    "Up, in application mode": b"\x1bOA",
    "Ctrl-Up": b"\x1b[1;5A",
    "Alt-Up": b"\x1b\x1b[A",
    "Home": b"\x1b[H",
    "Delete": b"\x1b[3~",
    "F2": b"\x1bOQ",
    "Shift-F2, in Konsole": b"\x1bO2Q",
    "F1, on Linux's console": b"\x1b[[A",
    "Alt-n": b"\x1bn",
}


@pytest.mark.parametrize("is_slow", [False, True])
@pytest.mark.parametrize("name", SPECIAL_KEYS)
def test_a_special_key_is_no_letter(name, is_slow):
    typed = b"H" + SPECIAL_KEYS[name] + b"u"
    reads = iter([each for byte in typed for each in (bytes([byte]), b"")] if is_slow else [typed])
    keyboard = Keyboard(lambda: next(reads, b""))
    assert "".join(keyboard.pressed() for _ in range(30)) == "hu"


def test_a_special_key_on_windows_is_no_letter(monkeypatch):
    typed = list(b"\xe0H\x00A\xe0Qu")  # Up, F7 and Page Down
    console = SimpleNamespace(kbhit=lambda: bool(typed), getch=lambda: bytes([typed.pop(0)]))
    monkeypatch.setitem(sys.modules, "msvcrt", console)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    with keys() as pressed:
        assert "".join(pressed() for _ in range(9)) == "u"


def read_until(terminal, text):
    seen = b""
    while text not in seen:
        seen += os.read(terminal, 1)
    return seen.decode(errors="replace")


@posix_only
@pytest.mark.slow
def test_ctrl_s_holds_only_the_printing():
    terminal, other_end = os.openpty()
    with (
        Stream(scene(0)) as stream,
        started("serve", stream.url, "--seat", "left", "--no-browser", "--port", 0, terminal=other_end),
    ):
        os.close(other_end)
        url = next(word for word in read_until(terminal, b"can see the mat").split() if word.startswith("http"))
        os.write(terminal, b"\x13")
        for number in (1, 2):
            stream.picture = scene(number)
            while len(state_of(url)["history"]) < number:
                pass
        os.write(terminal, b"\x11")
        read_until(terminal, b"placed")
        read_until(terminal, b"placed")
    os.close(terminal)


@posix_only
@pytest.mark.slow
def test_closing_the_terminal_cleans_up(tmp_path):
    terminal, other_end = os.openpty()
    kept = ("--record", tmp_path / "game.mp4", "--trace", tmp_path / "game.trace")
    with Stream(scene(0)) as stream, started("watch", stream.url, *kept, terminal=other_end) as referee:
        os.close(other_end)
        read_until(terminal, b"can see the mat")
        os.close(terminal)
        referee.send_signal(signal.SIGHUP)
        assert (referee.wait(), referee.stderr.read()) == (0, "")
    assert sorted(path.name for path in tmp_path.glob("*game.*")) == ["game.mp4", "game.trace"]


@pytest.mark.slow
def test_the_page_stops_when_its_script_stops_reading():
    with Stream(scene(0)) as stream, page_server(stream.url, "--seat", "left") as server:
        next_event(server, "ready")
        stream.picture = scene(1)
        assert next_event(server, "move")["position"] == POSITIONS[1]
        server.stdout.close()
        stream.picture = scene(2)
        assert (server.wait(), server.stderr.read()) == (0, "")


def test_closing_a_windows_console_interrupts_and_waits_for_the_clean_up(monkeypatch):
    handlers, done = [], []
    kernel = SimpleNamespace(SetConsoleCtrlHandler=lambda handler, _: handlers.append(handler))
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(_thread, "interrupt_main", lambda: done.append("interrupt"))
    monkeypatch.setattr(process, "time", SimpleNamespace(sleep=lambda _: done.append("wait")))
    monkeypatch.setattr(sys, "platform", "win32")
    process.stop_on_signals()
    ctrl_c, close = 0, 2
    assert (handlers[0](ctrl_c), done) == (False, [])
    assert (handlers[0](close), done) == (True, ["interrupt", "wait"])


@pytest.mark.parametrize(("number", "is_closed"), [(errno.EINVAL, True), (errno.ENOSPC, False)])
def test_a_closed_pipe_on_windows_is_a_broken_pipe(monkeypatch, number, is_closed):
    failures = [OSError(number, "")]

    class WindowsFile(io.FileIO):
        def write(self, data):
            if failures:
                raise failures.pop()
            return len(data)

    with open(os.devnull, "w") as nowhere, monkeypatch.context() as patch:
        patch.setattr(process, "_Pipe", type("Pipe", (process._Pipe, WindowsFile), {}))
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", nowhere)
        process.notice_closed_pipes()
        with pytest.raises(OSError) as raised:
            click.echo("{}")
        sys.stdout.close()
    assert isinstance(raised.value, BrokenPipeError) == is_closed


def test_wildcards_are_expanded_on_windows(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("b [1].jpg", "a [1].jpg", "1.png"):
        (tmp_path / name).touch()
    untouched = ["[1].png", "*.gif", ".,?A,./.,*,./.,.,.", "http://me:%PATH%@127.0.0.1/video?1"]
    monkeypatch.setattr(sys, "argv", ["referee", "read", "* [1].jpg", *untouched])
    monkeypatch.setattr(sys, "platform", "win32")
    assert process.arguments() == ["read", "a [1].jpg", "b [1].jpg", *untouched]


def test_no_click_is_allowed_that_cannot_open_the_page_on_windows():
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    (need,) = (each for each in needs if each.name == "click")
    assert not list(need.specifier.filter(["8.1.8", "8.2.1", "8.3.1"]))


@pytest.mark.parametrize(("ink", "paper"), [(0, 255), (255, 0)])
def test_the_qr_code_is_dark_on_light_in_any_terminal(ink, paper):
    url = "https://127.0.0.1:8643/token/phone"
    rows = []
    for line in map(Text.from_ansi, qr_in_text(url).splitlines()):
        style = line.get_style_at_offset(Console(), 0)
        fore = style.color.get_truecolor().green if style.color else ink
        back = style.bgcolor.get_truecolor().green if style.bgcolor else paper
        rows += [[fore if each in half else back for each in line.plain] for half in ("█▀", "█▄")]
    picture = np.uint8(rows).repeat(6, 0).repeat(6, 1)
    assert (picture[0, 0], cv2.QRCodeDetector().detectAndDecode(picture)[0]) == (255, url)
