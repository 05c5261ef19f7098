"""Receiving a file from the page."""

from __future__ import annotations

import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from referee.common.files import blaming
from referee.rules.rules import Rules
from referee.server import files

# An Intel Mac's decoder goes by the suffix alone. FFmpeg goes by the contents, but some suffixes make it read a list.
_SUFFIXES = (".mp4", ".mov", ".m4v", ".3gp", ".avi")


async def receive(chunks: AsyncIterator[bytes], name: str, rules: Rules) -> files.Contents:
    suffix = Path(name).suffix.lower()
    with blaming("write", Path(tempfile.gettempdir())):
        handle, file_name = tempfile.mkstemp(suffix if suffix in _SUFFIXES else ".mp4", prefix="walkabout-")
    path = Path(file_name)
    try:
        with blaming("write", path), open(handle, "wb") as file:
            async for chunk in chunks:
                file.write(chunk)
        return await run_in_threadpool(files.contents, path, name, rules)
    except BaseException:
        files.remove(path)
        raise
