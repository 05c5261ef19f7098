"""One search at a time, tied to the question that it answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

_Result = TypeVar("_Result")
_Found = TypeVar("_Found", covariant=True)


class Task(Protocol[_Found]):
    """A search that has been started. A `Future` will do."""

    def done(self) -> bool: ...
    def result(self) -> _Found: ...
    def cancel(self) -> object: ...


Runner = Callable[[Callable[[], Any]], Task[Any]]  # a host's way to run a search


class Immediate(Generic[_Result]):
    """A task that is run on the spot when its result is asked for, so that a recording always gives the same calls."""

    def __init__(self, search: Callable[[], _Result]) -> None:
        self._search = search

    def done(self) -> bool:
        return True

    def result(self) -> _Result:
        return self._search()

    def cancel(self) -> None:
        pass


class Job(Generic[_Result]):
    """`question` is whatever the answer depends on. When it changes, the search is dropped."""

    def __init__(self, runner: Runner) -> None:
        self.question: object = None
        self._runner = runner
        self._task: Task[_Result] | None = None

    def start(self, question: object, search: Callable[[], _Result]) -> None:
        self.cancel()
        self._task = self._runner(search)
        self.question = question

    def take(self) -> _Result | None:
        """The answer, once, when it is ready. Raises what the search raised."""
        task = self._task
        if task is None or not task.done():
            return None
        self._task = None
        return task.result()

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self.question = None
        self._task = None
