"""The latest state, handed from the frame loop's thread to the server's."""

from __future__ import annotations

import asyncio
import json
import secrets
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from referee.views.encoding import for_page

_STUCK_S = 5.0  # with no turn of the frame loop
_HELD_S = 1.0  # the longest wait for news, and so the page's heartbeat
_HELD_EACH = 2  # a browser has six connections to a server, for all its tabs together


class StateFeed:
    """A slow tab misses states, never calls, and nothing waits for it."""

    def __init__(self, stuck_s: float = _STUCK_S, held_s: float = _HELD_S) -> None:
        self.run = secrets.token_hex(4)  # tells a page that the referee has been restarted
        self.stuck_s = stuck_s
        self.held_s = held_s
        self._count = 0
        self._state = ""
        self.latest = ("", "")  # a version and its JSON, replaced together
        self.closed = False
        self._published_at = time.monotonic()
        self._waiting: set[Callable[[], None]] = set()
        self._held: Counter[str] = Counter()

    @property
    def stuck(self) -> bool:
        """Whether the loop has stopped turning. Before its first state, a camera may be waiting for permission."""
        return bool(self._count) and time.monotonic() - self._published_at > self.stuck_s

    def publish(self, state: object) -> None:
        self._published_at = time.monotonic()
        text = json.dumps(for_page(state))
        if text != self._state:
            self._count += 1
            self._state = text
            self.latest = f"{self.run}-{self._count}", text
            self._wake()

    def close(self) -> None:
        self.closed = True
        self._wake()

    async def wait(self, version: str, browser: str) -> None:
        """Waits for a later version, or for a second. A browser that is waiting enough already is not held."""
        loop = asyncio.get_running_loop()
        news = asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # that server has stopped
                loop.call_soon_threadsafe(news.set)

        self._waiting.add(wake)
        self._held[browser] += 1
        try:
            if version == self.latest[0] and self._held[browser] <= _HELD_EACH and not self.closed:
                with suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), self.held_s)
        finally:
            self._waiting.discard(wake)
            self._held[browser] -= 1

    def _wake(self) -> None:
        for wake in tuple(self._waiting):
            wake()
