"""Printing that never holds up the table."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable
from functools import partial

import click


class Printer:
    """Prints in order, on a thread of its own. Ctrl-S, a click in a Windows console or a full pipe blocks a write."""

    def __init__(self) -> None:
        self.when_unread: Callable[[], None] = lambda: None  # called once the reader has closed the pipe
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="printer", daemon=True)
        self._thread.start()

    def add(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)

    def echo(self, text: str, *, err: bool = False) -> None:
        self.add(partial(click.echo, text, err=err))

    def check(self) -> None:
        """Raises, once, whatever an earlier job raised."""
        if error := self._error:
            self._error = None
            raise error

    def close(self) -> None:
        """Waits until all is printed."""
        self._jobs.put(None)
        self._thread.join()
        self.check()

    def _run(self) -> None:
        for job in iter(self._jobs.get, None):
            try:
                job()
            except Exception as error:
                self._error = error
                if isinstance(error, BrokenPipeError):
                    self.when_unread()
                    return
