"""`filelock`, within one worker. A Web Lock keeps every other tab away from the files (web/disk.js)."""

from __future__ import annotations

from pathlib import Path
from weakref import WeakValueDictionary

_holders: WeakValueDictionary[Path, FileLock] = WeakValueDictionary()


class Timeout(TimeoutError):
    pass


class FileLock:
    def __init__(self, path: Path, *, blocking: bool, thread_local: bool) -> None:
        self._path = path.resolve()

    def acquire(self) -> None:
        if _holders.setdefault(self._path, self) is not self:
            raise Timeout(self._path)

    def release(self) -> None:
        if _holders.get(self._path) is self:
            del _holders[self._path]
