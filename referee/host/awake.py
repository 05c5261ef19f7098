"""Keeping the computer awake: the players touch the mat, not the keys."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_log = logging.getLogger(__name__)


@contextmanager
def awake() -> Iterator[None]:
    """Keeps the screen on too, as it shows the calls, and some laptops sleep when it goes off.

    It asks on a thread of its own, since a desktop may be slow to answer. Where nothing answers, nothing happens.
    """
    done = threading.Event()
    threading.Thread(target=_hold, args=(done,), name="awake", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _hold(done: threading.Event) -> None:
    try:
        from wakepy import keep  # noqa: PLC0415 - a recording doesn't need it

        with keep.presenting(on_fail="pass"):
            done.wait()
    except Exception as error:
        _log.info("Keeping the computer awake failed with %r", error)
