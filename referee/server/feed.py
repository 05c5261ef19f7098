"""The latest state, handed from the frame loop's thread to the server's."""

from __future__ import annotations

import asyncio
import json
import secrets
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

STUCK_S = 5.0  # with no turn of the frame loop
_HELD_S = 1.0  # the longest wait for news, and so the page's heartbeat
_HELD_EACH = 2  # a browser has six connections to a server, for all its tabs together


class StateFeed:
    """A slow tab misses states, never calls, and nothing waits for it."""

    def __init__(self) -> None:
        self._run = secrets.token_hex(4)  # tells a page that the referee has been restarted
        self._count, self._state = 0, ""
        self.latest = ("", "")  # a version and its JSON, replaced together
        self.closed = False
        self._published_at = time.monotonic()
        self._waiting: set[Callable[[], None]] = set()
        self._held: Counter[str] = Counter()

    @property
    def stuck(self) -> bool:
        """Not before the first state, as a camera may be waiting for the user's permission."""
        return bool(self._count) and time.monotonic() - self._published_at > STUCK_S

    def publish(self, state: dict[str, Any]) -> None:
        self._published_at = time.monotonic()
        if (text := json.dumps(state | {"run": self._run})) != self._state:
            self._count, self._state = self._count + 1, text
            self.latest = f"{self._run}-{self._count}", text
            self._wake()

    def close(self) -> None:
        self.closed = True
        self._wake()

    async def wait(self, version: str, browser: str) -> None:
        """Until there is a later version, or for a second. A browser that is waiting enough already is not held."""
        loop, news = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # that server has stopped
                loop.call_soon_threadsafe(news.set)

        self._waiting.add(wake)
        self._held[browser] += 1
        try:
            if version == self.latest[0] and self._held[browser] <= _HELD_EACH and not self.closed:
                with suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), _HELD_S)
        finally:
            self._waiting.discard(wake)
            self._held[browser] -= 1

    def _wake(self) -> None:
        for wake in tuple(self._waiting):
            wake()
