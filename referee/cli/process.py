"""What a shell and a terminal do to the process, made the same on every platform."""

from __future__ import annotations

import _thread
import ctypes
import errno
import glob
import io
import os
import signal
import sys
import time
from collections.abc import Iterator
from typing import Any, TextIO

from referee.sources.addresses import may_hold_password

_CTRL_CLOSE_EVENT = 2  # logging off and shutting down are higher
_CLOSING_S = 5  # all that Windows allows
_handlers: list[object] = []  # Windows keeps only their addresses


def arguments() -> list[str]:
    """The command's arguments. Windows' shells leave wildcards to the program."""
    given = sys.argv[1:]
    return [each for argument in given for each in _expanded(argument)] if sys.platform == "win32" else given


def stop_on_signals() -> None:
    """Makes each way of stopping it the same as Ctrl-C, so that the game is saved and the camera released."""
    for stop in (signal.SIGINT, signal.SIGTERM):  # also when started in the background
        signal.signal(stop, signal.default_int_handler)
    if sys.platform == "win32":
        _handlers.append(ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_on_console_event))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(_handlers[-1], True)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, _on_hangup)


def notice_closed_pipes() -> None:
    """Has a closed pipe raise BrokenPipeError on Windows too."""
    if sys.platform == "win32" and sys.stdout and not sys.stdout.isatty():
        pipe = io.BufferedWriter(_Pipe(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(pipe, sys.stdout.encoding, sys.stdout.errors)


def discard(stream: TextIO) -> None:
    """Sends whatever is written to it from now on nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError from None
            raise


def _expanded(argument: str) -> Iterator[str]:
    """The files that it matches, or else itself. Brackets are no wildcard on Windows."""
    is_pattern = set(argument) & set("*?") and not may_hold_password(argument)
    matches = sorted(glob.glob(argument.replace("[", "[[]"))) if is_pattern else []
    yield from matches or [argument]


def _on_hangup(*_: object) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the shell sends a second, which would cut the clean-up short
    for stream in (sys.stdout, sys.stderr):
        try:
            os.write(stream.fileno(), b"")
        except OSError:  # it was the terminal, and not a file
            discard(stream)
    raise KeyboardInterrupt


def _on_console_event(event: int) -> bool:
    """Whether it was dealt with. Windows ends the process as soon as this returns, so it waits for the clean-up."""
    if event < _CTRL_CLOSE_EVENT:
        return False
    _thread.interrupt_main()
    time.sleep(_CLOSING_S)
    return True
