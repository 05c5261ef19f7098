"""Searches in a second worker (web/searches.js), so that they never hold up the camera."""

from __future__ import annotations

import pickle
from base64 import b64decode, b64encode
from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from typing import Any, Protocol

from referee.common.errors import RefereeError


class SearchWorker(Protocol):
    def start(self, number: int, job: str) -> None: ...
    def cancel(self, number: int) -> None: ...


class Searches:
    """A table's `Runner`. Each search's future is settled by `finish` or `fail`."""

    def __init__(self, worker: SearchWorker) -> None:
        self._worker = worker
        self._numbers = count()
        self._futures: dict[int, Future[Any]] = {}

    def __call__(self, search: Callable[[], Any]) -> Future[Any]:
        number = next(self._numbers)
        self._worker.start(number, _packed(search))
        future: Future[Any] = Future()  # never marked as running, or it would refuse to be cancelled
        future.add_done_callback(lambda _: self._forget(number))
        self._futures[number] = future
        return future

    def finish(self, number: int, reply: str) -> None:
        if future := self._futures.pop(number, None):
            result, error = pickle.loads(b64decode(reply))
            if error:
                future.set_exception(error)
            else:
                future.set_result(result)

    def fail(self, number: int, cause: str) -> None:
        self.finish(number, _packed((None, RefereeError(f"The search's worker failed: {cause}"))))

    def _forget(self, number: int) -> None:
        if self._futures.pop(number, None):
            self._worker.cancel(number)


def work(job: str) -> str:
    """The second worker's side: a job's result and error, as a pair."""
    try:
        return _packed((pickle.loads(b64decode(job))(), None))
    except Exception as error:
        return _packed((None, error))


def _packed(value: object) -> str:
    return b64encode(pickle.dumps(value)).decode()
