"""The players' keys."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def keys() -> Iterator[Callable[[], str]]:
    """Call what it gives for the key just pressed, if any."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield lambda: ""
    elif sys.platform == "win32":
        import msvcrt  # noqa: PLC0415

        yield lambda: msvcrt.getwch().lower() if msvcrt.kbhit() else ""
    else:
        import select  # noqa: PLC0415
        import termios  # noqa: PLC0415
        import tty  # noqa: PLC0415

        was = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin)
        try:
            yield lambda: os.read(0, 1).decode("latin-1").lower() if select.select([0], [], [], 0)[0] else ""
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, was)
