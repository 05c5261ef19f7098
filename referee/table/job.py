"""One search at a time, tied to the question that it answers."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from referee.host.background import in_background

_Result = TypeVar("_Result")


class Job(Generic[_Result]):
    """`question` is whatever the answer depends on. When it changes, the search is dropped."""

    def __init__(self) -> None:
        self.question: object = None
        self._future: Future[_Result] | None = None

    def start(self, question: object, search: Callable[[], _Result], *, live: bool) -> None:
        """Live, it runs in another process. Otherwise it runs now, so that a recording always gives the same calls."""
        self.cancel()
        self.question, self._future = question, in_background(search) if live else _finished(search)

    def take(self) -> _Result | None:
        """The answer, once, when it is ready. Raises what the search raised."""
        future = self._future
        if future is None or not future.done():
            return None
        self._future = None
        return future.result()

    def cancel(self) -> None:
        if self._future:
            self._future.cancel()
        self.question = self._future = None


def _finished(search: Callable[[], _Result]) -> Future[_Result]:
    future: Future[_Result] = Future()
    try:
        future.set_result(search())
    except Exception as error:
        future.set_exception(error)
    return future
