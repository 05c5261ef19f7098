"""The players' keys."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# A special key is several bytes, whose last is often a letter: the Up arrow ends in A, and F2 in Q.
_KEY = re.compile(
    rb"""
      \x1b+ (?: \[\[? [\d;:<=>?]* [^\d;:<=>?[] | O [\d;]* [^\d;] | [^[O\x1b] )  # a terminal's, or one with Alt
    | [\x00\xe0] .?  # Windows' prefix and scan code
    | [^\x1b]
    """,
    re.DOTALL | re.VERBOSE,
)


class Keyboard:
    """Tells plain keys from the rest, in the bytes that `read` says have been typed."""

    def __init__(self, read: Callable[[], bytes]) -> None:
        self._read = read
        self._typed = b""

    def pressed(self) -> str:
        """The next plain key, in lower case, or "" for none. It never waits."""
        self._typed += self._read()  # a sequence that has only begun is kept, as the rest may be slow to come
        while key := _KEY.match(self._typed):
            self._typed = self._typed[key.end() :]
            if len(key[0]) == 1:
                return key[0].decode("latin-1").lower()
        return ""


@contextmanager
def keys() -> Iterator[Callable[[], str]]:
    """A function that gives the key just pressed, as `Keyboard.pressed` does."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield lambda: ""
    elif sys.platform == "win32":
        import msvcrt  # noqa: PLC0415

        def read() -> bytes:
            typed = b""
            while msvcrt.kbhit():
                typed += msvcrt.getch()
            return typed

        yield Keyboard(read).pressed
    else:
        import select  # noqa: PLC0415
        import termios  # noqa: PLC0415
        import tty  # noqa: PLC0415

        def read() -> bytes:
            readable, _, _ = select.select([0], [], [], 0)
            with suppress(OSError):  # the terminal has been closed
                return os.read(0, 1024) if readable else b""
            return b""

        earlier_mode = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin)
        try:
            yield Keyboard(read).pressed
        finally:
            with suppress(termios.error):
                termios.tcsetattr(sys.stdin, termios.TCSANOW, earlier_mode)
