"""A recording sent from the page. Its copy lasts no longer than its showing."""

from __future__ import annotations

import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from referee.common.errors import InputError
from referee.common.files import blaming
from referee.sources.recording import Recording

# An Intel Mac's decoder goes by the suffix alone. FFmpeg goes by the contents, but some suffixes make it read a list.
_SUFFIXES = (".mp4", ".mov", ".m4v", ".3gp", ".avi")


class _Upload(Recording):
    """A temporary copy of a recording, under the name of the player's own file."""

    def __init__(self, path: Path, name: str) -> None:
        try:
            super().__init__(path, paced=True)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
        self.name = name
        self._path = path
        _remove(path)  # now, in case the referee is killed; Windows refuses until the file is closed

    def close(self) -> None:
        super().close()
        _remove(self._path)


async def receive(chunks: AsyncIterator[bytes], name: str) -> Recording:
    """The uploaded recording, ready to play."""
    suffix = Path(name).suffix.lower()
    with blaming("write", Path(tempfile.gettempdir())):
        handle, file_name = tempfile.mkstemp(suffix if suffix in _SUFFIXES else ".mp4", prefix="walkabout-")
    path = Path(file_name)
    try:
        with blaming("write", path), open(handle, "wb") as file:
            async for chunk in chunks:
                file.write(chunk)
        return await run_in_threadpool(_Upload, path, name)
    except BaseException:
        _remove(path)
        raise


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
