"""A search in a process of its own, as in a thread it would hold the GIL against the frame loop.

`multiprocessing` won't do: on Windows and macOS it runs the user's script again, and on Linux it forks our threads.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

from referee.common.errors import RefereeError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_NICENESS = 5  # where cores are short, the frames come first
if sys.platform == "win32":
    _FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    _FLAGS = 0


def in_background(
    search: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> Future[_Result]:
    """The future result of `search(*args, **kwargs)`, which starts now. Its `cancel()` stops it at any point."""
    future: Future[_Result] = Future()  # never marked as running, or it would refuse to be cancelled
    job = pickle.dumps(partial(search, *args, **kwargs))
    threading.Thread(target=_supervise, args=(job, future), name="search", daemon=True).start()
    return future


def _supervise(job: bytes, future: Future[_Result]) -> None:
    try:
        result, error = pickle.loads(_run_worker(job, future))
    except (OSError, EOFError, pickle.UnpicklingError) as cause:
        result = None
        error = RefereeError(f"The search's process failed: {cause}")
    with suppress(InvalidStateError):  # it has been cancelled
        if error:
            future.set_exception(error)
        else:
            future.set_result(result)


def _run_worker(job: bytes, future: Future[_Result]) -> bytes:
    """The worker's reply: a result and an error, pickled as a pair."""
    with subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import work; work()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        creationflags=_FLAGS,
        start_new_session=True,  # Ctrl-C is for the parent
    ) as worker:
        assert worker.stdin and worker.stdout
        future.add_done_callback(lambda _: worker.kill())
        worker.stdin.write(job)
        worker.stdin.flush()
        reply: bytes = worker.stdout.read()
    if not reply:
        raise ChildProcessError(f"it ended with status {worker.returncode} and no answer.")
    return reply


def work() -> None:
    """The worker's side: one job from standard input, and its result or error to standard output."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    job = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    reply: tuple[object, Exception | None]
    try:
        reply = job(), None
    except Exception as error:
        reply = None, error
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # freeing the tables would only delay the answer


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the parent's end closes, however the parent ended
    os._exit(1)
