"""The players' keys."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def keys() -> Iterator[Callable[[], str]]:
    """A function that gives the key just pressed, in lower case, or "" for none. It never waits."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield lambda: ""
    elif sys.platform == "win32":
        import msvcrt  # noqa: PLC0415

        yield lambda: msvcrt.getwch().lower() if msvcrt.kbhit() else ""
    else:
        import select  # noqa: PLC0415
        import termios  # noqa: PLC0415
        import tty  # noqa: PLC0415

        def pressed() -> str:
            readable, _, _ = select.select([0], [], [], 0)
            return os.read(0, 1).decode("latin-1").lower() if readable else ""

        earlier_mode = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin)
        try:
            yield pressed
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, earlier_mode)
